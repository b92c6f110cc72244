/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Solves a dense random system with LAPACK and reports the rate, by the rules of HPL
 * (Petitet, Whaley, Dongarra and Cleary): its operation count and its scaled residual check.
 * This is not HPL or Intel's LINPACK, and its figures are not official results.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <float.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"
#include "program.h"
#include "turns.h"

#define MAX_ORDER 1000000
#define MAX_THREADS 4096
#define WARM_UP_ORDER 1000
/* A matrix with so many elements for each thread makes OpenBLAS use them all. It allows one thread for each 10000. */
#define ELEMENTS_PER_THREAD 20000
#define RESIDUAL_LIMIT 16.0
#define CACHE_LINE 64

const char PROGRAM[] = "layercost-linpack";

void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
void dgetrs_(const char *transpose, const int *n, const int *nrhs, const double *a, const int *lda,
             const int *pivots, double *b, const int *ldb, int *info, size_t transpose_length);
void openblas_set_num_threads(int threads);
int openblas_get_num_threads(void);
char *openblas_get_corename(void);
char *openblas_get_config(void);

/* The solver overwrites its input, so each solve starts from a copy. Matrices are stored by column. */
struct system {
    int order, column_stride;
    double *a, *b, *factors, *x;
    int *pivots;
};

static int use_threads(int requested)
{
    cpu_set_t cpus[MAX_THREADS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof cpus, cpus))
        fail(EXIT_CANNOT_RUN, "cannot count the CPUs: %s", strerror(errno));
    openblas_set_num_threads(requested ? requested : CPU_COUNT_S(sizeof cpus, cpus));
    int threads = openblas_get_num_threads();
    if (requested && threads != requested)
        fail(EXIT_CANNOT_RUN, "THREADS is %d, but this OpenBLAS runs only %d", requested, threads);
    return threads;
}

static void *allocate(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE, bytes))
        fail(EXIT_CANNOT_RUN, "cannot allocate %zu bytes; choose a smaller ORDER", bytes);
    return memory;
}

/* Uniform in [-0.5, 0.5), from the high bits of Knuth's 64-bit linear congruential generator. */
static double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53 - 0.5;
}

static struct system random_system(int order)
{
    /* An odd number of cache lines, so that a row does not fall into a few cache sets at orders like 2048. */
    const int line = CACHE_LINE / sizeof(double);
    int stride = (((order + line - 1) / line) | 1) * line;
    size_t column_bytes = stride * sizeof(double);
    struct system system = {
        .order = order,
        .column_stride = stride,
        .a = allocate(column_bytes * order),
        .b = allocate(column_bytes),
        .factors = allocate(column_bytes * order),
        .x = allocate(column_bytes),
        .pivots = allocate(order * sizeof(int)),
    };
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)stride * order; i++)
        system.a[i] = next_random(&state);
    for (int i = 0; i < order; i++)
        system.b[i] = next_random(&state);
    return system;
}

/* Solves the first `order` equations in as many unknowns, and returns the seconds that the solver took. */
static double solve(struct system *system, int order)
{
    const int one = 1, *stride = &system->column_stride;
    int info;
    memcpy(system->factors, system->a, (size_t)*stride * order * sizeof(double));
    memcpy(system->x, system->b, order * sizeof(double));
    double start = now();
    /* The two calls that define dgesv. OpenBLAS 0.3.29's own dgesv stays on one thread below order 10000. */
    dgetrf_(&order, &order, system->factors, stride, system->pivots, &info);
    if (!info)
        dgetrs_("N", &order, &one, system->factors, stride, system->pivots, system->x, stride, &info, 1);
    double seconds = now() - start;
    if (info)
        fail(EXIT_INVALID_RESULT, "LAPACK could not solve the system (info = %d)", info);
    return seconds;
}

static double infinity_norm(const double *vector, int length)
{
    double largest = 0;
    for (int i = 0; i < length; i++) {
        if (isnan(vector[i]))
            return NAN; /* fmax would skip it */
        largest = fmax(largest, fabs(vector[i]));
    }
    return largest;
}

/* ||Ax - b|| / (eps (||A|| ||x|| + ||b||) n), computed without the library that it checks. */
static double scaled_residual(const struct system *system)
{
    int n = system->order;
    double *errors = allocate(n * sizeof(double)), *row_sums = allocate(n * sizeof(double));
    for (int row = 0; row < n; row++) {
        errors[row] = -system->b[row];
        row_sums[row] = 0;
    }
    for (int column = 0; column < n; column++) {
        const double *entries = system->a + (size_t)column * system->column_stride;
        for (int row = 0; row < n; row++) {
            errors[row] += entries[row] * system->x[column];
            row_sums[row] += fabs(entries[row]);
        }
    }
    double scale = infinity_norm(row_sums, n) * infinity_norm(system->x, n) + infinity_norm(system->b, n);
    double residual = infinity_norm(errors, n) / (DBL_EPSILON / 2 * scale * n);
    free(errors);
    free(row_sums);
    return residual;
}

/* Waits for the next turn. Threads sleep between turns, and waking them is no part of a solve. */
static void next_turn_awake(struct system *system, int threads)
{
    next_turn();
    if (takes_turns() && threads > 1) {
        int order_for_all = ceil(sqrt((double)ELEMENTS_PER_THREAD * threads));
        solve(system, system->order < order_for_all ? system->order : order_for_all);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail(EXIT_CANNOT_RUN, "usage: layercost-linpack ORDER THREADS MIN_SECONDS (THREADS 0 uses every CPU)");
    int order = whole_argument("ORDER", argv[1], 1, MAX_ORDER);
    int threads = use_threads(whole_argument("THREADS", argv[2], 0, MAX_THREADS));
    double min_seconds = seconds_argument("MIN_SECONDS", argv[3]);

    puts("layercost-linpack 1 (follows the rules of HPL; not an official LINPACK program)");
    printf("library: %s\ncore: %s\n", openblas_get_config(), openblas_get_corename());
    printf("threads: %d\norder: %d\n", threads, order);
    fflush(stdout);

    next_turn();
    struct system system = random_system(order);
    solve(&system, order < WARM_UP_ORDER ? order : WARM_UP_ORDER);

    /* Every solve counts: the best one would fit between the pauses that a CPU limit imposes. */
    double seconds = 0;
    long solves = 0;
    begin_work(threads > 1 ? THREADED_WORK : STEADY_WORK);
    next_turn_awake(&system, threads);
    for (;;) {
        seconds += solve(&system, order);
        solves++;
        if (seconds >= min_seconds)
            break;
        if (is_turn_over(now()))
            next_turn_awake(&system, threads);
    }
    end_work();
    end_turns();

    double residual = scaled_residual(&system);
    printf("residual: %.6e\n", residual);
    if (!(residual < RESIDUAL_LIMIT)) {
        puts("check: FAILED");
        fail(EXIT_INVALID_RESULT, "the scaled residual %g is not below %g", residual, RESIDUAL_LIMIT);
    }
    double n = order, operations = 2.0 / 3.0 * n * n * n + 1.5 * n * n;
    printf("check: PASSED\nsolves: %ld\nseconds: %.9f\n", solves, seconds);
    printf("rate: %.9e FLOP/s\n", operations * solves / seconds);
    end_output();
    return 0;
}
