// Reading a few small files five times a second costs nothing that matters, and works on every
// system, on a network's disk, and with editors that save by renaming.
#include "cli/note/watch.h"

#include "base/process.h"
#include "cli/note/digest.h"
#include "cli/note/letters.h"
#include "cli/note/template.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The note's record is left out, as a check itself writes there.
static uint64_t saved_state(const struct lab_folder *lab) {
    uint64_t hash = HASH_START;
    for (enum task task = 0; task < TASK_COUNT; task++) {
        char *const files = digest_files(lab, task);
        hash = hash_string(hash, files);
        free(files);
        // Saving the student's file unchanged asks for another try.
        char *const name = format_string("%s.c", task_name(task)), *const own = lab_path(lab, name);
        struct stat status;
        hash += stat(own, &status) == 0 ? (uint64_t)status.st_mtime : 0;
        free(own);
        free(name);
    }
    char *const path = note_path(lab, ".md");
    struct note note = note_read_lines(path);
    for (size_t i = 0; i < note.lines.count; i++)
        if (i < note.block_first || i >= note.block_end)
            hash = hash_string(hash, note.lines.items[i]);
    note_free(&note);
    free(path);
    return hash;
}

// An editor may empty a file before it writes, so a change counts once it has stood for one look.
static uint64_t wait_for_save(const struct lab_folder *lab, uint64_t checked) {
    uint64_t before, now = checked;
    do {
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
        before = now;
        now = saved_state(lab);
    } while (now == checked || now != before);
    return now;
}

void fork_at_each_save(const struct lab_folder *lab) {
    const pid_t parent = getpid();
    for (uint64_t state = saved_state(lab);; state = wait_for_save(lab, state)) {
        const pid_t child = fork_child(0);
        if (child == 0) {
            end_with_parent(parent, SIGKILL);
            return;
        }
        waitpid(child, NULL, 0);
        fprintf(stderr, "\nWatching labs/%s and notes/%s.md. Ctrl-C stops.\n\n", lab->name,
                lab->number);
    }
}
