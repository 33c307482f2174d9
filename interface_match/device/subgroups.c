// Subgroup operations against the features, and against the stages that support them.
#include "interface_match/device/checks.h"
#include "interface_match/device/shader.h"

#include "subgroups_rules.h"

static bool is_extended_type(const ShaderType *type) {
    const ShaderType *scalar = scalar_of(type);
    if (scalar->opcode == SpvOpTypeInt) return scalar->width != 32;
    return scalar->opcode == SpvOpTypeFloat && scalar->width == 16;
}

void check_group_support(DeviceShader *shader, const Operation *operation) {
    if (operation->type && !shader->features->shaderSubgroupExtendedTypes &&
        is_extended_type(operation->type))
        require_feature(shader,
                        DEVICE_FAULT(shader, &rule_subgroup_type_not_enabled, .origin = operation->origin),
                        arena_printf(shader->match->arena, "a subgroup operation on `%s`",
                                     subject_type(shader, operation->type)),
                        FEATURE(shader, shaderSubgroupExtendedTypes));
    if (fixed_argument(operation, GROUP_HAS_CLUSTER_SIZE))
        require_feature(
            shader, DEVICE_FAULT(shader, &rule_subgroup_rotation_not_enabled, .origin = operation->origin),
            "a clustered subgroup rotation", FEATURE(shader, shaderSubgroupRotateClustered));
    // Before SPIR-V 1.5 the validator asks for a constant.
    if (fixed_argument(operation, GROUP_HAS_DYNAMIC_ID) &&
        shader->reflection->spirv_version >= SPIRV_VERSION(1, 5)) {
        uint32_t vuid = operation->opcode == SpvOpGroupNonUniformQuadBroadcast ? 6276 : 6277;
        require_feature(shader,
                        DEVICE_FAULT(shader, &rule_subgroup_broadcast_not_constant, .vuid = vuid,
                                     .origin = operation->origin),
                        "a broadcast from an invocation that is not a constant",
                        FEATURE(shader, subgroupBroadcastDynamicId));
    }
}

void check_subgroup_stage(DeviceShader *shader) {
    bool always_has_quads =
        shader->stage->kind & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT);
    EACH_OPERATION(operation, shader, OPERATION_GROUP) {
        if (!require_stage(shader,
                           DEVICE_FAULT(shader, &rule_subgroup_stage_not_supported, .vuid = 6343,
                                        .origin = operation->origin),
                           "a subgroup operation", PROPERTY(shader, subgroupSupportedStages)))
            return;
        bool is_quad = operation->opcode == SpvOpGroupNonUniformQuadBroadcast ||
                       operation->opcode == SpvOpGroupNonUniformQuadSwap;
        if (is_quad && !always_has_quads &&
            !require_property(shader,
                              DEVICE_FAULT(shader, &rule_subgroup_stage_not_supported, .vuid = 6342,
                                           .origin = operation->origin),
                              "a quad operation outside fragment and compute shaders",
                              PROPERTY(shader, subgroupQuadOperationsInAllStages)))
            return;
    }
}

SubgroupSizes subgroup_sizes_of(const Device *device, const Stage *stage) {
    uint32_t fixed = MAX(
        stage->required_subgroup_size ? stage->required_subgroup_size : device->properties.subgroupSize, 1);
    bool varies =
        stage->allows_varying_subgroup_size || stage->reflection->spirv_version >= SPIRV_VERSION(1, 6);
    if (stage->required_subgroup_size || !varies || !device->properties.minSubgroupSize)
        return (SubgroupSizes){.least = fixed, .most = fixed};
    return (SubgroupSizes){.least = device->properties.minSubgroupSize,
                           .most = device->properties.maxSubgroupSize};
}
