#include "cli/chart/plot.h" // LEGACY
