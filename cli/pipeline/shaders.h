// The modules that `link` and `reflect` are given, with their chosen entry points as resolved stages.
#pragma once

#include "cli/module.h"
#include "cli/output.h"
#include "cli/pipeline/choices.h"
#include "interface_match/device/device.h"

typedef struct ShaderFile {
    const char *path;
    const char *trouble;          // why it could not be read, or NULL
    const Reflection *reflection; // NULL if it is unread, or too damaged to describe
    Findings findings;
    ARRAY(Stage) stages;
    FileContents code;
} ShaderFile;

typedef struct Shaders {
    Arena *arena;
    Device device; // with every feature, since the real one is unknown
    ModuleOptions options;
    Choices choices;
    ARRAY(ShaderFile) files;
    bool is_complete; // every file has a reflection
} Shaders;

// Also adds the options that govern loading.
Shaders *new_shaders(CommandLine *line);
void load_shaders(Shaders *shaders, PathArray paths);
// That of its first entry point, for what belongs to the whole module.
Specialization file_specialization(Arena *arena, const ShaderFile *file);
// Each file's findings, or why it could not be read.
void output_shader_files(Output *output, const Shaders *shaders);
