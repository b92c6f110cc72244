/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * A library for LD_PRELOAD that makes a program slower by PLANTED_PCT percent, by spinning for that share of its time.
 * A program that measures spins before it reads its clock. The probes' server, which reads none, spins before it answers.
 *
 * A spin costs more than it lasts, since a disk or a CPU that has waited answers more slowly. The periods below keep that
 * excess small. On the development machine, a spin before every direct read cost 27% more than it lasted, and a
 * server's spin of 0.3 ms cost 14% more.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define ANSWER_DESCRIPTOR 4
/* A server that has not answered for this long has waited for its stack's turn. */
#define IDLE_SECONDS 0.0005
/* There is one spin for each such period of work. */
#define MEASURING_PERIOD_SECONDS 0.01
#define SERVING_PERIOD_SECONDS 0.001

static int (*real_clock_gettime)(clockid_t, struct timespec *);
static ssize_t (*real_write)(int, const void *, size_t);
static ssize_t (*real_send)(int, const void *, size_t, int);

static double share;
/* When work was last counted, or 0 between turns. */
static double last;
/* The part of the present period that has passed, from 0 to 1. */
static double worked;

__attribute__((constructor)) static void start(void)
{
    real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    real_write = dlsym(RTLD_NEXT, "write");
    real_send = dlsym(RTLD_NEXT, "send");
    share = atof(getenv("PLANTED_PCT")) / 100;
    /* A period that is cut off at the end gets no spin. Beginning at a random point of the first makes up for that. */
    worked = arc4random_uniform(1000) / 1000.0;
}

static double now(void)
{
    struct timespec time;
    real_clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Counts the time since the last call as work, unless it is longer than `longest`, and spins for each full period. */
static void count_work(double longest, double period)
{
    double time = now();
    if (last && time - last < longest)
        worked += (time - last) / period;
    for (; worked >= 1; worked--) {
        double end = time + share * period;
        while (time < end)
            time = now();
    }
    last = time;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    /* Another library's constructor may call this before ours has run. */
    if (!real_clock_gettime)
        start();
    if (clock == CLOCK_MONOTONIC)
        count_work(1, MEASURING_PERIOD_SECONDS);
    return real_clock_gettime(clock, time);
}

ssize_t write(int descriptor, const void *buffer, size_t size)
{
    if (!real_write)
        start();
    if (descriptor == ANSWER_DESCRIPTOR)
        last = 0;
    return real_write(descriptor, buffer, size);
}

ssize_t send(int connection, const void *buffer, size_t size, int flags)
{
    count_work(IDLE_SECONDS, SERVING_PERIOD_SECONDS);
    return real_send(connection, buffer, size, flags);
}
