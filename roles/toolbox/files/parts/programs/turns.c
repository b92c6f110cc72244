/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * turns.h describes these functions.
 */
#define _GNU_SOURCE
#include "turns.h"

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters.h"
#include "program.h"

enum { GO_DESCRIPTOR = 3, ANSWER_DESCRIPTOR = 4 };

/* The longest wait for threads to stop spinning. A user's settings can make them spin for ever. */
#define MAX_SPIN_SECONDS 5

static double end_of_turn = INFINITY;

bool takes_turns(void)
{
    return getenv("LAYERCOST_TURNS") != NULL;
}

/* Whether a thread of this process, named by its id, is on a CPU or waits for one. */
static bool is_running(const char *thread)
{
    char path[300], state = '?';
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool has_state = fscanf(file, "%*d (%*[^)]) %c", &state) == 1;
    fclose(file);
    return has_state && state == 'R';
}

static bool has_other_running_thread(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        fail(EXIT_CANNOT_RUN, "cannot list its own threads in /proc");
    bool found = false;
    for (struct dirent *entry; !found && (entry = readdir(threads));) {
        int id = atoi(entry->d_name);
        found = id && id != gettid() && is_running(entry->d_name);
    }
    closedir(threads);
    return found;
}

/* The threads of OpenMP and OpenBLAS spin for a while after their work, which would slow the next stack's turn. */
static void await_idle_threads(void)
{
    double give_up = now() + MAX_SPIN_SECONDS;
    while (has_other_running_thread()) {
        if (now() > give_up)
            fail(EXIT_CANNOT_RUN, "its threads keep spinning between turns; set `turns: false` in the experiment");
        sched_yield();
    }
}

/* Gives up the turn with that answer, and returns the microseconds of the next one. */
static long answer_and_wait(const char *answer)
{
    static FILE *go;
    char line[32];
    if (!go)
        go = fdopen(GO_DESCRIPTOR, "r");
    await_idle_threads();
    if (!go || write(ANSWER_DESCRIPTOR, answer, strlen(answer)) < 0 || !fgets(line, sizeof line, go))
        fail(EXIT_CANNOT_RUN, "LAYERCOST_TURNS is set, but nothing gives it turns on descriptors 3 and 4");
    return atol(line);
}

void next_turn(void)
{
    if (takes_turns()) {
        pause_counting();
        long microseconds = answer_and_wait("more\n");
        resume_counting();
        end_of_turn = now() + microseconds * 1e-6;
    }
}

bool is_turn_over(double time)
{
    return time >= end_of_turn;
}

void end_turns(void)
{
    if (takes_turns()) {
        answer_and_wait("done\n");
        print_counters();
    }
}
