#include "tests/conformance/harness/case.h"

#define RAYS "#extension GL_EXT_ray_tracing : require\n"
#define GENERATION GLSL(rgen, "void main() {}")
#define MISS                                                                                                 \
    GLSL(rmiss, RAYS "layout(location = 0) rayPayloadInEXT vec4 color; void main() { color = vec4(0); }")
#define CLOSEST_HIT GLSL(rchit, "void main() {}")
#define INTERSECTION GLSL(rint, "void main() {}")
#define ON "rayTracingPipeline"
#define LIBRARIES ON " VK_KHR_pipeline_library"

typedef VkRayTracingPipelineCreateInfoKHR RayInfo;
typedef VkRayTracingShaderGroupCreateInfoKHR Group;

static RayInfo *with_sizes(Context *vk, RayInfo *info, uint32_t payload, uint32_t attribute) {
    VkRayTracingPipelineInterfaceCreateInfoKHR sizes = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, NULL, payload, attribute};
    info->pLibraryInterface = ARENA_COPY(&vk->arena, &sizes, 1);
    return info;
}

static RayInfo *library_of(Context *vk, VkPipelineLayout layout, Shader shader) {
    RayInfo *info = with_sizes(vk, RAY_TRACING(vk, layout, shader), 16, 8);
    info->flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return info;
}

static RayInfo *linking(Context *vk, RayInfo *info, const RayInfo *library) {
    VkPipeline handle = create_ray_tracing(vk, library);
    EXPECT_CLEAN(vk);
    VkPipelineLibraryCreateInfoKHR libraries = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 1,
                                                ARENA_COPY(&vk->arena, &handle, 1)};
    info->pLibraryInfo = ARENA_COPY(&vk->arena, &libraries, 1);
    return with_sizes(vk, info, 16, 8);
}

static void expect_of(Context *vk, const RayInfo *info, const char *expected) {
    create_ray_tracing(vk, info);
    if (*expected)
        EXPECT_MESSAGES(vk, expected);
    else
        EXPECT_CLEAN(vk);
}

CASE(ray_tracing, stages, ON) {
    expect_of(vk, RAY_TRACING(vk, EMPTY_LAYOUT(vk), MISS), "ray-generation-missing:03425");
    RayInfo *info = RAY_TRACING(vk, EMPTY_LAYOUT(vk), GENERATION, PLAIN_COMPUTE);
    info->groupCount = 1;
    expect_of(vk, info, "ray-pipeline-of-other-stage:06899");
    expect_of(vk, RAY_TRACING(vk, EMPTY_LAYOUT(vk), GENERATION, MISS, MISS, CLOSEST_HIT, INTERSECTION), "");
}

CASE(ray_tracing, groups, ON) {
    enum { GENERAL, TRIANGLES, PROCEDURAL };
    const struct {
        uint32_t group;
        size_t member;
        uint32_t shader;
        const char *expected;
    } changes[] = {
        {GENERAL, offsetof(Group, generalShader), 1, "shader-group-member-invalid:03474"},
        {GENERAL, offsetof(Group, generalShader), 3, "shader-group-member-invalid:03474"},
        {GENERAL, offsetof(Group, closestHitShader), 1, "shader-group-member-not-unused:03475"},
        {PROCEDURAL, offsetof(Group, intersectionShader), VK_SHADER_UNUSED_KHR,
         "shader-group-member-invalid:03476"},
        {TRIANGLES, offsetof(Group, intersectionShader), 2, "shader-group-member-not-unused:03477"},
        {TRIANGLES, offsetof(Group, closestHitShader), 0, "shader-group-member-invalid:03478"},
        {PROCEDURAL, offsetof(Group, anyHitShader), 1, "shader-group-member-invalid:03479"},
        {PROCEDURAL, offsetof(Group, closestHitShader), 1, ""},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        RayInfo *info = RAY_TRACING(vk, EMPTY_LAYOUT(vk), GENERATION, CLOSEST_HIT, INTERSECTION);
        memcpy((char *)&info->pGroups[changes[i].group] + changes[i].member, &changes[i].shader,
               sizeof(uint32_t));
        expect_of(vk, info, changes[i].expected);
    }
}

CASE(ray_tracing, layout, ON OWN_DEVICE) {
    Shader shader = GLSL(rgen, "layout(binding = 0) buffer Sums { uint sum; }; void main() { sum = 1; }");
    expect_of(vk, RAY_TRACING(vk, VK_NULL_HANDLE, GENERATION), "pipeline-needs-layout:11369");
    expect_of(vk, RAY_TRACING(vk, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, MISS_BIT_KHR)), shader),
              ":VkRayTracingPipelineCreateInfoKHR-layout-07988");
    expect_of(vk, RAY_TRACING(vk, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, RAYGEN_BIT_KHR)), shader),
              "");
}

CASE(ray_tracing, limits, LIBRARIES) {
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    query_properties(vk, &limits);
    RayInfo *info = library_of(vk, EMPTY_LAYOUT(vk), GENERATION);
    info->maxPipelineRayRecursionDepth = limits.maxRayRecursionDepth;
    expect_of(vk, with_sizes(vk, info, 0, limits.maxRayHitAttributeSize), "");
    expect_of(vk, with_sizes(vk, info, 0, limits.maxRayHitAttributeSize + 1),
              "ray-interface-over-limit:03605");
    info->maxPipelineRayRecursionDepth++;
    expect_of(vk, with_sizes(vk, info, 0, 0), "ray-interface-over-limit:03589");
}

CASE(ray_tracing, library_interface, LIBRARIES) {
    RayInfo *library = library_of(vk, EMPTY_LAYOUT(vk), MISS);
    RayInfo *info = linking(vk, RAY_TRACING(vk, library->layout, GENERATION), library);
    expect_of(vk, info, "");
    expect_of(vk, with_sizes(vk, info, 32, 8), "ray-library-interface-differs:03593");
    info->maxPipelineRayRecursionDepth = 0;
    expect_of(vk, with_sizes(vk, info, 16, 8), "ray-library-interface-differs:03591");
    info->maxPipelineRayRecursionDepth = 1;
    info->pLibraryInterface = library->pLibraryInterface = NULL;
    expect_of(vk, info, "ray-library-interface-missing:03590");
    expect_of(vk, library, "ray-library-interface-missing:03465");
}

CASE(ray_tracing, payload_larger_than_the_interface, LIBRARIES) {
    expect_of(vk, with_sizes(vk, library_of(vk, EMPTY_LAYOUT(vk), MISS), 12, 8), "ray-interface-too-small");
    EXPECT_WORDS(vk, "color", "16 bytes", "is 12");
}

CASE(ray_tracing, library_outlives_its_module_and_layout, LIBRARIES " maintenance4") {
    RayInfo *library = library_of(vk, BINDINGS_LAYOUT(vk, BINDING(0, SAMPLER, 1, ALL)), GENERATION);
    RayInfo *info =
        linking(vk, RAY_TRACING(vk, BINDINGS_LAYOUT(vk, BINDING(0, SAMPLER, 2, ALL)), MISS), library);
    DESTROY(vk, SHADER_MODULE, library->pStages->module);
    DESTROY(vk, PIPELINE_LAYOUT, library->layout);
    expect_of(vk, info, "ray-library-layout-incompatible:03592");
    EXPECT_WORDS(vk, "set 0, binding 0");
    info->layout = BINDINGS_LAYOUT(vk, BINDING(0, SAMPLER, 1, ALL));
    expect_of(vk, info, "");
}

CASE(ray_tracing, heaps, LIBRARIES " descriptorHeap") {
    const VkPipelineCreateFlags2 heaps = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    RayInfo *info = RAY_TRACING(vk, EMPTY_LAYOUT(vk), GENERATION),
            *library = library_of(vk, VK_NULL_HANDLE, MISS);
    use_flags2(vk, library, heaps | VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR);
    expect_of(vk, linking(vk, info, library), "ray-library-heap-use-differs:11276");
    use_flags2(vk, info, heaps);
    expect_of(vk, info, "pipeline-has-heaps-and-layout:11311");
    info->layout = VK_NULL_HANDLE;
    expect_of(vk, linking(vk, info, library_of(vk, EMPTY_LAYOUT(vk), MISS)),
              "ray-library-heap-use-differs:11275");
}
