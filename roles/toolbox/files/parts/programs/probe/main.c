/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Times one of the probes, and prints the wall time and the CPU time of its operations.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "../counters.h"
#include "../program.h"
#include "../turns.h"
#include "probe.h"

#define USAGE "usage: layercost-probe TEST SECONDS SIZE [PLACE PORT], or serve SIZE ADDRESS PORT, or seed DIRECTORY"
#define MIN_SIZE 16
#define MAX_SIZE (1LL << 44)
/* The warm-up's share of the measured time. */
#define WARM_UP_SHARE 0.05

const char PROGRAM[] = "layercost-probe";

static const struct probe *const probes[] = {
    &SYSCALL, &CONTEXT_SWITCH, &PAGE_FAULT, &RANDOM_ACCESS, &FORK_EXEC,  &FILE_CREATE,
    &COPY_UP, &DIRECT_READ,    &FSYNC,      &TCP_RR,        &TCP_STREAM, &TCP_CONNECT,
};

struct totals {
    long operations;
    double seconds, cpu_seconds;
    /* The timed operations' share of all. */
    double timed_share;
    /* What other processes had used for this stack before the operations, and after them. */
    struct usage others_before, others_after;
};

long checked(long result, const char *what)
{
    if (result < 0)
        fail(EXIT_CANNOT_RUN, "cannot %s: %s", what, strerror(errno));
    return result;
}

void verify(int condition, const char *complaint)
{
    if (!condition) {
        puts("check: FAILED");
        fail(EXIT_INVALID_RESULT, "%s", complaint);
    }
}

static const struct probe *probe_named(const char *name)
{
    for (size_t i = 0; i < sizeof probes / sizeof *probes; i++) {
        if (!strcmp(probes[i]->name, name))
            return probes[i];
    }
    fail(EXIT_CANNOT_RUN, "there is no TEST '%s'", name);
}

static struct partner read_partner(const struct probe *probe)
{
    return probe->read_partner ? probe->read_partner() : (struct partner){0};
}

/* Does the probe's last operation, if it has one, and returns the number of operations that were done. */
static int end_operations(const struct probe *probe)
{
    if (!probe->last_operation)
        return 0;
    probe->last_operation();
    return 1;
}

/* Operates in as many turns as it takes to spend `seconds`, or to do `most_operations` if that is not 0. */
static struct totals operate_for(const struct probe *probe, double seconds, long most_operations)
{
    struct totals totals = {0};
    long untimed_operations = 0;
    bool is_done = false;
    next_turn();
    struct partner partner_before = read_partner(probe);
    struct runtime_cpu runtime_before = read_runtime_cpu();
    for (;;) {
        if (probe->wakes_server) {
            probe->operate(probe->batch);
            untimed_operations += probe->batch + end_operations(probe);
        }
        double cpu_start = read_clock(CLOCK_PROCESS_CPUTIME_ID), start = now(), time;
        do {
            probe->operate(probe->batch);
            totals.operations += probe->batch;
            time = now();
            is_done = totals.seconds + (time - start) >= seconds || totals.operations == most_operations;
        } while (!is_done && !is_turn_over(time));
        totals.operations += end_operations(probe);
        totals.seconds += now() - start;
        totals.cpu_seconds += read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
        if (is_done)
            break;
        next_turn();
    }
    totals.timed_share = (double)totals.operations / (totals.operations + untimed_operations);
    double runtime_seconds = read_runtime_cpu().seconds - runtime_before.seconds;
    struct partner partner_after = read_partner(probe);
    double partner_seconds = partner_after.cpu_seconds - partner_before.cpu_seconds;
    if (runtime_before.includes_program)
        totals.cpu_seconds = totals.timed_share * runtime_seconds;
    else
        totals.cpu_seconds += totals.timed_share * (runtime_seconds + partner_seconds);
    totals.others_before = partner_before.usage;
    totals.others_after = partner_after.usage;
    totals.others_after.helper_time += runtime_seconds;
    return totals;
}

static void measure(const struct probe *probe, double seconds, const struct settings *settings)
{
    printf("layercost-probe 1 (one small operation, repeated)\ntest: %s\nsize: %zu B\n", probe->name, settings->size);
    fflush(stdout);

    next_turn();
    if (probe->prepare)
        probe->prepare(settings);
    /* A probe with a limit has no operations to spare for a warm-up. */
    if (!probe->most_operations)
        operate_for(probe, seconds * WARM_UP_SHARE, 0);
    begin_work(STEADY_WORK);
    struct totals totals = operate_for(probe, seconds, probe->most_operations);
    end_work();
    count_others(totals.others_before, totals.others_after);
    count_only_timed(totals.timed_share, totals.seconds);
    end_turns();

    if (probe->finish)
        probe->finish();
    printf("check: PASSED\noperations: %ld\n", totals.operations);
    printf("seconds: %.9f\ncpu_seconds: %.9f\n", totals.seconds, totals.cpu_seconds);
    end_output();
}

/* Reads SIZE, and PLACE and PORT if there are three arguments. */
static struct settings read_settings(int count, char **arguments)
{
    struct settings settings = {.size = whole_argument("SIZE", arguments[0], MIN_SIZE, MAX_SIZE), .place = ""};
    if (count == 3) {
        settings.place = arguments[1];
        settings.port = whole_argument("PORT", arguments[2], 0, 65535);
    }
    return settings;
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "child"))
        return EXIT_OF_CHILD;
    if (argc == 3 && !strcmp(argv[1], "seed")) {
        write_seeds(argv[2]);
        return 0;
    }
    if (argc == 5 && !strcmp(argv[1], "serve")) {
        struct settings settings = read_settings(3, argv + 2);
        serve(&settings);
    }
    if (argc != 4 && argc != 6)
        fail(EXIT_CANNOT_RUN, USAGE);
    const struct probe *probe = probe_named(argv[1]);
    double seconds = seconds_argument("SECONDS", argv[2]);
    struct settings settings = read_settings(argc - 3, argv + 3);
    measure(probe, seconds, &settings);
    return 0;
}
