/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * A library for LD_PRELOAD that makes a program slower by PLANTED_PCT percent, by spinning for that share of its time.
 * A program that measures spins before it reads its clock. The probes' server, which reads none, spins before it answers.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define ANSWER_DESCRIPTOR 4
/* A server that has not answered for this long has waited for its stack's turn. */
#define IDLE_SECONDS 0.002

static int (*real_clock_gettime)(clockid_t, struct timespec *);
static ssize_t (*real_write)(int, const void *, size_t);
static ssize_t (*real_send)(int, const void *, size_t, int);

/* `last` is when the last spin ended, or 0 between turns. A spin overshoots a little, which makes `owed` negative. */
static double share, last, owed;

__attribute__((constructor)) static void start(void)
{
    real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    real_write = dlsym(RTLD_NEXT, "write");
    real_send = dlsym(RTLD_NEXT, "send");
    share = atof(getenv("PLANTED_PCT")) / 100;
}

static double now(void)
{
    struct timespec time;
    real_clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Spins for the share of the time since the last spin, unless that time is longer than `longest`. */
static void spin(double longest)
{
    double began = now(), time = began;
    if (last && began - last < longest)
        owed += share * (began - last);
    while (time - began < owed)
        time = now();
    owed -= time - began;
    /* A spin that was interrupted must not cancel the following ones. */
    if (owed < -1e-6)
        owed = 0;
    last = time;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    /* Another library's constructor may call this before ours has run. */
    if (!real_clock_gettime)
        start();
    if (clock == CLOCK_MONOTONIC)
        spin(1);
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
    spin(IDLE_SECONDS);
    return real_send(connection, buffer, size, flags);
}
