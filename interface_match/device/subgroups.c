// Subgroup operations against the features, and against the stages that support them.
#include "interface_match/device/subject.h"

#include "subgroups_rules.h"

static bool is_extended_type(const ShaderType *type) {
    const ShaderType *scalar = scalar_of(type);
    if (scalar->opcode == SpvOpTypeInt) return scalar->width != 32;
    return scalar->opcode == SpvOpTypeFloat && scalar->width == 16;
}

void check_group_support(Subject *subject, const Operation *operation) {
    if (operation->type && !subject->features->shaderSubgroupExtendedTypes &&
        is_extended_type(operation->type))
        require_feature(subject,
                        DEVICE_FAULT(subject, &rule_subgroup_type_not_enabled, .origin = operation->origin),
                        arena_printf(subject->match->arena, "a subgroup operation on `%s`",
                                     subject_type(subject, operation->type)),
                        FEATURE(subject, shaderSubgroupExtendedTypes));
    if (fixed_argument(operation, GROUP_HAS_CLUSTER_SIZE))
        require_feature(
            subject, DEVICE_FAULT(subject, &rule_subgroup_rotation_not_enabled, .origin = operation->origin),
            "a clustered subgroup rotation", FEATURE(subject, shaderSubgroupRotateClustered));
    // Before SPIR-V 1.5 the validator asks for a constant.
    if (fixed_argument(operation, GROUP_HAS_DYNAMIC_ID) &&
        subject->reflection->spirv_version >= SPIRV_VERSION(1, 5)) {
        uint32_t vuid = operation->opcode == SpvOpGroupNonUniformQuadBroadcast ? 6276 : 6277;
        require_feature(subject,
                        DEVICE_FAULT(subject, &rule_subgroup_broadcast_not_constant, .vuid = vuid,
                                     .origin = operation->origin),
                        "a broadcast from an invocation that is not a constant",
                        FEATURE(subject, subgroupBroadcastDynamicId));
    }
}

void check_subgroup_stage(Subject *subject) {
    bool always_has_quads =
        subject->stage->kind & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT);
    EACH_OPERATION(operation, subject, OPERATION_GROUP) {
        if (!require_stage(subject,
                           DEVICE_FAULT(subject, &rule_subgroup_stage_not_supported, .vuid = 6343,
                                        .origin = operation->origin),
                           "a subgroup operation", PROPERTY(subject, subgroupSupportedStages)))
            return;
        bool is_quad = operation->opcode == SpvOpGroupNonUniformQuadBroadcast ||
                       operation->opcode == SpvOpGroupNonUniformQuadSwap;
        if (is_quad && !always_has_quads &&
            !require_property(subject,
                              DEVICE_FAULT(subject, &rule_subgroup_stage_not_supported, .vuid = 6342,
                                           .origin = operation->origin),
                              "a quad operation outside fragment and compute shaders",
                              PROPERTY(subject, subgroupQuadOperationsInAllStages)))
            return;
    }
}
