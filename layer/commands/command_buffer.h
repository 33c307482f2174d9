// What has been recorded into a command buffer, as far as shaders meet it. One thread at a time uses it, so
// it has no lock.
#pragma once

#include "interface_match/bound_graphics/draw.h"
#include "interface_match/draw/bound_sets.h"
#include "interface_match/draw/pushed_words.h"
#include "layer/call.h"
#include "layer/commands/held_records.h"
#include "layer/hooks.h"

typedef enum PointIndex { POINT_GRAPHICS, POINT_COMPUTE, POINT_RAY_TRACING, POINT_COUNT } PointIndex;

// What has changed at a bind point since a draw last found it in order.
enum {
    DIRTY_PROGRAMS = 1 << 0,
    DIRTY_SETS = 1 << 1, // see BindPoint.dirty_sets
    DIRTY_PUSH = 1 << 2,
    DIRTY_GRAPHICS = 1 << 3, // see GraphicsState
    DIRTY_ALL = INT32_MAX,
};

enum { SHADER_OBJECT_STAGES = (1 << SHADER_SLOT_COUNT) - 1 };

// A pipeline or a shader object.
typedef struct BoundProgram {
    uint64_t handle;        // zero if there is none
    const DrawNeeds *needs; // with the Program; NULL if the handle is null or not known
} BoundProgram;

// A set that vkCmdPushDescriptorSet fills.
typedef struct PushedSet {
    DescriptorSet set;
    ARRAY(Descriptor) storage; // on the heap
} PushedSet;

typedef struct BindPoint {
    uint32_t dirty, dirty_sets;
    uint64_t destructions; // Objects.destructions when it was last checked
    uint8_t checked_kind;  // the DrawKind then
    // Either a pipeline is bound, or CommandBuffer.shaders hold for these stages.
    VkShaderStageFlags shader_stages;
    BoundProgram pipeline;
    // Those of either that are known; a draw brings the list up to date.
    uint32_t program_count;
    const DrawNeeds *programs[SHADER_SLOT_COUNT];
    uint32_t set_count; // higher ones are zero

    // A reset does not clear the rest by itself.
    PushedWords pushed;
    BoundSet sets[SET_LIMIT];
    PushedSet pushed_set;
} BindPoint;

enum { RECENT_LATE_USE_COUNT = 256, LATEST_BUFFER_COUNT = 8 };

typedef struct CommandBuffer {
    Named named;
    LayerDevice *device;
    HeldRecords held;
    bool is_lost;   // memory ran out, so nothing is said until it begins again
    uint32_t heaps; // HEAP_ bits of those that are bound
    BindPoint points[POINT_COUNT];
    BoundProgram shaders[SHADER_SLOT_COUNT]; // by the number of the stage's bit
    uint8_t push_bytes[PUSH_WORD_LIMIT * 4];
    const TrackedResource *latest_buffers[LATEST_BUFFER_COUNT]; // that pushed addresses led to; may be NULL

    GraphicsState graphics;
    const struct RenderPass *render_pass;               // of the current instance; may be NULL
    const Resource *attachment_views[ATTACHMENT_COUNT]; // of a dynamic rendering; any may be NULL

    // These are on the heap, and keep their memory from one recording to the next.
    ARRAY(char) labels; // for each, the uint32_t position of the one around it, and its text
    uint32_t label;     // the position of the innermost that is open; ABSENT for none
    ARRAY(struct LateUse) late_uses;
    ARRAY(VkCommandBuffer)
    secondaries; // those that it executes, if they have anything to judge at submission
    uint32_t recent_late_uses[RECENT_LATE_USE_COUNT]; // positions, by a hash; any may be out of date

    bool is_secondary;
    struct CommandBuffer *next, **link; // in its pool
} CommandBuffer;

extern HandleMap command_buffers;

// NULL if memory ran out when it was allocated.
static ALWAYS_INLINE CommandBuffer *find_command_buffer(VkCommandBuffer handle) {
    return handle_map_find(&command_buffers, (uintptr_t)handle);
}

// NULL for a bind point whose commands are not checked.
static inline BindPoint *bind_point(CommandBuffer *commands, VkPipelineBindPoint point) {
    if ((uint32_t)point <= VK_PIPELINE_BIND_POINT_COMPUTE) return &commands->points[point];
    return point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? &commands->points[POINT_RAY_TRACING] : NULL;
}

static inline VkShaderStageFlags stages_of_point(PointIndex point) {
    const VkShaderStageFlags graphics = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT |
                                        VK_SHADER_STAGE_MESH_BIT_EXT |
                                        VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI;
    const VkShaderStageFlags rays = 2 * VK_SHADER_STAGE_CALLABLE_BIT_KHR - VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    return point == POINT_GRAPHICS ? graphics : point == POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT : rays;
}

// For judge_call, which then names the command buffer and its label.
Call call_in(const CommandBuffer *commands, const CommandName *command);

// Says that memory ran out, and silences the command buffer.
void lose_command_buffer(CommandBuffer *commands) COLD;
// NULL for ABSENT.
const char *label_text(const CommandBuffer *commands, uint32_t label);
// As at the beginning of a command buffer, nothing is bound or pushed.
void forget_bindings(CommandBuffer *commands);

void forget_all_command_pools(LayerDevice *device);

#define UNPARENTHESIZED(...) __VA_ARGS__

// Defines hook_<Name> for a command. `parameters` and `arguments` are in parentheses, and leave out the
// command buffer. `record` is an expression over them and `commands`, and is false if the call is to be
// withheld.
#define COMMAND_HOOK(Name, parameters, arguments, record)                                                    \
    static VKAPI_ATTR void VKAPI_CALL hook_##Name(VkCommandBuffer handle, UNPARENTHESIZED parameters) {      \
        CommandBuffer *commands = find_command_buffer(handle);                                               \
        if (UNLIKELY(!commands))                                                                             \
            find_device(handle)->next.Name(handle, UNPARENTHESIZED arguments);                               \
        else if (LIKELY(record))                                                                             \
            commands->device->next.Name(handle, UNPARENTHESIZED arguments);                                  \
    }

// The same for a command that has no further parameter.
#define BARE_COMMAND_HOOK(Name, record)                                                                      \
    static VKAPI_ATTR void VKAPI_CALL hook_##Name(VkCommandBuffer handle) {                                  \
        CommandBuffer *commands = find_command_buffer(handle);                                               \
        if (!commands || (record)) find_device(handle)->next.Name(handle);                                   \
    }

static ALWAYS_INLINE const void *find_used(CommandBuffer *commands, VkObjectType type, uint64_t handle) {
    return find_held(&commands->held, commands->device, type, handle, &commands->is_lost);
}

static ALWAYS_INLINE const PipelineLayout *find_layout(CommandBuffer *commands, VkPipelineLayout handle) {
    return find_used(commands, VK_OBJECT_TYPE_PIPELINE_LAYOUT, HANDLE_BITS(handle));
}
