/* The two ends of bench_startup.
 *
 *   layercost-answer serve LISTEN ADDRESS PORT   listens on LISTEN, knocks at ADDRESS, and greets each caller.
 *   layercost-answer await ADDRESS PORT          calls once it hears the knock, and prints when the greeting came.
 *   layercost-answer poll ADDRESS PORT           calls until something greets it, as sshd does.
 *
 * The knock is a datagram to PORT + 1. A caller that polled a container instead would ask for its MAC address too
 * early, and the kernel would repeat that question only after a second.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define CONNECT_MILLISECONDS 50
#define PAUSE_MICROSECONDS 10000

static int checked(int result, const char *what) {
    if (result < 0) {
        perror(what);
        exit(1);
    }
    return result;
}

static struct sockaddr_in endpoint(const char *address, int port) {
    struct sockaddr_in found = {.sin_family = AF_INET, .sin_port = htons(port)};
    if (port < 1 || port > 65535 || inet_pton(AF_INET, address, &found.sin_addr) != 1) {
        fprintf(stderr, "layercost-answer: %s:%d is no IPv4 address and port\n", address, port);
        exit(2);
    }
    return found;
}

static int bound(int type, struct sockaddr_in at) {
    int on = 1, fd = checked(socket(AF_INET, type, 0), "socket");
    if (type == SOCK_STREAM)
        checked(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "setsockopt");
    checked(bind(fd, (struct sockaddr *)&at, sizeof at), "bind");
    return fd;
}

static void serve(struct sockaddr_in at, struct sockaddr_in door) {
    int listener = bound(SOCK_STREAM, at);
    checked(listen(listener, 16), "listen");
    int knocker = checked(socket(AF_INET, SOCK_DGRAM, 0), "socket");
    checked(sendto(knocker, "", 1, 0, (struct sockaddr *)&door, sizeof door), "sendto");
    for (;;) {
        int caller = checked(accept(listener, NULL, NULL), "accept");
        send(caller, "hello\n", 6, MSG_NOSIGNAL);
        close(caller);
        close(checked(open("answered", O_WRONLY | O_CREAT, 0644), "answered"));
    }
}

/* A connection alone proves nothing: docker-proxy accepts one whether or not the container listens. */
static int is_greeted(struct sockaddr_in at, int connect_milliseconds) {
    struct pollfd call = {.fd = checked(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket"), .events = POLLOUT};
    char greeting;
    connect(call.fd, (struct sockaddr *)&at, sizeof at);
    int is_connected = poll(&call, 1, connect_milliseconds) > 0;
    call.events = POLLIN;
    int result = is_connected && poll(&call, 1, -1) > 0 && read(call.fd, &greeting, 1) == 1;
    close(call.fd);
    return result;
}

static int report(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("layercost-answer\nanswered %lld.%06ld s\n", (long long)now.tv_sec, now.tv_nsec / 1000);
    return 0;
}

static int await_knock(struct sockaddr_in at, struct sockaddr_in door) {
    int listener = bound(SOCK_DGRAM, door);
    char knock;
    fputs("@waiting\n", stderr);
    checked(recv(listener, &knock, 1, 0), "recv");
    if (is_greeted(at, -1))
        return report();
    fputs("layercost-answer: the server knocked, and then did not answer\n", stderr);
    return 1;
}

static int keep_calling(struct sockaddr_in at) {
    if (is_greeted(at, CONNECT_MILLISECONDS)) {
        fputs("layercost-answer: something answers before the start\n", stderr);
        return 1;
    }
    fputs("@waiting\n", stderr);
    while (!is_greeted(at, CONNECT_MILLISECONDS))
        usleep(PAUSE_MICROSECONDS);
    return report();
}

int main(int count, char **words) {
    int port = atoi(words[count - 1]);
    if (count == 5 && !strcmp(words[1], "serve"))
        serve(endpoint(words[2], port), endpoint(words[3], port + 1));
    if (count == 4 && !strcmp(words[1], "await"))
        return await_knock(endpoint(words[2], port), endpoint(words[2], port + 1));
    if (count == 4 && !strcmp(words[1], "poll"))
        return keep_calling(endpoint(words[2], port));
    fputs("usage: layercost-answer serve LISTEN ADDRESS PORT | await ADDRESS PORT | poll ADDRESS PORT\n", stderr);
    return 2;
}
