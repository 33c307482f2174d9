// The forms of debug information that glslang does not write: text in pieces, CRLF, and several files.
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
    REQUIRE(source->file && source->text);
    CHECK_TEXT(source->file, file);
    CHECK_EQUAL(source->line, line);
    CHECK_TEXT(source->text, text);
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
