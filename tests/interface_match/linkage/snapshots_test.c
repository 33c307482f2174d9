// Whole messages, with full debug information, with names only, and stripped.
#include "interface_match/linkage/linkage.h"
#include "interface_match/resources/resources.h"
#include "tests/interface_match/linkage/sources.h"

static const char *const misplaced_input[SOURCE_CAPACITY] = {
    "vert layout(location = 0) out vec2 uv;\n"
    "layout(location = 2) out float fogDepth;\n"
    "void main() { gl_Position = vec4(1); uv = vec2(0); fogDepth = 1; }\n",
    "frag layout(location = 0) in vec2 uv;\n"
    "layout(location = 1) in float fogDepth;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() { color = vec4(uv, fogDepth, 1); }\n",
};

static const char *const colliding_blocks[SOURCE_CAPACITY] = {
    "vert layout(binding = 0) uniform Camera { mat4 view; } camera;\n"
    "void main() { gl_Position = camera.view[0]; }\n",
    "frag layout(binding = 0) uniform Surface { uint flags; vec4 tint; } surface;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() { color = surface.tint * surface.flags; }\n",
};

static const char *const unsuited_layout[SOURCE_CAPACITY] = {
    "frag layout(binding = 1) uniform sampler2D albedo;\n"
    "layout(push_constant) uniform Draw { float fade; vec4 tint; } draw;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() { color = texture(albedo, vec2(0)) * draw.tint; }\n",
};

static const char *const drifted_block[SOURCE_CAPACITY] = {
    "vert layout(binding = 0) uniform Frame { vec4 eye; float time; } frame;\n"
    "void main() { gl_Position = frame.eye * frame.time; }\n",
    "frag layout(binding = 0) uniform Frame { vec4 eye; int time; } frame;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() { color = frame.eye * frame.time; }\n",
};

static const struct Snapshot {
    const char *name;
    const char *const *sources;
    DebugInfo debug;
    const char *text;
} snapshots[] = {
    {"misplaced_input_with_debug_info", misplaced_input, DEBUG_NON_SEMANTIC,
     "error[VUID-RuntimeSpirv-OpEntryPoint-08743]: fragment input `fogDepth` has no matching vertex output\n"
     "  --> shader.frag:3\n"
     "   3 | layout(location = 1) in float fogDepth;\n"
     "\n"
     "     location  vertex outputs  fragment inputs\n"
     "     0         vec2 uv         vec2 uv\n"
     "     1         -               float fogDepth   <- here\n"
     "     2         float fogDepth  -\n"
     "     vertex side: shader.vert:3 | layout(location = 2) out float fogDepth;\n"
     "  help: the vertex stage writes `fogDepth` at location 2\n"
     "  rule: input-without-output\n"},
    {"misplaced_input_with_lines", misplaced_input, DEBUG_LINES,
     "error[VUID-RuntimeSpirv-OpEntryPoint-08743]: fragment input `fogDepth` has no matching vertex output\n"
     "  --> shader.frag:3\n"
     "   3 | layout(location = 1) in float fogDepth;\n"
     "\n"
     "     location  vertex outputs  fragment inputs\n"
     "     0         vec2 uv         vec2 uv\n"
     "     1         -               float fogDepth   <- here\n"
     "     2         float fogDepth  -\n"
     "     vertex side: shader.vert:3 | layout(location = 2) out float fogDepth;\n"
     "  help: the vertex stage writes `fogDepth` at location 2\n"
     "  rule: input-without-output\n"},
    {"misplaced_input_with_names", misplaced_input, DEBUG_NAMES,
     "error[VUID-RuntimeSpirv-OpEntryPoint-08743]: fragment input `fogDepth` has no matching vertex output\n"
     "\n"
     "     location  vertex outputs  fragment inputs\n"
     "     0         vec2 uv         vec2 uv\n"
     "     1         -               float fogDepth   <- here\n"
     "     2         float fogDepth  -\n"
     "  help: the vertex stage writes `fogDepth` at location 2\n"
     "  rule: input-without-output\n"},
    {"misplaced_input_stripped", misplaced_input, DEBUG_STRIPPED,
     "error[VUID-RuntimeSpirv-OpEntryPoint-08743]: fragment input at location 1 has no matching vertex "
     "output\n"
     "\n"
     "     location  vertex outputs  fragment inputs\n"
     "     0         vec2            vec2\n"
     "     1         -               float            <- here\n"
     "     2         float           -\n"
     "  help: declare and write a float output at location 1 in the vertex stage\n"
     "  rule: input-without-output\n"},
    {"colliding_blocks_with_debug_info", colliding_blocks, DEBUG_NON_SEMANTIC,
     "warning[TENON-binding-collision]: `camera` of the vertex stage and `surface` of the fragment stage "
     "share set 0, binding 0, with conflicting layouts\n"
     "  --> shader.frag:2\n"
     "   2 | layout(binding = 0) uniform Surface { uint flags; vec4 tint; } surface;\n"
     "\n"
     "     offset  vertex camera  fragment surface\n"
     "     0       mat4 view      uint flags        <- here\n"
     "     16      -              vec4 tint\n"
     "     vertex side: shader.vert:2 | layout(binding = 0) uniform Camera { mat4 view; } camera;\n"
     "  help: the stages of a pipeline share one numbering; give each resource its own binding\n"},
    {"colliding_blocks_with_names", colliding_blocks, DEBUG_NAMES,
     "warning[TENON-binding-collision]: `camera` of the vertex stage and `surface` of the fragment stage "
     "share set 0, binding 0, with conflicting layouts\n"
     "\n"
     "     offset  vertex camera  fragment surface\n"
     "     0       mat4 view      uint flags        <- here\n"
     "     16      -              vec4 tint\n"
     "  help: the stages of a pipeline share one numbering; give each resource its own binding\n"},
    {"colliding_blocks_stripped", colliding_blocks, DEBUG_STRIPPED,
     "warning[TENON-binding-collision]: a block of the vertex stage and a block of the fragment stage share "
     "set 0, binding 0, with conflicting layouts\n"
     "\n"
     "     offset  vertex block  fragment block\n"
     "     0       mat4          uint            <- here\n"
     "     16      -             vec4\n"
     "  help: if they are one block, declare it alike in both stages; if not, give each its own binding\n"},
    {"drifted_block_with_debug_info", drifted_block, DEBUG_NON_SEMANTIC,
     "warning[TENON-block-drift]: two stages declare `frame` (set 0, binding 0) differently: the vertex "
     "stage has `time` as float at byte 16, but the fragment stage has `time` as int at byte 16\n"
     "  --> shader.frag:2\n"
     "   2 | layout(binding = 0) uniform Frame { vec4 eye; int time; } frame;\n"
     "\n"
     "     offset  vertex frame  fragment frame\n"
     "     0       vec4 eye      vec4 eye\n"
     "     16      float time    int time        <- here\n"
     "     vertex side: shader.vert:2 | layout(binding = 0) uniform Frame { vec4 eye; float time; } frame;\n"
     "  help: declare the block in one file that both stages include\n"},
    {"drifted_block_with_names", drifted_block, DEBUG_NAMES,
     "warning[TENON-block-drift]: two stages declare `frame` (set 0, binding 0) differently: the vertex "
     "stage has `time` as float at byte 16, but the fragment stage has `time` as int at byte 16\n"
     "\n"
     "     offset  vertex frame  fragment frame\n"
     "     0       vec4 eye      vec4 eye\n"
     "     16      float time    int time        <- here\n"
     "  help: declare the block in one file that both stages include\n"},
    {"drifted_block_stripped", drifted_block, DEBUG_STRIPPED,
     "warning[TENON-binding-collision]: a block of the vertex stage and a block of the fragment stage share "
     "set 0, binding 0, with conflicting layouts\n"
     "\n"
     "     offset  vertex block  fragment block\n"
     "     0       vec4          vec4\n"
     "     16      float         int             <- here\n"
     "  help: if they are one block, declare it alike in both stages; if not, give each its own binding\n"},
    {"unsuited_layout_with_debug_info", unsuited_layout, DEBUG_NON_SEMANTIC,
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-07988]: the fragment stage uses `albedo` (set 0, "
     "binding 1), but the layout has no such binding\n"
     "  --> shader.frag:2\n"
     "   2 | layout(binding = 1) uniform sampler2D albedo;\n"
     "\n"
     "     binding  fragment stage    set 0 of the layout\n"
     "     0        -                 UNIFORM_BUFFER for all stages\n"
     "     1        sampler2D albedo  -                                    <- here\n"
     "     2        -                 COMBINED_IMAGE_SAMPLER for fragment\n"
     "  help: set 0, binding 2 of the layout is a COMBINED_IMAGE_SAMPLER that this stage does not use\n"
     "  rule: descriptor-missing\n"
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-10069]: `tint` of the fragment stage's push constant "
     "block `draw` takes bytes 16 to 31, but the stage's range covers bytes 0 to 19\n"
     "  --> shader.frag:3\n"
     "   3 | layout(push_constant) uniform Draw { float fade; vec4 tint; } draw;\n"
     "\n"
     "     bytes     member      range 0 to 19\n"
     "     0 to 3    float fade  inside\n"
     "     16 to 31  vec4 tint   outside        <- here\n"
     "  help: the block needs a range with offset 0 and size 32\n"
     "  rule: push-block-outside-range\n"},
    {"unsuited_layout_with_names", unsuited_layout, DEBUG_NAMES,
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-07988]: the fragment stage uses `albedo` (set 0, "
     "binding 1), but the layout has no such binding\n"
     "\n"
     "     binding  fragment stage    set 0 of the layout\n"
     "     0        -                 UNIFORM_BUFFER for all stages\n"
     "     1        sampler2D albedo  -                                    <- here\n"
     "     2        -                 COMBINED_IMAGE_SAMPLER for fragment\n"
     "  help: set 0, binding 2 of the layout is a COMBINED_IMAGE_SAMPLER that this stage does not use\n"
     "  rule: descriptor-missing\n"
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-10069]: `tint` of the fragment stage's push constant "
     "block `draw` takes bytes 16 to 31, but the stage's range covers bytes 0 to 19\n"
     "\n"
     "     bytes     member      range 0 to 19\n"
     "     0 to 3    float fade  inside\n"
     "     16 to 31  vec4 tint   outside        <- here\n"
     "  help: the block needs a range with offset 0 and size 32\n"
     "  rule: push-block-outside-range\n"},
    {"unsuited_layout_stripped", unsuited_layout, DEBUG_STRIPPED,
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-07988]: the fragment stage uses the sampler2D at set 0, "
     "binding 1, but the layout has no such binding\n"
     "\n"
     "     binding  fragment stage  set 0 of the layout\n"
     "     0        -               UNIFORM_BUFFER for all stages\n"
     "     1        sampler2D       -                                    <- here\n"
     "     2        -               COMBINED_IMAGE_SAMPLER for fragment\n"
     "  help: set 0, binding 2 of the layout is a COMBINED_IMAGE_SAMPLER that this stage does not use\n"
     "  rule: descriptor-missing\n"
     "error[VUID-VkGraphicsPipelineCreateInfo-layout-10069]: member 1 of the fragment stage's push constant "
     "block takes bytes 16 to 31, but the stage's range covers bytes 0 to 19\n"
     "\n"
     "     bytes     member  range 0 to 19\n"
     "     0 to 3    float   inside\n"
     "     16 to 31  vec4    outside        <- here\n"
     "  help: the block needs a range with offset 0 and size 32\n"
     "  rule: push-block-outside-range\n"},
};

static void run_snapshot(const void *data) {
    static const LayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
    };
    const SetLayout *set = &(SetLayout){.binding_count = COUNT_OF(bindings), .bindings = bindings};
    PipelineLayout layout = {0, 1, 1, &set, &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, 20}};
    const struct Snapshot *snapshot = data;
    Match *match = test_match(PROGRAM_GRAPHICS);
    StageList list = compile_sources(match, snapshot->sources, snapshot->debug, NULL);
    check_resources(match, list.stages, list.count, &layout);
    check_resource_conflicts(match, list.stages, list.count);
    check_stage_chain(match, list.stages, list.count);
    CHECK_TEXT(rendered(match->findings), snapshot->text);
}

TEST_TABLE(snapshots, snapshots, run_snapshot)
