// A kit is something that a few labs need and the rest do not. Each of these plugs into the core
// through its hooks (request/hooks.c). The others in this folder are plain functions that lab.h
// declares: ring.c and product.c.
#include "harness/kit/kits.h"

static void choose_version(struct lab_request *request) {
    const char *const id = lab_flag("--student");
    if (id && !*skip_spaces(id))
        lab_refuse("--student needs an ID, as in `--student student01`");
    if (id)
        request->seed = student_seed(id);
}

static const struct kit student_kit = {
    .hooks = {.flags = {{"--student", "ID", "run this student's own version of the lab"}},
              .start = choose_version}};

void plug_in_kits(void) {
    bool needs_blas = false;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        needs_blas |= lab.variants[i].cannot_run == lab_without_blas;
    if (lab.dimensions)
        plug_in(points_kit);
    if (needs_blas)
        plug_in(blas_kit);
    if (lab.finds == LAB_FINDS_CACHE_SIZES)
        plug_in(cache_sizes_kit);
    if (lab.finds == LAB_FINDS_WAYS)
        plug_in(cache_ways_kit);
    if (lab.per_student)
        plug_in(student_kit);
    if (lab.hooks)
        plug_in((struct kit){.hooks = *lab.hooks});
}
