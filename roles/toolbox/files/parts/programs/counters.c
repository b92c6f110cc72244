/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * counters.h describes these functions.
 */
#define _GNU_SOURCE
#include "counters.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "program.h"

/* Once all readings of a trial have taken so many seconds, no further turn's softirqs are read, or its usage. */
#define SOFTIRQ_BUDGET 0.0032
#define USAGE_BUDGET 0.004

/* Linux's clocks of the timer ticks that found this process running, and running in user mode. getrusage splits CPU
 * time by all ticks of the process's life, which would mix the hand-overs into the turns. */
#define CLOCK_OF_ALL_TICKS ((clockid_t)-8)
#define CLOCK_OF_USER_TICKS ((clockid_t)-7)

/* All that is read at one edge of a turn. */
struct reading {
    struct usage usage;
    double all_ticks, user_ticks, softirq_time;
};

static enum work_kind work;
static bool has_counted, is_working, reads_usage, reads_softirqs;
static int machine_stat = -1;
static double turn_began, seconds_spent_reading;
static struct reading at_start, total;
/* The seconds of all turns, and of those in which the usage and the softirqs were read. */
static double turn_seconds, usage_seconds, softirq_seconds;
static struct usage of_others;
static double timed_share = 1, timed_seconds;

static double seconds_of(struct timeval time)
{
    return time.tv_sec + time.tv_usec * 1e-6;
}

struct usage read_usage(int who)
{
    struct rusage usage;
    if (getrusage(who, &usage))
        return (struct usage){NAN, NAN, NAN, NAN, NAN, 0};
    return (struct usage){
        .user_time = seconds_of(usage.ru_utime),
        .system_time = seconds_of(usage.ru_stime),
        .context_switches = usage.ru_nvcsw + usage.ru_nivcsw,
        .minor_faults = usage.ru_minflt,
        .major_faults = usage.ru_majflt,
    };
}

static void add_difference(struct usage *sum, struct usage before, struct usage after)
{
    sum->user_time += after.user_time - before.user_time;
    sum->system_time += after.system_time - before.system_time;
    sum->context_switches += after.context_switches - before.context_switches;
    sum->minor_faults += after.minor_faults - before.minor_faults;
    sum->major_faults += after.major_faults - before.major_faults;
    sum->helper_time += after.helper_time - before.helper_time;
}

static double read_ticks(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) ? NAN : time.tv_sec + time.tv_nsec * 1e-9;
}

/* Opens /proc/stat. Returns -1 if that is not the kernel's own file, as under LXCFS. */
static int open_machine_stat(void)
{
    struct statfs filesystem;
    if (statfs("/proc/stat", &filesystem) || filesystem.f_type != PROC_SUPER_MAGIC)
        return -1;
    return open("/proc/stat", O_RDONLY | O_CLOEXEC);
}

/* Returns the seconds that all CPUs have spent in softirqs. */
static double read_softirq_time(void)
{
    char text[256] = "";
    unsigned long long ticks;
    if (pread(machine_stat, text, sizeof text - 1, 0) < 0 || sscanf(text, "cpu %*s %*s %*s %*s %*s %*s %llu", &ticks) != 1)
        return NAN;
    return (double)ticks / sysconf(_SC_CLK_TCK);
}

/* The slowest reading comes first here, and last in pause_counting, so that it is not counted as the program's work. */
void resume_counting(void)
{
    if (!is_working)
        return;
    double began = now();
    reads_softirqs = machine_stat >= 0 && seconds_spent_reading < SOFTIRQ_BUDGET;
    reads_usage = work == PHASED_WORK || seconds_spent_reading < USAGE_BUDGET;
    if (reads_softirqs)
        at_start.softirq_time = read_softirq_time();
    if (reads_usage) {
        at_start.usage = read_usage(RUSAGE_SELF);
        at_start.user_ticks = read_ticks(CLOCK_OF_USER_TICKS);
        at_start.all_ticks = read_ticks(CLOCK_OF_ALL_TICKS);
    }
    turn_began = now();
    if (reads_usage)
        seconds_spent_reading += turn_began - began;
}

void pause_counting(void)
{
    if (!is_working)
        return;
    double ended = now(), seconds = ended - turn_began;
    turn_seconds += seconds;
    if (!reads_usage)
        return;
    total.all_ticks += read_ticks(CLOCK_OF_ALL_TICKS) - at_start.all_ticks;
    total.user_ticks += read_ticks(CLOCK_OF_USER_TICKS) - at_start.user_ticks;
    add_difference(&total.usage, at_start.usage, read_usage(RUSAGE_SELF));
    usage_seconds += seconds;
    if (reads_softirqs) {
        total.softirq_time += read_softirq_time() - at_start.softirq_time;
        softirq_seconds += seconds;
    }
    seconds_spent_reading += now() - ended;
}

void begin_work(enum work_kind kind)
{
    mark("work_began");
    work = kind;
    is_working = has_counted = getenv("LAYERCOST_COUNTERS") != NULL;
    if (is_working)
        machine_stat = open_machine_stat();
    resume_counting();
}

void end_work(void)
{
    pause_counting();
    is_working = false;
    mark("work_ended");
}

void count_others(struct usage before, struct usage after)
{
    add_difference(&of_others, before, after);
}

void count_only_timed(double share, double seconds)
{
    timed_share = share;
    timed_seconds = seconds;
}

static void print_counter(const char *name, double amount)
{
    if (isfinite(amount))
        fprintf(stderr, "@counter %s %.9g\n", name, amount);
}

/* Prints a counter of which this process has used `own` in the turns that were read, and other processes `others`. */
static void print_usage(const char *name, double own, double others)
{
    print_counter(name, timed_share * (own * turn_seconds / usage_seconds + others));
}

void print_counters(void)
{
    if (!has_counted)
        return;
    double cpu_time = work == THREADED_WORK ? total.all_ticks : total.usage.user_time + total.usage.system_time;
    /* Without a single tick this is NAN, and neither time is printed. */
    double user_share = total.user_ticks / total.all_ticks;
    if (user_share > 1)
        user_share = 1;
    print_counter("elapsed_time", timed_seconds ? timed_seconds : turn_seconds);
    print_usage("user_time", cpu_time * user_share, of_others.user_time);
    print_usage("system_time", cpu_time * (1 - user_share), of_others.system_time);
    print_usage("context_switches", total.usage.context_switches, of_others.context_switches);
    print_usage("minor_faults", total.usage.minor_faults, of_others.minor_faults);
    print_usage("major_faults", total.usage.major_faults, of_others.major_faults);
    print_usage("helper_time", 0, of_others.helper_time);
    print_counter("softirq_time", timed_share * total.softirq_time * turn_seconds / softirq_seconds);
    /* The lab ignores these two. They tell a reader of the raw output what the counting cost and covered. */
    print_counter("reading_time", seconds_spent_reading);
    print_counter("softirq_coverage", softirq_seconds / turn_seconds);
}
