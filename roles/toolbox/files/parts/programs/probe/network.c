/* SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The probes of TCP, and their server.
 *
 * The client sends numbered messages of one size. If a message asks for an answer, the server tells how many messages
 * it has received in order, which is the client's check.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <endian.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../program.h"
#include "probe.h"

/* The most that the server reads at once, which is the default size of a socket's receive buffer. */
#define RECEIVE_BYTES (128 << 10)

/* The bits of a message's wish. USAGE asks what the server has used. LAST says that no message follows on this
 * connection. */
enum { NO_ANSWER = 0, ANSWER = 1, USAGE = 2, LAST = 4 };

/* The start of each message, and the whole of an answer. Their fields are in network byte order. */
struct header {
    uint64_t number, wish;
};
struct answer {
    uint64_t received, cpu_nanoseconds;
};
/* The answer to the wish USAGE. The fields of the server's `struct usage` follow as text, which any machine can read. */
struct usage_answer {
    struct answer answer;
    char usage[160];
};

/* Each side has one message, which it uses again and again. */
static struct header *message;
static size_t message_size;
static struct sockaddr_in server;

static void read_settings(const struct settings *settings)
{
    server = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(settings->port)};
    if (inet_pton(AF_INET, settings->place, &server.sin_addr) != 1)
        fail(EXIT_CANNOT_RUN, "'%s' is no IPv4 address", settings->place);
    message_size = settings->size;
    message = malloc(message_size);
    if (!message)
        fail(EXIT_CANNOT_RUN, "cannot allocate a message of %zu bytes", message_size);
    /* Memory that was never written would be one page of zeros, which is quicker to send. */
    for (size_t i = 0; i < message_size; i++)
        ((volatile unsigned char *)message)[i] = i;
}

static void set_option(int connection, int level, int option, int value)
{
    checked(setsockopt(connection, level, option, &value, sizeof value), "set an option of a socket");
}

/* The server. */

/* Receives the next message, and keeps its header. Returns false if the connection ends first.
 *
 * It reads whatever has arrived, as most servers do. Waiting for each whole message would make NAT cost more. */
static bool receive_message(int connection)
{
    static char buffer[RECEIVE_BYTES];
    static size_t first, end;
    for (size_t done = 0; done < message_size;) {
        if (first == end) {
            ssize_t bytes = recv(connection, buffer, sizeof buffer, 0);
            if (bytes <= 0)
                return false;
            first = 0;
            end = bytes;
        }
        size_t count = MIN(end - first, message_size - done);
        if (done < sizeof *message)
            memcpy((char *)message + done, buffer + first, MIN(count, sizeof *message - done));
        first += count;
        done += count;
    }
    return true;
}

static void send_usage(int connection, struct answer answer)
{
    struct runtime_cpu runtime = read_runtime_cpu();
    double cpu_seconds = runtime.seconds + (runtime.includes_program ? 0 : read_clock(CLOCK_PROCESS_CPUTIME_ID));
    answer.cpu_nanoseconds = htobe64(cpu_seconds * 1e9);
    struct usage_answer whole = {.answer = answer};
    struct usage usage = read_usage(RUSAGE_SELF);
    snprintf(whole.usage, sizeof whole.usage, "%.6f %.6f %.0f %.0f %.0f %.6f", usage.user_time, usage.system_time,
             usage.context_switches, usage.minor_faults, usage.major_faults, runtime.seconds);
    send(connection, &whole, sizeof whole, MSG_NOSIGNAL);
}

static void answer_messages(int connection, uint64_t *received)
{
    while (receive_message(connection)) {
        if (be64toh(message->number) == *received)
            ++*received;
        int wish = be64toh(message->wish);
        if (wish == NO_ANSWER)
            continue;
        struct answer answer = {.received = htobe64(*received)};
        /* Reading the usage takes system calls, which an ordinary round trip must not pay for. */
        if (wish & USAGE)
            send_usage(connection, answer);
        else
            send(connection, &answer, sizeof answer, MSG_NOSIGNAL);
        if (wish & LAST)
            return;
    }
}

void serve(const struct settings *settings)
{
    read_settings(settings);
    int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "make a socket");
    set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    checked(bind(listener, (struct sockaddr *)&server, sizeof server), "take its port");
    checked(listen(listener, SOMAXCONN), "listen");
    /* The role's ready.sh waits for this file. */
    close(checked(creat("listening", 0644), "make a file"));
    uint64_t received = 0;
    /* A connection is closed only after the next one, by when the client has reset it. The server does not wait for
     * that reset, since a lost one is never sent again. */
    for (int previous = -1;;) {
        int connection = checked(accept(listener, NULL, NULL), "accept a connection");
        answer_messages(connection, &received);
        if (previous >= 0)
            close(previous);
        previous = connection;
    }
}

/* The client. */

static int lasting_connection;
static uint64_t sent;
/* What the server had used at its latest answer to the wish USAGE. */
static struct partner server_use;

static int connect_to_server(void)
{
    int connection = checked(socket(AF_INET, SOCK_STREAM, 0), "make a socket");
    checked(connect(connection, (struct sockaddr *)&server, sizeof server), "connect to the server");
    return connection;
}

/* Receives the rest of a `struct usage_answer`, and puts the whole of it into `server_use`. */
static void receive_usage(int connection, struct answer answer)
{
    struct usage_answer whole;
    size_t size = sizeof whole.usage;
    verify((size_t)recv(connection, whole.usage, size, MSG_WAITALL) == size, "the server did not tell its usage");
    whole.usage[size - 1] = '\0';
    struct usage *usage = &server_use.usage;
    int count = sscanf(whole.usage, "%lf %lf %lf %lf %lf %lf", &usage->user_time, &usage->system_time,
                       &usage->context_switches, &usage->minor_faults, &usage->major_faults, &usage->helper_time);
    verify(count == 6, "the server did not tell its usage");
    server_use.cpu_seconds = be64toh(answer.cpu_nanoseconds) * 1e-9;
}

/* Sends one message, and waits for the answer if it wishes one. */
static void send_message(int connection, int wish)
{
    *message = (struct header){htobe64(sent++), htobe64(wish)};
    long bytes = checked(send(connection, message, message_size, MSG_NOSIGNAL), "send to the server");
    verify((size_t)bytes == message_size, "a message was cut short");
    if (wish == NO_ANSWER)
        return;
    struct answer answer;
    verify(recv(connection, &answer, sizeof answer, MSG_WAITALL) == sizeof answer, "the server did not answer");
    verify(be64toh(answer.received) == sent, "the server has not received every message in order");
    if (wish & USAGE)
        receive_usage(connection, answer);
}

static void open_lasting_connection(const struct settings *settings)
{
    read_settings(settings);
    lasting_connection = connect_to_server();
}

static struct partner read_server(void)
{
    send_message(lasting_connection, ANSWER | USAGE);
    return server_use;
}

/* tcp_rr: one message, and its answer. */

static void make_round_trips(int count)
{
    for (int i = 0; i < count; i++)
        send_message(lasting_connection, ANSWER);
}

const struct probe TCP_RR = {
    .name = "tcp_rr",
    .operate = make_round_trips,
    .wakes_server = true,
    .batch = 1,
    .prepare = open_lasting_connection,
    .read_partner = read_server,
};

/* tcp_stream: one message of many that get no answer. A turn lasts until the server has all of them. */

static void stream_messages(int count)
{
    for (int i = 0; i < count; i++)
        send_message(lasting_connection, NO_ANSWER);
}

static void await_arrival(void)
{
    /* Without this option, the end of the message could wait 40 ms for an acknowledgement. */
    set_option(lasting_connection, IPPROTO_TCP, TCP_NODELAY, 1);
    send_message(lasting_connection, ANSWER);
    set_option(lasting_connection, IPPROTO_TCP, TCP_NODELAY, 0);
}

const struct probe TCP_STREAM = {
    .name = "tcp_stream",
    .operate = stream_messages,
    .wakes_server = true,
    .batch = 4,
    .prepare = open_lasting_connection,
    .last_operation = await_arrival,
    .read_partner = read_server,
};

/* tcp_connect: a new connection, one round trip on it, and its end. */

static void call_server(int wish)
{
    int connection = connect_to_server();
    send_message(connection, wish | LAST);
    /* A reset ends it. After an ordinary close its port would be taken for a minute, and all would run out. */
    struct linger at_once = {.l_onoff = 1, .l_linger = 0};
    checked(setsockopt(connection, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once), "set an option of a socket");
    close(connection);
}

static void make_connections(int count)
{
    for (int i = 0; i < count; i++)
        call_server(ANSWER);
}

static struct partner read_server_by_new_connection(void)
{
    call_server(ANSWER | USAGE);
    return server_use;
}

const struct probe TCP_CONNECT = {
    .name = "tcp_connect",
    .operate = make_connections,
    .wakes_server = true,
    .batch = 1,
    .prepare = read_settings,
    .read_partner = read_server_by_new_connection,
};
