/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * A program's side of the protocol by which stacks take turns. docs/adding-a-benchmark.md describes it.
 * A program that runs alone has one turn that never ends, so the same code serves both cases.
 */
#ifndef TURNS_H
#define TURNS_H

#include <stdbool.h>

/* Whether the program takes turns with others. */
bool takes_turns(void);

/* Ends the present turn, if there is one, and waits for the next. Call it before any work. */
void next_turn(void);

/* Whether the present turn's time is up at `time`, which is a value of now(). */
bool is_turn_over(double time);

/* Ends the last turn, and waits until all other programs have ended theirs. Check and print the result after this. */
void end_turns(void);

#endif
