// The layer skips checks that have passed before. One change to a clean pipeline must still be seen.
#include "tests/layer/cases/setup.h"

#define VERTEX                                                                                               \
    GLSL(vert, "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;"                    \
               "void main() { gl_Position = position; uv = position.xy; }")
#define READING(location)                                                                                    \
    GLSL(frag,                                                                                               \
         "layout(constant_id = 0) const int COUNT = 2;"                                                      \
         "layout(binding = 0) uniform sampler2D maps[COUNT]; layout(location = " #location ") in vec2 uv;"   \
         "layout(location = 0) out vec4 color; void main() { color = texture(maps[0], uv); }")

// Creates it clean, and then twice with `member` set to `value`.
#define EXPECT_AFTER_CHANGE(member, value, expected)                                                         \
    do {                                                                                                     \
        create_graphics(vk, graphics);                                                                       \
        EXPECT_CLEAN(vk);                                                                                    \
        Graphics saved = *graphics;                                                                          \
        graphics->member = value;                                                                            \
        for (int i = 0; i < 2; i++) {                                                                        \
            create_graphics(vk, graphics);                                                                   \
            EXPECT_MESSAGES(vk, expected);                                                                   \
        }                                                                                                    \
        *graphics = saved;                                                                                   \
    } while (0)

static Graphics *clean_graphics(Context *vk) {
    Graphics *graphics = GRAPHICS(vk, VERTEX, READING(0));
    graphics->info.layout = BINDINGS_LAYOUT(vk, BINDING(0, COMBINED_IMAGE_SAMPLER, 4, FRAGMENT_BIT));
    add_attribute(graphics, 0, VK_FORMAT_R32G32B32A32_SFLOAT);
    return graphics;
}

CASE(passed_checks, hide_no_change_of_stage_or_layout, "") {
    Graphics *graphics = clean_graphics(vk);
    EXPECT_AFTER_CHANGE(info.layout, EMPTY_LAYOUT(vk), ":07988");
    EXPECT_AFTER_CHANGE(stages[1].module, module_of(vk, READING(1)), ":08743");
    EXPECT_AFTER_CHANGE(stages[1].pName, "paint", ":00707");
    EXPECT_AFTER_CHANGE(stages[1].flags, VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                        ":08988");
    EXPECT_AFTER_CHANGE(stages[1].pSpecializationInfo, SPECIALIZATION(vk, 5), ":07991");
    graphics->stages[1].pSpecializationInfo = SPECIALIZATION(vk, 4);
    EXPECT_AFTER_CHANGE(stages[1].pSpecializationInfo, SPECIALIZATION(vk, 5), ":07991");
}

CASE(passed_checks, hide_no_change_of_state, "-maintenance9 -vertexAttributeRobustness") {
    Graphics *graphics = clean_graphics(vk);
    EXPECT_AFTER_CHANGE(attributes[0].format, VK_FORMAT_R32G32B32A32_UINT, ":08733");
    EXPECT_AFTER_CHANGE(attributes[0].location, 1, ":07904");
    EXPECT_AFTER_CHANGE(vertex_binding.binding, 1, ":00615");
    EXPECT_AFTER_CHANGE(input_assembly.topology, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, ":08889");
    EXPECT_AFTER_CHANGE(color_formats[0], VK_FORMAT_R8G8B8A8_UINT, "fragment-output-type");
    graphics->color_formats[0] = VK_FORMAT_R8G8B8A8_UINT;
    graphics->blend_attachments[0].colorWriteMask = 0;
    EXPECT_AFTER_CHANGE(blend_attachments[0].colorWriteMask, 0xf, "fragment-output-type");
}

#define ENTRY(name) "OpEntryPoint GLCompute %main \"" name "\"\n"

CASE(passed_checks, each_entry_point_is_found_by_name, "") {
    Shader shader = ASSEMBLY(
        comp, 1.3,
        "OpCapability Shader OpMemoryModel Logical GLSL450\n" ENTRY("sum") ENTRY("blur") ENTRY("zero") ENTRY(
            "main") "OpExecutionMode %main LocalSize 1 1 1 %void = OpTypeVoid %type = OpTypeFunction %void\n"
                    "%main = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd");
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, shader), EMPTY_LAYOUT(vk));
    static const char *const names[] = {"add", "blur", "copy", "main", "mean", "sum", "tile", "zero", "zoom"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        info.stage.pName = names[i];
        create_compute(vk, info);
        EXPECT_MESSAGES(vk, i % 2 ? "" : ":00707");
    }
}
