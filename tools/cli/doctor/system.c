// The operating system, the user and the checkout.
#include "base/files.h"
#include "base/machine.h"
#include "base/process.h"
#include "cli/course.h"
#include "cli/doctor/findings.h"

#include <locale.h>

// WSL1's kernel name has "Microsoft", and WSL2's "microsoft".
static void check_wsl(void) {
    char *const kernel = system_text("/proc/sys/kernel/osrelease");
    const char *const root = course_root();
    const bool first = strstr(kernel, "Microsoft"), second = strstr(kernel, "microsoft");
    if (first) {
        report(FINDING_LACK, "WSL1",
               "Windows imitates Linux's calls here, so page faults and processes cost what they "
               "do on neither, and perf cannot run");
        remedy("in PowerShell: wsl --set-version DISTRIBUTION 2");
    } else if (second) {
        report(FINDING_NOTE, "WSL2",
               "Windows may move a pinned CPU between cores, and its own load does not show here");
        remedy("plug in, set Windows to Best performance, and close apps");
    }
    const char *const drive = strstr(root, "/mnt/");
    if ((first || second) && drive && isalpha((unsigned char)drive[5]) && drive[6] == '/') {
        report(FINDING_NOTE, "checkout", "it is on a Windows drive, where builds are slow");
        remedy("move it into your Linux home folder");
    }
    free(kernel);
}

static void check_user(void) {
    if (is_root() || machine_is_mac())
        return;
    report(FINDING_OK, "no root", "no lab needs it; %s",
           is_installed("sudo")
               ? "`make setup` tries sudo only when a package is missing"
               : "without sudo, `make setup` names what to ask for, or to get from conda");
}

static void check_locale(void) {
    const char *const name = setlocale(LC_NUMERIC, "");
    const bool comma = name && !same(localeconv()->decimal_point, ".");
    char *const kept = copy_string(comma ? name : "");
    setlocale(LC_NUMERIC, "C");
    if (comma) {
        report(FINDING_NOTE, "locale",
               "%s writes 0,5. A prediction may too, but tables and CSV always have 0.5", kept);
        remedy("have a spreadsheet import the CSV as English (US)");
    }
    free(kept);
}

// Frees `relative`.
static void note_if_crlf(struct strings *damaged, char *relative) {
    char *const path = format_string("%s/%s", course_root(), relative);
    struct text bytes = {0};
    if (read_bytes(path, 1 << 20, &bytes) == 0 && bytes.length > 0 &&
        memchr(bytes.chars, '\r', bytes.length))
        strings_add(damaged, relative);
    free(bytes.chars);
    free(path);
    free(relative);
}

static struct strings scripts_with_crlf(void) {
    static const char *const folders[] = {"tools", "tools/pin", "labs"};
    struct strings damaged = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *const path = format_string("%s/%s", course_root(), folders[i]);
        struct strings names = list_folder(path);
        for (size_t j = 0; j < names.count; j++)
            note_if_crlf(&damaged,
                         format_string("%s/%s%s", folders[i], names.items[j],
                                       ends_with(names.items[j], ".sh") ? "" : "/build.sh"));
        strings_free(&names);
        free(path);
    }
    return damaged;
}

static void check_line_ends(void) {
    struct strings damaged = scripts_with_crlf();
    struct finished git = run_program(
        (const char *[]){"git", "-C", course_root(), "config", "--bool", "core.autocrlf", NULL},
        "");
    if (damaged.count > 0) {
        report(FINDING_LACK, "line ends", "%s%s CRLF, as Windows writes, so bash cannot run %s",
               damaged.items[0], damaged.count > 1 ? " and other scripts have" : " has",
               damaged.count > 1 ? "them" : "it");
        remedy("find tools labs -name '*.sh' | xargs perl -pi -e 's/\\r//'");
    } else if (starts_with(git.out, "true")) {
        report(FINDING_OK, "line ends",
               "git's CRLF conversion is on, and .gitattributes keeps it off these files");
    }
    finished_free(&git);
    strings_free(&damaged);
}

void check_system(void) {
    if (machine_is_mac())
        report(FINDING_NOTE, "macOS", "the course is untried on a real Mac; see docs/macos.md");
    check_wsl();
    check_user();
    check_locale();
    if (strchr(course_root(), ' '))
        report(FINDING_OK, "checkout",
               "its path has a space, which the tools handle; quote it in commands that you type");
    check_line_ends();
}
