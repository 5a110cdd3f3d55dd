// The strokes of an SVG picture: text, lines and markers, and the look that tells series apart.
#ifndef PEN_H
#define PEN_H

#include "cli/chart/chart.h"

struct pen {
    const char *colour, *dashes;
    const char *marker; // An SVG path round the current point.
    bool bold;          // A thick line with solid markers.
};

// The same in every panel of a chart. For `yours` it is the same in every chart, and no other
// series has its colour.
struct pen pen_for(const struct chart *chart, const struct series *series);

// What is drawn between these two has the pen's colour and thickness.
void pen_down(struct text *svg, struct pen pen);
void pen_up(struct text *svg);
void draw_marker(struct text *svg, double x, double y, struct pen pen);

void draw_line(struct text *svg, double x1, double y1, double x2, double y2,
               const char *attributes);
// `words` are escaped, so they may hold anything.
void draw_text(struct text *svg, double x, double y, const char *attributes, const char *words);

#endif
