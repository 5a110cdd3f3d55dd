#include "cli/note/record.h"            // LEGACY
#define digest_files file_checksums     // LEGACY
#define digest_changes changed_files    // LEGACY
#define digest_matches checksum_matches // LEGACY
