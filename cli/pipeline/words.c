#include "cli/pipeline/words.h"

#include "base/letter_case.h"
#include "interface_match/device/device.h"
#include "interface_match/resources/resource_kind.h"

// Stored files hold these words, so they stay as they are when Vulkan renames an enumerant.
static const struct StageWord {
    VkShaderStageFlagBits kind;
    const char *word, *file_ending;
} stage_words[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, "vertex", "vert"},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "tessellation_control", "tesc"},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, "tessellation_evaluation", "tese"},
    {VK_SHADER_STAGE_GEOMETRY_BIT, "geometry", "geom"},
    {VK_SHADER_STAGE_TASK_BIT_EXT, "task"},
    {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
    {VK_SHADER_STAGE_FRAGMENT_BIT, "fragment", "frag"},
    {VK_SHADER_STAGE_COMPUTE_BIT, "compute", "comp"},
    {VK_SHADER_STAGE_RAYGEN_BIT_KHR, "raygen", "rgen"},
    {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "intersection", "rint"},
    {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "any_hit", "rahit"},
    {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "closest_hit", "rchit"},
    {VK_SHADER_STAGE_MISS_BIT_KHR, "miss", "rmiss"},
    {VK_SHADER_STAGE_CALLABLE_BIT_KHR, "callable", "rcall"},
    {VK_SHADER_STAGE_ALL_GRAPHICS, "all_graphics"},
    {VK_SHADER_STAGE_ALL, "all"},
};

static const struct DescriptorWord {
    VkDescriptorType type;
    const char *word;
} descriptor_words[] = {
    {VK_DESCRIPTOR_TYPE_SAMPLER, "sampler"},
    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, "combined_image_sampler"},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, "sampled_image"},
    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, "storage_image"},
    {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, "uniform_texel_buffer"},
    {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, "storage_texel_buffer"},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, "uniform_buffer"},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, "storage_buffer"},
    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, "uniform_buffer_dynamic"},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, "storage_buffer_dynamic"},
    {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, "input_attachment"},
    {VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, "inline_uniform_block"},
    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, "acceleration_structure"},
    {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV, "acceleration_structure_nv"},
    {VK_DESCRIPTOR_TYPE_PARTITIONED_ACCELERATION_STRUCTURE_NV, "partitioned_acceleration_structure"},
    {VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM, "sample_weight_image"},
    {VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM, "block_match_image"},
    {VK_DESCRIPTOR_TYPE_TENSOR_ARM, "tensor"},
    {VK_DESCRIPTOR_TYPE_MUTABLE_EXT, "mutable"},
};

static bool spells(const char *given, const char *word) {
    return word && compare_ignoring_case(given, word) == 0;
}

const char *stage_word(VkShaderStageFlagBits kind) {
    EACH (const struct StageWord, row, stage_words, COUNT_OF(stage_words))
        if (row->kind == kind) return row->word;
    return NULL;
}

VkShaderStageFlags stages_named(const char *word) {
    EACH (const struct StageWord, row, stage_words, COUNT_OF(stage_words))
        if (spells(word, row->word) || spells(word, row->file_ending) ||
            spells(word, name_of_VkShaderStageFlagBits(row->kind)))
            return row->kind;
    return 0;
}

const char *list_stage_words(Arena *arena) {
    Text list = {.arena = arena};
    EACH (const struct StageWord, row, stage_words, COUNT_OF(stage_words)) {
        text_separate(&list, ", ");
        text_append(&list, row->word);
    }
    return text_string(&list);
}

const char *descriptor_word(VkDescriptorType type) {
    EACH (const struct DescriptorWord, row, descriptor_words, COUNT_OF(descriptor_words))
        if (row->type == type) return row->word;
    return NULL;
}

VkDescriptorType descriptor_type_named(const char *word) {
    EACH (const struct DescriptorWord, row, descriptor_words, COUNT_OF(descriptor_words))
        if (spells(word, row->word) || spells(word, descriptor_type_name(row->type)) ||
            spells(word, name_of_VkDescriptorType(row->type)))
            return row->type;
    return VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

const char *list_descriptor_words(Arena *arena) {
    Text list = {.arena = arena};
    EACH (const struct DescriptorWord, row, descriptor_words, COUNT_OF(descriptor_words)) {
        text_separate(&list, ", ");
        text_append(&list, row->word);
    }
    return text_string(&list);
}
