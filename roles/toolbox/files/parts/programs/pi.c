/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * layercost-pi DIGITS: computes so many decimals of pi with GMP, and prints the time, the last decimals, and the SHA-256 of
 * the text "3.14159...". Its parser compares those with the known ones.
 *
 * The series is that of the Chudnovsky brothers, summed by binary splitting:
 *
 *   pi = 426880 sqrt(10005) / (the sum over k of (13591409 + 545140134 k) p(1)...p(k) / q(1)...q(k))
 *   p(k) = -(6k - 5)(2k - 1)(6k - 1)      q(k) = k^3 640320^3 / 24
 */
#define _GNU_SOURCE
#include <stdio.h>

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"
#include "program.h"
#include "turns.h"

const char PROGRAM[] = "layercost-pi";

/* Rounding spoils only the last of these further decimals, which are dropped. */
enum { GUARD_DIGITS = 20 };
/* Each term adds a little over 14 decimals. */
enum { DIGITS_PER_TERM = 14 };
enum { PRINTED_DIGITS = 20 };
/* A turn can end only before work on numbers of this many bytes, so that reading the clock costs nothing that shows. */
enum { LARGE_BYTES = 4096 };

/* The time of all earlier turns, and the start of this one. */
static double seconds_worked, turn_began;

static void end_turn_if_due(void)
{
    double time = now();
    if (is_turn_over(time)) {
        seconds_worked += time - turn_began;
        next_turn();
        turn_began = now();
    }
}

/* GMP gets its memory here. It does so within its long operations too, which would otherwise last for many turns. */
static void *reallocate(void *old, size_t old_size __attribute__((unused)), size_t size)
{
    if (size >= LARGE_BYTES)
        end_turn_if_due();
    void *memory = realloc(old, size);
    if (!memory)
        fail(EXIT_CANNOT_RUN, "out of memory");
    return memory;
}

static void *allocate(size_t size)
{
    return reallocate(NULL, 0, size);
}

/* For a range of terms: the product of their p, that of their q, and t, for which t / q is their part of the sum. */
struct range {
    mpz_t p, q, t;
};

static void set_term(struct range *term, unsigned long k)
{
    mpz_set_ui(term->p, 1);
    mpz_set_ui(term->q, 1);
    if (k > 0) {
        /* One factor at a time, since a long may have only 32 bits. */
        const unsigned long p_factors[] = {6 * k - 5, 2 * k - 1, 6 * k - 1};
        const unsigned long q_factors[] = {640320, 640320, 640320 / 24};
        for (int i = 0; i < 3; i++) {
            mpz_mul_ui(term->p, term->p, p_factors[i]);
            mpz_mul_ui(term->q, term->q, q_factors[i]);
            mpz_mul_ui(term->q, term->q, k);
        }
        mpz_neg(term->p, term->p);
    }
    mpz_set_ui(term->t, 545140134);
    mpz_mul_ui(term->t, term->t, k);
    mpz_add_ui(term->t, term->t, 13591409);
    mpz_mul(term->t, term->t, term->p);
}

/* Makes the range of the terms from `first` up to, and not with, `end`. The caller clears its numbers. */
static void sum_terms(struct range *range, unsigned long first, unsigned long end)
{
    if (end - first == 1) {
        mpz_inits(range->p, range->q, range->t, NULL);
        set_term(range, first);
        return;
    }
    struct range right;
    unsigned long middle = first + (end - first) / 2;
    sum_terms(range, first, middle);
    sum_terms(&right, middle, end);
    mpz_mul(range->t, range->t, right.q);
    mpz_addmul(range->t, range->p, right.t);
    mpz_mul(range->p, range->p, right.p);
    mpz_mul(range->q, range->q, right.q);
    mpz_clears(right.p, right.q, right.t, NULL);
}

/* Returns the text "31415...", with so many decimals after the 3. */
static char *compute(unsigned long digits)
{
    unsigned long all_digits = digits + GUARD_DIGITS;
    struct range series;
    sum_terms(&series, 0, all_digits / DIGITS_PER_TERM + 2);
    mpz_clear(series.p);

    mpz_t pi;
    mpz_init(pi);
    mpz_ui_pow_ui(pi, 10, 2 * all_digits);
    mpz_mul_ui(pi, pi, 10005);
    mpz_sqrt(pi, pi);

    /* q and t have over twice the bits that their quotient needs. */
    size_t needed = mpz_sizeinbase(pi, 2) + 64, present = mpz_sizeinbase(series.q, 2);
    if (present > needed) {
        mpz_tdiv_q_2exp(series.q, series.q, present - needed);
        mpz_tdiv_q_2exp(series.t, series.t, present - needed);
    }
    mpz_mul_ui(pi, pi, 426880);
    mpz_mul(pi, pi, series.q);
    mpz_tdiv_q(pi, pi, series.t);
    mpz_clears(series.q, series.t, NULL);

    char *text = mpz_get_str(NULL, 10, pi);
    mpz_clear(pi);
    if (strlen(text) != 1 + all_digits)
        fail(EXIT_INVALID_RESULT, "the result has %zu digits, not %lu", strlen(text), 1 + all_digits);
    text[1 + digits] = '\0';
    return text;
}

/* Has sha256sum print its line for the number with its decimal point. */
static void print_digest(const char *text)
{
    printf("sha256: ");
    fflush(stdout);
    FILE *digest = popen("sha256sum", "w");
    if (!digest || fprintf(digest, "%c.%s", text[0], text + 1) < 0 || pclose(digest))
        fail(EXIT_CANNOT_RUN, "cannot run sha256sum");
}

int main(int count, char **arguments)
{
    if (count != 2)
        fail(EXIT_CANNOT_RUN, "usage: %s DIGITS", PROGRAM);
    unsigned long digits = whole_argument("DIGITS", arguments[1], PRINTED_DIGITS, 100000000);
    mp_set_memory_functions(allocate, reallocate, NULL);

    next_turn();
    begin_work(PHASED_WORK);
    turn_began = now();
    char *text = compute(digits);
    seconds_worked += now() - turn_began;
    end_work();
    end_turns();

    printf("%s 1 (GMP %s)\n", PROGRAM, gmp_version);
    printf("digits: %lu\n", digits);
    printf("seconds: %.9f\n", seconds_worked);
    printf("last digits: %s\n", text + 1 + digits - PRINTED_DIGITS);
    print_digest(text);
    end_output();
    return 0;
}
