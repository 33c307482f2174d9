// How the layout file, the options and the JSON output spell stages and descriptor types.
#pragma once

#include "interface_match/match.h"

// Such as "tessellation_control"; NULL for a stage that SPIR-V cannot describe.
const char *stage_word(VkShaderStageFlagBits kind);
// Also takes "all", "all_graphics", a file ending such as "tesc", and Vulkan's name, in any letter case.
// Zero if the word names no stage.
VkShaderStageFlags stages_named(const char *word);
const char *list_stage_words(Arena *arena);

// Such as "uniform_buffer"; NULL for VK_DESCRIPTOR_TYPE_MAX_ENUM.
const char *descriptor_word(VkDescriptorType type);
// Also takes Vulkan's name, with or without its prefix, in any letter case. VK_DESCRIPTOR_TYPE_MAX_ENUM if
// the word names no type.
VkDescriptorType descriptor_type_named(const char *word);
const char *list_descriptor_words(Arena *arena);
