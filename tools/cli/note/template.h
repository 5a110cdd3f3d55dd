#include "cli/note/note.h" // LEGACY
