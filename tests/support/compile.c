#include "tests/support/compile.h"

#include "tests/support/expect.h"
#include "tests/support/seeds.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <spirv-tools/libspirv.h>

static glslang_stage_t stage_named(const char *name) {
    static const char *const endings[] = {"vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
                                          "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};
    size_t stage = 0;
    while (stage + 1 < COUNT_OF(endings) && strcmp(endings[stage], name) != 0) stage++;
    CHECK_TEXT(name, endings[stage]);
    return (glslang_stage_t)stage;
}

static Code generate(glslang_program_t *program, const glslang_input_t *input, const char *file,
                     DebugInfo debug) {
    glslang_spv_options_t options = {
        .generate_debug_info = debug >= DEBUG_LINES,
        .strip_debug_info = debug == DEBUG_STRIPPED,
        .disable_optimizer = true,
        .emit_nonsemantic_shader_debug_info = debug == DEBUG_NON_SEMANTIC,
        .emit_nonsemantic_shader_debug_source = debug == DEBUG_NON_SEMANTIC,
    };
    if (debug >= DEBUG_LINES) {
        glslang_program_set_source_file(program, input->stage, file);
        glslang_program_add_source_text(program, input->stage, input->code, strlen(input->code));
    }
    glslang_program_SPIRV_generate_with_options(program, input->stage, &options);
    size_t size = glslang_program_SPIRV_get_size(program) * sizeof(uint32_t);
    return (Code){arena_copy(test_arena(), glslang_program_SPIRV_get_ptr(program), size), size};
}

static Code optimize(Code code) {
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_binary binary = NULL;
    spvOptimizerRegisterPerformancePasses(optimizer);
    spvOptimizerOptionsSetRunValidator(options, false);
    if (spvOptimizerRun(optimizer, code.words, code.size / sizeof(uint32_t), &binary, options) != SPV_SUCCESS)
        test_fail(__FILE__, __LINE__, "the optimizer fails");
    else
        code = (Code){.words = ARENA_COPY(test_arena(), binary->code, binary->wordCount),
                      .size = binary->wordCount * sizeof(uint32_t)};
    spvBinaryDestroy(binary);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return code;
}

Code compile_glsl(const char *stage, const char *source, GlslOptions options) {
    static bool is_initialized;
    if (!is_initialized) is_initialized = glslang_initialize_process();
    VulkanVersion vulkan = options.vulkan ? options.vulkan : VULKAN_1_3;
    glslang_input_t input = {
        .language = options.is_hlsl ? GLSLANG_SOURCE_HLSL : GLSLANG_SOURCE_GLSL,
        .stage = stage_named(stage),
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_0 + ((vulkan - VULKAN_1_0) << 12),
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = validator_options(vulkan).spirv_version,
        .code = options.is_hlsl || strstr(source, "#version")
                    ? source
                    : arena_printf(test_arena(), "#version 460\n%s", source),
        .default_version = 460,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT |
                    (options.is_hlsl ? GLSLANG_MSG_READ_HLSL_BIT : 0),
        .resource = glslang_default_resource(),
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    Code code = {0};
    if (options.is_hlsl) glslang_shader_set_entry_point(shader, "main");
    if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input)) {
        glslang_program_add_shader(program, shader);
        if (glslang_program_link(program, input.messages))
            code = generate(program, &input, arena_printf(test_arena(), "shader.%s", stage), options.debug);
    }
    if (!code.size)
        test_fail(__FILE__, __LINE__, "%s%s\n%s", glslang_shader_get_info_log(shader),
                  glslang_program_get_info_log(program), input.code);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return save_seed(options.is_optimized && code.size ? optimize(code) : code);
}

Code assemble(const char *text, uint32_t spirv_version) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    Code code = {0};
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) == SPV_SUCCESS) {
        code = (Code){ARENA_COPY(test_arena(), binary->code, binary->wordCount),
                      binary->wordCount * sizeof(uint32_t)};
        code.words[1] = spirv_version;
    } else {
        test_fail(__FILE__, __LINE__, "line %zu: %s\n%s", diagnostic->position.line + 1, diagnostic->error,
                  text);
    }
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return save_seed(code);
}
