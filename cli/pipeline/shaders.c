#include "cli/pipeline/shaders.h"

#include "cli/command.h"
#include "cli/profiles.h"

Shaders *new_shaders(CommandLine *line) {
    Shaders *shaders = ARENA_NEW(line->arena, Shaders, 1);
    shaders->arena = line->arena;
    shaders->device = device_unlimited();
    shaders->options.validator = device_validator_options(&shaders->device);
    add_choice_options(line, &shaders->choices);
    add_module_options(line, &shaders->options);
    return shaders;
}

static void resolve_stages(Shaders *shaders, ShaderFile *file) {
    Arena *arena = shaders->arena;
    const bool *is_chosen = choose_entry_points(arena, &shaders->choices, file->reflection);
    SiblingStages siblings = {0};
    VkShaderStageFlags seen = 0;
    for (uint32_t i = 0; i < file->reflection->entry_point_count; i++) {
        if (!is_chosen[i]) continue;
        const EntryPoint *entry = &file->reflection->entry_points[i];
        Stage stage = {
            .kind = stage_of_model(entry->model), .reflection = file->reflection, .entry_name = entry->name};
        Match match = {.arena = arena,
                       .findings = &file->findings,
                       .device = &shaders->device,
                       .kind = program_kind_of_stage(stage.kind)};
        if (!(seen & stage.kind))
            stage.specialization_info = choose_constants(arena, &shaders->choices, &stage);
        seen |= stage.kind;
        resolve_sibling_stage(&match, &siblings, &stage, entry);
        ARRAY_PUSH(arena, file->stages, stage);
    }
}

void load_shaders(Shaders *shaders, PathArray paths) {
    Arena *arena = shaders->arena;
    if (!paths.count) give_up("no module was given; --help shows the usage");
    ARRAY_EACH (const char *, path, paths)
        ARRAY_PUSH(arena, shaders->files,
                   (ShaderFile){*path, .findings = {.arena = arena, .policy = shaders->options.policy}});
    shaders->is_complete = true;
    ARRAY_EACH (ShaderFile, file, shaders->files) {
        LoadedModule module = load_module(file->path, &shaders->options.validator, &file->findings, arena);
        check_file_on_profiles(&shaders->device, &module, &shaders->options.validator, &file->findings);
        file->trouble = module.trouble;
        file->code = module.file;
        file->reflection = module.reflection;
        if (file->reflection)
            resolve_stages(shaders, file);
        else
            shaders->is_complete = false;
    }
}

Specialization file_specialization(Arena *arena, const ShaderFile *file) {
    ARRAY_EACH (const Stage, stage, file->stages)
        if (stage->entry) return stage->specialization;
    return specialize(arena, file->reflection, NULL, 0);
}

void output_shader_files(Output *output, const Shaders *shaders) {
    ARRAY_EACH (const ShaderFile, file, shaders->files) {
        if (file->trouble)
            output_trouble(output, file->path, file->trouble);
        else
            output_findings(output, file->path, &file->findings);
    }
}
