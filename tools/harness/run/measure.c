#include "harness/run/measure.h"

#include "harness/count/events.h"
#include "harness/data/workload.h"
#include "harness/run/crew.h"
#include "harness/time/sampler.h"

static void save_samples(const struct recording *recording, bool first) {
    const char *const path = getenv("LAB_SAMPLES");
    if (!path || !*path)
        return;
    FILE *const file = fopen(path, first ? "w" : "a");
    if (file)
        recording_write(recording, file);
    if (!file || ferror(file) || fclose(file) != 0)
        fail(STATUS_FAILED, "cannot write the samples to %s: %s; change LAB_SAMPLES, or unset it",
             path, strerror(errno));
}

void measure_round(const struct job *job, const struct lab_data *data,
                   struct round_report *report) {
    crew_start(job);
    const bool shared_at_start = crew_shares_core();
    struct recording recording = sample_variants(job, data, report);
    report->threads_share_core = shared_at_start || crew_shares_core();
    recording.conditions.cpu_share = fmin(recording.conditions.cpu_share, crew_stop());
    save_samples(&recording, job->round == 0);
    report->round = round_of(&recording, job->idle_level);
    recording_free(&recording);
    report->huge_share = workload_huge_share(data);
    if (job->count_events && job->round == 0)
        count_events(job->chosen, data, report->events);
}
