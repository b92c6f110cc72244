/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Counts where a program's time goes within its own turns, and prints that for the lab. docs/counters.md describes
 * the lines. Nothing is counted unless the lab sets LAYERCOST_COUNTERS, and no failure here ends the program.
 */
#ifndef COUNTERS_H
#define COUNTERS_H

/* What a program's measured work is like, which decides how it is counted. */
enum work_kind {
    /* One thread does the same in every turn, so the first turns can stand for the rest. */
    STEADY_WORK,
    /* Several threads do so. The kernel knows their exact CPU time only once they sleep, so timer ticks are counted. */
    THREADED_WORK,
    /* One thread goes through different phases, so its usage is read in every turn. */
    PHASED_WORK,
};

/* What processes have used. Times are in seconds, and NAN stands for an amount that is not known. */
struct usage {
    double user_time, system_time, context_switches, minor_faults, major_faults;
    /* The CPU time of the runtime's programs that work for these processes. */
    double helper_time;
};

/* Returns what getrusage tells of RUSAGE_SELF or RUSAGE_CHILDREN. */
struct usage read_usage(int who);

/* These mark the edges of the measured work. Both are called within a turn. */
void begin_work(enum work_kind kind);
void end_work(void);

/* Adds what other processes have used for the measured work, as two readings. */
void count_others(struct usage before, struct usage after);

/* For a program whose turns also hold untimed operations: tells the timed ones' share of all, and their seconds. */
void count_only_timed(double share, double seconds);

/* turns.c calls these: as a turn ends, as the next begins, and once all stacks are done. */
void pause_counting(void);
void resume_counting(void);
void print_counters(void);

#endif
