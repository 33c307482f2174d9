// Push constants, and the push data of descriptor heaps.
#include "interface_match/draw/binding_commands.h"
#include "layer/commands/command_buffer.h"

typedef struct Push {
    const PipelineLayout *layout;
    VkPushConstantRange range;
} Push;

static void say_push_is_unfit(Check *check, const void *context) {
    const Push *push = context;
    report_unfit_push(&check->match, push->layout, push->range);
}

// False if it is to be withheld.
static NOINLINE bool report_push(const CommandBuffer *commands, const CommandName *command, Push push) {
    Call call = call_in(commands, command);
    judge_call(&call, key_with_bytes(push.layout->key | 1ULL << 63, &push.range, sizeof push.range),
               say_push_is_unfit, &push);
    return !call.is_withheld;
}

// Bind points share the bytes here, as they do on some devices, so each knows only those that were last
// pushed for it.
static ALWAYS_INLINE void store_push(CommandBuffer *commands, uint64_t key, const PipelineLayout *layout,
                                     VkPushConstantRange range, const void *values) {
    uint64_t words = push_word_mask(range.offset, range.size);
    for (PointIndex index = 0; index < POINT_COUNT; index++) {
        BindPoint *point = &commands->points[index];
        if (!(range.stageFlags & stages_of_point(index))) {
            point->pushed.known &= ~words;
            continue;
        }
        if (UNLIKELY(point->pushed.key != key)) change_push_layout(&point->pushed, key, layout);
        point->pushed.words |= words;
        point->pushed.known |= words;
        point->dirty |= DIRTY_PUSH;
    }
    if (LIKELY(words && values))
        memcpy(commands->push_bytes + range.offset, values,
               MIN(range.size, sizeof commands->push_bytes - range.offset));
}

static ALWAYS_INLINE bool push_constants(CommandBuffer *commands, const CommandName *command,
                                         VkPipelineLayout handle, VkPushConstantRange range,
                                         const void *values) {
    const PipelineLayout *layout = find_layout(commands, handle);
    if (LIKELY(layout && does_push_fit(layout, range))) {
        store_push(commands, layout->push_key, layout, range, values);
        return true;
    }
    if (layout && !report_push(commands, command, (Push){layout, range})) return false;
    // What is at fault passes for right from here on.
    if (layout) range.stageFlags = VK_SHADER_STAGE_ALL;
    store_push(commands, 0, NULL, range, values);
    return true;
}

static bool push_constants2(CommandBuffer *commands, const char *name, const VkPushConstantsInfo *info) {
    return push_constants(commands, COMMAND_NAME(name, "VkPushConstantsInfo"), info->layout,
                          (VkPushConstantRange){info->stageFlags, info->offset, info->size}, info->pValues);
}

static bool push_data(CommandBuffer *commands, const VkPushDataInfoEXT *info) {
    store_push(commands, PUSH_DATA_KEY, NULL,
               (VkPushConstantRange){VK_SHADER_STAGE_ALL, info->offset, saturate(info->data.size)},
               info->data.address);
    return true;
}

static const CommandName push_command = {"vkCmdPushConstants", "vkCmdPushConstants"};

COMMAND_HOOK(CmdPushConstants,
             (VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset, uint32_t size,
              const void *values),
             (layout, stages, offset, size, values),
             push_constants(commands, &push_command, layout, (VkPushConstantRange){stages, offset, size},
                            values))
COMMAND_HOOK(CmdPushConstants2, (const VkPushConstantsInfo *info), (info),
             push_constants2(commands, "vkCmdPushConstants2", info))
COMMAND_HOOK(CmdPushConstants2KHR, (const VkPushConstantsInfo *info), (info),
             push_constants2(commands, "vkCmdPushConstants2KHR", info))
COMMAND_HOOK(CmdPushDataEXT, (const VkPushDataInfoEXT *info), (info), push_data(commands, info))

const Hook push_constant_hooks[] = {
    HOOK(CmdPushConstants), HOOK(CmdPushConstants2), HOOK(CmdPushConstants2KHR), HOOK(CmdPushDataEXT), {0}};
