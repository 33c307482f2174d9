#include "shader_val/grammar/grammar.h"
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define RAYS "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"\n"
#define MESH_EXT "OpCapability MeshShadingEXT\nOpExtension \"SPV_EXT_mesh_shader\"\n"
#define MESH_NV "OpCapability MeshShadingNV\nOpExtension \"SPV_NV_mesh_shader\"\n"
#define WORKGROUP "LocalSize 1 1 1\n"
#define MESH_MODES WORKGROUP "OutputVertices 3\nOutputPrimitivesEXT 1\nOutputTrianglesEXT\n"

static const struct SnippetStage stages[] = {
    {"compute", "GLCompute", "", WORKGROUP},
    {"vertex", "Vertex", "", ""},
    {"control", "TessellationControl", "OpCapability Tessellation\n", "OutputVertices 3\n"},
    {"evaluation", "TessellationEvaluation", "OpCapability Tessellation\n", "Triangles\n"},
    {"geometry", "Geometry", "OpCapability Geometry\n",
     "InputPoints\nOutputPoints\nOutputVertices 1\nInvocations 1\n"},
    {"fragment", "Fragment", "", "OriginUpperLeft\n"},
    {"task", "TaskEXT", MESH_EXT, WORKGROUP},
    {"mesh", "MeshEXT", MESH_EXT, MESH_MODES},
    {"task-nv", "TaskNV", MESH_NV, WORKGROUP},
    {"mesh-nv", "MeshNV", MESH_NV, MESH_MODES},
    {"raygen", "RayGenerationKHR", RAYS, ""},
    {"intersection", "IntersectionKHR", RAYS, ""},
    {"any-hit", "AnyHitKHR", RAYS, ""},
    {"closest-hit", "ClosestHitKHR", RAYS, ""},
    {"miss", "MissKHR", RAYS, ""},
    {"callable", "CallableKHR", RAYS, ""},
};

static bool apply_option(SnippetOptions *options, const char *name, const char *value) {
    ValidatorOptions *validator = &options->validator;
    const struct Choice {
        const char *name;
        bool *flag;
        uint32_t *limit;
    } choices[] = {
        {"raw", &options->is_raw},
        {"no-modes", &options->has_no_modes},
        {"oracle-differs", &options->oracle_differs},
        {"relax-block-layout", &validator->relax_block_layout},
        {"uniform-buffer-standard-layout", &validator->uniform_buffer_standard_layout},
        {"scalar-block-layout", &validator->scalar_block_layout},
        {"workgroup-scalar-block-layout", &validator->workgroup_scalar_block_layout},
        {"skip-block-layout", &validator->skip_block_layout},
        {"relax-struct-store", &validator->relax_struct_store},
        {"relax-logical-pointer", &validator->relax_logical_pointer},
        {"before-hlsl-legalization", &validator->before_hlsl_legalization},
        {"allow-localsizeid", &validator->allow_local_size_id},
        {"allow-offset-texture-operand", &validator->allow_offset_texture_operand},
        {"allow-vulkan-32-bit-bitwise", &validator->allow_any_bitwise_width},
        {"portability", &validator->webgpu_portability},
        {"max-struct-members", NULL, &validator->limits.struct_members},
        {"max-struct-depth", NULL, &validator->limits.struct_depth},
        {"max-local-variables", NULL, &validator->limits.local_variables},
        {"max-global-variables", NULL, &validator->limits.global_variables},
        {"max-switch-branches", NULL, &validator->limits.switch_branches},
        {"max-function-args", NULL, &validator->limits.function_arguments},
        {"max-control-flow-nesting-depth", NULL, &validator->limits.control_flow_depth},
        {"max-access-chain-indexes", NULL, &validator->limits.access_chain_indexes},
        {"max-id-bound", NULL, &validator->limits.id_bound},
    };
    EACH (const struct Choice, choice, choices, COUNT_OF(choices)) {
        if (strcmp(choice->name, name) != 0) continue;
        if (choice->flag)
            *choice->flag = true;
        else
            *choice->limit = (uint32_t)strtoul(value, NULL, 10);
        return true;
    }
    if (strcmp(name, "needs") == 0) {
        options->needs_later_headers |=
            find_extension(value) == EXT_COUNT && !instruction_sets[find_instruction_set(value)].count;
        return true;
    }
    EACH (const struct SnippetStage, stage, stages, COUNT_OF(stages)) {
        if (strcmp(stage->name, name) != 0) continue;
        options->stage = stage;
        return true;
    }
    return validator_options_named(name, &(ValidatorOptions){0});
}

SnippetOptions snippet_options(const char *words) {
    SnippetOptions options = {validator_options(VULKAN_1_3), stages};
    // A target resets the other options, so it is taken first.
    for (char *word = strtok(arena_string(test_arena(), words), " "); word; word = strtok(NULL, " "))
        validator_options_named(word, &options.validator);
    for (char *word = strtok(arena_string(test_arena(), words), " "); word; word = strtok(NULL, " ")) {
        char *value = word + strcspn(word, "=");
        if (*value) *value++ = 0;
        if (!apply_option(&options, word, value)) test_fail(__FILE__, __LINE__, "unknown option `%s`", word);
    }
    options.validator.relax_logical_pointer |= options.validator.before_hlsl_legalization;
    return options;
}
