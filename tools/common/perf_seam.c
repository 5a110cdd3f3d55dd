#include "common/perf_seam.h"

#include <unistd.h>

// musl-gcc, for one, comes without the kernel's headers.
#if defined(__linux__) && __has_include(<linux/perf_event.h>)
#include <linux/perf_event.h>
#include <sys/syscall.h>

static int open_event(uint32_t type, uint64_t config, bool exclude_guest) {
    const struct perf_event_attr event = {
        .type = type,
        .size = sizeof event,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        // Leaving the kernel out is what lets a user without root count at perf_event_paranoid 2.
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .exclude_guest = exclude_guest,
    };
    const long handle = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return handle < 0 ? -errno : (int)handle;
}

// A lab runs no virtual machine, so leaving guests out changes no count. But the driver for Apple's
// cores refuses an event that does not ask for it, and some others refuse one that does.
int perf_seam_open(uint32_t type, uint64_t config) {
    const int handle = open_event(type, config, true);
    return handle == -EINVAL ? open_event(type, config, false) : handle;
}
#else
int perf_seam_open(uint32_t type, uint64_t config) {
    (void)type;
    (void)config;
#ifdef __linux__
    return -PERF_SEAM_NOT_BUILT;
#else
    return -ENOSYS;
#endif
}
#endif

bool perf_seam_read(int handle, struct perf_reading *reading) {
    return read(handle, reading, sizeof *reading) == (ssize_t)sizeof *reading;
}

void perf_seam_close(int handle) {
    close(handle);
}
