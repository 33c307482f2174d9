// Descriptors that are pushed into a command buffer.
#include "interface_match/draw/binding_commands.h"
#include "layer/commands/set_binding.h"
#include "layer/descriptors/writes.h"
#include "layer/heap_array.h"

typedef struct Push {
    const PipelineLayout *layout;
    uint32_t set;
    // Either writes, or a template with its data.
    uint32_t write_count;
    const VkWriteDescriptorSet *writes;
    const UpdateTemplate *template;
    const void *data;
} Push;

static void say_set_is_unfit(Check *check, const void *context) {
    const Push *push = context;
    report_no_push_set(&check->match, push->layout, push->set);
}

// What was pushed before stays, unless the layout is incompatible. False if there is no memory.
static bool open_pushed_set(BindPoint *point, const Push *push) {
    const SetLayout *layout = push->layout->sets[push->set];
    uint64_t key = push->layout->set_keys[push->set].compatible;
    PushedSet *pushed = &point->pushed_set;
    const BoundSet *bound = &point->sets[push->set];
    if (bound->source != SET_PUSHED || pushed->set.layout->key != layout->key) {
        // A bind point has one such set, so one with another number gives way.
        for (uint32_t other = 0; other < point->set_count; other++)
            if (point->sets[other].source == SET_PUSHED) place_unknown_sets(point, other, 1);
        if (!HEAP_ARRAY_RESERVE(pushed->storage, MAX(layout->descriptor_count, 1))) return false;
        start_descriptor_set(&pushed->set, layout, UINT32_MAX, pushed->storage.items);
    }
    place_set(point, push->set,
              (BoundSet){.key = key, .set = &pushed->set, .layout = push->layout, .source = SET_PUSHED});
    return true;
}

static bool push_descriptors(CommandBuffer *commands, const CommandName *command, VkShaderStageFlags stages,
                             Push push) {
    Call call = call_in(commands, command);
    bool is_known = push.layout && is_push_set(push.layout, push.set);
    if (push.layout && !is_known)
        judge_call(&call, key_with_value(push.layout->key | 1ULL << 62, push.set), say_set_is_unfit, &push);
    if (call.is_withheld) return false;
    EACH_POINT_OF(point, commands, stages) {
        if (!is_known || push.set >= SET_LIMIT || !(push.writes || push.template)) {
            place_unknown_sets(point, push.set, 1);
        } else if (!open_pushed_set(point, &push)) {
            place_unknown_sets(point, push.set, 1);
            lose_command_buffer(commands);
        } else {
            EACH (const VkWriteDescriptorSet, write, push.writes, push.write_count)
                apply_write(&call, &point->pushed_set.set, write);
            if (push.template) apply_template(&call, &point->pushed_set.set, push.template, push.data);
        }
    }
    return !call.is_withheld;
}

static bool push_with_template(CommandBuffer *commands, const CommandName *command,
                               VkDescriptorUpdateTemplate handle, VkPipelineLayout layout, uint32_t set,
                               const void *data) {
    const UpdateTemplate *template = find_template(commands->device, handle);
    return push_descriptors(
        commands, command, template ? stages_at(commands, template->bind_point) : VK_SHADER_STAGE_ALL,
        (Push){.layout = find_layout(commands, layout), .set = set, .template = template, .data = data});
}

#define PUSH_HOOKS(suffix)                                                                                   \
    COMMAND_HOOK(CmdPushDescriptorSet##suffix,                                                               \
                 (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t number, uint32_t count,       \
                  const VkWriteDescriptorSet *given),                                                        \
                 (point, layout, number, count, given),                                                      \
                 push_descriptors(commands,                                                                  \
                                  COMMAND_NAME("vkCmdPushDescriptorSet" #suffix, "vkCmdPushDescriptorSet"),  \
                                  stages_at(commands, point),                                                \
                                  (Push){find_layout(commands, layout), number, count, given}))              \
    COMMAND_HOOK(CmdPushDescriptorSet2##suffix, (const VkPushDescriptorSetInfo *info), (info),               \
                 push_descriptors(                                                                           \
                     commands, COMMAND_NAME("vkCmdPushDescriptorSet2" #suffix, "VkPushDescriptorSetInfo"),   \
                     info->stageFlags,                                                                       \
                     (Push){find_layout(commands, info->layout), info->set, info->descriptorWriteCount,      \
                            info->pDescriptorWrites}))                                                       \
    COMMAND_HOOK(                                                                                            \
        CmdPushDescriptorSetWithTemplate##suffix,                                                            \
        (VkDescriptorUpdateTemplate given, VkPipelineLayout layout, uint32_t set, const void *data),         \
        (given, layout, set, data),                                                                          \
        push_with_template(commands,                                                                         \
                           COMMAND_NAME("vkCmdPushDescriptorSetWithTemplate" #suffix,                        \
                                        "vkCmdPushDescriptorSetWithTemplate"),                               \
                           given, layout, set, data))                                                        \
    COMMAND_HOOK(CmdPushDescriptorSetWithTemplate2##suffix,                                                  \
                 (const VkPushDescriptorSetWithTemplateInfo *info), (info),                                  \
                 push_with_template(commands,                                                                \
                                    COMMAND_NAME("vkCmdPushDescriptorSetWithTemplate2" #suffix,              \
                                                 "VkPushDescriptorSetWithTemplateInfo"),                     \
                                    info->descriptorUpdateTemplate, info->layout, info->set, info->pData))

PUSH_HOOKS()
PUSH_HOOKS(KHR)

const Hook push_descriptor_hooks[] = {HOOK(CmdPushDescriptorSet),
                                      HOOK(CmdPushDescriptorSetKHR),
                                      HOOK(CmdPushDescriptorSet2),
                                      HOOK(CmdPushDescriptorSet2KHR),
                                      HOOK(CmdPushDescriptorSetWithTemplate),
                                      HOOK(CmdPushDescriptorSetWithTemplateKHR),
                                      HOOK(CmdPushDescriptorSetWithTemplate2),
                                      HOOK(CmdPushDescriptorSetWithTemplate2KHR),
                                      {0}};
