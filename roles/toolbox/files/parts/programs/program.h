/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * What the collection's benchmark programs share: errors, arguments, the clock, and the end of their output.
 */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <time.h>

enum { EXIT_INVALID_RESULT = 1, EXIT_CANNOT_RUN = 2 };

/* Each program defines its own name, which starts its messages. */
extern const char PROGRAM[];

/* Prints a message, and ends the program with that status. */
__attribute__((noreturn, format(printf, 2, 3))) void fail(int status, const char *format, ...);

/* These return an argument's value, or end the program with a message that calls the argument `name`. */
long long whole_argument(const char *name, const char *text, long long lowest, long long highest);
double seconds_argument(const char *name, const char *text);

/* Returns the time of a clock, in seconds. `now` reads the clock that times benchmarks. */
double read_clock(clockid_t clock);
double now(void);

/* Tells the lab's monitor that the measured work has begun or ended. */
void mark(const char *moment);

/* Prints the last line of the output, by which its parser knows that none is missing. */
void end_output(void);

#endif
