#include "cli/note/writer.h" // LEGACY
