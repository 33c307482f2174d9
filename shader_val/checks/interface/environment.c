// OpCapability, OpExtension and OpMemoryModel.
#include "environment_rules.h"
#include "interface_hooks.h"
#include "shader_val/module/report.h"

enum { NO_VULKAN_VERSION = VULKAN_1_4 + 1 };

// Capabilities that an extension brings are left to the rule that it must be declared.
static uint32_t first_vulkan_with(uint32_t capability) {
    switch (capability) {
    case SpvCapabilityAddresses:
    case SpvCapabilityLinkage:
    case SpvCapabilityKernel:
    case SpvCapabilityVector16:
    case SpvCapabilityFloat16Buffer:
    case SpvCapabilityImageBasic:
    case SpvCapabilityImageReadWrite:
    case SpvCapabilityImageMipmap:
    case SpvCapabilityPipes:
    case SpvCapabilityDeviceEnqueue:
    case SpvCapabilityLiteralSampler:
    case SpvCapabilityAtomicStorage:
    case SpvCapabilityImageRect:
    case SpvCapabilitySampledRect:
    case SpvCapabilityGenericPointer:
    case SpvCapabilitySubgroupDispatch:
    case SpvCapabilityNamedBarrier:
    case SpvCapabilityPipeStorage:
    case SpvCapabilityUniformDecoration: return NO_VULKAN_VERSION;
    case SpvCapabilityShaderLayer:
    case SpvCapabilityShaderViewportIndex: return VULKAN_1_2;
    default:
        return capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad
                   ? VULKAN_1_1
                   : VULKAN_1_0;
    }
}

static bool check_vulkan_capability(Module *m, const Instruction *instruction) {
    uint32_t capability = instruction->words[OpCapability_Capability], first = first_vulkan_with(capability);
    if (capability == SpvCapabilityGroups && !m->has_extension[EXT_AMD_shader_ballot])
        return report(m, AT(instruction, &rule_capability_not_in_target),
                      "Vulkan has the Groups capability only with OpExtension \"SPV_AMD_shader_ballot\"");
    if (m->options->vulkan >= first) return true;
    const Token *token = find_enumerant(OPERAND_Capability, capability);
    // The decoder has said that the module's SPIR-V version lacks it.
    if (requirements[token->requirement].first_version > m->version) return true;
    if (first == NO_VULKAN_VERSION)
        return report(m,
                      AT(instruction, &rule_capability_not_in_target,
                         .is_strict = spirv_val_overlooks_capabilities(m->options)),
                      "Vulkan has no %s capability", token->name);
    return report(m, AT(instruction, &rule_capability_not_in_target), "capability %s needs Vulkan 1.%u",
                  token->name, first - VULKAN_1_0);
}

bool check_capability(Module *m, const Instruction *instruction) {
    if (instruction->words[OpCapability_Capability] == SpvCapabilityCooperativeMatrixKHR &&
        m->has_capability[CAP_Shader] && !m->has_capability[CAP_VulkanMemoryModel])
        return report(m, AT(instruction, &rule_capability_needs_another),
                      "a shader with CooperativeMatrixKHR needs OpCapability VulkanMemoryModel");
    return !m->is_vulkan || check_vulkan_capability(m, instruction);
}

static const struct ExtensionVersion {
    Extension extension;
    uint32_t minor;
    const Rule *rule;
} extension_versions[] = {
    {EXT_KHR_vulkan_memory_model, 3, &rule_extension_too_new},
    {EXT_QCOM_cooperative_matrix_conversion, 3, &rule_extension_too_new},
    {EXT_EXT_mesh_shader, 4, &rule_extension_too_new},
    {EXT_EXT_shader_invocation_reorder, 4, &rule_extension_too_new},
    {EXT_KHR_opacity_micromap, 4, &rule_extension_too_new},
    {EXT_KHR_workgroup_memory_explicit_layout, 4, &rule_extension_too_new},
    {EXT_NV_cluster_acceleration_structure, 4, &rule_extension_too_new},
    {EXT_NV_linear_swept_spheres, 4, &rule_extension_too_new},
    {EXT_NV_shader_invocation_reorder, 4, &rule_extension_too_new},
    {EXT_QCOM_image_processing, 4, &rule_extension_too_new},
    {EXT_QCOM_image_processing2, 4, &rule_extension_too_new},
    {EXT_KHR_float_controls2, 2, &rule_extension_version},
    {EXT_EXT_long_vector, 3, &rule_extension_version},
    {EXT_KHR_cooperative_matrix, 3, &rule_extension_version},
    {EXT_KHR_quad_control, 3, &rule_extension_version},
    {EXT_KHR_subgroup_rotate, 3, &rule_extension_version},
    {EXT_KHR_subgroup_uniform_control_flow, 3, &rule_extension_version},
    {EXT_KHR_ray_cull_mask, 4, &rule_extension_version},
    {EXT_KHR_ray_tracing, 4, &rule_extension_version},
    {EXT_KHR_ray_tracing_position_fetch, 4, &rule_extension_version},
    {EXT_NV_displacement_micromap, 4, &rule_extension_version},
    {EXT_NV_ray_tracing_motion_blur, 4, &rule_extension_version},
};

bool check_extension(Module *m, const Instruction *instruction) {
    if (m->version >= SPIRV_VERSION(1, 4)) return true;
    const char *name = operand_string(instruction, 1);
    EACH (const struct ExtensionVersion, row, extension_versions, COUNT_OF(extension_versions))
        if (m->has_extension[row->extension] && m->version < SPIRV_VERSION(1, row->minor) &&
            strcmp(name, extension_names[row->extension]) == 0)
            return report(m, AT(instruction, row->rule), "%s needs SPIR-V 1.%u, and the module is 1.%u", name,
                          row->minor, m->version >> 8 & 0xff);
    return true;
}

bool check_memory_model(Module *m, const Instruction *instruction) {
    uint32_t model = instruction->words[OpMemoryModel_MemoryModel];
    return model == SpvMemoryModelVulkan || !m->has_capability[CAP_VulkanMemoryModel] ||
           report(m, AT(instruction, &rule_memory_model_capability),
                  "the module declares the VulkanMemoryModel capability, but its memory model is %s",
                  enumerant_name(OPERAND_MemoryModel, model));
}
