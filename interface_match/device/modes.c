// Execution modes against the features and the limits.
#include "interface_match/device/shader.h"

#include "modes_rules.h"

void check_forward_reference(DeviceShader *shader, const Operation *operation) {
    require_feature(
        shader,
        DEVICE_FAULT(shader, &rule_forward_reference_not_enabled, .origin = operation->origin,
                     .help = "compilers emit it for debug information, so compiling without that avoids it"),
        "OpExtInstWithForwardRefsKHR", FEATURE(shader, shaderRelaxedExtendedInstruction));
}

void check_module_modes(DeviceShader *shader) {
    const Device *device = shader->match->device;
    const Reflection *reflection = shader->reflection;
    if (device->extensions.KHR_portability_subset &&
        declares_capability(reflection, SpvCapabilityInterpolationFunction))
        require_feature(shader, DEVICE_FAULT(shader, &rule_outside_portability_subset, .vuid = 6325),
                        "the capability InterpolationFunction",
                        FEATURE(shader, shaderSampleRateInterpolationFunctions));
    // Before Vulkan 1.3 the validator refuses the mode.
    if (device->features.maintenance4 || device->api_version < VK_API_VERSION_1_3) return;
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count)
        if (find_execution_mode(entry, SpvExecutionModeLocalSizeId))
            require_feature(
                shader,
                DEVICE_FAULT(shader, &rule_local_size_id_not_enabled, .origin = entry->origin,
                             .help = "enable it, or compile for Vulkan 1.2, where compilers use LocalSize"),
                "a workgroup size that is given by LocalSizeId", FEATURE(shader, maintenance4));
}

static bool check_no_repacking(DeviceShader *shader, const Fault *fault, const char *mode) {
    ARRAY_EACH (const Operation *, operation, shader->operations) {
        if (!repacks_invocations((*operation)->opcode)) continue;
        return report_fault(
            shader->match,
            DEVICE_FAULT(shader, fault->rule, .vuid = fault->vuid, .origin = (*operation)->origin),
            "the %s shader has the mode %s, but this instruction may regroup its invocations",
            stage_name(shader->stage->kind), mode);
    }
    return true;
}

static void check_uniform_control_flow(DeviceShader *shader) {
    const char *name = "SubgroupUniformControlFlowKHR";
    const Fault *fault = DEVICE_FAULT(shader, &rule_reconvergence_not_supported, .vuid = 6379);
    if (check_no_repacking(shader, fault, name) &&
        require_feature(shader, fault, name, FEATURE(shader, shaderSubgroupUniformControlFlow)))
        require_stage(shader, fault, name, PROPERTY(shader, subgroupSupportedStages));
}

static void check_mode(DeviceShader *shader, SpvExecutionMode mode) {

    bool is_subset =
        shader->match->device->extensions.KHR_portability_subset && shader->features->tessellationShader;
    switch (mode) {
#define FRAGMENT_TEST_MODE(name, number)                                                                     \
    case SpvExecutionMode##name:                                                                             \
        require_feature(shader, DEVICE_FAULT(shader, &rule_fragment_tests_not_enabled, .vuid = number),      \
                        #name, FEATURE(shader, shaderEarlyAndLateFragmentTests));                            \
        break
        FRAGMENT_TEST_MODE(EarlyAndLateFragmentTestsAMD, 6767);
        FRAGMENT_TEST_MODE(StencilRefUnchangedFrontAMD, 6768);
        FRAGMENT_TEST_MODE(StencilRefUnchangedBackAMD, 6769);
        FRAGMENT_TEST_MODE(StencilRefGreaterFrontAMD, 6770);
        FRAGMENT_TEST_MODE(StencilRefGreaterBackAMD, 6771);
        FRAGMENT_TEST_MODE(StencilRefLessFrontAMD, 6772);
        FRAGMENT_TEST_MODE(StencilRefLessBackAMD, 6773);
#undef FRAGMENT_TEST_MODE
    case SpvExecutionModeIsolines:
        if (is_subset)
            require_feature(shader, DEVICE_FAULT(shader, &rule_outside_portability_subset, .vuid = 6326),
                            "tessellating into isolines", FEATURE(shader, tessellationIsolines));
        break;
    case SpvExecutionModePointMode:
        if (is_subset)
            require_feature(shader, DEVICE_FAULT(shader, &rule_outside_portability_subset, .vuid = 6327),
                            "tessellating into points", FEATURE(shader, tessellationPointMode));
        break;
    case SpvExecutionModeDerivativeGroupQuadsKHR:
    case SpvExecutionModeDerivativeGroupLinearKHR:
        if (shader->stage->kind & (VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT))
            require_property(shader, DEVICE_FAULT(shader, &rule_mesh_derivatives_not_supported),
                             "a derivative group in a task or mesh shader",
                             PROPERTY(shader, meshAndTaskShaderDerivatives));
        break;
    case SpvExecutionModePostDepthCoverage:
        if (find_builtin(shader->entry, SpvStorageClassInput, SpvBuiltInFullyCoveredEXT).use)
            require_property(shader, DEVICE_FAULT(shader, &rule_post_depth_coverage_not_supported),
                             "PostDepthCoverage together with the built-in FullyCoveredEXT",
                             PROPERTY(shader, conservativeRasterizationPostDepthCoverage));
        break;
    case SpvExecutionModeSubgroupUniformControlFlowKHR: check_uniform_control_flow(shader); break;
    case SpvExecutionModeMaximallyReconvergesKHR:
        check_no_repacking(shader, DEVICE_FAULT(shader, &rule_reconvergence_not_supported, .vuid = 9565),
                           "MaximallyReconvergesKHR");
        break;
    default: break;
    }
}

static void check_count(DeviceShader *shader, const Rule *rule, const char *what, uint32_t count,
                        Trait limit) {
    if (count)
        require_at_most(shader, DEVICE_FAULT(shader, rule), what, count, limit);
    else
        report_fault(shader->match, DEVICE_FAULT(shader, rule), "%s is 0, but must be at least 1", what);
}

static void check_geometry_counts(DeviceShader *shader) {
    uint32_t count;
    if (read_mode(shader, SpvExecutionModeOutputVertices, &count))
        check_count(shader, &rule_geometry_vertex_limit, "the geometry shader's largest vertex count", count,
                    LIMIT(shader, maxGeometryOutputVertices));
    else
        report_fault(shader->match, DEVICE_FAULT(shader, &rule_geometry_vertex_limit),
                     "the geometry shader declares no largest vertex count");
    // SPIR-V gives one invocation to an entry point without the mode.
    if (read_mode(shader, SpvExecutionModeInvocations, &count))
        check_count(shader, &rule_geometry_invocation_limit, "the geometry shader's invocation count", count,
                    LIMIT(shader, maxGeometryShaderInvocations));
}

void check_mode_support(DeviceShader *shader) {
    EACH (const ExecutionMode, mode, shader->entry->modes, shader->entry->mode_count)
        check_mode(shader, mode->mode);
    VkShaderStageFlags kind = shader->stage->kind;
    uint32_t count;
    if (kind & (VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT) &&
        shader->features->tessellationShader && read_mode(shader, SpvExecutionModeOutputVertices, &count))
        check_count(shader, &rule_patch_size_limit, "the number of vertices in the output patch", count,
                    LIMIT(shader, maxTessellationPatchSize));
    if (kind == VK_SHADER_STAGE_GEOMETRY_BIT && shader->features->geometryShader)
        check_geometry_counts(shader);
}
