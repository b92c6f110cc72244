/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The probes of system calls, of switching between processes, and of starting one.
 */
#define _GNU_SOURCE
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../program.h"
#include "probe.h"

/* syscall: getppid, which does next to nothing inside the kernel. */

static pid_t parent;

static void note_parent(const struct settings *settings)
{
    (void)settings;
    parent = getppid();
}

static void call_kernel(int count)
{
    for (int i = 0; i < count; i++)
        verify(syscall(SYS_getppid) == parent, "getppid named another parent");
}

const struct probe SYSCALL = {.name = "syscall", .operate = call_kernel, .batch = 256, .prepare = note_parent};

/* context_switch: two processes on one CPU pass a counter through pipes. Each round trip is two switches. */

static int to_partner, from_partner;
static clockid_t partner_clock;

__attribute__((noreturn)) static void count_up(int input, int output)
{
    unsigned counter;
    for (;;) {
        ssize_t bytes;
        while ((bytes = read(input, &counter, sizeof counter)) == sizeof counter) {
            counter++;
            if (write(output, &counter, sizeof counter) < 0)
                _exit(0);
        }
        /* A single byte asks for this process's usage. */
        struct usage usage = read_usage(RUSAGE_SELF);
        if (bytes != 1 || write(output, &usage, sizeof usage) < 0)
            _exit(0);
    }
}

static void start_partner(const struct settings *settings)
{
    (void)settings;
    /* On two CPUs the processes would wake each other, and neither would make way for the other. */
    int cpu = checked(sched_getcpu(), "find its CPU");
    cpu_set_t *cpus = CPU_ALLOC(cpu + 1);
    size_t cpus_size = CPU_ALLOC_SIZE(cpu + 1);
    CPU_ZERO_S(cpus_size, cpus);
    CPU_SET_S(cpu, cpus_size, cpus);
    checked(sched_setaffinity(0, cpus_size, cpus), "stay on one CPU");

    int there[2], back[2];
    checked(pipe(there), "make a pipe");
    checked(pipe(back), "make a pipe");
    pid_t partner = checked(fork(), "start a process");
    if (!partner) {
        close(there[1]);
        count_up(there[0], back[1]);
    }
    close(back[1]);
    to_partner = there[1];
    from_partner = back[0];
    if (clock_getcpuclockid(partner, &partner_clock))
        fail(EXIT_CANNOT_RUN, "cannot read the CPU time of its second process");
}

static void switch_processes(int count)
{
    static unsigned counter;
    for (int i = 0; i < count; i += 2) {
        unsigned expected = counter + 1;
        checked(write(to_partner, &counter, sizeof counter), "write to a pipe");
        checked(read(from_partner, &counter, sizeof counter), "read from a pipe");
        verify(counter == expected, "the second process did not count up");
    }
}

static struct partner read_second_process(void)
{
    struct partner partner = {.cpu_seconds = read_clock(partner_clock)};
    checked(write(to_partner, "?", 1), "write to a pipe");
    checked(read(from_partner, &partner.usage, sizeof partner.usage), "read from a pipe");
    return partner;
}

const struct probe CONTEXT_SWITCH = {
    .name = "context_switch",
    .operate = switch_processes,
    .batch = 32,
    .prepare = start_partner,
    .read_partner = read_second_process,
};

/* fork_exec: starts this program, which is small and dynamically linked, and waits for its end. */

static char own_path[PATH_MAX];

static void find_own_path(const struct settings *settings)
{
    (void)settings;
    checked(readlink("/proc/self/exe", own_path, sizeof own_path - 1), "find its own program");
}

static void start_processes(int count)
{
    for (int i = 0; i < count; i++) {
        pid_t child = checked(fork(), "start a process");
        if (!child) {
            /* The environment is empty, so that its size is the same on every stack. */
            execve(own_path, (char *[]){own_path, "child", NULL}, (char *[]){NULL});
            _exit(EXIT_CANNOT_RUN);
        }
        int status;
        checked(waitpid(child, &status, 0), "wait for a process");
        verify(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OF_CHILD, "a new process did not run its program");
    }
}

static struct partner read_children(void)
{
    struct usage usage = read_usage(RUSAGE_CHILDREN);
    double cpu_seconds = usage.user_time + usage.system_time;
    if (isnan(cpu_seconds))
        checked(-1, "read the CPU time of its processes");
    /* Most children end before a timer tick finds them, and Linux then calls all of their time user time. */
    usage.user_time = usage.system_time = NAN;
    return (struct partner){cpu_seconds, usage};
}

const struct probe FORK_EXEC = {
    .name = "fork_exec",
    .operate = start_processes,
    .batch = 1,
    .prepare = find_own_path,
    .read_partner = read_children,
};
