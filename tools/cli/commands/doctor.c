// tools/lab doctor: what this machine can measure, and the command that fixes each lack.
#include "base/machine.h"
#include "cli/commands/commands.h"
#include "cli/doctor/findings.h"

static const char help[] = "usage: tools/lab doctor\n"
                           "\n"
                           "Says what this machine can measure, and how to fix each lack.\n"
                           "Exits with 1 only when no lab can be measured in cycles.\n"
                           "\n"
                           "example: tools/lab doctor\n";

enum status run_doctor(char *const *arguments) {
    struct flags flags = {arguments};
    if (*flags.next && take_help(&flags)) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    if (*flags.next)
        fail(STATUS_USAGE, "doctor takes only --help, not '%s'", *flags.next);
    check_hardware();
    check_system();
    const bool emulated = emulator_name() != NULL;
    const bool counted = !emulated && check_counters();
    const bool in_cycles = (!emulated && check_calibration()) || counted;
    check_noise();
    check_programs(counted);
    printf("\n%s\n", emulated    ? "This machine can check the labs' results, but not time them."
                     : in_cycles ? "This machine can time the labs in cycles."
                                 : "This machine can time the labs, but not in cycles.");
    return in_cycles ? STATUS_OK : STATUS_FAILED;
}
