// --blas PATH: a BLAS (a standard library of matrix routines) that is loaded at run time, so that
// no lab links against one.
#include "common/files.h"
#include "common/table.h"
#include "harness/kit/kits.h"

#include <dlfcn.h>

enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };

// What dlsym finds, as each of the types that are looked for.
union symbol {
    void *found;
    void (*sgemm)(int layout, int a_form, int b_form, int m, int n, int k, float alpha,
                  const float *a, int a_stride, const float *b, int b_stride, float beta, float *c,
                  int c_stride);
    const char *(*text)(void);
};

static union symbol cblas;

// A library reads its variable as it loads. BLIS also has one for each loop, which overrides that.
static void ask_for_one_thread(void) {
    static const char *const names[] = {
        "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
        "BLIS_NUM_THREADS",     "BLIS_JC_NT",      "BLIS_PC_NT",      "BLIS_IC_NT",
        "BLIS_JR_NT",           "BLIS_IR_NT"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        setenv(names[i], "1", 1);
}

static void report_overrides(void) {
    static const char *const names[] = {"OPENBLAS_CORETYPE", "BLIS_ARCH_TYPE"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            print_paragraph(stderr, "note: ",
                            "%s is set, which can force a slower kernel on the library; unset it "
                            "for a fair comparison.",
                            names[i]);
}

static void load_library(const char *path) {
    ask_for_one_thread();
    // dlopen looks for a bare name among the system's libraries, and never in this folder.
    const char *const named =
        format_string("%s%s", !strchr(path, '/') && file_exists(path) ? "./" : "", path);
    void *const library = dlopen(named, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail(STATUS_USAGE, "cannot load '%s' (%s); give a shared library, such as libopenblas.so.0",
             path, dlerror());
    cblas.found = dlsym(library, "cblas_sgemm");
    if (!cblas.found)
        fail(STATUS_USAGE,
             "%s has no cblas_sgemm; give a BLAS with the C interface, such as "
             "libopenblas.so.0",
             path);
    // OpenBLAS names its version, and the CPU whose kernels it chose.
    const union symbol config = {dlsym(library, "openblas_get_config")};
    fprintf(stderr, "blas: %s, on one thread\n", config.text ? config.text() : path);
    report_overrides();
}

const char *lab_without_blas(size_t n) {
    (void)n;
    return lab_flag("--blas") ? NULL : "it needs a library; add --blas PATH";
}

// A library that is given is measured, whichever other variants are named.
static job_command *add_library(struct job *job) {
    const char *const path = lab_flag("--blas");
    if (path)
        load_library(path);
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        if (lab.variants[i].cannot_run != lab_without_blas)
            continue;
        if (!path && job->chosen[i])
            fail(STATUS_USAGE, "cannot measure %s, as %s", lab.variants[i].name,
                 lab_without_blas(job->n));
        job->chosen[i] = path && job_has_variants(job);
        job->optional[i] = true;
        job->never_simulated[i] = true; // valgrind's copy is linked statically, and loads nothing.
    }
    return NULL;
}

const struct kit blas_kit = {
    .hooks.flags = {{"--blas", "PATH", "also measure this library's cblas_sgemm, on one thread"}},
    .adjust = add_library};

uint64_t lab_product_blas(const struct lab_data *data) {
    const int n = (int)data->n;
    cblas.sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, data->a.f32, n, data->b.f32,
                n, 1, data->out.f32, n);
    return 0;
}
