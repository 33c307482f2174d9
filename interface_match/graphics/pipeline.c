// The order of a graphics pipeline's checks, and which of them are due when libraries are linked.
#include "interface_match/device/checks.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/graphics/state_keys.h"
#include "interface_match/linkage/linkage.h"
#include "interface_match/passes.h"
#include "interface_match/resources/resources.h"

typedef struct SubsetCheck {
    uint32_t subsets;
    GraphicsCheck *run;
} SubsetCheck;

// The checks of each table may read only what its key in state_keys.h covers.
static const SubsetCheck shader_checks[] = {
    {SUBSET_VERTEX_INPUT, check_vertex_input_state},
    {SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION, check_vertex_inputs},
    {SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION, check_topology},
    {SUBSET_PRE_RASTERIZATION, check_mesh_stages},
    {SUBSET_PRE_RASTERIZATION, check_tessellation},
    {SUBSET_PRE_RASTERIZATION, check_generated_point_size},
    {SUBSET_PRE_RASTERIZATION, check_multiview},
    {SUBSET_PRE_RASTERIZATION, check_primitive_shading_rate},
    {SUBSET_PRE_RASTERIZATION, check_viewport_choice},
    {SUBSET_PRE_RASTERIZATION, check_streams},
    {SHADER_SUBSETS, check_primitive_id},
    {SHADER_SUBSETS, check_fragment_layer},
};

static const SubsetCheck fragment_state_checks[] = {
    {SUBSET_FRAGMENT_SHADER, check_fragment_state},
    {SUBSET_FRAGMENT_SHADER, check_subpass_inputs},
    {FRAGMENT_SUBSETS, check_local_reads},
    {FRAGMENT_SUBSETS, check_fragment_outputs},
};

// Whether these subsets come together for the first time in this pipeline.
static bool meet_here(const GraphicsPipeline *pipeline, uint32_t subsets) {
    const GraphicsParts *parts = &pipeline->parts;
    if ((parts->subsets & subsets) != subsets) return false;
    if (subsets & FRAGMENT_SUBSETS && parts->pre_rasterization &&
        parts->pre_rasterization->pre_rasterization.discards)
        return false;
    EACH (const GraphicsPipeline *const, library, pipeline->libraries, pipeline->library_count)
        if (((*library)->parts.subsets & subsets) == subsets) return false;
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
    if (pipeline->parts.pre_rasterization != pipeline->parts.fragment_shader)
        check_library_interpolation(match, stages, count);
    if (kinds != own_stages) findings_remove_if(match->findings, first, is_repeat, &own_stages);
}

static void check_shaders(const Match *match, const GraphicsPipeline *pipeline) {
    bool stages_fit = check_stage_set(match, pipeline);
    check_own_layout(match, pipeline);
    check_resources(match, pipeline->stages, pipeline->stage_count, pipeline->layout);
    if (pipeline->library_count) {
        uint32_t earlier_errors = match->findings->error_count;
        if (meet_here(pipeline, SHADER_SUBSETS)) check_library_layouts(match, pipeline);
        check_linked_layout(match, pipeline, match->findings->error_count == earlier_errors);
    }
    if (stages_fit) check_stages_together(match, pipeline);
    EACH (const SubsetCheck, check, shader_checks, COUNT_OF(shader_checks))
        if ((stages_fit || !(check->subsets & SUBSET_PRE_RASTERIZATION)) &&
            meet_here(pipeline, check->subsets))
            check->run(match, &pipeline->parts);
}

void check_graphics_pipeline(const Match *match, GraphicsPipeline *pipeline) {
    gather_graphics_parts(pipeline);
    uint64_t key = key_of_shaders(pipeline);
    if (!has_passed(match, key)) {
        check_shaders(match, pipeline);
        note_pass(match, key);
    }
    key = key_of_fragment_state(pipeline);
    if (has_passed(match, key)) return;
    EACH (const SubsetCheck, check, fragment_state_checks, COUNT_OF(fragment_state_checks))
        if (meet_here(pipeline, check->subsets)) check->run(match, &pipeline->parts);
    note_pass(match, key);
}
