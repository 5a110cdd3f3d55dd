// Sweeps a lab, which takes up to 30 s, and plots the sweep.
#ifndef LAB_PLOT_H
#define LAB_PLOT_H

#include "cli/course.h"

// `arguments` go to the lab after --sweep, and end with NULL. With a `terminal`, the chart is drawn
// there too, and the lab's messages are shown even when it succeeds.
enum status sweep_and_plot(const struct lab_folder *lab, char *const *arguments,
                           const char *svg_path, FILE *terminal);
// The default sweep, as an SVG file only. On false it has said why.
bool plot_lab(const struct lab_folder *lab, const char *svg_path);

// Ends the program when a plot could not be written there. Call it before the sweep, so that a
// mistyped folder does not cost half a minute.
void check_plot_folder(const char *path);

#endif
