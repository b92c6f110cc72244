/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * program.h describes these functions.
 */
#include "program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SECONDS 86400.0

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: ", PROGRAM);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

long long whole_argument(const char *name, const char *text, long long lowest, long long highest)
{
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < lowest || value > highest)
        fail(EXIT_CANNOT_RUN, "%s must be a whole number from %lld to %lld, not '%s'", name, lowest, highest, text);
    return value;
}

double seconds_argument(const char *name, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= 0 && value <= MAX_SECONDS))
        fail(EXIT_CANNOT_RUN, "%s must be a number from 0 to %.0f, not '%s'", name, MAX_SECONDS, text);
    return value;
}

double read_clock(clockid_t clock)
{
    struct timespec time;
    if (clock_gettime(clock, &time))
        fail(EXIT_CANNOT_RUN, "cannot read a clock: %s", strerror(errno));
    return time.tv_sec + time.tv_nsec * 1e-9;
}

double now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void mark(const char *moment)
{
    if (getenv("LAYERCOST_INSTANCE"))
        fprintf(stderr, "\n@%s %.6f\n", moment, read_clock(CLOCK_REALTIME));
}

void end_output(void)
{
    printf("end of %s\n", PROGRAM);
    if (fflush(stdout))
        fail(EXIT_CANNOT_RUN, "cannot write the result: %s", strerror(errno));
}
