#include "cli/link/stages.h"

#include "interface_match/graphics/pipeline.h"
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

// NULL if the pipeline has no stage of this kind yet.
static const char *refuse_second_stage(Arena *arena, const Pipeline *graphics, const Stage *stage,
                                       const ShaderFile *file) {
    for (uint32_t i = 0; i < graphics->stages.count; i++) {
        const Stage *other = &graphics->stages.items[i];
        if (other->kind != stage->kind) continue;
        if (graphics->files.items[i] == file)
            return arena_printf(arena, "it has the %s entry points `%s` and `%s`; choose one with --entry",
                                stage_name(stage->kind), other->entry_name, stage->entry_name);
        return arena_printf(arena,
                            "it and `%s` both hold a %s stage; give several graphics pipelines with --list",
                            graphics->files.items[i]->path, stage_name(stage->kind));
    }
    return NULL;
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

// The file of the other graphics stage that the finding concerns, or else the layout's.
static const char *partner_of(const Pipeline *pipeline, const ShaderFile *file, const Finding *finding,
                              LayoutFile layout) {
    for (uint32_t i = 0; i < pipeline->stages.count; i++) {
        VkShaderStageFlagBits kind = pipeline->stages.items[i].kind;
        if (program_kind_of_stage(kind) != PROGRAM_GRAPHICS) break;
        if (kind & finding->stages && pipeline->files.items[i] != file) return pipeline->files.items[i]->path;
    }
    return layout.path;
}

// `own_file` is NULL if each finding's stages tell its file.
static void hand_out(const Pipeline *pipeline, const Findings *findings, ShaderFile *own_file,
                     LayoutFile layout) {
    findings_count_dropped(&(own_file ? own_file : *pipeline->files.items)->findings,
                           findings->dropped_count);
    ARRAY_EACH (const Finding *const, finding, findings->list) {
        ShaderFile *file = own_file ? own_file : file_of_finding(pipeline, *finding);
        const char *partner = partner_of(pipeline, file, *finding, layout);
        Finding *linked = ARENA_COPY(findings->arena, *finding, 1);
        linked->linked_with = partner ? printable(findings->arena, partner) : NULL;
        findings_append(&file->findings, linked);
    }
}

static void check_pipeline(Shaders *shaders, const Pipeline *pipeline, LayoutFile layout) {
    // As a library of the shader subsets, so that nothing is asked of vertex input or attachments.
    static const GraphicsPipeline shader_subsets = {.subsets = SHADER_SUBSETS,
                                                    .pre_rasterization.stream = ABSENT};
    uint32_t count = pipeline->stages.count;
    if (!count) return;
    StageInfo *stages = ARENA_RAW(shaders->arena, StageInfo, count);
    Findings findings = {.arena = shaders->arena, .policy = shaders->options.policy};
    for (uint32_t i = 0; i < count; i++)
        stages[i] = (StageInfo){.stage = pipeline->stages.items[i],
                                .findings = ARENA_COPY(shaders->arena, &findings, 1)};
    bool has_first_stage = pipeline->kinds & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT);
    ProgramInfo program = {
        .flags = VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR,
        .stage_count = count,
        .stages = stages,
        .has_layout = true,
        .layout = layout.layout,
        .graphics = has_first_stage ? &shader_subsets : NULL,
        .is_device_unknown = true,
    };
    Match match = {.arena = shaders->arena,
                   .findings = &findings,
                   .device = &shaders->device,
                   .kind = program_kind_of_stage(stages->stage.kind)};
    check_program(&match, &program, NULL);
    check_pipeline_on_profiles(&match, program);
    for (uint32_t i = 0; i < count; i++)
        hand_out(pipeline, stages[i].findings, pipeline->files.items[i], layout);
    hand_out(pipeline, &findings, NULL, layout);
}

void check_pipelines(Shaders *shaders, LayoutFile layout) {
    Pipeline graphics = {0}, rays = {0};
    ARRAY_EACH (ShaderFile, file, shaders->files) {
        ARRAY_EACH (const Stage, stage, file->stages) {
            ProgramKind kind = program_kind_of_stage(stage->kind);
            Pipeline compute = {0};
            if (kind == PROGRAM_GRAPHICS)
                file->trouble = refuse_second_stage(shaders->arena, &graphics, stage, file);
            if (file->trouble) return;
            file->findings.is_cut_short |= !stage->entry;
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
