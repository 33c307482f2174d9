// Shaders against the features that are really enabled, and against the driver's own limits.
#include "tests/conformance/cases/graphics.h"

#define DOUBLES GLSL(comp, "shared double sum; void main() { sum += 1; }")
#define READS_BUFFER(qualifier)                                                                              \
    GLSL(frag,                                                                                               \
         "layout(binding = 0) " qualifier                                                                    \
         " buffer Tint { vec4 tint; }; layout(location = 0) out vec4 color; void main() { color = tint; }")

CASE(device, capability_with_only_its_feature, "-all shaderFloat64") {
    module_of(vk, DOUBLES);
    EXPECT_CLEAN(vk);
}

CASE(device, capability_without_its_feature, "-shaderFloat64") {
    module_of(vk, DOUBLES);
    EXPECT_MESSAGES(vk, "capability-not-enabled:VkShaderModuleCreateInfo-pCode-08740");
    EXPECT_WORDS(vk, "Float64", "`shaderFloat64`");
}

#define BYTES                                                                                                \
    GLSL_FOR(comp, 1.1, names,                                                                               \
             "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require\n"                           \
             "shared uint8_t sum; void main() { sum += sum; }")

CASE(device, feature_in_the_struct_of_its_extension, "1.1 -all VK_KHR_shader_float16_int8 shaderInt8") {
    module_of(vk, BYTES);
    EXPECT_CLEAN(vk);
}

CASE(device, extension_without_its_feature, "1.1 -all VK_KHR_shader_float16_int8") {
    module_of(vk, BYTES);
    EXPECT_MESSAGES(vk, "capability-not-enabled:08740");
}

CASE(device, spirv_extension_before_its_version, "1.1 -all") {
    module_of(vk, GLSL_FOR(comp, 1.1, non_semantic, "void main() {}"));
    EXPECT_MESSAGES(vk, "spirv-extension-not-enabled:08742");
    EXPECT_WORDS(vk, "VK_KHR_shader_non_semantic_info");
}

CASE(device, atomics_in_shared_memory, "shaderBufferInt64Atomics -shaderSharedInt64Atomics") {
    module_of(vk, GLSL(comp, "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
                             "#extension GL_EXT_shader_atomic_int64 : require\n"
                             "shared uint64_t nearest; void main() { atomicMin(nearest, 1ul); }"));
    EXPECT_MESSAGES(vk, "atomic-type-not-enabled:06279");
    EXPECT_WORDS(vk, "`nearest`");
}

CASE(device, stores_in_a_fragment_shader, "-fragmentStoresAndAtomics") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, READS_BUFFER("readonly"));
    graphics->info.layout = BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, FRAGMENT_BIT));
    EXPECT_PIPELINE(vk, graphics, "");
    graphics->stages[1] = stage_of(vk, READS_BUFFER(""));
    EXPECT_PIPELINE(vk, graphics, "stage-stores-not-enabled:06340");
    EXPECT_WORDS(vk, "`Tint`", "declare it read-only");
}

static void create_sized(Context *vk, uint32_t x, uint32_t y, uint32_t shared_words) {
    VkPipelineShaderStageCreateInfo stage =
        stage_of(vk, GLSL(comp, "layout(local_size_x_id = 0, local_size_y_id = 1) in; layout(constant_id = "
                                "2) const uint WORDS = 1;"
                                "shared uint tile[WORDS]; void main() { tile[0] = 1; }"));
    stage.pSpecializationInfo = SPECIALIZATION(vk, x, y, shared_words);
    create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk)));
}

CASE(device, workgroup_after_specialization, "") {
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    uint32_t rows = limits->maxComputeWorkGroupInvocations / 32,
             words = limits->maxComputeSharedMemorySize / 4;
    create_sized(vk, 32, rows, words);
    EXPECT_CLEAN(vk);
    create_sized(vk, 32, rows + 1, words);
    EXPECT_MESSAGES(vk, "workgroup-size-limit:06432");
    create_sized(vk, 32, rows, words + 1);
    EXPECT_MESSAGES(vk, "shared-memory-limit:06530");
    EXPECT_WORDS(vk, "uint tile[");
}

CASE(device, output_past_the_last_location, "") {
    Shader vertex =
        GLSL(vert, "layout(location = 200) out vec4 far; void main() { gl_Position = far = vec4(0); }");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, vertex, PLAIN_FRAGMENT), "location-limit:06272");
    EXPECT_WORDS(vk, "`far`", "maxVertexOutputComponents");
}

CASE(device, gather_offset_out_of_range, "shaderImageGatherExtended") {
    module_of(vk,
              GLSL(comp, "layout(binding = 0) uniform sampler2D heights; shared vec4 corners;"
                         "void main() { corners = textureGatherOffset(heights, vec2(0), ivec2(1000, 0)); }"));
    EXPECT_MESSAGES(vk, "texel-offset-limit:06377");
}
