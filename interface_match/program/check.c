// The order of all checks: each stage by itself, then the stages against the layout and each other, then
// against the state of their kind of program.
#include "interface_match/program/check.h"

#include "interface_match/device/checks.h"
#include "interface_match/device/sole_entry_point.h"
#include "interface_match/graphics/state.h"
#include "interface_match/layout/checks.h"
#include "interface_match/linkage/linkage.h"
#include "interface_match/passed_checks.h"
#include "interface_match/pipelines/data_graph.h"
#include "interface_match/pipelines/ray_pipeline.h"
#include "interface_match/pipelines/shader_object.h"
#include "interface_match/program/keys.h"
#include "interface_match/resources/resources.h"
#include "interface_match/stages/code_bugs.h"

static Match match_for_stage(const Match *match, const StageInfo *info) {
    Match own = *match;
    if (info->findings) own.findings = info->findings;
    return own;
}

static void check_stage(const Match *match, const ProgramInfo *program, const StageInfo *info, Stage *stage,
                        Arena *keep) {
    if (info->source) check_code_source(match, stage, *info->source);
    if (!stage->is_resolved) {
        Match keeping = *match;
        keeping.arena = keep;
        resolve_stage(&keeping, stage);
    }
    bool is_due = !program->is_device_unknown && !has_passed(match, stage->key);
    if (is_due) check_stage_info(match, stage);
    if (info->mapping_count || stage_uses_heaps(stage))
        check_heap_mappings(match, stage, info->mappings, info->mapping_count);
    if (info->samplers) check_sampler_counts(match, stage, *info->samplers);
    if (!is_due) return;
    uint32_t first = match->findings->list.count;
    check_stage_against_device(match, stage);
    if (info->reported && drop_reported_findings(match->findings, first, info->reported)) return;
    note_pass(match, stage->key);
}

static Stage make_stage(const Match *match, const ProgramInfo *program, const StageInfo *info, Arena *keep) {
    // The specification ignores all but the kind of a stage that is no part of the subsets being created.
    if (program->graphics && !(info->stage.kind & stages_of_subsets(program->graphics->subsets)))
        return (Stage){.kind = info->stage.kind};
    Stage stage = info->stage;
    stage.pipeline_flags = program->flags;
    Match own = match_for_stage(match, info);
    if (program->data_graph) {
        check_data_graph(&own, &stage, program->data_graph);
        stage.specialization = (Specialization){0};
    } else {
        check_stage(&own, program, info, &stage, keep);
        check_code_bugs(&own, &stage, program->layout, program->is_device_unknown ? NULL : match->device);
    }
    if (stage.entry_name)
        stage.entry_name = stage.entry ? stage.entry->name : arena_string(keep, stage.entry_name);
    stage.specialization_info = NULL;
    return stage;
}

static bool is_library(const ProgramInfo *info) {
    return info->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
}

// A program with no state yet, whose stages have been checked one by one.
static Program *make_shaders(const Match *match, const ProgramInfo *info, Arena *keep) {
    uint64_t count = info->stage_count;
    EACH (const Program *const, library, info->libraries, info->library_count)
        if (*library) count += (*library)->stage_count;
    if (count > ARENA_LIMIT / sizeof(Stage)) arena_fail(keep);
    Stage *stages = ARENA_RAW(keep, Stage, count), *next = stages;
    EACH (const StageInfo, stage, info->stages, info->stage_count)
        *next++ = make_stage(match, info, stage, keep);
    EACH (const Program *const, library, info->libraries, info->library_count)
        EACH (const Stage, stage, *library ? (*library)->stages : NULL, (*library)->stage_count)
            *next++ = *stage;

    Program *program = ARENA_RAW(keep, Program, 1);
    *program = (Program){
        .kind = match->kind,
        .flags = info->flags,
        .stage_count = (uint32_t)count,
        .stages = stages,
        .layout = info->layout,
    };
    EACH (const Stage, stage, stages, count) program->stage_kinds |= stage->kind;
    return program;
}

static void check_stages_against_layout(const Match *match, const ProgramInfo *info, const Stage *stages) {
    if (!info->stage_count || !info->stages->findings) {
        check_resources(match, stages, info->stage_count, info->layout);
        return;
    }
    for (uint32_t i = 0; i < info->stage_count; i++) {
        Match own = match_for_stage(match, &info->stages[i]);
        check_resources(&own, &stages[i], 1, info->layout);
    }
}

static void check_as_shader_object(const Match *match, const ProgramInfo *info, Program *program,
                                   Arena *keep) {
    ShaderObject *shader = ARENA_COPY(keep, info->shader_object, 1);
    shader->stage = program->stages[0];
    program->shader_object = shader;
    check_shader_object(match, shader);
    if (info->layout) check_shader_layout(match, info->layout);
    check_stages_against_layout(match, info, program->stages);
    // check_shader_links takes linked shaders together.
    if (!is_linked(shader->flags, shader->stage.kind)) check_resource_conflicts(match, &shader->stage, 1);
}

// For stages that have no fixed-function state between them.
static void check_as_set_of_stages(const Match *match, const ProgramInfo *info, const Stage *stages) {
    if (info->is_compute_pipeline) check_compute_stage(match, stages);
    check_layout_presence(match, info->flags, info->has_layout);
    check_stages_against_layout(match, info, stages);
    check_resource_conflicts(match, stages, info->stage_count);
    if (match->kind == PROGRAM_GRAPHICS) check_stage_chain(match, stages, info->stage_count);
    VkShaderStageFlags kinds = 0;
    EACH (const Stage, stage, stages, info->stage_count) kinds |= stage->kind;
    if (match->kind == PROGRAM_GRAPHICS && kinds == VK_SHADER_STAGE_FRAGMENT_BIT)
        report_flat_indexes(match, stages);
    check_stage_resource_count(match, info->layout, kinds);
}

static void check_as_ray_pipeline(const Match *match, const ProgramInfo *info, Program *program,
                                  Arena *keep) {
    const RayLibrary **libraries = ARENA_RAW(match->arena, const RayLibrary *, info->library_count);
    for (uint32_t i = 0; i < info->library_count; i++)
        libraries[i] = info->libraries[i] ? info->libraries[i]->ray_library : NULL;
    RayPipeline pipeline = *info->rays;
    pipeline.flags = info->flags;
    pipeline.shared.layout = info->layout;
    pipeline.shared.uses_heaps = info->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    pipeline.stage_count = info->stage_count;
    pipeline.stages = program->stages;
    pipeline.library_count = info->library_count;
    pipeline.libraries = libraries;
    check_ray_pipeline(match, &pipeline);
    if (!is_library(info)) return;
    RayLibrary library = {pipeline.shared, list_ray_shaders(keep, &pipeline)};
    program->ray_library = ARENA_COPY(keep, &library, 1);
}

static void check_as_graphics_pipeline(const Match *match, const ProgramInfo *info, const StateKeys *keys,
                                       Program *program, Arena *keep) {
    GraphicsPipeline *pipeline = copy_graphics_state(keep, info->graphics);
    const GraphicsPipeline **libraries = ARENA_RAW(keep, const GraphicsPipeline *, info->library_count);
    pipeline->library_count = 0;
    EACH (const Program *const, library, info->libraries, info->library_count)
        if (*library) libraries[pipeline->library_count++] = (*library)->graphics;
    pipeline->libraries = libraries;
    pipeline->flags = info->flags;
    pipeline->stage_count = info->stage_count;
    pipeline->stages = program->stages;
    pipeline->has_layout = info->has_layout;
    pipeline->layout = info->layout;
    pipeline->keys = *keys;
    gather_graphics_parts(pipeline);
    program->graphics = pipeline;
    check_graphics_pipeline(match, pipeline);
}

static const Program *find(ProgramStore *store, uint64_t key) {
    return key ? store->find(store, key) : NULL;
}

static Arena *begin(const Match *match, ProgramStore *store, size_t more_size) {
    return store ? store->begin(store, sizeof(Program) + more_size) : match->arena;
}

// A program with findings is not shared, so that each pipeline gets them.
static const Program *finish(const Match *match, ProgramStore *store, uint64_t key, Program *program,
                             const Program *base) {
    program->key = key;
    if (store) store->finish(store, has_found_nothing(match) ? key : 0, program, base);
    return program;
}

// Pipelines that differ only in their state share their stages.
static const Program *make_graphics_program(const Match *match, const ProgramInfo *info, ProgramStore *store,
                                            uint64_t shaders_key) {
    StateKeys keys = store || match->passed ? hash_graphics_state(info->graphics) : (StateKeys){0};
    keys.shaders = shaders_key;
    uint64_t key = key_of_program(info->graphics, &keys);
    const Program *known = find(store, key);
    if (known) return known;
    const Program *shaders = find(store, shaders_key);
    if (!shaders) {
        Arena *keep = begin(match, store, info->stage_count * sizeof(Stage));
        shaders = finish(match, store, shaders_key, make_shaders(match, info, keep), NULL);
    }
    Arena *keep = begin(match, store, graphics_state_size(info->graphics));
    Program *program = ARENA_COPY(keep, shaders, 1);
    check_as_graphics_pipeline(match, info, &keys, program, keep);
    return finish(match, store, key, program, info->library_count ? NULL : shaders);
}

const Program *check_program(const Match *match, const ProgramInfo *info, ProgramStore *store) {
    uint64_t key = store ? key_of_shaders(match->kind, info) : 0;
    if (info->graphics) return make_graphics_program(match, info, store, key);
    const Program *known = find(store, key);
    if (known) return known;
    Arena *keep = begin(match, store, info->stage_count * sizeof(Stage));
    Program *program = make_shaders(match, info, keep);
    if (info->shader_object)
        check_as_shader_object(match, info, program, keep);
    else if (!info->data_graph)
        check_as_set_of_stages(match, info, program->stages);
    if (info->rays) check_as_ray_pipeline(match, info, program, keep);
    return finish(match, store, key, program, NULL);
}
