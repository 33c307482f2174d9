#include "interface_match/resources/resource_kind.h"

#include "interface_match/device/device.h"
#include "shader_val/module/source_language.h"
#include "shader_val/specialize/spelling.h"

// The other descriptor types that can stand in for a natural one.
static const struct Substitute {
    VkDescriptorType natural, substitute;
} substitutes[] = {
    {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV},
    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, VK_DESCRIPTOR_TYPE_PARTITIONED_ACCELERATION_STRUCTURE_NV},
};

bool uses_descriptor(const VariableUse *use) {
    const ShaderVariable *variable = use->variable;
    if (!(use->access & ACCESS_USED) || variable->set == ABSENT || variable->binding == ABSENT) return false;
    return variable->storage_class == SpvStorageClassUniformConstant ||
           variable->storage_class == SpvStorageClassUniform ||
           variable->storage_class == SpvStorageClassStorageBuffer ||
           variable->storage_class == SpvStorageClassTileAttachmentQCOM;
}

const VariableUse *push_block_of(const Stage *stage) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (use->variable->storage_class == SpvStorageClassPushConstant && (use->access & ACCESS_USED))
            return use;
    return NULL;
}

static VkDescriptorType image_descriptor_type(const ShaderType *image, bool has_sampler) {
    bool is_storage = image->image.sampled == 2;
    if (image->image.dim == SpvDimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (image->image.dim == SpvDimBuffer)
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    if (has_sampler) return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

VkDescriptorType natural_descriptor_type(const ShaderVariable *variable) {
    const ShaderType *type = without_arrays(variable->type);
    if (variable->storage_class == SpvStorageClassStorageBuffer) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (variable->storage_class == SpvStorageClassUniform)
        return type && type->opcode == SpvOpTypeStruct && (type->flags & QUALIFIER_BUFFER_BLOCK)
                   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                   : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    switch (type ? type->opcode : SpvOpNop) {
    case SpvOpTypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeImage: return image_descriptor_type(type, false);
    case SpvOpTypeSampledImage:
        return type->element ? image_descriptor_type(type->element, true) : VK_DESCRIPTOR_TYPE_MAX_ENUM;
    case SpvOpTypeAccelerationStructureKHR: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case SpvOpTypeTensorARM: return VK_DESCRIPTOR_TYPE_TENSOR_ARM;
    default: return VK_DESCRIPTOR_TYPE_MAX_ENUM;
    }
}

bool descriptor_suits(VkDescriptorType type, const ShaderVariable *variable) {
    VkDescriptorType natural = natural_descriptor_type(variable);
    if (natural == type || natural == VK_DESCRIPTOR_TYPE_MAX_ENUM) return true;
    EACH (const struct Substitute, row, substitutes, COUNT_OF(substitutes))
        if (row->natural == natural && row->substitute == type) return true;
    return false;
}

bool can_share_descriptor(const ShaderVariable *a, const ShaderVariable *b) {
    const VkDescriptorType combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return descriptor_suits(natural_descriptor_type(a), b) ||
           descriptor_suits(natural_descriptor_type(b), a) ||
           (descriptor_suits(combined, a) && descriptor_suits(combined, b));
}

const char *descriptor_type_name(VkDescriptorType type) {
    static const char prefix[] = "VK_DESCRIPTOR_TYPE_";
    const char *name = name_of_VkDescriptorType(type);
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

const char *describe_resource(Arena *arena, const Stage *stage, const ShaderVariable *variable) {
    if (!variable_name(variable)) return describe_variable(arena, &stage->specialization, variable);
    return arena_printf(arena, "`%s` (set %u, binding %u)", variable_name(variable), variable->set,
                        variable->binding);
}

const char *spell_resource(Arena *arena, const Stage *stage, const ShaderVariable *variable) {
    VkDescriptorType type = natural_descriptor_type(variable);
    uint32_t language = stage->reflection->source_language;
    const char *keyword = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                              ? in_language(language, "uniform ", "cbuffer ")
                          : type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ? in_language(language, "buffer ", "")
                                                                      : "";
    return arena_printf(arena, "%s%s", keyword,
                        spell_declaration(arena, &stage->specialization, variable->type, variable->name));
}
