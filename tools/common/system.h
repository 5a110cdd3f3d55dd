// How the operating system describes the machine: Linux in small files under /proc and /sys, and
// macOS in sysctl. What cannot be read is empty, or NAN.
//
// LAB_SYSROOT names a folder that stands in for /, so that tests can describe other machines. Its
// sysctl.txt stands in for sysctl, laid out as `sysctl -a` prints.
#ifndef SYSTEM_H
#define SYSTEM_H

#include "common/common.h"

// The path itself, or its stand-in under LAB_SYSROOT.
char *under_sysroot(const char *path);

// Each takes a path or a name, as printf would. A text has no white space at its ends.
#define system_text(...) system_text_at(format_string(__VA_ARGS__))
#define system_number(...) system_number_at(format_string(__VA_ARGS__))
#define sysctl_text(...) sysctl_value(format_string(__VA_ARGS__), false)
#define sysctl_number(...) number_after(sysctl_value(format_string(__VA_ARGS__), true), "")
char *system_text_at(const char *path);
double system_number_at(const char *path);
char *sysctl_value(const char *name, bool is_number);
struct strings system_folder(const char *path);

// The number after `label` in `text`, or NAN.
double number_after(const char *text, const char *label);

#endif
