// The board is a little memory that the measuring child process shares with its parent.
//
// Before the child runs any of the lab's code, it writes on the board what that code is. If it then
// crashes or hangs it can say nothing more, but the parent reads the board and knows whom to blame.
// A write to memory costs a nanosecond, where a message down a pipe would disturb the caches.
//
//     variant_begins(i, n);      // From here on, whatever happens is variant i's doing.
//     result = call_of(i)(data);
//     lab_code_ends();
//
#include "harness/run/board.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct board private_board;
struct board *board = &private_board;

// A file that is only memory, and has no name. It is closed on exec, unless a round asks for it.
static int memory_file(void) {
#ifdef __linux__
    return memfd_create("board", MFD_CLOEXEC);
#else
    char name[32];
    snprintf(name, sizeof name, "/lab-board-%ld", (long)getpid());
    const int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    shm_unlink(name);
    return file;
#endif
}

void board_join(int file) {
    board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (board == MAP_FAILED)
        fail(STATUS_FAILED, "out of memory; close other programs, or raise `ulimit -v`");
}

int board_share(void) {
    static int file = -1;
    if (file < 0) {
        if ((file = memory_file()) < 0 || ftruncate(file, sizeof *board) != 0)
            fail(STATUS_FAILED, "cannot share memory with a child: %s; raise `ulimit -f` and `-n`",
                 strerror(errno));
        board_join(file);
    }
    *board = (struct board){0};
    return file;
}

void lab_code_begins(enum activity activity, size_t n) {
    board->n = n;
    board->beginnings++;
    board->activity = activity;
}

void variant_begins(size_t variant, size_t n) {
    board->variant = variant;
    board->variant_has_run = true;
    lab_code_begins(IN_VARIANT, n);
}

void lab_code_ends(void) {
    board->activity = IN_HARNESS;
}

void variant_fails(struct fault fault) {
    board->fault = fault;
    board->activity = IN_VARIANT;
    _exit(STATUS_FAILED);
}
