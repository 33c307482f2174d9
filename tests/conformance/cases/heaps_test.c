// Descriptor heaps, for each kind of program.
#include "tests/conformance/harness/case.h"
#include "tests/support/heap_mappings.h"

#define WITH_RESULT(declaration, value)                                                                      \
    "layout(binding = 0) " declaration                                                                       \
    "; layout(set = 1, binding = 0) buffer Result { vec4 result; }; void main() { result = vec4(" value      \
    "); }"
#define RESULT IN_HEAP(1, 0, 1, ANY_RESOURCE)
#define CAMERA WITH_RESULT("uniform Camera { vec4 rows[4]; } camera", "camera.rows[3]")
#define LIGHTS WITH_RESULT("buffer Lights { float power[]; } lights", "lights.power.length()")
#define MAP WITH_RESULT("uniform sampler2D map", "textureLod(map, vec2(0), 0)")
#define MAPS WITH_RESULT("uniform sampler2D maps[2]", "textureLod(maps[1], vec2(0), 0)")
#define HEAP_FLAG VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT

static const VkSamplerCreateInfo plain_sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
static const VkDebugUtilsObjectNameInfoEXT typed_name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                         .objectType = VK_OBJECT_TYPE_SAMPLER,
                                                         .pObjectName = "nearest"};
static const VkSamplerCreateInfo named_sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, &typed_name};

static const struct HeapCase {
    const char *name;
    Shader shader;
    VkDescriptorSetAndBindingMappingEXT mapping;
    const char *expected, *difference;
} heap_cases[] = {
    {"in_heap", GLSL(comp, CAMERA), IN_HEAP(0, 0, 100, ANY_RESOURCE), ""},
    {"in_push_data", GLSL(comp, CAMERA), MAPPED_TO(PUSH_DATA, .pushDataOffset = 192), ""},
    {"at_address", GLSL(comp, CAMERA), MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 8), ""},
    {"embedded", GLSL(comp, MAP), EMBEDDING(&plain_sampler), ""},
    {"unmapped", GLSL(comp, CAMERA), IN_HEAP(0, 1, 1, ANY_RESOURCE), "heap-resource-unmapped"},
    {"other_type", GLSL(comp, MAP), IN_HEAP(0, 0, 1, ONLY(SAMPLED_IMAGE)), "heap-resource-unmapped",
     "it accepts a mapping whose resourceMask leaves the variable out (11312, 11292); the driver crashes"},
    {"overlap", GLSL(comp, WITH_RESULT("uniform sampler spare", "1")), IN_HEAP(1, 0, 2, ONLY(SAMPLER)),
     "heap-mappings-overlap"},
    {"odd_index", GLSL(comp, CAMERA), MAPPED_TO(HEAP_WITH_PUSH_INDEX, .pushIndex.pushOffset = 2),
     "heap-mapping-offset-misaligned:11258"},
    {"far_index", GLSL(comp, CAMERA), MAPPED_TO(HEAP_WITH_PUSH_INDEX, .pushIndex.pushOffset = 1 << 30),
     "heap-mapping-offset-limit:11259"},
    {"data_for_two", GLSL(comp, CAMERA), MAPPING(0, 0, 2, ANY_RESOURCE, PUSH_DATA, .pushDataOffset = 0),
     "heap-mapping-binding-count:11245"},
    {"storage_as_data", GLSL(comp, LIGHTS), MAPPED_TO(PUSH_DATA, .pushDataOffset = 0),
     "heap-data-not-uniform-block"},
    {"larger_than_push_data", GLSL(comp, WITH_RESULT("uniform Bones { mat4 bones[256]; }", "bones[0][0]")),
     MAPPED_TO(PUSH_DATA, .pushDataOffset = 0), "heap-push-data-too-large"},
    {"image_at_address", GLSL(comp, MAP), MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 0),
     "heap-address-not-buffer"},
    {"length_at_address", GLSL(comp, LIGHTS), MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 0),
     "heap-address-has-no-length"},
    {"embedded_for_array", GLSL(comp, MAPS), EMBEDDING(&plain_sampler), "heap-sampler-for-array"},
    {"typed_name", GLSL(comp, MAP), EMBEDDING(&named_sampler), "heap-sampler-name-type:11415"},
};

static VkPipeline create_mapped(Context *vk, VkPipelineShaderStageCreateInfo stage, void *mappings) {
    VkComputePipelineCreateInfo info = compute_info(stage, VK_NULL_HANDLE);
    chain(&info.stage, mappings);
    use_flags2(vk, &info, HEAP_FLAG);
    return create_compute(vk, info);
}

static void run_pipeline_case(Context *vk, const void *data) {
    const struct HeapCase *row = data;
    if (row->difference) KHRONOS_DIFFERS(row->difference);
    create_mapped(vk, stage_of(vk, row->shader), MAPPINGS(row->mapping, RESULT));
    EXPECT_MESSAGES(vk, row->expected);
    if (!*row->expected) EXPECT_CLEAN(vk);
}

static void run_object_case(Context *vk, const void *data) {
    const struct HeapCase *row = data;
    if (row->difference) KHRONOS_DIFFERS(row->difference);
    VkShaderCreateInfoEXT info = shader_object_of(row->shader);
    info.flags = VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT;
    info.pNext = MAPPINGS(row->mapping, RESULT);
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, row->expected);
    if (!*row->expected) EXPECT_CLEAN(vk);
}

TEST_REGISTRATION {
    EACH (const struct HeapCase, row, heap_cases, COUNT_OF(heap_cases)) {
        case_register("heap_pipelines", row->name, __FILE__, __LINE__, "descriptorHeap", run_pipeline_case,
                      row);
        case_register("heap_objects", row->name, __FILE__, __LINE__, "descriptorHeap shaderObject",
                      run_object_case, row);
    }
}

static VkPhysicalDeviceDescriptorHeapPropertiesEXT heap_properties(const Context *vk) {
    VkPhysicalDeviceDescriptorHeapPropertiesEXT properties = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    query_properties(vk, &properties);
    return properties;
}

CASE(heaps, feature_off, "VK_EXT_descriptor_heap -descriptorHeap -descriptorHeapCaptureReplay") {
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, PLAIN_COMPUTE), EMPTY_LAYOUT(vk));
    info.stage.pNext = MAPPINGS(RESULT);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "heap-mappings-feature-off");
}

CASE(heaps, alignment, "descriptorHeap") {
    VkPipelineShaderStageCreateInfo stage = stage_of(vk, GLSL(comp, CAMERA));
    uint32_t alignment = heap_properties(vk).bufferDescriptorAlignment;
    create_mapped(vk, stage,
                  MAPPINGS(MAPPED_TO(HEAP_WITH_CONSTANT_OFFSET, .constantOffset = {alignment}), RESULT));
    EXPECT_CLEAN(vk);
    create_mapped(vk, stage,
                  MAPPINGS(MAPPED_TO(HEAP_WITH_CONSTANT_OFFSET, .constantOffset = {alignment + 1}), RESULT));
    EXPECT_MESSAGES(vk, alignment > 1 ? "heap-descriptor-misaligned:11252" : "");
}

#define VIEWED                                                                                               \
    GLSL(vert, "layout(binding = 0) uniform Camera { vec4 eye; }; void main() { gl_Position = eye; }")
#define PAINTED                                                                                              \
    GLSL(frag, "layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;"             \
               "void main() { color = texture(map, vec2(0)); }")

// The same set and binding may be one thing to the vertex stage and another to the fragment stage.
CASE(heaps, each_stage_has_its_own_mappings, "descriptorHeap") {
    Graphics *graphics = GRAPHICS(vk, VIEWED, PAINTED);
    graphics->info.layout = VK_NULL_HANDLE;
    use_flags2(vk, &graphics->info, HEAP_FLAG);
    graphics->stages[0].pNext = MAPPINGS(MAPPED_TO(PUSH_DATA, .pushDataOffset = 0));
    create_graphics(vk, graphics);
    EXPECT_MESSAGES(vk, "heap-resource-unmapped:11312");
    EXPECT_WORDS(vk, "`map`", "fragment");
    graphics->stages[1].pNext = MAPPINGS(IN_HEAP(0, 0, 1, ONLY(COMBINED_SAMPLED_IMAGE)));
    create_graphics(vk, graphics);
    EXPECT_CLEAN(vk);
}

static VkPipeline mapped_library(Context *vk, VkGraphicsPipelineLibraryFlagsEXT subsets, Shader shader,
                                 void *mappings) {
    Graphics *graphics = default_graphics(vk);
    chain(add_stage(graphics, inline_stage_of(vk, shader)), mappings);
    make_library(vk, graphics, subsets);
    graphics->info.layout = VK_NULL_HANDLE;
    use_flags2(vk, &graphics->info, HEAP_FLAG | VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR);
    return create_graphics(vk, graphics);
}

// No sampler is embedded, because lavapipe frees that of a linked library twice.
CASE(heaps, libraries_of_inline_modules, "descriptorHeap graphicsPipelineLibrary") {
    const VkGraphicsPipelineLibraryFlagsEXT before =
        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
        VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    const VkGraphicsPipelineLibraryFlagsEXT after =
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    mapped_library(vk, after, PAINTED, MAPPINGS(RESULT));
    EXPECT_MESSAGES(vk, "heap-resource-unmapped:11312");
    Graphics *linked =
        LINKING(vk, VK_NULL_HANDLE,
                mapped_library(vk, before, VIEWED, MAPPINGS(MAPPED_TO(PUSH_DATA, .pushDataOffset = 0))),
                mapped_library(vk, after, PAINTED, MAPPINGS(IN_HEAP(0, 0, 1, ANY_RESOURCE))));
    use_flags2(vk, &linked->info, HEAP_FLAG);
    create_graphics(vk, linked);
    EXPECT_CLEAN(vk);
}

CASE(heaps, what_is_not_used_is_not_read, "descriptorHeap") {
    VkShaderDescriptorSetAndBindingMappingInfoEXT none = {
        VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, NULL, 0, GARBAGE};
    create_mapped(vk, stage_of(vk, PLAIN_COMPUTE), &none);
    EXPECT_CLEAN(vk);
    Shader spare = GLSL(comp, WITH_RESULT("uniform sampler2D spare", "1"));
    create_mapped(vk, stage_of(vk, spare), MAPPINGS(RESULT));
    EXPECT_CLEAN(vk);
    // Where another source has its embedded sampler.
    VkDescriptorSetAndBindingMappingEXT pushed = EMBEDDING(GARBAGE);
    pushed.source = VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT;
    create_mapped(vk, stage_of(vk, GLSL(comp, CAMERA)), MAPPINGS(pushed, RESULT));
    EXPECT_CLEAN(vk);
}

CASE(heaps, ray_tracing, "descriptorHeap rayTracingPipeline") {
    VkRayTracingPipelineCreateInfoKHR *info = RAY_TRACING(vk, VK_NULL_HANDLE, GLSL(rgen, CAMERA));
    use_flags2(vk, info, HEAP_FLAG);
    VkPipelineShaderStageCreateInfo stage = info->pStages[0];
    info->pStages = &stage;
    stage.pNext = MAPPINGS(MAPPED_TO(SHADER_RECORD_DATA, .shaderRecordDataOffset = 1 << 30), RESULT);
    create_ray_tracing(vk, info);
    EXPECT_MESSAGES(vk, "heap-shader-record-overflow");
    stage.pNext = MAPPINGS(IN_HEAP(0, 0, 1, ANY_RESOURCE), RESULT);
    create_ray_tracing(vk, info);
    EXPECT_CLEAN(vk);
}

// Samplers that differ in their maxLod, from `first` on, for bindings that the shader does not have.
static VkPipeline embed_samplers(Context *vk, uint32_t first, uint32_t count) {
    VkDescriptorSetAndBindingMappingEXT *mappings =
        ARENA_RAW(&vk->arena, VkDescriptorSetAndBindingMappingEXT, count);
    for (uint32_t i = 0; i < count; i++) {
        VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = first + i};
        mappings[i] = (VkDescriptorSetAndBindingMappingEXT)EMBEDDING(ARENA_COPY(&vk->arena, &sampler, 1));
        mappings[i].firstBinding = i;
    }
    return create_mapped(
        vk, stage_of(vk, PLAIN_COMPUTE),
        &(VkShaderDescriptorSetAndBindingMappingInfoEXT){
            VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, NULL, count, mappings});
}

CASE(heaps, embedded_samplers_count_while_they_live, "descriptorHeap") {
    KHRONOS_DIFFERS("it reports 11429 for a count that equals the limit, and misses a sum that exceeds it");
    uint32_t limit = heap_properties(vk).maxDescriptorHeapEmbeddedSamplers;
    if (limit > 1 << 16) {
        test_skip("the limit is out of reach");
        return;
    }
    VkPipeline most = embed_samplers(vk, 0, limit);
    embed_samplers(vk, 0, 2);
    EXPECT_CLEAN(vk);
    embed_samplers(vk, limit, 1);
    EXPECT_MESSAGES(vk, "heap-samplers-limit:11429");
    DESTROY(vk, PIPELINE, most);
    embed_samplers(vk, limit, 1);
    EXPECT_CLEAN(vk);
}
