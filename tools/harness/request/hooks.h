// Calls the hooks of the lab and of its kits.
#ifndef HOOKS_H
#define HOOKS_H

#include "base/base.h"
#include "harness/lab.h"

// Plugs in the kits that the descriptor asks for, and its own hooks. kit/kits.c defines it, and it
// is the core's only way into that folder.
void plug_in_kits(void);
// Also puts their flags on the menu.
void hooks_plug_in(const struct lab_hooks *hooks);

void hooks_start(struct lab_request *request);
// Returns whether any hook wrote `a`.
bool hooks_input(struct lab_data *data, bool small);
void hooks_read_sweep(const struct lab_cost *costs, size_t count);
// What to tell the author of a wrong variant.
const char *hooks_advice(void);

#endif
