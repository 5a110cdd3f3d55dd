#include "cli/note/writer.h"          // LEGACY
#define splice_block note_with_record // LEGACY
