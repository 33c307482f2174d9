// The supervisor's end of the datagrams that os_send_to_supervisor sends.
#pragma once

#include "base/os.h"

// Each way reaches processes that the others miss: an inherited socket passes into any sandbox, an abstract
// name survives closed descriptors and a private /tmp, and a path survives those and a private network.
enum { WAY_INHERITED, WAY_ABSTRACT, WAY_PATH, WAY_COUNT };
enum { SOCKET_PATH_CAPACITY = 100, TOKEN_LENGTH = 16 };

typedef struct Channel {
    int receivers[WAY_COUNT]; // -1 for a way that could not be opened
    int inherited;            // the senders' end
    // Starts each datagram. Any user can see the names, but only the supervised processes know this.
    char token[TOKEN_LENGTH + 1];
    char path[SOCKET_PATH_CAPACITY];
    char address[SOCKET_PATH_CAPACITY + 64];
} Channel;

bool channel_open(Channel *channel);
// Passes on some of the messages that wait, or after `is_last` all of them, and lets no more come.
void channel_receive(const Channel *channel, const Supervision *supervision, bool is_last);
void channel_close(const Channel *channel);
