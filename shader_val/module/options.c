#include "shader_val/module/options.h"

#include "base/letter_case.h"

ValidatorOptions validator_options(VulkanVersion vulkan) {
    static const uint8_t highest_minor[] = {6, 0, 3, 5, 6, 6};
    return (ValidatorOptions){
        .vulkan = vulkan,
        .spirv_version = SPIRV_VERSION(1, highest_minor[vulkan]),
        // The specification's universal limits.
        .limits = {.struct_members = 16383,
                   .struct_depth = 255,
                   .local_variables = 524287,
                   .global_variables = 65535,
                   .switch_branches = 16383,
                   .function_arguments = 255,
                   .control_flow_depth = 1023,
                   .access_chain_indexes = 255,
                   .id_bound = 4194303},
        .relax_block_layout = vulkan >= VULKAN_1_1,
        .allow_local_size_id = vulkan == NOT_VULKAN || vulkan >= VULKAN_1_3,
    };
}

ValidatorOptions most_capable_validator_options(void) {
    ValidatorOptions options = validator_options(VULKAN_1_4);
    options.uniform_buffer_standard_layout = true;
    options.scalar_block_layout = true;
    options.workgroup_scalar_block_layout = true;
    options.allow_offset_texture_operand = true;
    options.allow_any_bitwise_width = true;
    return options;
}

bool validator_options_named(const char *environment, ValidatorOptions *options) {
    static const struct {
        const char *name;
        VulkanVersion vulkan;
        uint32_t spirv_minor;
    } environments[] = {
        {"vulkan1.0", VULKAN_1_0, 0}, {"vulkan1.1", VULKAN_1_1, 3}, {"vulkan1.1spv1.4", VULKAN_1_1, 4},
        {"vulkan1.2", VULKAN_1_2, 5}, {"vulkan1.3", VULKAN_1_3, 6}, {"vulkan1.4", VULKAN_1_4, 6},
        {"spv1.0", NOT_VULKAN, 0},    {"spv1.1", NOT_VULKAN, 1},    {"spv1.2", NOT_VULKAN, 2},
        {"spv1.3", NOT_VULKAN, 3},    {"spv1.4", NOT_VULKAN, 4},    {"spv1.5", NOT_VULKAN, 5},
        {"spv1.6", NOT_VULKAN, 6},
    };
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        if (compare_ignoring_case(environment, environments[i].name) != 0) continue;
        *options = validator_options(environments[i].vulkan);
        options->spirv_version = SPIRV_VERSION(1, environments[i].spirv_minor);
        return true;
    }
    return false;
}

const char *module_general_vuid(const ValidatorOptions *options) {
    return options->vulkan == NOT_VULKAN ? NULL : "VUID-VkShaderModuleCreateInfo-pCode-08737";
}
