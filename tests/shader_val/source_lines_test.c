// Which line of source a finding or a variable gets.
#include "shader_val/specialize/spelling.h"
#include "tests/support/compile.h"
#include "tests/support/expect.h"

static void expect_source(const char *strings, const char *globals, const char *position, const char *file,
                          uint32_t line, const char *text) {
    const char *assembly = arena_printf(
        test_arena(),
        "OpCapability Shader %%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"
        "OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %%main \"main\" %s\n"
        "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%u32 = OpTypeInt 32 0 %%f32 = OpTypeFloat 32\n"
        "%%one = OpConstant %%u32 1 %%two = OpConstant %%u32 2 %s\n"
        "%%main = OpFunction %%void None %%fn %%entry = OpLabel %s\n"
        "%%x = OpFNegate %%f32 %%one OpReturn OpFunctionEnd",
        strings, globals, position);
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Code code = assemble(assembly, options.spirv_version);
    Findings *findings = test_findings();
    validate_module(code.words, code.size, &options, findings, NULL);
    REQUIRE(EXPECT_FINDINGS(findings, "operand-type"));
    const SourceLine *source = &findings->list.items[0]->source;
    REQUIRE(source->file && !source->text == !text);
    CHECK_TEXT(source->file, file);
    CHECK_EQUAL(source->line, line);
    if (text) CHECK_TEXT(source->text, text);
}

TEST(source_lines, a_source_for_each_file) {
    expect_source("%top = OpString \"my shader.hlsl\" %included = OpString \"common.hlsli\"\n"
                  "OpSource HLSL 600 %top \"first\r\nsecond\r\n\"\n"
                  "OpSource HLSL 600 %included \"// common\r\nfloat x\" OpSourceContinued \" = -y;\r\n\"",
                  "", "OpLine %included 2 1", "common.hlsli", 2, "float x = -y;");
}

TEST(source_lines, non_semantic_text_in_pieces) {
    expect_source("%name = OpString \"scene.slang\" %start = OpString \"import lib;\nlet x\" %rest = "
                  "OpString \" = -y;\n\"\n"
                  "OpSource Slang 1",
                  "%source = OpExtInst %void %debug DebugSource %name %start\n"
                  "%more = OpExtInst %void %debug DebugSourceContinued %rest",
                  "%line = OpExtInst %void %debug DebugLine %source %two %two %one %two", "scene.slang", 2,
                  "let x = -y;");
}

// The line of the variable or block of that name, or 0 for none.
static uint32_t line_of(const char *stage, const char *source, const char *name, DebugInfo debug) {
    const Reflection *reflection = reflect_code(compile_glsl(stage, source, (GlslOptions){.debug = debug}));
    if (!reflection) return ABSENT;
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count)
        if (variable_name(variable) && strcmp(variable_name(variable), name) == 0)
            return variable->origin.source ? variable->origin.source->line : 0;
    return ABSENT;
}

TEST(source_lines, a_declaration_is_the_live_one_or_none) {
    static const struct {
        const char *declarations; // from line 2 on
        uint32_t line;
    } cases[] = {
        {"#if 1\nlayout(location = 5) in vec4 v;\n#else\nlayout(location = 6) in vec4 v;\n#endif\n", 3},
        {"#if 0\nlayout(location = 5) in vec4 v;\n#else\nlayout(location = 6) in vec4 v;\n#endif\n", 5},
        {"#if 1\r\nlayout(location=5) in vec4 v;\r\n#else\r\nlayout(location=5) out vec4 v;\r\n#endif\r\n",
         3},
        {"#if 1\nlayout(location = 5) in vec4 v;\n#else\nlayout(location = 5) in vec3 v;\n#endif\n", 0},
        {"#define AT(n) layout(location = n) in\n#if 1\nAT(5) vec4 v;\n#else\n"
         "layout(location = 6) in vec4 v;\n#endif\n",
         0},
        {"layout(location = 5) in vec4 v;\n/* once:\nlayout(location = 5) in vec4 v;\n*/\n", 2},
        {"layout(location = 5) in vec4 v;\n// layout(location = 5) in vec4 v;\n", 2},
        {"layout(location = 5) in vec4 v;\nlayout(binding = 0) uniform U {\nlayout(offset = 0) vec4 v; } "
         "u;\n",
         2},
        {"const int FIRST = 1;\nlayout(location = FIRST + 1)\nin vec4 v;\n", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = arena_printf(
            test_arena(), "#version 460\n%slayout(location = 0) out vec4 o;\nvoid main() { o = v; }\n",
            cases[i].declarations);
        CHECK_EQUAL(line_of("frag", source, "v", DEBUG_LINES), cases[i].line);
        if (cases[i].line) CHECK_EQUAL(line_of("frag", source, "v", DEBUG_NON_SEMANTIC), cases[i].line);
    }
}

TEST(source_lines, a_block_is_told_by_its_binding) {
    const char *source =
        "#version 460\n#if 1\nlayout(set = 1, binding = 0) buffer B { int i; };\n#else\n"
        "layout(set = 1, binding = 0x1) buffer B { int i; };\n#endif\nvoid main() { i = 0; }\n";
    CHECK_EQUAL(line_of("comp", source, "B", DEBUG_LINES), 3);
}

TEST(source_lines, a_line_whose_number_is_in_doubt_is_not_quoted) {
    expect_source(
        "%f = OpString \"a\" OpSource GLSL 460 %f \"#version 460\n#define A\n#line 1\n\nx = -y;\n\"", "",
        "OpLine %f 2 1", "a", 2, "x = -y;");
    expect_source("%f = OpString \"a\" OpSource GLSL 460 %f \"\nx = -y;\n#line 2\nother();\n\"", "",
                  "OpLine %f 2 1", "a", 2, NULL);
    expect_source("%f = OpString \"a\" OpSource GLSL 460 %f \"#if 0\n#line 3\n#endif\nother();\n\"", "",
                  "OpLine %f 4 1", "a", 4, NULL);
}
