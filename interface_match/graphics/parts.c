// Which of a pipeline and its libraries holds each subset and each stage, and the key of each subset.
#include "interface_match/graphics/checks.h"
#include "interface_match/inline_keys.h"

static void add_stages(GraphicsParts *parts, const GraphicsPipeline *owner, uint32_t subset,
                       VkShaderStageFlags *kinds) {
    EACH (const Stage, stage, owner->stages, owner->stage_count) {
        if (!(stage->kind & stages_of_subsets(subset) & ~*kinds)) continue;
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
        *kinds |= stage->kind;
    }
}

static Multiview multiview_of(const GraphicsPipeline *owner) {
    const Subpass *subpass = owner->subpass;
    return subpass && subpass->view_mask ? (Multiview){subpass->view_mask, subpass->is_dynamic_rendering}
                                         : (Multiview){0};
}

// Gives the kinds of their stages.
static VkShaderStageFlags fill_parts(GraphicsParts *parts, const SubsetOwners *owners, uint32_t subsets) {
    VkShaderStageFlags kinds = 0;
    *parts = (GraphicsParts){0};
    if (subsets & SUBSET_VERTEX_INPUT) parts->vertex_input = &owners->vertex_input->vertex_input;
    if (subsets & SUBSET_PRE_RASTERIZATION) {
        parts->pre_rasterization = &owners->pre_rasterization->pre_rasterization;
        parts->pre_rasterization_flags = owners->pre_rasterization->flags;
        parts->multiview = multiview_of(owners->pre_rasterization);
        add_stages(parts, owners->pre_rasterization, SUBSET_PRE_RASTERIZATION, &kinds);
    }
    if (subsets & SUBSET_FRAGMENT_SHADER) {
        parts->fragment_shader = &owners->fragment_shader->fragment_shader;
        parts->shader_subpass = owners->fragment_shader->subpass;
        add_stages(parts, owners->fragment_shader, SUBSET_FRAGMENT_SHADER, &kinds);
    }
    if (subsets & SUBSET_FRAGMENT_OUTPUT) {
        parts->fragment_output = &owners->fragment_output->fragment_output;
        parts->output_subpass = owners->fragment_output->subpass;
    }
    return kinds;
}

GraphicsParts parts_of_subsets(const GraphicsPipeline *pipeline, uint32_t subsets) {
    GraphicsParts parts;
    fill_parts(&parts, &pipeline->owners, subsets);
    return parts;
}

static uint64_t key_with_stages(uint64_t key, const GraphicsPipeline *owner, uint32_t subset) {
    EACH (const Stage, stage, owner->stages, owner->stage_count)
        if (stage->kind & stages_of_subsets(subset)) key = joined_keys(key, stage->key);
    return key;
}

// Each covers what fill_parts gives of that subset.
SubsetKeys keys_of_subsets(const GraphicsPipeline *pipeline) {
    SubsetKeys keys = {0};
    const GraphicsPipeline *owner;
    if ((owner = pipeline->owners.vertex_input)) keys.vertex_input = owner->keys.vertex_input;
    if ((owner = pipeline->owners.pre_rasterization)) {
        Multiview multiview = multiview_of(owner);
        const uint64_t more[] = {owner->flags, multiview.view_mask, multiview.is_dynamic_rendering};
        keys.pre_rasterization = key_with_stages(KEY_WITH_OBJECT(owner->keys.pre_rasterization, more), owner,
                                                 SUBSET_PRE_RASTERIZATION);
    }
    if ((owner = pipeline->owners.fragment_shader))
        keys.fragment_shader = key_with_stages(joined_keys(owner->keys.fragment_shader, owner->keys.subpass),
                                               owner, SUBSET_FRAGMENT_SHADER);
    if ((owner = pipeline->owners.fragment_output))
        keys.fragment_output = joined_keys(owner->keys.fragment_output, owner->keys.subpass);
    return keys;
}

static void add_states(SubsetOwners *owners, const GraphicsPipeline *owner, uint64_t states) {
    if (!owner) return;
    owners->dynamic_states |= states & owner->dynamic_states;
    owners->static_states |= states & ~owner->dynamic_states;
}

void gather_graphics_parts(GraphicsPipeline *pipeline) {
    SubsetOwners owners = {
        .subsets = pipeline->subsets,
        .vertex_input = pipeline->subsets & SUBSET_VERTEX_INPUT ? pipeline : NULL,
        .pre_rasterization = pipeline->subsets & SUBSET_PRE_RASTERIZATION ? pipeline : NULL,
        .fragment_shader = pipeline->subsets & SUBSET_FRAGMENT_SHADER ? pipeline : NULL,
        .fragment_output = pipeline->subsets & SUBSET_FRAGMENT_OUTPUT ? pipeline : NULL,
    };
    EACH (const GraphicsPipeline *const, library, pipeline->libraries, pipeline->library_count) {
        const SubsetOwners *linked = &(*library)->owners;
        owners.subsets |= linked->subsets;
        if (!owners.vertex_input) owners.vertex_input = linked->vertex_input;
        if (!owners.pre_rasterization) owners.pre_rasterization = linked->pre_rasterization;
        if (!owners.fragment_shader) owners.fragment_shader = linked->fragment_shader;
        if (!owners.fragment_output) owners.fragment_output = linked->fragment_output;
    }
    add_states(&owners, owners.vertex_input, VERTEX_INPUT_STATES);
    add_states(&owners, owners.pre_rasterization, PRE_RASTERIZATION_STATES);
    add_states(&owners, owners.fragment_shader, FRAGMENT_SHADER_STATES);
    add_states(&owners, owners.fragment_output, FRAGMENT_OUTPUT_STATES);
    owners.stage_kinds = fill_parts(&pipeline->parts, &owners, owners.subsets);
    pipeline->owners = owners;
}
