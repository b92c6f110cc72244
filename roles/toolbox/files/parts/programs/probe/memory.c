/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The probes of page faults and of memory latency.
 */
#define _GNU_SOURCE
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../program.h"
#include "../turns.h"
#include "probe.h"

#define FAULTS_PER_BATCH 256
#define CACHE_LINE 64
/* How much memory is first touched in one turn. stream.c says why that is done in turns. */
#define SLICE_BYTES (2 << 20)

static void *map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        checked(-1, "map memory");
    return memory;
}

/* page_fault: the first write to a small page of anonymous memory, and that page's share of giving it back. */

static volatile char *pages;
static size_t page_size;

static void map_pages(const struct settings *settings)
{
    (void)settings;
    page_size = sysconf(_SC_PAGESIZE);
    pages = map(FAULTS_PER_BATCH * page_size);
    /* This fails only on a kernel that has no huge pages anyway. */
    madvise((void *)pages, FAULTS_PER_BATCH * page_size, MADV_NOHUGEPAGE);
}

static void fault_pages(int count)
{
    for (int i = 0; i < count; i++) {
        volatile char *page = pages + i * page_size;
        /* The write comes first, since a read would cause a fault of its own. */
        page[0] = 1;
        verify(page[1] == 0, "a page was not new, so touching it was no fault");
        page[1] = 1;
    }
    checked(madvise((void *)pages, count * page_size, MADV_DONTNEED), "give pages back");
}

const struct probe PAGE_FAULT = {
    .name = "page_fault",
    .operate = fault_pages,
    .batch = FAULTS_PER_BATCH,
    .prepare = map_pages,
};

/* random_access: each cache line holds the number of the next one to read, so no read can start early. */

static struct line {
    uint64_t next;
    char unused[CACHE_LINE - sizeof(uint64_t)];
} *lines;
static uint64_t line_count, line_mask, position, reads;

/* The line after `line`, in an order that visits all. The generator has a full period modulo any power of two. */
static uint64_t next_line(uint64_t line)
{
    do
        line = (line * 6364136223846793005u + 1442695040888963407u) & line_mask;
    while (line >= line_count);
    return line;
}

static void link_lines(const struct settings *settings)
{
    line_count = settings->size / CACHE_LINE;
    if (line_count < 2)
        fail(EXIT_CANNOT_RUN, "SIZE must be at least %d", 2 * CACHE_LINE);
    while (line_mask < line_count - 1)
        line_mask = 2 * line_mask + 1;
    lines = map(line_count * CACHE_LINE);
    for (uint64_t line = 0; line < line_count; line++) {
        if (line % (SLICE_BYTES / CACHE_LINE) == 0)
            next_turn();
        lines[line].next = next_line(line);
    }
}

static void follow_lines(int count)
{
    uint64_t line = position;
    for (int i = 0; i < count; i++)
        line = lines[line].next;
    position = line;
    reads += count;
}

static void check_position(void)
{
    uint64_t expected = 0;
    for (uint64_t i = 0; i < reads % line_count; i++)
        expected = next_line(expected);
    verify(position == expected, "the reads did not end at the line that they should");
}

const struct probe RANDOM_ACCESS = {
    .name = "random_access",
    .operate = follow_lines,
    .batch = 1024,
    .prepare = link_lines,
    .finish = check_position,
};
