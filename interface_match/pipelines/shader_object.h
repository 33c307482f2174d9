// The shaders of a vkCreateShadersEXT call.
#pragma once

#include "interface_match/stage.h"

#define LINKABLE_STAGES                                                                                      \
    (VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT)

typedef struct ShaderObject {
    VkShaderCreateFlagsEXT flags;
    VkShaderStageFlags next_stages;
    bool is_binary;
    uint32_t code_misalignment; // the address of the code, modulo 16
    uint32_t set_layout_count, push_range_count;
    bool has_set_layout_pointer, has_push_range_pointer;
    // The serial is its own; those that were linked together share the link, which is otherwise zero.
    uint64_t serial, link;
    VkShaderStageFlags linked_stages;
    Stage stage;
} ShaderObject;

enum { LOGICAL_STAGE_COUNT = 7 };
// The order in which graphics stages run.
extern const VkShaderStageFlagBits logical_stage_order[LOGICAL_STAGE_COUNT];

static inline bool is_linked(VkShaderCreateFlagsEXT flags, VkShaderStageFlagBits kind) {
    return flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT && kind & LINKABLE_STAGES && is_power_of_two(kind);
}

// What only a shader object can get wrong, for one whose stage is resolved.
void check_shader_object(const Match *match, const ShaderObject *shader);
// All the elements of a call, in order, against each other. Those that are not linked need only their flags
// and their kind of stage.
void check_shader_links(const Match *match, const ShaderObject *shaders, uint32_t count);
