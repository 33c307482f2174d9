// Reading and validating a module, and the options that govern it.
#pragma once

#include "cli/options.h"
#include "shader_val/validate.h"

typedef struct ModuleOptions {
    ValidatorOptions validator; // set the command's default before parsing
    FindingPolicy policy;
} ModuleOptions;

// --strict and --enable.
void add_policy_options(CommandLine *line, FindingPolicy *policy);
// Those, spirv-val's flags and --portability.
void add_module_options(CommandLine *line, ModuleOptions *options);

typedef struct LoadedModule {
    const char *trouble;          // why the file could not be read, or NULL
    const Reflection *reflection; // see validate_module
    FileContents file;
} LoadedModule;

// Reads `path`, where "-" is standard input, into findings->arena and validates it. `keep` may be NULL.
LoadedModule load_module(const char *path, const ValidatorOptions *options, Findings *findings, Arena *keep);
