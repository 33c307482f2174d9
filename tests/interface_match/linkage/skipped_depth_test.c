#include "tests/interface_match/fixture.h"

static const Findings *findings_of(ProgramKind kind, const char *body) {
    Match *match = test_match(kind);
    glsl_stage(match, "frag",
               arena_printf(test_arena(),
                            "#extension GL_ARB_shader_stencil_export : require\nvoid main() { %s }", body));
    return match->findings;
}

TEST(skipped_depth, must_be_stored_on_every_path) {
    const char *once = "if (gl_FrontFacing) gl_FragDepth = 1;";
    EXPECT_FINDINGS(findings_of(PROGRAM_GRAPHICS, once), "depth-sometimes-unwritten:06685");
    EXPECT_FINDINGS(findings_of(PROGRAM_SHADER_OBJECT, once), "depth-sometimes-unwritten:08459");
    EXPECT_FINDINGS(findings_of(PROGRAM_GRAPHICS, "if (gl_FrontFacing) gl_FragStencilRefARB = 1;"),
                    "depth-sometimes-unwritten:06686");
    EXPECT_FINDINGS(findings_of(PROGRAM_GRAPHICS, "if (gl_FrontFacing) gl_FragDepth = 1; else discard;"), "");
}
