// The labels that an application puts around its commands.
#include "layer/commands/command_buffer.h"
#include "layer/heap_array.h"

enum { LABEL_LIMIT = 512 };

const char *label_text(const CommandBuffer *commands, uint32_t label) {
    return label == ABSENT ? NULL : commands->labels.items + label + sizeof label;
}

static bool begin_label(CommandBuffer *commands, const char *text) {
    size_t length = text ? MIN(strlen(text), LABEL_LIMIT) : 0;
    uint32_t size = (uint32_t)(sizeof commands->label + length + 1);
    if (!HEAP_ARRAY_RESERVE(commands->labels, size)) {
        lose_command_buffer(commands);
        return true;
    }
    char *entry = commands->labels.items + commands->labels.count;
    memcpy(entry, &commands->label, sizeof commands->label);
    if (length) memcpy(entry + sizeof commands->label, text, length);
    entry[size - 1] = '\0';
    commands->label = commands->labels.count;
    commands->labels.count += size;
    return true;
}

// A label may have been begun in another command buffer.
static bool end_label(CommandBuffer *commands) {
    if (commands->label != ABSENT)
        memcpy(&commands->label, commands->labels.items + commands->label, sizeof commands->label);
    return true;
}

// The loader offers the labels of VK_EXT_debug_utils whether or not anything below does.
static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle,
                                                                  const VkDebugUtilsLabelEXT *label) {
    CommandBuffer *commands = find_command_buffer(handle);
    if (commands) begin_label(commands, label->pLabelName);
    PFN_vkCmdBeginDebugUtilsLabelEXT next = find_device(handle)->next.CmdBeginDebugUtilsLabelEXT;
    if (next) next(handle, label);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle) {
    CommandBuffer *commands = find_command_buffer(handle);
    if (commands) end_label(commands);
    PFN_vkCmdEndDebugUtilsLabelEXT next = find_device(handle)->next.CmdEndDebugUtilsLabelEXT;
    if (next) next(handle);
}

COMMAND_HOOK(CmdDebugMarkerBeginEXT, (const VkDebugMarkerMarkerInfoEXT *marker), (marker),
             begin_label(commands, marker->pMarkerName))
BARE_COMMAND_HOOK(CmdDebugMarkerEndEXT, end_label(commands))

const Hook label_hooks[] = {HOOK(CmdBeginDebugUtilsLabelEXT),
                            HOOK(CmdEndDebugUtilsLabelEXT),
                            HOOK(CmdDebugMarkerBeginEXT),
                            HOOK(CmdDebugMarkerEndEXT),
                            {0}};
