#include "interface_match/bound_graphics/shader_binding.h"

#include "interface_match/bound_graphics/checks.h"

// Zero if a shader object can be bound to it.
static uint32_t vuid_against_stage(VkShaderStageFlagBits stage) {
    switch (stage) {
    case VK_SHADER_STAGE_ALL:
    case VK_SHADER_STAGE_ALL_GRAPHICS: return 8464;
    case VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI: return 8467;
    case VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI: return 8468;
    default: return 0;
    }
}

void check_shader_bindings(const Match *match, const ShaderBinding *bindings, uint32_t count) {
    VkShaderStageFlags named = 0, given = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkShaderStageFlagBits stage = bindings[i].stage;
        uint32_t vuid = vuid_against_stage(stage);
        if (vuid) {
            report_fault(match, FAULT(&rule_shader_binding_stage_invalid, .vuid = vuid),
                         "pStages[%u] is %s, to which no shader object can be bound", i,
                         name_of_VkShaderStageFlagBits(stage));
            continue;
        }
        if (named & stage)
            report_fault(match, FAULT(&rule_shader_binding_stage_invalid, .vuid = 8463),
                         "pStages[%u] names the %s stage again", i, stage_name(stage));
        if (bindings[i].created_for && bindings[i].created_for != (VkShaderStageFlags)stage)
            report_fault(match,
                         FAULT(&rule_shader_bound_to_other_stage,
                               .help = "pStages and pShaders must be in the same order"),
                         "pShaders[%u] is a %s shader, but pStages[%u] is the %s stage", i,
                         stage_names(match->arena, bindings[i].created_for), i, stage_name(stage));
        named |= stage;
        if (bindings[i].created_for) given |= stage;
    }
    if (given & VK_SHADER_STAGE_VERTEX_BIT && given & MESH_STAGES)
        report_fault(
            match,
            FAULT(&rule_vertex_or_mesh_shader, .vuid = given & VK_SHADER_STAGE_TASK_BIT_EXT ? 8470 : 8471),
            "a vertex shader is bound in one call with: %s", stage_names(match->arena, given & MESH_STAGES));
}
