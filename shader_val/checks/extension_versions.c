// Extensions that build on a later SPIR-V than 1.0. Only their documents say so, not the grammar.
#include "operands_hooks.h"
#include "structure_rules.h"

static uint32_t least_minor_version(Extension extension) {
    switch (extension) {
    case EXT_KHR_vulkan_memory_model:
    case EXT_QCOM_cooperative_matrix_conversion: return 3;
    case EXT_EXT_mesh_shader:
    case EXT_EXT_shader_invocation_reorder:
    case EXT_KHR_workgroup_memory_explicit_layout:
    case EXT_NV_cluster_acceleration_structure:
    case EXT_NV_linear_swept_spheres:
    case EXT_NV_shader_invocation_reorder:
    case EXT_QCOM_image_processing:
    case EXT_QCOM_image_processing2: return 4;
    default: return 0;
    }
}

bool check_extension_version(Module *m, const Instruction *instruction) {
    if (m->version >= SPIRV_VERSION(1, 4)) return true;
    const char *name = operand_string(instruction, 1);
    uint32_t minor = least_minor_version(find_extension(name));
    return m->version >= SPIRV_VERSION(1, minor) ||
           fail(m, instruction, &rule_not_in_version, "%s needs SPIR-V 1.%u, and the module is 1.%u", name,
                minor, m->version >> 8 & 0xff);
}
