// The order of a graphics pipeline's checks, and which of them are due when libraries are linked.
#include "interface_match/device/checks.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/inline_keys.h"
#include "interface_match/linkage/linkage.h"
#include "interface_match/resources/resources.h"

enum { GROUP_CAPACITY = 8 };

// Checks that read the same subsets, and pass together.
static const struct CheckGroup {
    uint32_t subsets;
    GraphicsCheck *checks[GROUP_CAPACITY]; // ends with NULL
} check_groups[] = {
    {SUBSET_VERTEX_INPUT, {check_vertex_input_state}},
    {SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION, {check_vertex_inputs, check_topology}},
    {SUBSET_PRE_RASTERIZATION,
     {check_mesh_stages, check_tessellation, check_generated_point_size, check_multiview,
      check_primitive_shading_rate, check_viewport_choice, check_streams}},
    {SHADER_SUBSETS, {check_primitive_id, check_fragment_layer}},
    {SUBSET_FRAGMENT_SHADER, {check_fragment_state, check_subpass_inputs}},
    {FRAGMENT_SUBSETS, {check_local_reads, check_fragment_outputs}},
};

// Whether these subsets come together for the first time in this pipeline.
static bool meet_here(const GraphicsPipeline *pipeline, uint32_t subsets) {
    if ((pipeline->owners.subsets & subsets) != subsets) return false;
    const PreRasterizationState *rasterizer = pipeline->parts.pre_rasterization;
    if (subsets & FRAGMENT_SUBSETS && rasterizer && rasterizer->discards) return false;
    EACH (const GraphicsPipeline *const, library, pipeline->libraries, pipeline->library_count)
        if (((*library)->owners.subsets & subsets) == subsets) return false;
    return true;
}

static void check_across_stages(const Match *match, const Stage *stages, uint32_t count) {
    uint64_t key = PASS_OF_STAGES_TOGETHER;
    EACH (const Stage, stage, stages, count) key = joined_keys(key, stage->key);
    if (has_passed(match, key)) return;
    check_resource_conflicts(match, stages, count);
    check_stage_chain(match, stages, count);
    note_pass(match, key);
}

enum { STAGE_KIND_COUNT = 7 };

static uint32_t copy_stages(const GraphicsParts *parts, VkShaderStageFlags kinds, Stage *copies) {
    const Stage *all[STAGE_KIND_COUNT] = {parts->vertex, parts->control, parts->evaluation, parts->geometry,
                                          parts->task,   parts->mesh,    parts->fragment};
    uint32_t count = 0;
    EACH (const Stage *, stage, all, STAGE_KIND_COUNT)
        if (*stage && (*stage)->kind & kinds) copies[count++] = **stage;
    return count;
}

// What lies wholly on one side of the rasterizer was reported with the library of that side.
static bool is_repeat(const void *own_stages, const Finding *finding) {
    bool spans = finding->stages & VK_SHADER_STAGE_FRAGMENT_BIT && finding->stages & PRE_RASTERIZATION_STAGES;
    return !spans && !(finding->stages & *(const VkShaderStageFlags *)own_stages);
}

static void check_stages_together(const Match *match, const GraphicsPipeline *pipeline) {
    VkShaderStageFlags kinds = 0;
    if (meet_here(pipeline, SUBSET_PRE_RASTERIZATION)) kinds |= PRE_RASTERIZATION_STAGES;
    if (meet_here(pipeline, SUBSET_FRAGMENT_SHADER)) kinds |= VK_SHADER_STAGE_FRAGMENT_BIT;
    VkShaderStageFlags own_stages = kinds;
    if (meet_here(pipeline, SHADER_SUBSETS)) kinds = stages_of_subsets(SHADER_SUBSETS);

    Stage stages[STAGE_KIND_COUNT];
    uint32_t count = copy_stages(&pipeline->parts, kinds, stages);
    if (!count) return;
    uint32_t first = match->findings->list.count;
    check_across_stages(match, stages, count);
    if (pipeline->owners.pre_rasterization != pipeline->owners.fragment_shader)
        check_library_interpolation(match, stages, count);
    if (kinds != own_stages) findings_remove_if(match->findings, first, is_repeat, &own_stages);
}

static uint64_t key_of_group(const SubsetKeys *keys, uint32_t subsets) {
    const uint64_t read[] = {
        subsets & SUBSET_VERTEX_INPUT ? keys->vertex_input : 1,
        subsets & SUBSET_PRE_RASTERIZATION ? keys->pre_rasterization : 1,
        subsets & SUBSET_FRAGMENT_SHADER ? keys->fragment_shader : 1,
        subsets & SUBSET_FRAGMENT_OUTPUT ? keys->fragment_output : 1,
    };
    return read[0] && read[1] && read[2] && read[3] ? KEY_WITH_OBJECT(PASS_OF_SUBSETS, read) : 0;
}

static void check_subsets(const Match *match, const GraphicsPipeline *pipeline, bool stages_fit) {
    SubsetKeys keys = keys_of_subsets(pipeline);
    EACH (const struct CheckGroup, group, check_groups, COUNT_OF(check_groups)) {
        if ((!stages_fit && group->subsets & SUBSET_PRE_RASTERIZATION) ||
            !meet_here(pipeline, group->subsets))
            continue;
        uint64_t key = key_of_group(&keys, group->subsets);
        if (has_passed(match, key)) continue;
        GraphicsParts parts = parts_of_subsets(pipeline, group->subsets);
        for (GraphicsCheck *const *check = group->checks; *check; check++) (*check)(match, &parts);
        note_pass(match, key);
    }
}

// False if the stages make no pipeline.
static bool check_stages(const Match *match, const GraphicsPipeline *pipeline) {
    bool stages_fit = check_stage_set(match, pipeline);
    check_own_layout(match, pipeline);
    check_resources(match, pipeline->stages, pipeline->stage_count, pipeline->layout);
    if (pipeline->library_count) {
        uint32_t earlier_errors = match->findings->error_count;
        if (meet_here(pipeline, SHADER_SUBSETS)) check_library_layouts(match, pipeline);
        check_linked_layout(match, pipeline, match->findings->error_count == earlier_errors);
    }
    if (stages_fit) check_stages_together(match, pipeline);
    return stages_fit;
}

// The same without libraries. The checks are given a pipeline that has only what the key covers.
static bool check_own_stages(const Match *match, const GraphicsPipeline *pipeline) {
    bool discards = pipeline->pre_rasterization.discards;
    const uint64_t read[] = {pipeline->keys.shaders,
                             pipeline->subsets << 2 | pipeline->names_its_subsets << 1 | discards};
    uint64_t key = pipeline->keys.shaders ? KEY_WITH_OBJECT(PASS_OF_OWN_STAGES, read) : 0;
    if (has_passed(match, key)) return true;
    GraphicsPipeline stateless = {
        .subsets = pipeline->subsets,
        .names_its_subsets = pipeline->names_its_subsets,
        .pre_rasterization.discards = discards,
        .flags = pipeline->flags,
        .stage_count = pipeline->stage_count,
        .stages = pipeline->stages,
        .has_layout = pipeline->has_layout,
        .layout = pipeline->layout,
    };
    gather_graphics_parts(&stateless);
    if (!check_stages(match, &stateless)) return false;
    note_pass(match, key);
    return true;
}

void check_graphics_pipeline(const Match *match, const GraphicsPipeline *pipeline) {
    bool stages_fit =
        pipeline->library_count ? check_stages(match, pipeline) : check_own_stages(match, pipeline);
    if (meet_here(pipeline, FRAGMENT_SUBSETS)) check_color_attachment_count(match, pipeline);
    check_subsets(match, pipeline, stages_fit);
}
