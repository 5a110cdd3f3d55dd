// Memory for the arrays, straight from the operating system.
//
// Each array starts a page, so its place in the cache is the same in every run. On either side is a
// guard page, which can be neither read nor written, so an index that is far out of range crashes
// at once. A lab may ask for small pages (usually 4 KiB) or huge ones (2 MiB); lab 12 shows why.
#include "harness/data/pages.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/number.h"

#include <inttypes.h>
#include <sys/mman.h>

#define HUGE_FOLDER "/sys/kernel/mm/transparent_hugepage/"

// With 64 KiB pages a huge one is 512 MiB, which no lab should take unasked.
static const double largest_huge_page = 0x1p25;

static double huge_page_bytes(void) {
    static double bytes;
    if (bytes == 0)
        bytes = system_number(HUGE_FOLDER "hpage_pmd_size");
    return bytes;
}

static bool huge_forgone;

void pages_forgo_huge(void) {
    huge_forgone = true;
}

static size_t page_bytes(enum lab_pages pages) {
    const bool huge = !huge_forgone && pages == LAB_HUGE_PAGES &&
                      huge_page_bytes() <= largest_huge_page &&
                      huge_page_bytes() > (double)lab_page_bytes();
    return huge ? (size_t)huge_page_bytes() : lab_page_bytes();
}

size_t pages_length(double bytes, enum lab_pages pages) {
    const size_t page = page_bytes(pages);
    return ((size_t)bytes + page - 1) / page * page;
}

void pages_advise(unsigned char *start, size_t length, enum lab_pages pages) {
#ifdef MADV_HUGEPAGE
    if (pages != LAB_ANY_PAGES)
        madvise(start, length, pages == LAB_HUGE_PAGES ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)start, (void)length, (void)pages;
#endif
}

unsigned char *pages_map(double bytes, enum lab_pages pages) {
    const size_t length = pages_length(bytes, pages), guard = lab_page_bytes();
    const size_t page = page_bytes(pages), slack = page - guard;
    unsigned char *const area =
        mmap(NULL, length + 2 * guard + slack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    // A huge page starts at a multiple of its size.
    const size_t skipped = (page - ((uintptr_t)area + guard) % page) % page;
    if (area == MAP_FAILED ||
        (length > 0 && mprotect(area + skipped + guard, length, PROT_READ | PROT_WRITE) != 0))
        fail(STATUS_FAILED, "cannot allocate %s: %s; give a smaller size", format_bytes(bytes).text,
             strerror(errno));
    unsigned char *const start = area + skipped + guard;
    if (skipped > 0)
        munmap(area, skipped);
    if (skipped < slack)
        munmap(start + length + guard, slack - skipped);
    pages_advise(start, length, pages);
    return start;
}

void pages_unmap(unsigned char *start, double bytes, enum lab_pages pages) {
    munmap(start - lab_page_bytes(), pages_length(bytes, pages) + 2 * lab_page_bytes());
}

const char *why_no_huge_pages(void) {
    char *const setting = system_text(HUGE_FOLDER "enabled");
    const bool exist = *setting, off = strstr(setting, "[never]");
    free(setting);
    if (!exist)
        return "this system has no transparent huge pages; use a Linux that has them";
    if (off)
        return "huge pages are off; root can turn them on with "
               "`echo madvise >" HUGE_FOLDER "enabled`";
    if (page_bytes(LAB_HUGE_PAGES) == lab_page_bytes())
        return "this kernel's huge pages are of an unknown size, or over 32 MiB; use one with "
               "4 KiB or 16 KiB pages";
    return NULL;
}

double huge_share(const unsigned char *start) {
    char *const maps = read_text("/proc/self/smaps", NULL);
    char *const heading = format_string("\n%08" PRIxPTR "-", (uintptr_t)start);
    const char *const own = maps ? strstr(maps, heading) : NULL;
    const double share =
        own ? number_after(own, "\nAnonHugePages:") / number_after(own, "\nSize:") : NAN;
    free(heading);
    free(maps);
    return share;
}
