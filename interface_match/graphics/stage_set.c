// Which stages may be given together.
#include "graphics_stages_rules.h"
#include "interface_match/graphics/checks.h"

static Finding *about(Finding *finding, VkShaderStageFlags stages) {
    finding->stages = stages;
    return finding;
}

static bool check_stages_belong(const Match *match, const GraphicsPipeline *pipeline) {
    VkShaderStageFlags given = 0, repeated = 0;
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count) {
        repeated |= given & stage->kind;
        given |= stage->kind;
    }
    if (repeated)
        about(findings_add(match->findings, &rule_stage_repeated, "pStages has more than one %s stage",
                           stage_names(match->arena, repeated)),
              repeated);

    bool has_pre_rasterization = pipeline->subsets & SUBSET_PRE_RASTERIZATION;
    bool discards = has_pre_rasterization && pipeline->pre_rasterization.discards;
    uint32_t subsets = discards ? SUBSET_PRE_RASTERIZATION : pipeline->subsets;
    // Cluster culling shaders take part in pre-rasterization, but meet none of its interfaces.
    VkShaderStageFlags stray =
        given & ~stages_of_subsets(subsets) & ~VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI;
    VkShaderStageFlags misplaced = stray & stages_of_subsets(SHADER_SUBSETS), foreign = stray & ~misplaced;
    if (misplaced && discards) {
        Finding *finding =
            findings_add(match->findings, &rule_stage_outside_subset,
                         "pStages has a fragment stage, but rasterizerDiscardEnable is VK_TRUE");
        about(finding_cite(finding, 6894), misplaced)->help =
            "leave the stage out, or make the discard dynamic state";
    } else if (misplaced) {
        Finding *finding = findings_add(match->findings, &rule_stage_outside_subset,
                                        "pStages has a %s stage, but the %s subset is not being created",
                                        stage_names(match->arena, misplaced),
                                        has_pre_rasterization ? "fragment shader" : "pre-rasterization");
        about(finding_cite(finding, has_pre_rasterization ? 6894 : 6895), misplaced);
    }
    if (foreign && has_pre_rasterization)
        about(findings_add(match->findings, &rule_stage_not_graphics,
                           "pStages has a %s stage, which is no part of a graphics pipeline",
                           stage_names(match->arena, foreign)),
              foreign);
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
    VkShaderStageFlags kinds = parts->stage_kinds;
    const Rule *rule = parts->pre_rasterization ? broken_chain(kinds) : NULL;
    if (!rule) return are_distinct;
    if (parts->pre_rasterization != pipeline) return false;

    Arena *arena = match->arena;
    Finding *finding;
    if (rule == &rule_mesh_and_primitive_stages) {
        finding = findings_add(
            match->findings, rule, "pStages mixes mesh shading (%s) with primitive shading (%s)",
            stage_names(arena, kinds & MESH_STAGES), stage_names(arena, kinds & PRIMITIVE_STAGES));
    } else if (rule == &rule_first_stage_missing) {
        finding =
            findings_add(match->findings, rule, "pStages has neither a vertex nor a mesh stage; it has %s",
                         kinds ? stage_names(arena, kinds) : "no graphics stage");
    } else {
        finding = findings_add(match->findings, rule, "pStages has a %s stage, but no %s stage",
                               stage_names(arena, kinds & TESSELLATION_STAGES),
                               stage_names(arena, ~kinds & TESSELLATION_STAGES));
        finding_cite(finding, parts->control ? 729 : 730);
    }
    about(finding, kinds & PRE_RASTERIZATION_STAGES);
    return false;
}

void check_mesh_stages(const Match *match, const GraphicsParts *parts) {
    if (!parts->task || !has_code(parts->mesh)) return;
    bool mesh_is_nv = parts->mesh->entry->model == SpvExecutionModelMeshNV;
    if (has_code(parts->task) && (parts->task->entry->model == SpvExecutionModelTaskNV) != mesh_is_nv)
        about(at_stage(findings_add(match->findings, &rule_mesh_extensions_mixed,
                                    "the task shader is written for %s_mesh_shader, and the mesh shader for "
                                    "%s_mesh_shader",
                                    mesh_is_nv ? "EXT" : "NV", mesh_is_nv ? "NV" : "EXT"),
                       parts->mesh),
              MESH_STAGES);

    BuiltinUse draw_index = find_builtin(parts->mesh->entry, SpvStorageClassInput, SpvBuiltInDrawIndex);
    if (draw_index.use)
        at_variable(
            findings_add(match->findings, &rule_draw_index_after_task,
                         "the mesh shader declares DrawIndex, which only the task shader before it receives"),
            parts->mesh, draw_index.use)
            ->help = "read it in the task shader, and pass it on in the payload";
}
