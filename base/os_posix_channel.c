#include "base/os_posix_channel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

// Shell scripts choose the lower descriptors for themselves.
enum { LOWEST_INHERITED = 10, MESSAGES_IN_A_ROW = 64 };

static int prepare_socket(int descriptor) {
    if (descriptor < 0) return descriptor;
    // Some systems take only short datagrams by default.
    const int room = 4 * OS_MESSAGE_LIMIT;
    setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
    // Above the standard streams, whichever of them are closed.
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    os_close(descriptor);
    return moved;
}

static struct sockaddr_un socket_name(const char *path, int way) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + (way == WAY_ABSTRACT), sizeof name.sun_path - 1, "%s", path);
    return name;
}

static int listen_at(const char *path, int way) {
    struct sockaddr_un name = socket_name(path, way);
    int receiver = prepare_socket(socket(AF_UNIX, SOCK_DGRAM, 0));
    if (receiver < 0 || bind(receiver, (const struct sockaddr *)&name, sizeof name) == 0) return receiver;
    os_close(receiver);
    return -1;
}

static void listen_by_name(Channel *channel, uint64_t random) {
    // TMPDIR comes second, as it is often closed to other users.
    const char *const folders[] = {"/tmp", os_environment("TMPDIR")};
    channel->receivers[WAY_PATH] = -1;
    for (size_t i = 0; i < COUNT_OF(folders) && folders[i] && channel->receivers[WAY_PATH] < 0; i++) {
        snprintf(channel->path, sizeof channel->path, "%s/tenon-%016" PRIx64, folders[i], random);
        channel->receivers[WAY_PATH] = listen_at(channel->path, WAY_PATH);
    }
    if (channel->receivers[WAY_PATH] >= 0) chmod(channel->path, 0666);
    channel->receivers[WAY_ABSTRACT] = listen_at(channel->path, WAY_ABSTRACT);
}

bool channel_open(Channel *channel) {
    uint64_t random[2];
    int pair[2];
    if (getentropy(random, sizeof random) != 0 || socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) != 0) return false;
    channel->receivers[WAY_INHERITED] = prepare_socket(pair[0]);
    int sender = prepare_socket(pair[1]);
    channel->inherited = fcntl(sender, F_DUPFD, LOWEST_INHERITED);
    os_close(sender);
    struct stat status;
    if (channel->receivers[WAY_INHERITED] < 0 || fstat(channel->inherited, &status) != 0) return false;
    listen_by_name(channel, random[0]);
    snprintf(channel->token, sizeof channel->token, "%016" PRIx64, random[1]);
    snprintf(channel->address, sizeof channel->address, "%s:%d:%" PRIu64 ":%s", channel->token,
             channel->inherited, (uint64_t)status.st_ino, channel->path);
    return true;
}

void channel_receive(const Channel *channel, const Supervision *supervision, bool is_last) {
    char datagram[TOKEN_LENGTH + OS_MESSAGE_LIMIT + 1];
    EACH (const int, receiver, channel->receivers, WAY_COUNT) {
        if (*receiver < 0) continue;
        if (is_last) shutdown(*receiver, SHUT_RD);
        for (uint32_t count = 0; is_last || count < MESSAGES_IN_A_ROW; count++) {
            ssize_t size = recv(*receiver, datagram, sizeof datagram - 1, MSG_DONTWAIT);
            if (size <= 0) break;
            if (size < TOKEN_LENGTH || memcmp(datagram, channel->token, TOKEN_LENGTH) != 0) continue;
            datagram[size] = '\0';
            supervision->hear(supervision->context, datagram + TOKEN_LENGTH, (size_t)size - TOKEN_LENGTH);
        }
    }
}

void channel_close(const Channel *channel) {
    int cause = errno;
    if (channel->receivers[WAY_PATH] >= 0) unlink(channel->path);
    EACH (const int, receiver, channel->receivers, WAY_COUNT)
        if (*receiver >= 0) close(*receiver);
    close(channel->inherited);
    errno = cause;
}

static bool send_datagram(int sender, const struct msghdr *datagram) {
    ssize_t sent;
    do sent = sendmsg(sender, datagram, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent >= 0;
}

static bool send_by_name(const char *path, struct msghdr datagram) {
    int sender = prepare_socket(socket(AF_UNIX, SOCK_DGRAM, 0));
    if (sender < 0) return false;
    bool is_sent = false;
    for (int way = WAY_ABSTRACT; way < WAY_COUNT && !is_sent; way++) {
        struct sockaddr_un name = socket_name(path, way);
        datagram.msg_name = &name;
        datagram.msg_namelen = sizeof name;
        is_sent = send_datagram(sender, &datagram);
    }
    os_close(sender);
    return is_sent;
}

bool os_send_to_supervisor(const char *address, const void *message, size_t size) {
    char *rest = strchr(address, ':');
    bool has_token = rest && rest - address == TOKEN_LENGTH;
    int inherited = has_token ? (int)strtol(rest + 1, &rest, 10) : -1;
    uint64_t number = has_token && *rest == ':' ? strtoull(rest + 1, &rest, 10) : 0;
    if (!number || *rest != ':' || size > OS_MESSAGE_LIMIT) {
        errno = EINVAL;
        return false;
    }
    struct iovec parts[] = {{.iov_base = (void *)address, .iov_len = TOKEN_LENGTH},
                            {.iov_base = (void *)message, .iov_len = size}};
    struct msghdr datagram = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
    struct stat status;
    bool is_ours = fstat(inherited, &status) == 0 && S_ISSOCK(status.st_mode) && status.st_ino == number;
    return (is_ours && send_datagram(inherited, &datagram)) || send_by_name(rest + 1, datagram);
}
