// A lab's predictions against its measurements, for the whole class: a picture, and its figures.
#ifndef SCATTER_H
#define SCATTER_H

#include "instructor/grade/class.h"

void html_scatter(struct text *page, const struct graded_lab *lab);

#endif
