#include "cli/judge/judge.h"          // LEGACY
#define trial judgement               // LEGACY
#define trial_request judge_options   // LEGACY
#define trial_run judge_task          // LEGACY
#define trial_free(one) ((void)(one)) // LEGACY
