// The lab binary starts a second copy of itself for three purposes: to be a fresh round, to be
// simulated by valgrind, and to be the whole process that a LAB_PROCESS variant times. The copy
// learns which from its first flag, whose value is a message (common/message.h).
#include "harness/run/relaunch.h"

#include "common/message.h"
#include "common/process.h"
#include "harness/request/descriptor.h"
#include "harness/request/hooks.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define RELAUNCH_FLAG "--relaunched"

// How this process was started. lab_fact needs the path, and a lab passes it no such thing.
static const char *own_path;
static char **own_arguments;
static ino_t own_inode;

static const char *find_own_path(const char *typed) {
    char path[4096] = "";
    if (readlink("/proc/self/exe", path, sizeof path - 1) > 0)
        return copy_string(path);
    const char *const found = find_program(typed);
    return found ? found : typed;
}

// 0 when there is no such file.
static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

bool binary_was_replaced(void) {
    return own_inode == 0 || inode_of(own_path) != own_inode;
}

const char *own_name(void) {
    return base_name(own_path);
}

const char *bin_folder(void) {
    const char *const built = strstr(own_path, "/bin/.build/");
    const char *const end = built ? built + strlen("/bin/") : own_name();
    return format_string("%.*s.", (int)(end - own_path), own_path);
}

static void transfer_relaunch(struct message *message, struct relaunch *relaunch,
                              bool *plain_build) {
    struct job *const job = &relaunch->job;
    transfer_record(message, "relaunch");
    relaunch->purpose = (enum purpose)transfer_whole(message, relaunch->purpose, AS_SIMULATED);
    relaunch->file = (int)transfer_whole(message, (uint64_t)relaunch->file, INT_MAX);
    transfer_size(message, &relaunch->l1_bytes);
    transfer_size(message, &job->n);
    transfer_size(message, &job->parameter);
    job->seed = transfer_whole(message, job->seed, UINT64_MAX);
    uint64_t chosen = 0;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        chosen |= (uint64_t)job->chosen[i] << i;
    chosen = transfer_whole(message, chosen, ((uint64_t)1 << variant_count()) - 1);
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        job->chosen[i] = chosen >> i & 1;
    *plain_build = transfer_whole(message, *plain_build, 1);
}

struct strings relaunch_command(struct relaunch relaunch) {
    struct message message = {0};
    transfer_relaunch(&message, &relaunch, &(bool){missing_vectors});
    struct strings command = {0};
    strings_add(&command, own_path);
    strings_add(&command, RELAUNCH_FLAG);
    strings_keep(&command, message.written.chars);
    if (relaunch.purpose == AS_ROUND)
        for (char **at = own_arguments; *at; at++)
            strings_keep(&command, *at);
    else
        hooks_pass_on_flags(&command);
    return command;
}

struct relaunch relaunch_read(char ***arguments) {
    char **const all = *arguments;
    own_path = find_own_path(all[0] ? all[0] : "");
    own_inode = inode_of(own_path);
    const bool relaunched = all[0] && all[1] && all[2] && same(all[1], RELAUNCH_FLAG);
    *arguments = own_arguments = all + (relaunched ? 3 : all[0] ? 1 : 0);
    struct relaunch relaunch = {.purpose = NOT_RELAUNCHED};
    if (!relaunched)
        return relaunch;
    struct message message = {.unread = all[2]};
    bool plain_build = false;
    transfer_relaunch(&message, &relaunch, &plain_build);
    if (message.broken)
        fail(STATUS_USAGE, RELAUNCH_FLAG " is for the harness's own use; leave it out");
    if (missing_vectors && !plain_build)
        _exit(STATUS_OTHER_BUILD);
    return relaunch;
}
