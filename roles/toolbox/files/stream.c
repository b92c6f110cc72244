/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Measures memory bandwidth by the rules of John McCalpin's STREAM: its four kernels, its way of
 * counting bytes, and the best time of every pass but the first.
 * This is not the STREAM program, and its figures are not official STREAM results.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MIN_ARRAY_BYTES 65536
#define MAX_ARRAY_BYTES (1LL << 44)
#define MAX_THREADS 4096
#define MAX_REPEATS 1000000
#define MIN_CLOCK_TICKS 20
#define CACHE_LINE 64

enum { EXIT_INVALID_RESULT = 1, EXIT_CANNOT_RUN = 2 };

struct arrays {
    double *a, *b, *c;
    size_t length;
};

/* memcpy may write around the cache, which the other kernels cannot, so GCC must not substitute it. */
#define KERNEL __attribute__((noipa, optimize("no-tree-loop-distribute-patterns"))) static void
#define EACH_ELEMENT _Pragma("omp parallel for schedule(static)") for (size_t i = 0; i < length; i++)

KERNEL copy(double *a, double *b, double *c, size_t length, double scalar)
{
    (void)b, (void)scalar;
    EACH_ELEMENT c[i] = a[i];
}

KERNEL scale(double *a, double *b, double *c, size_t length, double scalar)
{
    (void)a;
    EACH_ELEMENT b[i] = scalar * c[i];
}

KERNEL add(double *a, double *b, double *c, size_t length, double scalar)
{
    (void)scalar;
    EACH_ELEMENT c[i] = a[i] + b[i];
}

KERNEL triad(double *a, double *b, double *c, size_t length, double scalar)
{
    EACH_ELEMENT a[i] = b[i] + scalar * c[i];
}

static const struct {
    const char *name;
    void (*run)(double *a, double *b, double *c, size_t length, double scalar);
    int arrays_moved;
} kernels[] = {{"copy", copy, 2}, {"scale", scale, 2}, {"add", add, 3}, {"triad", triad, 3}};

enum { KERNEL_COUNT = sizeof kernels / sizeof *kernels };

__attribute__((noreturn, format(printf, 2, 3))) static void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("layercost-stream: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static long long whole_argument(const char *name, const char *text, long long lowest, long long highest)
{
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < lowest || value > highest)
        fail(EXIT_CANNOT_RUN, "%s must be a whole number from %lld to %lld, not '%s'", name, lowest, highest, text);
    return value;
}

static int use_threads(int requested)
{
    int threads = 0;
    omp_set_dynamic(0);
    omp_set_num_threads(requested ? requested : omp_get_num_procs());
#pragma omp parallel reduction(+ : threads)
    threads++;
    if (requested && threads != requested)
        fail(EXIT_CANNOT_RUN, "THREADS is %d, but OpenMP runs only %d", requested, threads);
    return threads;
}

static double *allocate(size_t length)
{
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE, length * sizeof(double)))
        fail(EXIT_CANNOT_RUN, "cannot allocate %zu bytes; choose a smaller ARRAY_BYTES", length * sizeof(double));
    return memory;
}

/* Neighbours differ, so validation notices an element that came from the wrong place. */
static double initial_value(size_t index)
{
    return 1 + (double)(index % 1021) / 1021;
}

/* Each thread touches its own share first, which puts those pages on its NUMA node. */
static struct arrays initial_arrays(size_t length)
{
    struct arrays arrays = {allocate(length), allocate(length), allocate(length), length};
    EACH_ELEMENT {
        arrays.a[i] = initial_value(i);
        arrays.b[i] = arrays.c[i] = -1;
    }
    return arrays;
}

/* A pass multiplies a[] by s^2 + 2s. STREAM's s = 3 overflows after 262 passes; this s doubles a[] over
 * the whole run, so values stay finite and a missed pass still shows. */
static double scalar_for(int repeats)
{
    return sqrt(1 + pow(2, 1.0 / repeats)) - 1;
}

static size_t count_wrong_elements(struct arrays arrays, int repeats, double scalar)
{
    double a = 1, b = 0, c = 0;
    for (int pass = 0; pass < repeats; pass++) {
        b = scalar * a;
        c = a + b;
        a = b + scalar * c;
    }
    /* STREAM's tolerance, plus the rounding that many passes can gather. A NaN fails each comparison. */
    double tolerance = 1e-13 + 4 * DBL_EPSILON * repeats;
    size_t wrong = 0;
#pragma omp parallel for schedule(static) reduction(+ : wrong)
    for (size_t i = 0; i < arrays.length; i++) {
        double initial = initial_value(i);
        wrong += !(fabs(arrays.a[i] / (a * initial) - 1) < tolerance);
        wrong += !(fabs(arrays.b[i] / (b * initial) - 1) < tolerance);
        wrong += !(fabs(arrays.c[i] / (c * initial) - 1) < tolerance);
    }
    return wrong;
}

static double in_seconds(struct timespec time)
{
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return in_seconds(time);
}

static double clock_tick(void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC, &tick);
    return in_seconds(tick);
}

/* Tells the lab's monitor which time to count. */
static void mark(const char *moment)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    if (getenv("LAYERCOST_INSTANCE"))
        fprintf(stderr, "\n@%s %.6f\n", moment, time.tv_sec + time.tv_nsec * 1e-9);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail(EXIT_CANNOT_RUN, "usage: layercost-stream ARRAY_BYTES THREADS REPEATS (THREADS 0 uses every CPU)");
    size_t length = whole_argument("ARRAY_BYTES", argv[1], MIN_ARRAY_BYTES, MAX_ARRAY_BYTES) / sizeof(double);
    int threads = use_threads(whole_argument("THREADS", argv[2], 0, MAX_THREADS));
    int repeats = whole_argument("REPEATS", argv[3], 2, MAX_REPEATS);
    size_t array_bytes = length * sizeof(double);

    puts("layercost-stream 1 (follows the rules of STREAM; not the official program)");
    printf("array: %zu B\nthreads: %d\nrepeats: %d\n", array_bytes, threads, repeats);
    fflush(stdout);

    struct arrays arrays = initial_arrays(length);
    double scalar = scalar_for(repeats), best[KERNEL_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY};
    mark("work_began");
    for (int pass = 0; pass < repeats; pass++) {
        for (int k = 0; k < KERNEL_COUNT; k++) {
            double start = now();
            kernels[k].run(arrays.a, arrays.b, arrays.c, length, scalar);
            double seconds = now() - start;
            if (pass > 0)
                best[k] = fmin(best[k], seconds);
        }
    }
    mark("work_ended");

    size_t wrong = count_wrong_elements(arrays, repeats, scalar);
    printf("check: %s\n", wrong ? "FAILED" : "PASSED");
    if (wrong)
        fail(EXIT_INVALID_RESULT, "%zu of %zu elements hold a wrong value", wrong, 3 * length);
    for (int k = 0; k < KERNEL_COUNT; k++) {
        if (best[k] < MIN_CLOCK_TICKS * clock_tick())
            fail(EXIT_INVALID_RESULT, "%s took under %d clock ticks; choose a larger ARRAY_BYTES", kernels[k].name,
                 MIN_CLOCK_TICKS);
        printf("%s: %.9e B/s\n", kernels[k].name, (double)kernels[k].arrays_moved * array_bytes / best[k]);
    }
    puts("end of layercost-stream");
    if (fflush(stdout))
        fail(EXIT_CANNOT_RUN, "cannot write the result: %s", strerror(errno));
    return 0;
}
