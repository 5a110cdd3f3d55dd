#include "harness/time/recording.h"

void recording_write(const struct recording *recording, FILE *file) {
    const struct conditions *const conditions = &recording->conditions;
    fprintf(file, "elements %.0f empty_call_ns %.2f cpu_share %.2f guest %d", conditions->elements,
            conditions->empty_call_ns, conditions->cpu_share, conditions->guest);
    if (!isnan(conditions->sibling_busy))
        fprintf(file, " sibling_busy %.2f", conditions->sibling_busy);
    fputc('\n', file);
    const struct gauge_readings *const readings = &recording->readings;
    const struct samples *const samples = &recording->samples;
    for (size_t at = 0, next = 0; at < readings->count; at++) {
        const struct gauge_reading *const reading = &readings->items[at];
        fprintf(file, "R %.0f %.4g %.5g %.5g\n", reading->at_ns - readings->items[0].at_ns,
                reading->window_ns, reading->add_ns, reading->multiply_ns);
        for (; next < samples->count && samples->items[next].reading == at; next++) {
            const struct sample *const sample = &samples->items[next];
            fprintf(file, "S %zu %.5g", sample->variant, sample->ns);
            if (!isnan(sample->cycles))
                fprintf(file, " %.5g", sample->cycles);
            fputc('\n', file);
        }
    }
}

void recording_free(struct recording *recording) {
    free(recording->readings.items);
    free(recording->samples.items);
    recording->readings = (struct gauge_readings){0};
    recording->samples = (struct samples){0};
}
