// No package has glslang and SPIRV-Tools for the other systems, so a test that runs under an emulator asks
// tool_server, on the host, through two named pipes. Both sides lay these structs out alike.
#pragma once

#include "base/os_files.h"
#include "tests/support/compile.h"

typedef enum ToolTask { TASK_COMPILE, TASK_ASSEMBLE, TASK_VALIDATE } ToolTask;

// Followed by `size` bytes of text, with its terminator, or of code.
typedef struct ToolRequest {
    ToolTask task;
    char stage[8];
    GlslOptions glsl;
    uint32_t spirv_version;
    ValidatorOptions validator;
    uint32_t size;
} ToolRequest;

// Followed by `size` bytes of code, or of the objection with its terminator.
typedef struct ToolAnswer {
    uint32_t has_objection, size;
} ToolAnswer;

static inline bool read_exactly(OsFile file, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t count = os_read(file, (char *)bytes + done, size - done);
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}
