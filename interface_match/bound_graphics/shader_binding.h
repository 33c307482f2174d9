// The arguments of vkCmdBindShadersEXT.
#pragma once

#include "interface_match/match.h"

typedef struct ShaderBinding {
    VkShaderStageFlagBits stage;
    VkShaderStageFlags created_for; // zero if the handle is null or not known
} ShaderBinding;

void check_shader_bindings(const Match *match, const ShaderBinding *bindings, uint32_t count);
