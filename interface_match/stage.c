#include "interface_match/stage.h"

static const struct StageKind {
    VkShaderStageFlagBits kind;
    SpvExecutionModel model;
    const char *name;
} stage_kinds[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, SpvExecutionModelVertex, "vertex"},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, SpvExecutionModelTessellationControl, "tessellation control"},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, SpvExecutionModelTessellationEvaluation,
     "tessellation evaluation"},
    {VK_SHADER_STAGE_GEOMETRY_BIT, SpvExecutionModelGeometry, "geometry"},
    {VK_SHADER_STAGE_TASK_BIT_EXT, SpvExecutionModelTaskEXT, "task"},
    {VK_SHADER_STAGE_MESH_BIT_EXT, SpvExecutionModelMeshEXT, "mesh"},
    {VK_SHADER_STAGE_FRAGMENT_BIT, SpvExecutionModelFragment, "fragment"},
    {VK_SHADER_STAGE_COMPUTE_BIT, SpvExecutionModelGLCompute, "compute"},
    {VK_SHADER_STAGE_RAYGEN_BIT_KHR, SpvExecutionModelRayGenerationKHR, "ray generation"},
    {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, SpvExecutionModelIntersectionKHR, "intersection"},
    {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, SpvExecutionModelAnyHitKHR, "any-hit"},
    {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, SpvExecutionModelClosestHitKHR, "closest-hit"},
    {VK_SHADER_STAGE_MISS_BIT_KHR, SpvExecutionModelMissKHR, "miss"},
    {VK_SHADER_STAGE_CALLABLE_BIT_KHR, SpvExecutionModelCallableKHR, "callable"},
    {VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI, SpvExecutionModelMax, "subpass shading"},
    {VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI, SpvExecutionModelMax, "cluster culling"},
};

const char *stage_name(VkShaderStageFlagBits kind) {
    EACH (const struct StageKind, row, stage_kinds, COUNT_OF(stage_kinds))
        if (row->kind == kind) return row->name;
    return kind == DATA_GRAPH_STAGE ? "data graph" : "unknown";
}

const char *stage_names(Arena *arena, VkShaderStageFlags stages) {
    if (stages == VK_SHADER_STAGE_ALL) return "all stages";
    Text names = {.arena = arena};
    EACH (const struct StageKind, row, stage_kinds, COUNT_OF(stage_kinds)) {
        if (!(stages & row->kind)) continue;
        text_separate(&names, ", ");
        text_append(&names, row->name);
    }
    return names.length ? text_string(&names) : "no stage";
}

VkShaderStageFlagBits stage_of_model(uint32_t execution_model) {
    if (execution_model == SpvExecutionModelTaskNV) return VK_SHADER_STAGE_TASK_BIT_EXT;
    if (execution_model == SpvExecutionModelMeshNV) return VK_SHADER_STAGE_MESH_BIT_EXT;
    EACH (const struct StageKind, row, stage_kinds, COUNT_OF(stage_kinds))
        if (row->model == execution_model && row->model != SpvExecutionModelMax) return row->kind;
    return 0;
}

ProgramKind program_kind_of_stage(VkShaderStageFlagBits kind) {
    if (kind & (VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT))
        return PROGRAM_GRAPHICS;
    return kind == VK_SHADER_STAGE_COMPUTE_BIT ? PROGRAM_COMPUTE : PROGRAM_RAY_TRACING;
}
