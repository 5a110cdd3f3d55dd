// The lab binary starts a second copy of itself for three purposes: to be a fresh round, to be
// simulated by valgrind, and to be the whole process that a LAB_PROCESS variant times. This file
// writes the copy's command line and reads it back. relaunched.c is what the last two then do.
#include "harness/run/relaunch.h"

#include "base/process.h"
#include "harness/request/identity.h"
#include "harness/request/menu.h"
#include "harness/run/board.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char flag[] = "--relaunched", round_flag[] = "--round-on-board";
static const char *typed_path;
static char **typed_arguments;
static struct stat binary; // As it was when this process started.
static int kept_stderr = -1;

static const char *own_path(void) {
    static char path[4096];
    if (*path || readlink("/proc/self/exe", path, sizeof path - 1) > 0)
        return path;
    char *const found = find_program(typed_path);
    snprintf(path, sizeof path, "%s", found ? found : typed_path);
    free(found);
    return path;
}

char **remember_command(char **arguments) {
    typed_path = arguments[0] ? arguments[0] : "";
    typed_arguments = arguments + (arguments[0] != NULL);
    stat(own_path(), &binary);
    if (typed_arguments[0] && typed_arguments[1] && same(typed_arguments[0], round_flag)) {
        const int board_file = (int)strtol(typed_arguments[1], NULL, 10);
        board_join(board_file);
        close(board_file);
        typed_arguments += 2;
        kept_stderr = dup(STDERR_FILENO);
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return typed_arguments;
}

const char *own_name(void) {
    return base_name(own_path());
}

const char *bin_folder(void) {
    static char folder[4096];
    const char *const path = own_path(), *const built = strstr(path, "/bin/.build/");
    const char *const end = built ? built + strlen("/bin/") : base_name(path);
    snprintf(folder, sizeof folder, "%.*s.", (int)(end - path), path);
    return folder;
}

void start_anew(int board_file) {
    struct stat now;
    // A `make` meanwhile may have put other code under this binary's name.
    if (menu_names_stream() || stat(own_path(), &now) != 0 || now.st_ino != binary.st_ino)
        return;
    struct strings command = {0};
    strings_add(&command, own_path());
    strings_add(&command, round_flag);
    strings_keep(&command, format_string("%d", board_file));
    for (char **at = typed_arguments; *at; at++)
        strings_add(&command, *at);
    strings_keep(&command, NULL);
    fcntl(board_file, F_SETFD, 0);
    execv(command.items[0], command.items);
}

bool is_fresh_round(void) {
    return kept_stderr >= 0;
}

void rejoin_parent(void) {
    fflush(NULL);
    dup2(kept_stderr, STDERR_FILENO);
    close(kept_stderr);
}

enum { PURPOSE, L1_BYTES, COUNTS_FILE, SIZE, PARAMETER, SEED, CHOSEN, PLAIN_BUILD, FIELDS };

struct strings relaunch_command(const struct orders *orders, const struct job *job) {
    uint64_t fields[FIELDS] = {[PURPOSE] = orders->purpose,
                               [L1_BYTES] = orders->l1_bytes,
                               [COUNTS_FILE] = (uint64_t)orders->counts_file,
                               [SIZE] = job->n,
                               [PARAMETER] = job->parameter,
                               [SEED] = job->seed,
                               [PLAIN_BUILD] = missing_vectors != NULL};
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        fields[CHOSEN] |= (uint64_t)job->chosen[i] << i;
    struct text numbers = {0};
    for (size_t i = 0; i < FIELDS; i++)
        text_printf(&numbers, "%" PRIu64 " ", fields[i]);
    struct strings command = {0};
    strings_add(&command, own_path());
    strings_add(&command, flag);
    strings_keep(&command, text_take(&numbers));
    menu_pass_on(&command);
    return command;
}

bool is_relaunch(char *const *arguments) {
    return arguments[0] && arguments[1] && same(arguments[0], flag);
}

void relaunch_read(char *const *arguments, struct orders *orders, struct job *job) {
    uint64_t fields[FIELDS];
    char *numbers = arguments[1];
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = strtoull(numbers, &numbers, 10);
    if (missing_vectors && !fields[PLAIN_BUILD])
        _exit(STATUS_OTHER_BUILD);
    *orders =
        (struct orders){(enum purpose)fields[PURPOSE], fields[L1_BYTES], (int)fields[COUNTS_FILE]};
    *job = (struct job){.n = fields[SIZE], .parameter = fields[PARAMETER], .seed = fields[SEED]};
    for (size_t i = 0; i < variant_count(); i++)
        job->chosen[i] = fields[CHOSEN] >> i & 1;
    for (struct flags flags = {arguments + 2}; *flags.next && menu_take(&flags);)
        continue;
}
