// The objects that every message about a command names.
#include "layer/commands/command_buffer.h"

static void mention_programs(Check *check, const CommandBuffer *commands, const BindPoint *point) {
    if (point->pipeline.handle)
        ARRAY_PUSH(check->arena, check->objects,
                   (CheckedObject){.type = VK_OBJECT_TYPE_PIPELINE,
                                   .handle = point->pipeline.handle,
                                   .noun = "pipeline"});
    for (uint32_t stages = point->shader_stages; stages; stages &= stages - 1) {
        uint32_t slot = lowest_set_bit(stages);
        if (commands->shaders[slot].handle)
            ARRAY_PUSH(check->arena, check->objects,
                       (CheckedObject){.type = VK_OBJECT_TYPE_SHADER_EXT,
                                       .handle = commands->shaders[slot].handle,
                                       .stages = 1U << slot,
                                       .noun = "shader"});
    }
}

static void mention_context(Check *check, const Call *call) {
    mention(check, VK_OBJECT_TYPE_COMMAND_BUFFER, "command buffer", &call->commands->named);
    check->objects.items[check->objects.count - 1].label = label_text(call->commands, call->label);
    if (call->point) mention_programs(check, call->commands, call->point);
}

Call call_in(const CommandBuffer *commands, const CommandName *command) {
    return (Call){.device = commands->device,
                  .command = command,
                  .mention_context = mention_context,
                  .is_lost = &commands->is_lost,
                  .commands = commands,
                  .label = commands->label};
}
