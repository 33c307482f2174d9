// `tenon link`: the layer's checks of a pipeline's shaders, with no driver.
#include "cli/command.h"
#include "cli/pipeline/layout_file.h"
#include "cli/profiles.h"
#include "interface_match/graphics/pipeline.h"
#include "interface_match/layout/checks.h"
#include "interface_match/profile/checks.h"
#include "interface_match/program/check.h"

// Stages that are bound together, and the file of each.
typedef struct Pipeline {
    ARRAY(Stage) stages;
    ARRAY(ShaderFile *) files;
    VkShaderStageFlags kinds;
} Pipeline;

static void add_stage(Arena *arena, Pipeline *pipeline, const Stage *stage, ShaderFile *file) {
    ARRAY_PUSH(arena, pipeline->stages, *stage);
    ARRAY_PUSH(arena, pipeline->files, file);
    pipeline->kinds |= stage->kind;
}

static void refuse_second_stage(const Pipeline *graphics, const Stage *stage, const ShaderFile *file) {
    for (uint32_t i = 0; i < graphics->stages.count; i++) {
        const Stage *other = &graphics->stages.items[i];
        if (other->kind != stage->kind) continue;
        if (graphics->files.items[i] == file)
            give_up("`%s` has the %s entry points `%s` and `%s`; choose one with --entry", file->path,
                    stage_name(stage->kind), other->entry_name, stage->entry_name);
        give_up("`%s` and `%s` both hold a %s stage; link one graphics pipeline at a time",
                graphics->files.items[i]->path, file->path, stage_name(stage->kind));
    }
}

static bool declares_variable_at(const Stage *stage, uint32_t word_offset) {
    if (!stage->entry) return false;
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (use->variable->origin.word_offset == word_offset) return true;
    return false;
}

// A finding about two stages points into one of them: at a variable of the later, or else into the earlier.
static ShaderFile *file_of_finding(const Pipeline *pipeline, const Finding *finding) {
    uint32_t best = 0, best_rank = 0;
    for (uint32_t i = 0; i < pipeline->stages.count; i++) {
        const Stage *stage = &pipeline->stages.items[i];
        if (!(stage->kind & finding->stages)) continue;
        uint32_t position = stage->kind == VK_SHADER_STAGE_FRAGMENT_BIT ? 32 : lowest_set_bit(stage->kind);
        uint32_t rank = declares_variable_at(stage, finding->word_offset) ? 64 + position : 33 - position;
        if (rank < best_rank) continue;
        best = i;
        best_rank = rank;
    }
    return pipeline->files.items[best];
}

// A ray tracing pipeline has several files of one kind, which a finding could not tell apart.
static void check_pipeline_on_profiles(const Match *match, ProgramInfo program) {
    if (match->kind != PROGRAM_RAY_TRACING) {
        check_program_on_profiles(match, &program);
        return;
    }
    EACH (const StageInfo, stage, program.stages, program.stage_count) {
        Match own = *match;
        own.findings = stage->findings;
        program.stages = stage;
        program.stage_count = 1;
        check_program_on_profiles(&own, &program);
    }
}

static void check_pipeline(Shaders *shaders, const Pipeline *pipeline, const PipelineLayout *layout) {
    // As a library of the shader subsets, so that nothing is asked of vertex input or attachments.
    static const GraphicsPipeline shader_subsets = {.subsets = SHADER_SUBSETS,
                                                    .pre_rasterization.stream = ABSENT};
    uint32_t count = pipeline->stages.count;
    if (!count) return;
    StageInfo *stages = ARENA_RAW(shaders->arena, StageInfo, count);
    for (uint32_t i = 0; i < count; i++)
        stages[i] =
            (StageInfo){.stage = pipeline->stages.items[i], .findings = &pipeline->files.items[i]->findings};
    bool has_first_stage = pipeline->kinds & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT);
    ProgramInfo program = {
        .flags = VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR,
        .stage_count = count,
        .stages = stages,
        .has_layout = true,
        .layout = layout,
        .graphics = has_first_stage ? &shader_subsets : NULL,
        .is_device_unknown = true,
    };
    Findings findings = {.arena = shaders->arena, .policy = shaders->options.policy};
    Match match = {.arena = shaders->arena,
                   .findings = &findings,
                   .device = &shaders->device,
                   .kind = program_kind_of_stage(stages->stage.kind)};
    check_program(&match, &program, NULL);
    check_pipeline_on_profiles(&match, program);
    findings_count_dropped(&pipeline->files.items[0]->findings, findings.dropped_count);
    ARRAY_EACH (const Finding *const, finding, findings.list)
        findings_append(&file_of_finding(pipeline, *finding)->findings, *finding);
}

// The graphics stages are one pipeline, and so are the ray tracing stages. Each compute stage is its own.
static void check_pipelines(Shaders *shaders, const PipelineLayout *layout) {
    Pipeline graphics = {0}, rays = {0};
    ARRAY_EACH (ShaderFile, file, shaders->files) {
        ARRAY_EACH (const Stage, stage, file->stages) {
            ProgramKind kind = program_kind_of_stage(stage->kind);
            Pipeline compute = {0};
            if (kind == PROGRAM_GRAPHICS) refuse_second_stage(&graphics, stage, file);
            add_stage(shaders->arena,
                      kind == PROGRAM_GRAPHICS  ? &graphics
                      : kind == PROGRAM_COMPUTE ? &compute
                                                : &rays,
                      stage, file);
            check_pipeline(shaders, &compute, layout);
        }
    }
    check_pipeline(shaders, &graphics, layout);
    check_pipeline(shaders, &rays, layout);
}

int link_command(Arena *arena, int argument_count, char **arguments) {
    CommandLine line = {
        .arena = arena,
        .usage =
            "link [OPTIONS] MODULE...\n\n"
            "Checks the stages of a pipeline against each other, and against a layout. They may come in\n"
            "any order. Without --target-env, modules may use all that Vulkan 1.4 and its extensions allow.",
    };
    const char *layout_path = NULL;
    bool lacks_maintenance4 = false;
    const Option options[] = {
        {"layout", "FILE", set_string, &layout_path, "a layout file, as `tenon reflect` writes"},
        {"no-maintenance4", NULL, set_flag, &lacks_maintenance4, "an output may not be wider than its input"},
    };
    add_options(&line, options, COUNT_OF(options));
    Output output = {0};
    add_output_options(&line, &output);
    Shaders *shaders = new_shaders(&line);
    ProfileRequest profiles = {0};
    add_profile_options(&line, &profiles);
    PathArray paths = parse_command_line(&line, argument_count, arguments);
    attach_profiles(arena, &profiles, &shaders->device);
    apply_ignored(&shaders->options.policy, &output);
    shaders->device.features.maintenance4 = !lacks_maintenance4;

    const PipelineLayout *layout = layout_path ? read_layout_file(arena, layout_path) : NULL;
    Findings layout_findings = {.arena = arena, .policy = shaders->options.policy};
    if (layout) {
        Match match = {.arena = arena, .findings = &layout_findings, .device = &shaders->device};
        check_pipeline_layout(&match, layout);
        check_pipeline_layout_on_profiles(&match, layout);
    }
    load_shaders(shaders, paths);
    // The stage of an unread module is unknown, and with it which stages are neighbours.
    if (shaders->is_complete) check_pipelines(shaders, layout);
    ARRAY_EACH (ShaderFile, file, shaders->files) findings_sort(&file->findings);

    output_begin(&output);
    output_shader_files(&output, shaders);
    if (layout_findings.list.count) output_findings(&output, layout_path, &layout_findings);
    return output_end(&output);
}
