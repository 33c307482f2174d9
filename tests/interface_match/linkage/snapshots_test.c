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

static const struct Snapshot {
    const char *name;
    const char *const *sources;
    DebugInfo debug;
    const char *text;
} snapshots[] = {
    {"misplaced_input_with_debug_info", misplaced_input, DEBUG_NON_SEMANTIC, ""},
    {"misplaced_input_with_lines", misplaced_input, DEBUG_LINES, ""},
    {"misplaced_input_with_names", misplaced_input, DEBUG_NAMES, ""},
    {"misplaced_input_stripped", misplaced_input, DEBUG_STRIPPED, ""},
    {"colliding_blocks_with_debug_info", colliding_blocks, DEBUG_NON_SEMANTIC, ""},
    {"colliding_blocks_with_names", colliding_blocks, DEBUG_NAMES, ""},
    {"colliding_blocks_stripped", colliding_blocks, DEBUG_STRIPPED, ""},
    {"unsuited_layout_with_debug_info", unsuited_layout, DEBUG_NON_SEMANTIC, ""},
    {"unsuited_layout_with_names", unsuited_layout, DEBUG_NAMES, ""},
    {"unsuited_layout_stripped", unsuited_layout, DEBUG_STRIPPED, ""},
};

static void run_snapshot(const void *data) {
    static const LayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
    };
    const SetLayout *set = &(SetLayout){.binding_count = COUNT_OF(bindings), .bindings = bindings};
    PipelineLayout layout = {0, 1, 1, &set, &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, 20}};
    const struct Snapshot *snapshot = data;
    Match *match = test_match(ROUTE_GRAPHICS);
    StageList list = compile_sources(match, snapshot->sources, snapshot->debug, NULL);
    check_resources(match, list.stages, list.count, &layout);
    check_resource_conflicts(match, list.stages, list.count);
    check_stage_chain(match, list.stages, list.count);
    CHECK_TEXT(rendered(match->findings), snapshot->text);
}

TEST_TABLE(snapshots, snapshots, run_snapshot)
