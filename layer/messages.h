// Where messages go: callbacks, the log and the report file.
#pragma once

#include "layer/callbacks.h"
#include "layer/settings.h"

#include <stdatomic.h>

typedef struct Output {
    OsFile file;
    const char *path; // NULL unless the layer opened the file
    atomic_bool has_failed;
} Output;

enum { COUNTED_ID_LIMIT = 2048 };

typedef struct Messenger {
    const Settings *settings;
    Callbacks callbacks;
    Output log, report;
    OsLock lock; // for the counts
    struct {
        uint32_t key, count;
    } sent[COUNTED_ID_LIMIT];
} Messenger;

typedef struct Message {
    const Finding *finding;
    const char *umbrella, *place; // as in RenderContext
    uint32_t object_count;
    const VkDebugUtilsObjectNameInfoEXT *objects;
} Message;

// The messenger starts zeroed. It may have callbacks already, and they hear of a file that cannot be opened.
void messenger_open(Messenger *messenger, const Settings *settings);
void messenger_close(Messenger *messenger);

// Call it under arena_try on `scratch`. True if the application's call is to be withheld.
bool send_message(Messenger *messenger, Arena *scratch, const Message *message);

// These are for messages about the layer's own work, and need no heap unless the text is long.
void send_notice(Messenger *messenger, const Finding *finding);
void report_lack_of_memory(Messenger *messenger, const char *what);
// `what` is such as "the log"; the cause is in errno.
void report_unwritable(Messenger *messenger, const char *what, const char *path);
