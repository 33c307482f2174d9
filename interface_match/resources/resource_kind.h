// What a shader's resource variable asks of a descriptor.
#pragma once

#include "interface_match/stage.h"

// Whether the entry point reaches this variable through a set and a binding.
bool uses_descriptor(const VariableUse *use);
// The entry point's push constant block, or NULL.
const VariableUse *push_block_of(const Stage *stage);

// The plainest type that suits the variable; VK_DESCRIPTOR_TYPE_MAX_ENUM if its declaration does not tell.
VkDescriptorType natural_descriptor_type(const ShaderVariable *variable);
bool descriptor_suits(VkDescriptorType type, const ShaderVariable *variable);
// Whether any one descriptor can back both variables.
bool can_share_descriptor(const ShaderVariable *a, const ShaderVariable *b);

// Without VK_DESCRIPTOR_TYPE_, as in UNIFORM_BUFFER.
const char *descriptor_type_name(VkDescriptorType type);
// Such as "`camera` (set 0, binding 1)", or "the sampler2D at set 0, binding 1" in a stripped module.
const char *describe_resource(Arena *arena, const Stage *stage, const ShaderVariable *variable);
// Such as "uniform CameraBlock camera" or "sampler2D maps[4]".
const char *spell_resource(Arena *arena, const Stage *stage, const ShaderVariable *variable);
