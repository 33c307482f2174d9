// Which stages may be given together.
#include "graphics_stages_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"

static bool check_stages_belong(const Match *match, const GraphicsPipeline *pipeline) {
    VkShaderStageFlags given = 0, repeated = 0;
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count) {
        repeated |= given & stage->kind;
        given |= stage->kind;
    }
    if (repeated)
        report_fault(match, FAULT(&rule_stage_repeated, .stages = repeated),
                     "pStages has more than one %s stage", stage_names(match->arena, repeated));

    bool has_pre_rasterization = pipeline->subsets & SUBSET_PRE_RASTERIZATION;
    bool discards = has_pre_rasterization && pipeline->pre_rasterization.discards;
    uint32_t subsets = discards ? SUBSET_PRE_RASTERIZATION : pipeline->subsets;
    // Cluster culling shaders take part in pre-rasterization, but meet none of its interfaces.
    VkShaderStageFlags stray =
        given & ~stages_of_subsets(subsets) & ~VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI;
    VkShaderStageFlags misplaced = stray & stages_of_subsets(SHADER_SUBSETS), foreign = stray & ~misplaced;
    if (misplaced && discards) {
        report_fault(match,
                     FAULT(&rule_stage_outside_subset, .vuid = 6894, .stages = misplaced,
                           .help = "leave the stage out, or make the discard dynamic state"),
                     "pStages has a fragment stage, but rasterizerDiscardEnable is VK_TRUE");
    } else if (misplaced) {
        report_fault(match,
                     FAULT(&rule_stage_outside_subset, .vuid = has_pre_rasterization ? 6894 : 6895,
                           .stages = misplaced),
                     "pStages has a %s stage, but the %s subset is not being created",
                     stage_names(match->arena, misplaced),
                     has_pre_rasterization ? "fragment shader" : "pre-rasterization");
    }
    if (foreign && has_pre_rasterization)
        report_fault(match, FAULT(&rule_stage_not_graphics, .stages = foreign),
                     "pStages has a %s stage, which is no part of a graphics pipeline",
                     stage_names(match->arena, foreign));
    return !repeated;
}

// NULL if the stages before the rasterizer make one chain.
static const Rule *broken_chain(VkShaderStageFlags kinds) {
    if (kinds & PRIMITIVE_STAGES && kinds & MESH_STAGES) return &rule_mesh_and_primitive_stages;
    if (!(kinds & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)))
        return &rule_first_stage_missing;
    return is_power_of_two(kinds & TESSELLATION_STAGES) ? &rule_tessellation_stage_unpaired : NULL;
}

bool check_stage_set(const Match *match, const GraphicsPipeline *pipeline) {
    bool are_distinct = !(pipeline->subsets & SHADER_SUBSETS) || check_stages_belong(match, pipeline);
    const GraphicsParts *parts = &pipeline->parts;
    VkShaderStageFlags kinds = pipeline->owners.stage_kinds;
    const Rule *rule = parts->pre_rasterization ? broken_chain(kinds) : NULL;
    if (!rule) return are_distinct;
    if (pipeline->owners.pre_rasterization != pipeline) return false;

    Arena *arena = match->arena;
    const Fault *fault = FAULT(rule, .stages = kinds & PRE_RASTERIZATION_STAGES);
    if (rule == &rule_mesh_and_primitive_stages)
        return report_fault(match, fault, "pStages mixes mesh shading (%s) with primitive shading (%s)",
                            stage_names(arena, kinds & MESH_STAGES),
                            stage_names(arena, kinds & PRIMITIVE_STAGES));
    if (rule == &rule_first_stage_missing)
        return report_fault(match, fault, "pStages has neither a vertex nor a mesh stage; it has %s",
                            kinds ? stage_names(arena, kinds) : "no graphics stage");
    return report_fault(match, FAULT(rule, .vuid = parts->control ? 729 : 730, .stages = fault->stages),
                        "pStages has a %s stage, but no %s stage",
                        stage_names(arena, kinds & TESSELLATION_STAGES),
                        stage_names(arena, ~kinds & TESSELLATION_STAGES));
}

void check_mesh_stages(const Match *match, const GraphicsParts *parts) {
    if (!parts->task || !has_code(parts->mesh)) return;
    bool mesh_is_nv = parts->mesh->entry->model == SpvExecutionModelMeshNV;
    if (has_code(parts->task) && (parts->task->entry->model == SpvExecutionModelTaskNV) != mesh_is_nv)
        report_fault(match, FAULT(&rule_mesh_extensions_mixed, .stage = parts->mesh, .stages = MESH_STAGES),
                     "the task shader is written for %s_mesh_shader, and the mesh shader for "
                     "%s_mesh_shader",
                     mesh_is_nv ? "EXT" : "NV", mesh_is_nv ? "NV" : "EXT");

    BuiltinUse draw_index = find_builtin(parts->mesh->entry, SpvStorageClassInput, SpvBuiltInDrawIndex);
    if (draw_index.use)
        report_fault(match,
                     FAULT(&rule_draw_index_after_task, .stage = parts->mesh,
                           .variable = draw_index.use->variable,
                           .help = "read it in the task shader, and pass it on in the payload"),
                     "the mesh shader declares DrawIndex, which only the task shader before it receives");
}
