/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * A probe repeats one small operation, such as a system call. main.c times it, and each other file has some probes.
 */
#ifndef PROBE_H
#define PROBE_H

#include <stdbool.h>
#include <stddef.h>

#include "../counters.h"

/* The probe's arguments. Each probe reads only those that concern it. */
struct settings {
    /* The bytes of its memory, file or message. */
    size_t size;
    /* For the TCP probes, the server's address and port. For copy_up, the directory of the files that it writes to. */
    const char *place;
    int port;
};

/* What the other processes that do a part of each operation have used so far. */
struct partner {
    double cpu_seconds;
    struct usage usage;
};

struct probe {
    const char *name;
    /* Does `count` operations, and ends the program if one has a wrong result. */
    void (*operate)(int count);
    /* How many operations are done between two readings of the clock, so that those cost under about 1%. */
    int batch;

    /* The rest is optional. */

    /* Runs once, untimed. It may call next_turn(). */
    void (*prepare)(const struct settings *settings);
    /* Does the last operation of each turn, which waits for all that the earlier ones have left in progress. */
    void (*last_operation)(void);
    /* Asks what the other processes have used, if the probe has any. */
    struct partner (*read_partner)(void);
    /* Runs once at the end, untimed. It makes the checks that would take too long during the operations. */
    void (*finish)(void);
    /* Whether each turn begins with an untimed batch, which wakes a server that has slept since the last turn. */
    bool wakes_server;
    /* The most operations that it can do, or 0 for no limit. */
    long most_operations;
};

extern const struct probe SYSCALL, CONTEXT_SWITCH, FORK_EXEC;
extern const struct probe PAGE_FAULT, RANDOM_ACCESS;
extern const struct probe FILE_CREATE, COPY_UP, DIRECT_READ, FSYNC;
extern const struct probe TCP_RR, TCP_STREAM, TCP_CONNECT;

/* The status with which `layercost-probe child` ends. No failure gives it, so it proves that the program ran. */
enum { EXIT_OF_CHILD = 42 };

/* Writes the files that copy_up needs into a directory. */
void write_seeds(const char *directory);

/* Answers a TCP probe whose messages have `settings->size` bytes, until the process is killed. */
__attribute__((noreturn)) void serve(const struct settings *settings);

/* The CPU time that the stack's runtime has used so far, as its host counts it. Most runtimes need no count, and have 0. */
struct runtime_cpu {
    double seconds;
    /* Whether that includes this program's own time. It does where the runtime has its own kernel, whose clocks miss
     * that kernel's work. */
    bool includes_program;
};
struct runtime_cpu read_runtime_cpu(void);

/* Returns the result of a system call. If that is negative, ends the program with "cannot WHAT" and the cause. */
long checked(long result, const char *what);

/* Ends the program with "check: FAILED" and the complaint, unless the condition holds. */
void verify(int condition, const char *complaint);

#endif
