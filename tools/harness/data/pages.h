// Maps arrays between guard pages, on pages of the size that a lab asks for.
#ifndef PAGES_H
#define PAGES_H

#include "base/base.h"
#include "harness/lab.h"

// The bytes that are mapped for an array: whole pages of its kind.
size_t pages_length(double bytes, enum lab_pages pages);
// Writable, and not touched yet.
unsigned char *pages_map(double bytes, enum lab_pages pages);
void pages_advise(unsigned char *start, size_t length, enum lab_pages pages);
void pages_unmap(unsigned char *start, double bytes, enum lab_pages pages);

// Why this system gives no huge pages, and the remedy; NULL when it offers them.
const char *why_no_huge_pages(void);
// The share of a touched array that the system did put on huge pages; NAN where it does not say.
double huge_share(const unsigned char *start);
// For a simulation, which cannot see a page's size, and would only hold more memory.
void pages_forgo_huge(void);

#endif
