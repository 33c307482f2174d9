// Where messages go: callbacks, the log, the report file and `tenon run`.
#pragma once

#include "layer/callbacks.h"
#include "layer/repeats.h"
#include "layer/settings.h"

#include <stdatomic.h>

typedef struct Output {
    OsLog log;
    const char *path; // NULL for a standard stream
    atomic_bool has_failed;
} Output;

typedef struct Messenger {
    const Settings *settings;
    Callbacks callbacks;
    Output log, report;
    OsLog fallback; // standard output, for a log file that fails
    atomic_bool has_lost_run;
    uint64_t salt;     // keeps its repeat keys apart from those of other instances and processes
    Repeats faults;    // by fault_key
    Repeats recurring; // by Message.repeat_key
} Messenger;

typedef struct Message {
    const Finding *finding;
    const char *place; // as in RenderContext
    uint32_t object_count;
    const VkDebugUtilsObjectNameInfoEXT *objects;
    const char *shader;  // what the user calls the shader concerned; printable, or NULL
    uint64_t code_hash;  // of the shaders concerned
    uint64_t repeat_key; // see count_repeat; 0 for a fault that does not recur by nature
    bool stops_checks;   // it is an error that keeps other checks from running
} Message;

// The messenger starts zeroed. It may have callbacks already, and they hear of a file that cannot be opened.
void messenger_open(Messenger *messenger, const Settings *settings);
void messenger_close(Messenger *messenger);

typedef enum Showing { SHOW_NOT, SHOW, SHOW_A_LAST_TIME } Showing;

// A finding is first recorded, which counts it and writes the report, and then shown if that says so, perhaps
// merged with others. Call both under arena_try on `scratch`. They set `*is_withheld` if the call is to be.
Showing record_message(Messenger *messenger, Arena *scratch, const Message *message, bool *is_withheld);
void show_message(Messenger *messenger, Arena *scratch, const Message *message, Showing showing,
                  bool *is_withheld);

// For a fault that can recur at every draw. `key` is a non-zero hash of what makes it distinct. Ask before
// any text is made: true if it has been said, and then it is counted and `*is_withheld` is set as it was the
// first time. Otherwise deliver its findings in a Report with this `repeat_key`.
bool count_repeat(Messenger *messenger, uint64_t key, bool *is_withheld);
// For delivery, once it has said such a fault.
void expect_repeats(Messenger *messenger, uint64_t key, bool is_withheld);

// These are for messages about the layer's own work, and need no heap unless the text is long.
void send_notice(Messenger *messenger, const Finding *finding);
void report_lack_of_memory(Messenger *messenger, const char *what);
// `what` is such as "the log"; the cause is in errno.
void report_unwritable(Messenger *messenger, const char *what, const char *path);
