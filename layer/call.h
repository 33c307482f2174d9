// Says what is wrong with a call that may be made every frame: once, and with the objects that it concerns.
#pragma once

#include "layer/check.h"

typedef struct CommandName {
    const char *name;
    const char *subject; // of its VUIDs: the core command, or the struct that it takes
} CommandName;

#define COMMAND_NAME(name, subject) (&(const CommandName){name, subject})

enum { CAUSE_LIMIT = 8 };

typedef struct Call {
    LayerDevice *device;
    const CommandName *command;
    // These are for a call that concerns a command buffer, and otherwise zero.
    void (*mention_context)(Check *check, const struct Call *call);
    const bool *is_lost; // if so, nothing is said
    const struct CommandBuffer *commands;
    const struct BindPoint *point; // whose pipeline or shaders are named; may be NULL
    const char *submitted_by;      // if it is judged only now; otherwise NULL
    uint32_t label;                // in commands->labels
    bool is_withheld;
    uint8_t cause_count;
    uint64_t causes[CAUSE_LIMIT];
} Call;

// Runs a check, unless one with this key has passed or has been said; the latter is then counted. `key` is a
// non-zero hash of all that decides the findings, and of no handle that changes from frame to frame. False if
// there is a finding.
bool judge_call(Call *call, uint64_t key, CheckFunction *function, const void *context);

// True the first time in a call, so that a cause which several shaders run into counts once.
bool is_first_in_call(Call *call, uint64_t key);

// Lists the object with the check's findings, and returns its name or NULL.
const char *mention(Check *check, VkObjectType type, const char *noun, const Named *object);
