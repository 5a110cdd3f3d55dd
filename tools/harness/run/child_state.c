// The measuring child process shares a little memory with its parent.
//
// Before the child runs any of the lab's code, it writes there what that code is. If it then
// crashes or hangs it can say nothing more, but the parent reads the memory and knows which variant
// failed. A write to memory costs a nanosecond, where one to a pipe would disturb the caches.
//
//     variant_begins(i, n);      // From here on, whatever happens is variant i's doing.
//     result = make_call(&call);
//     lab_code_ends();
#include "harness/run/child_state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct child_state private_state;
struct child_state *child_state = &private_state;

// A file that is only memory, and has no name. It is closed on exec, unless a round asks for it.
static int memory_file(void) {
#ifdef __linux__
    return memfd_create("lab-child", MFD_CLOEXEC);
#else
    char name[32];
    snprintf(name, sizeof name, "/lab-child-%ld", (long)getpid());
    const int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    shm_unlink(name);
    return file;
#endif
}

void child_state_attach(int file) {
    child_state = mmap(NULL, sizeof *child_state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (child_state == MAP_FAILED)
        fail(STATUS_FAILED, "out of memory; close other programs, or raise `ulimit -v`");
}

int child_state_share(void) {
    static int file = -1;
    if (file < 0) {
        if ((file = memory_file()) < 0 || ftruncate(file, sizeof *child_state) != 0)
            fail(STATUS_FAILED, "cannot share memory with a child: %s; raise `ulimit -f` and `-n`",
                 strerror(errno));
        child_state_attach(file);
    }
    *child_state = (struct child_state){0};
    return file;
}

void lab_code_begins(enum activity activity, size_t n) {
    child_state->n = n;
    child_state->heartbeat++;
    child_state->activity = activity;
}

void variant_begins(size_t variant, size_t n) {
    child_state->variant = variant;
    child_state->variant_has_run = true;
    lab_code_begins(IN_VARIANT, n);
}

void lab_code_ends(void) {
    child_state->activity = IN_HARNESS;
}

void variant_fails(struct fault fault) {
    child_state->fault = fault;
    child_state->activity = IN_VARIANT;
    _exit(STATUS_FAILED);
}
