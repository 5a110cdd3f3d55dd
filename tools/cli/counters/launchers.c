#include "cli/counters/launchers.h"

#include "cli/counters/scan.h"

static const char *scan_rank(const char *at, size_t *rank) {
    const size_t digits = count_digits(at);
    if (digits == 0 || digits > 5)
        return NULL;
    *rank = strtoul(at, NULL, 10);
    return *rank < RANK_LIMIT ? at + digits : NULL;
}

// An editor may have trimmed the space after a label.
static const char *past_space(const char *at) {
    return !*at ? at : *at == ' ' ? at + 1 : NULL;
}

const char *scan_slurm_label(const char *at, size_t *rank) {
    at = scan_rank(skip_spaces(at), rank);
    return at && *at == ':' ? past_space(at + 1) : NULL;
}

const char *scan_mpi_label(const char *at, size_t *rank) {
    if (*at != '[')
        return NULL;
    const char *end = scan_rank(at + 1, rank);
    if (end && *end == ']')
        return past_space(end + 1);
    const char *const comma = at + strcspn(at, ", ]");
    end = *comma == ',' ? scan_rank(comma + 1, rank) : NULL;
    return end && (starts_with(end, "]<stderr>:") || starts_with(end, "]<stdout>:"))
               ? strchr(end, ':') + 1
               : NULL;
}

// perf names the signal in the language of its locale.
static bool names_signal(const char *words) {
    // clang-format off
    static const char *const signals[] = {
        "Segmentation fault", "Killed", "Aborted", "Terminated", "Bus error",
        "Illegal instruction", "Floating point exception", "Interrupt", "Hangup", "Quit",
        "Broken pipe", "Alarm clock", "Trace/breakpoint trap", "Bad system call",
        "CPU time limit exceeded", "File size limit exceeded", "User defined signal 1",
        "User defined signal 2", "Speicherzugriffsfehler", "Getötet", "Abgebrochen",
        "Erreur de segmentation", "Processus arrêté", "Abandon", "Violación de segmento",
        "Terminado", "Abortado", "Errore di segmentazione", "Ucciso", "Annullato",
        "Falha de segmentação", "Morto", "Ошибка сегментирования", "Убито",
        "Аварийный останов", "段错误", "已杀死", "已放弃", "強制終了", "中止",
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (*words == *signals[i] && starts_with(words, signals[i])) {
            const char *const rest = skip_spaces(words + strlen(signals[i]));
            if (!*rest || *rest == '(')
                return true;
        }
    return false;
}

enum mishap mishap_in(const char *line) {
    if (find(line, "BAD TERMINATION OF ONE OF YOUR") || find(line, "exited on signal "))
        return MISHAP_RANK_LOST;
    if (find(line, "exited with non-zero status"))
        return MISHAP_PROGRAM_DIED;
    const char *const colon = strrchr(line, ':');
    if (!colon)
        return MISHAP_NONE;
    if (find(line, "slurmstepd") && (find(line, " CANCELLED AT ") || find(line, "execve()")))
        return MISHAP_RANK_LOST;
    if (starts_with(line, "Workload failed:"))
        return MISHAP_RANK_LOST;
    if (find(line, "srun: error: ") && find(line, ": task"))
        return find(line, "Exited with exit code") ? MISHAP_PROGRAM_DIED : MISHAP_RANK_LOST;
    return colon > line && colon[1] == ' ' && names_signal(colon + 2) ? MISHAP_PROGRAM_DIED
                                                                      : MISHAP_NONE;
}

// As in "srun: error: node1: tasks 0,4-7: Killed", which lists them in order.
size_t ranks_named_in(const char *line) {
    const char *at = find(line, "srun: error: ") ? after(line, ": task") : NULL;
    size_t ranks = 0;
    if (at && *at == 's')
        at = skip_spaces(at + 1);
    for (size_t rank; at && (at = scan_rank(at, &rank)); at += *at == ',' || *at == '-')
        ranks = rank + 1;
    return ranks;
}
