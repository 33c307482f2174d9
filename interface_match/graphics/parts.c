// Which of a pipeline and its libraries holds each subset and each stage.
#include "interface_match/graphics/checks.h"

VkShaderStageFlags stages_of_subsets(uint32_t subsets) {
    return (subsets & SUBSET_PRE_RASTERIZATION ? PRE_RASTERIZATION_STAGES : 0) |
           (subsets & SUBSET_FRAGMENT_SHADER ? VK_SHADER_STAGE_FRAGMENT_BIT : 0);
}

static void add_stages(GraphicsParts *parts, const GraphicsPipeline *owner, uint32_t subset) {
    if (!owner) return;
    EACH (const Stage, stage, owner->stages, owner->stage_count) {
        if (!(stage->kind & stages_of_subsets(subset) & ~parts->stage_kinds)) continue;
        switch (stage->kind) {
        case VK_SHADER_STAGE_VERTEX_BIT: parts->vertex = stage; break;
        case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: parts->control = stage; break;
        case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: parts->evaluation = stage; break;
        case VK_SHADER_STAGE_GEOMETRY_BIT: parts->geometry = stage; break;
        case VK_SHADER_STAGE_TASK_BIT_EXT: parts->task = stage; break;
        case VK_SHADER_STAGE_MESH_BIT_EXT: parts->mesh = stage; break;
        case VK_SHADER_STAGE_FRAGMENT_BIT: parts->fragment = stage; break;
        default: continue;
        }
        parts->stage_kinds |= stage->kind;
    }
}

void gather_graphics_parts(GraphicsPipeline *pipeline) {
    GraphicsParts parts = {
        .subsets = pipeline->subsets,
        .vertex_input = pipeline->subsets & SUBSET_VERTEX_INPUT ? pipeline : NULL,
        .pre_rasterization = pipeline->subsets & SUBSET_PRE_RASTERIZATION ? pipeline : NULL,
        .fragment_shader = pipeline->subsets & SUBSET_FRAGMENT_SHADER ? pipeline : NULL,
        .fragment_output = pipeline->subsets & SUBSET_FRAGMENT_OUTPUT ? pipeline : NULL,
    };
    EACH (const GraphicsPipeline *const, library, pipeline->libraries, pipeline->library_count) {
        const GraphicsParts *linked = &(*library)->parts;
        parts.subsets |= linked->subsets;
        if (!parts.vertex_input) parts.vertex_input = linked->vertex_input;
        if (!parts.pre_rasterization) parts.pre_rasterization = linked->pre_rasterization;
        if (!parts.fragment_shader) parts.fragment_shader = linked->fragment_shader;
        if (!parts.fragment_output) parts.fragment_output = linked->fragment_output;
    }
    add_stages(&parts, parts.pre_rasterization, SUBSET_PRE_RASTERIZATION);
    add_stages(&parts, parts.fragment_shader, SUBSET_FRAGMENT_SHADER);
    pipeline->parts = parts;
}
