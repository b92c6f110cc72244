/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Measures memory bandwidth by the rules of John McCalpin's STREAM: its four kernels and its way of
 * counting bytes. It gives the mean of every pass but the first, and also STREAM's figure, the best of them.
 * This is not the STREAM program, and its figures are not official STREAM results.
 */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "counters.h"
#include "program.h"
#include "turns.h"

#define MIN_ARRAY_BYTES 65536
#define MAX_ARRAY_BYTES (1LL << 44)
#define MAX_THREADS 4096
#define MAX_REPEATS 1000000
#define MIN_CLOCK_TICKS 20
#define CACHE_LINE 64
#define SLICE_BYTES_PER_THREAD (2 << 20)

const char PROGRAM[] = "layercost-stream";

/* The kernels go through the arrays in slices of `slice_length` elements, between which a turn can end. */
struct arrays {
    double *a, *b, *c;
    size_t length, slice_length;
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

static double *allocate(size_t length, size_t alignment)
{
    void *memory;
    if (posix_memalign(&memory, alignment, length * sizeof(double)))
        fail(EXIT_CANNOT_RUN, "cannot allocate %zu bytes; choose a smaller ARRAY_BYTES", length * sizeof(double));
    return memory;
}

/* Neighbours differ, so validation notices an element that came from the wrong place. */
static double initial_value(size_t index)
{
    return 1 + (double)(index % 1021) / 1021;
}

/* The part of the arrays that is the slice at `first`. */
static struct arrays slice_at(struct arrays arrays, size_t first)
{
    size_t left = arrays.length - first;
    size_t length = left < arrays.slice_length ? left : arrays.slice_length;
    return (struct arrays){arrays.a + first, arrays.b + first, arrays.c + first, length, length};
}

/* Each thread touches its own share first, which puts those pages on its NUMA node.
 *
 * Some physical pages are faster than others by several percent, and a process keeps those that it gets. So each slice
 * is first touched in a turn of its own. The stacks are then dealt their pages from the same stretches of memory. */
static struct arrays initial_arrays(size_t length, int threads)
{
    size_t slice_length = takes_turns() ? threads * (SLICE_BYTES_PER_THREAD / sizeof(double)) : length;
    /* A thread's share of a slice is one huge page. If it straddled two, another thread might place them. */
    size_t alignment = takes_turns() && threads > 1 ? SLICE_BYTES_PER_THREAD : CACHE_LINE;
    struct arrays arrays = {allocate(length, alignment), allocate(length, alignment), allocate(length, alignment), length,
                            slice_length};
    for (size_t first = 0; first < arrays.length; first += slice_length) {
        next_turn();
        struct arrays slice = slice_at(arrays, first);
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < slice.length; i++) {
            slice.a[i] = initial_value(first + i);
            slice.b[i] = slice.c[i] = -1;
        }
    }
    return arrays;
}

/* Runs a kernel over the whole arrays, and returns the seconds that it took. */
static double run_kernel(int kernel, struct arrays arrays, double scalar)
{
    double seconds = 0;
    for (size_t first = 0; first < arrays.length; first += arrays.slice_length) {
        if (is_turn_over(now())) {
            next_turn();
            /* Threads sleep between turns, and waking them is no part of a kernel. */
#pragma omp parallel
            now();
        }
        struct arrays slice = slice_at(arrays, first);
        double start = now();
        kernels[kernel].run(slice.a, slice.b, slice.c, slice.length, scalar);
        seconds += now() - start;
    }
    return seconds;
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

static double clock_tick(void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC, &tick);
    return tick.tv_sec + tick.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail(EXIT_CANNOT_RUN, "usage: layercost-stream ARRAY_BYTES THREADS REPEATS (THREADS 0 uses every CPU)");
    size_t length = whole_argument("ARRAY_BYTES", argv[1], MIN_ARRAY_BYTES, MAX_ARRAY_BYTES) / sizeof(double);
    int threads = use_threads(whole_argument("THREADS", argv[2], 0, MAX_THREADS));
    int repeats = whole_argument("REPEATS", argv[3], 2, MAX_REPEATS);
    size_t array_bytes = length * sizeof(double);

    puts("layercost-stream 2 (follows the rules of STREAM; not the official program)");
    printf("array: %zu B\nthreads: %d\nrepeats: %d\n", array_bytes, threads, repeats);
    fflush(stdout);

    struct arrays arrays = initial_arrays(length, threads);
    double scalar = scalar_for(repeats);
    double total[KERNEL_COUNT] = {0}, best[KERNEL_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY};
    begin_work(threads > 1 ? THREADED_WORK : STEADY_WORK);
    for (int pass = 0; pass < repeats; pass++) {
        for (int k = 0; k < KERNEL_COUNT; k++) {
            double seconds = run_kernel(k, arrays, scalar);
            if (pass > 0) {
                total[k] += seconds;
                best[k] = fmin(best[k], seconds);
            }
        }
    }
    end_work();
    end_turns();

    size_t wrong = count_wrong_elements(arrays, repeats, scalar);
    printf("check: %s\n", wrong ? "FAILED" : "PASSED");
    if (wrong)
        fail(EXIT_INVALID_RESULT, "%zu of %zu elements hold a wrong value", wrong, 3 * length);
    for (int k = 0; k < KERNEL_COUNT; k++) {
        if (best[k] < MIN_CLOCK_TICKS * clock_tick())
            fail(EXIT_INVALID_RESULT, "%s took under %d clock ticks; choose a larger ARRAY_BYTES", kernels[k].name,
                 MIN_CLOCK_TICKS);
        double bytes = (double)kernels[k].arrays_moved * array_bytes;
        printf("%s: %.9e B/s\n", kernels[k].name, bytes * (repeats - 1) / total[k]);
        printf("%s_best: %.9e B/s\n", kernels[k].name, bytes / best[k]);
    }
    end_output();
    return 0;
}
