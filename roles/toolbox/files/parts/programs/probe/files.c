/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The probes of storage. Their files are in the working directory, which lies on the storage under test.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../program.h"
#include "../turns.h"
#include "probe.h"

#define BLOCK_BYTES 4096
/* How much of a file is written in one turn, so that the stacks' files get like places on the disk. */
#define SLICE_BLOCKS 256
#define SEED_COUNT 256
#define SEED_BLOCKS 4

/* Each block that is written starts with a number, by which a read of it is checked. */
static _Alignas(BLOCK_BYTES) struct block {
    uint64_t number;
    unsigned char filling[BLOCK_BYTES - sizeof(uint64_t)];
} blocks[SLICE_BLOCKS];

static int data_file;

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 24;
}

static void write_blocks(int file, int count, uint64_t first)
{
    long bytes = (long)count * BLOCK_BYTES;
    if (checked(pwrite(file, blocks, bytes, first * BLOCK_BYTES), "write to a file") != bytes)
        fail(EXIT_CANNOT_RUN, "a write was cut short; is the disk full?");
}

/* Returns the number at the start of one of a file's blocks. */
static uint64_t read_block(int file, uint64_t index)
{
    long bytes = checked(pread(file, blocks, BLOCK_BYTES, index * BLOCK_BYTES), "read a file");
    verify(bytes == BLOCK_BYTES, "a read was cut short");
    return blocks[0].number;
}

/* Numbers the blocks from `first`, and fills them anew with bytes that a disk can neither compress nor deduplicate. */
static void fill_blocks(int count, uint64_t first)
{
    for (int i = 0; i < count; i++) {
        blocks[i].number = first + i;
        for (size_t offset = 0; offset < sizeof blocks[i].filling; offset += sizeof(uint32_t))
            memcpy(blocks[i].filling + offset, &(uint32_t){next_random()}, sizeof(uint32_t));
    }
}

/* file_create: makes an empty file, closes it and deletes it. */

static void create_files(int count)
{
    for (int i = 0; i < count; i++) {
        /* O_EXCL checks that the file before it was deleted, and unlink that this one was made. */
        close(checked(open("file", O_WRONLY | O_CREAT | O_EXCL, 0600), "make a file"));
        checked(unlink("file"), "delete a file");
    }
}

const struct probe FILE_CREATE = {.name = "file_create", .operate = create_files, .batch = 4};

/* copy_up: opens a seed, which is a file that was there before, changes its first block, and waits for the disk.
 *
 * In a container's layer the seeds are those of the image, each of which a union filesystem must first copy. On any
 * other storage they are written beforehand. */

static int seed_directory;
static int changed_seeds;

static int open_seed(int directory, int number, int flags)
{
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    return checked(openat(directory, name, flags, 0644), "open one of the files of copy_up");
}

static int open_directory(const char *path)
{
    return checked(open(path, O_RDONLY | O_DIRECTORY), "open the directory of copy_up's files");
}

void write_seeds(const char *path)
{
    int directory = open_directory(path);
    /* All have the same filling, so that they add next to nothing to the toolbox's archive. */
    fill_blocks(SEED_BLOCKS, 0);
    for (int number = 0; number < SEED_COUNT; number++) {
        int file = open_seed(directory, number, O_WRONLY | O_CREAT | O_EXCL);
        write_blocks(file, SEED_BLOCKS, 0);
        close(file);
    }
    checked(syncfs(directory), "write the files of copy_up to the disk");
    close(directory);
}

/* Whether a directory is on the working directory's mount. Linux compares the mounts before it looks for the file. */
static bool is_on_own_mount(int directory)
{
    return renameat(AT_FDCWD, "no such file", directory, "no such file") && errno != EXDEV;
}

static void find_seeds(const struct settings *settings)
{
    seed_directory = open_directory(settings->place);
    if (!is_on_own_mount(seed_directory)) {
        write_seeds(".");
        seed_directory = open_directory(".");
    }
    /* This also brings them into the page cache, on every stack alike. */
    for (int number = 0; number < SEED_COUNT; number++) {
        int file = open_seed(seed_directory, number, O_RDONLY);
        for (int index = 0; index < SEED_BLOCKS; index++)
            verify(read_block(file, index) == (uint64_t)index, "a file of copy_up was changed before");
        close(file);
    }
    fill_blocks(1, SEED_BLOCKS);
}

static void change_seeds(int count)
{
    for (int i = 0; i < count; i++) {
        int file = open_seed(seed_directory, changed_seeds++, O_WRONLY);
        write_blocks(file, 1, 0);
        /* Otherwise the write would reach the disk in another stack's turn. */
        checked(fdatasync(file), "write a file to the disk");
        close(file);
    }
}

static void check_seeds(void)
{
    for (int number = 0; number < changed_seeds; number++) {
        int file = open_seed(seed_directory, number, O_RDONLY);
        verify(read_block(file, 0) == SEED_BLOCKS, "a file lacks what was written to it");
        verify(read_block(file, SEED_BLOCKS - 1) == SEED_BLOCKS - 1, "a file has lost what it had before");
        close(file);
    }
}

const struct probe COPY_UP = {
    .name = "copy_up",
    .operate = change_seeds,
    .batch = 1,
    .prepare = find_seeds,
    .finish = check_seeds,
    .most_operations = SEED_COUNT,
};

/* direct_read: reads one block at a random place of a file, past the page cache. */

static uint64_t block_count;

static void write_direct_file(const struct settings *settings)
{
    block_count = settings->size / BLOCK_BYTES;
    if (!block_count)
        fail(EXIT_CANNOT_RUN, "SIZE must be at least %d", BLOCK_BYTES);
    data_file = checked(open("file", O_RDWR | O_CREAT | O_EXCL | O_DIRECT, 0600), "make a file for direct I/O");
    for (uint64_t first = 0; first < block_count; first += SLICE_BLOCKS) {
        next_turn();
        int count = block_count - first < SLICE_BLOCKS ? block_count - first : SLICE_BLOCKS;
        fill_blocks(count, first);
        write_blocks(data_file, count, first);
    }
    checked(fsync(data_file), "write a file to the disk");
}

static void read_directly(int count)
{
    for (int i = 0; i < count; i++) {
        uint64_t index = next_random() % block_count;
        verify(read_block(data_file, index) == index, "a read returned another block");
    }
}

const struct probe DIRECT_READ = {
    .name = "direct_read",
    .operate = read_directly,
    .batch = 1,
    .prepare = write_direct_file,
};

/* fsync: overwrites the next block of a file, as a database does in its log, and waits for the disk. */

static uint64_t synced_writes;

static void write_log_file(const struct settings *settings)
{
    (void)settings;
    data_file = checked(open("file", O_RDWR | O_CREAT | O_EXCL, 0600), "make a file");
    /* Block by block, since the kernel would cache one large write as a unit, and write all of that at each fsync. */
    for (int index = 0; index < SLICE_BLOCKS; index++) {
        fill_blocks(1, 0);
        write_blocks(data_file, 1, index);
    }
    checked(fsync(data_file), "write a file to the disk");
}

static void write_and_sync(int count)
{
    for (int i = 0; i < count; i++) {
        blocks[0].number = ++synced_writes;
        write_blocks(data_file, 1, synced_writes % SLICE_BLOCKS);
        /* fsync would also commit the file's time whenever the clock has ticked. That is more often for a stack that
         * waits between turns, so the cost would depend on the number of stacks. */
        checked(fdatasync(data_file), "write a file to the disk");
    }
}

static void check_last_write(void)
{
    /* The block is read from the disk, and not from the page cache. */
    posix_fadvise(data_file, 0, 0, POSIX_FADV_DONTNEED);
    verify(read_block(data_file, synced_writes % SLICE_BLOCKS) == synced_writes, "the last write is not in the file");
}

const struct probe FSYNC = {
    .name = "fsync",
    .operate = write_and_sync,
    .batch = 1,
    .prepare = write_log_file,
    .finish = check_last_write,
};
