// Secondary command buffers, and the update-after-bind descriptors that are judged when commands are
// submitted.
#include "layer/commands/draw.h"
#include "layer/descriptors/sets.h"
#include "layer/heap_array.h"

// The secondaries of a secondary are listed with it, so that a submission needs no recursion.
static bool execute_commands(CommandBuffer *commands, uint32_t count, const VkCommandBuffer *handles) {
    EACH (const VkCommandBuffer, handle, handles, count) {
        const CommandBuffer *secondary = find_command_buffer(*handle);
        if (!secondary || secondary == commands ||
            !(secondary->late_uses.count || secondary->secondaries.count))
            continue;
        if (!HEAP_ARRAY_RESERVE(commands->secondaries, secondary->secondaries.count + 1)) {
            lose_command_buffer(commands);
            break;
        }
        commands->secondaries.items[commands->secondaries.count++] = *handle;
        ARRAY_EACH (const VkCommandBuffer, nested, secondary->secondaries)
            commands->secondaries.items[commands->secondaries.count++] = *nested;
    }
    // "The state of the primary command buffer is undefined" afterwards.
    forget_bindings(commands);
    return true;
}

COMMAND_HOOK(CmdExecuteCommands, (uint32_t count, const VkCommandBuffer *secondaries), (count, secondaries),
             execute_commands(commands, count, secondaries))

// A set that has gone makes the command buffer invalid, which is left to the Khronos layer.
static bool judge_late_uses(const CommandBuffer *commands, const char *submitted_by) {
    if (!commands || !commands->late_uses.count) return true;
    Call call = call_in(commands, NULL);
    call.submitted_by = submitted_by;
    ARRAY_EACH (const LateUse, late, commands->late_uses) {
        const TrackedSet *set = find_same_set(commands->device, late->set_handle, late->set_serial);
        DescriptorUse use = {.need = late->need,
                             .element = late->element,
                             .bytes = late->bytes,
                             .asked_by_sampler = late->asked_by_sampler};
        Misfits misfits = set ? judge_descriptor(&set->contents, use) : 0;
        if (LIKELY(!misfits)) continue;
        call.command = &late->command->names;
        call.label = late->label;
        report_descriptor(
            &call, late->need->needs->key,
            (DescriptorFault){
                .use = use, .set = &set->contents, .misfits = misfits, .certainty = late->certainty});
    }
    return !call.is_withheld;
}

// False if the submission is to be withheld.
static bool submit(VkCommandBuffer handle, const char *submitted_by) {
    const CommandBuffer *commands = find_command_buffer(handle);
    bool is_admitted = judge_late_uses(commands, submitted_by);
    for (uint32_t i = 0; commands && i < commands->secondaries.count; i++)
        is_admitted &= judge_late_uses(find_command_buffer(commands->secondaries.items[i]), submitted_by);
    return is_admitted;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue queue, uint32_t count,
                                                       const VkSubmitInfo *infos, VkFence fence) {
    bool is_admitted = true;
    EACH (const VkSubmitInfo, info, infos, count)
        EACH (const VkCommandBuffer, handle, info->pCommandBuffers, info->commandBufferCount)
            is_admitted &= submit(*handle, "vkQueueSubmit");
    return is_admitted ? find_device(queue)->next.QueueSubmit(queue, count, infos, fence)
                       : VK_ERROR_VALIDATION_FAILED_EXT;
}

#define SUBMIT2_HOOK(Name)                                                                                   \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_##Name(VkQueue queue, uint32_t count,                         \
                                                      const VkSubmitInfo2 *infos, VkFence fence) {           \
        return submit2(count, infos, "vk" #Name) ? find_device(queue)->next.Name(queue, count, infos, fence) \
                                                 : VK_ERROR_VALIDATION_FAILED_EXT;                           \
    }

static bool submit2(uint32_t count, const VkSubmitInfo2 *infos, const char *submitted_by) {
    bool is_admitted = true;
    EACH (const VkSubmitInfo2, info, infos, count)
        EACH (const VkCommandBufferSubmitInfo, part, info->pCommandBufferInfos, info->commandBufferInfoCount)
            is_admitted &= submit(part->commandBuffer, submitted_by);
    return is_admitted;
}

SUBMIT2_HOOK(QueueSubmit2)
SUBMIT2_HOOK(QueueSubmit2KHR)

const Hook submission_hooks[] = {
    HOOK(CmdExecuteCommands), HOOK(QueueSubmit), HOOK(QueueSubmit2), HOOK(QueueSubmit2KHR), {0}};
