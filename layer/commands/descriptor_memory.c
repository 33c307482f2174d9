// Descriptor buffers and heaps. The CPU sees what is bound, but not the descriptors in it.
#include "draw_rules.h"
#include "interface_match/fault.h"
#include "layer/commands/set_binding.h"

static void say_it_is_not_checked(Check *check, const void *context) {
    (void)context;
    report_fault(&check->match, FAULT(&rule_descriptor_memory_not_checked),
                 "the descriptors in descriptor buffers and heaps are not checked, only that they are bound");
}

static void note_descriptor_memory(LayerDevice *device, const char *command) {
    atomic_bool *has_noted = &device->objects.has_noted_descriptor_memory;
    if (!atomic_load_explicit(has_noted, memory_order_relaxed) && !atomic_exchange(has_noted, true))
        run_check(device, command, ABSENT, say_it_is_not_checked, command, &(Outcome){0});
}

static bool bind_from_buffers(CommandBuffer *commands, const char *command, VkShaderStageFlags stages,
                              VkPipelineLayout handle, uint32_t first, uint32_t count) {
    const PipelineLayout *layout = find_layout(commands, handle);
    note_descriptor_memory(commands->device, command);
    EACH_POINT_OF(point, commands, stages) {
        if (!layout || (uint64_t)first + count > MIN(layout->set_count, SET_LIMIT))
            place_unknown_sets(point, first, count);
        else
            for (uint32_t i = 0; i < count; i++)
                place_set(point, first + i, (BoundSet){.layout = layout, .source = SET_IN_BUFFER});
    }
    return true;
}

static bool bind_heap(CommandBuffer *commands, const char *command, uint32_t heap) {
    note_descriptor_memory(commands->device, command);
    commands->heaps |= heap;
    return true;
}

COMMAND_HOOK(CmdSetDescriptorBufferOffsetsEXT,
             (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t count,
              const uint32_t *buffers, const VkDeviceSize *offsets),
             (point, layout, first, count, buffers, offsets),
             bind_from_buffers(commands, "vkCmdSetDescriptorBufferOffsetsEXT", stages_at(commands, point),
                               layout, first, count))
COMMAND_HOOK(CmdSetDescriptorBufferOffsets2EXT, (const VkSetDescriptorBufferOffsetsInfoEXT *info), (info),
             bind_from_buffers(commands, "vkCmdSetDescriptorBufferOffsets2EXT", info->stageFlags,
                               info->layout, info->firstSet, info->setCount))
COMMAND_HOOK(CmdBindDescriptorBufferEmbeddedSamplersEXT,
             (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set), (point, layout, set),
             bind_from_buffers(commands, "vkCmdBindDescriptorBufferEmbeddedSamplersEXT",
                               stages_at(commands, point), layout, set, 1))
COMMAND_HOOK(CmdBindDescriptorBufferEmbeddedSamplers2EXT,
             (const VkBindDescriptorBufferEmbeddedSamplersInfoEXT *info), (info),
             bind_from_buffers(commands, "vkCmdBindDescriptorBufferEmbeddedSamplers2EXT", info->stageFlags,
                               info->layout, info->set, 1))
COMMAND_HOOK(CmdBindResourceHeapEXT, (const VkBindHeapInfoEXT *info), (info),
             bind_heap(commands, "vkCmdBindResourceHeapEXT", HEAP_OF_RESOURCES))
COMMAND_HOOK(CmdBindSamplerHeapEXT, (const VkBindHeapInfoEXT *info), (info),
             bind_heap(commands, "vkCmdBindSamplerHeapEXT", HEAP_OF_SAMPLERS))

const Hook descriptor_memory_hooks[] = {HOOK(CmdSetDescriptorBufferOffsetsEXT),
                                        HOOK(CmdSetDescriptorBufferOffsets2EXT),
                                        HOOK(CmdBindDescriptorBufferEmbeddedSamplersEXT),
                                        HOOK(CmdBindDescriptorBufferEmbeddedSamplers2EXT),
                                        HOOK(CmdBindResourceHeapEXT),
                                        HOOK(CmdBindSamplerHeapEXT),
                                        {0}};
