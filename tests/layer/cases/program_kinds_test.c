// The kinds of program and limits that lavapipe does not have.
#include "base/os.h"
#include "tests/layer/cases/setup.h"

#include <stdatomic.h>

static VkPipelineShaderStageCreateInfo identified(Context *vk, VkPipelineShaderStageCreateInfo stage) {
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL, 4,
        (const uint8_t *)"abcd"};
    chain(&stage, ARENA_COPY(&vk->arena, &identifier, 1));
    return stage;
}

static void create_identified(Context *vk, VkPipelineShaderStageCreateInfo stage, const char *expected) {
    VkComputePipelineCreateInfo info = compute_info(identified(vk, stage), EMPTY_LAYOUT(vk));
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, expected);
}

#define CODELESS stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE)

CASE(identifiers, are_said_to_be_unchecked_once, "1.4") {
    create_identified(vk, CODELESS, "code-not-available");
    CHECK_EQUAL(vk->result, VK_SUCCESS);
    create_identified(vk, CODELESS, "");
    CHECK_EQUAL(asserted_messages().count, 0);
}

CASE(identifiers, exclude_code_and_compiling, "") {
    create_identified(vk, stage_of(vk, PLAIN_COMPUTE), "stage-code-given-twice:06848");
    create_identified(vk, inline_stage_of(vk, PLAIN_COMPUTE), "stage-code-given-twice:06844");
    create_compute(vk, compute_info(identified(vk, CODELESS), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "module-identifier-may-need-compiling:06851");
}

CASE(identifiers, need_their_feature, "-shaderModuleIdentifier") {
    create_identified(vk, CODELESS, "module-identifier-not-enabled:06850");
}

CASE(identifiers, an_empty_one_is_ignored, "") {
    VkComputePipelineCreateInfo info = faulty_compute(vk);
    info.stage.pNext = &(VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL, 0, GARBAGE};
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
}

CASE(identifiers, stages_need_their_features, "-all VK_EXT_shader_module_identifier shaderModuleIdentifier") {
    static const struct {
        VkShaderStageFlagBits kind;
        const char *expected;
    } kinds[] = {
        {VK_SHADER_STAGE_GEOMETRY_BIT, "stage-not-enabled:00704 :00701"},
        {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "stage-not-enabled:00705 :00701"},
        {VK_SHADER_STAGE_MESH_BIT_EXT, "stage-not-enabled:02091 :00701"},
        {VK_SHADER_STAGE_TASK_BIT_EXT, "stage-not-enabled:02092 :00701"},
        {VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI, "stage-not-enabled:07813 :00701"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        create_identified(vk, stage_info(kinds[i].kind, VK_NULL_HANDLE), kinds[i].expected);
}

CASE(binaries, make_modules_ignored, "1.4") {
    VkPipelineBinaryInfoKHR binaries = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, NULL, 0, GARBAGE};
    VkComputePipelineCreateInfo info = faulty_compute(vk);
    chain(&info, &binaries);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    binaries.binaryCount = 1;
    info.stage.module = GARBAGE;
    info.stage.pNext =
        &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 8, GARBAGE};
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "code-not-available");
    CHECK_EQUAL(vk->result, VK_SUCCESS);
}

static VkResult create_binary(Context *vk, void *pipeline_info, VkPipelineBinaryKHR *binary) {
    VkPipelineCreateInfoKHR described = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, pipeline_info};
    VkPipelineBinaryCreateInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR,
                                          .pPipelineCreateInfo = &described};
    VkPipelineBinaryHandlesInfoKHR handles = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR, NULL, 1,
                                              binary};
    return DEVICE_FUNCTION(vk, vkCreatePipelineBinariesKHR)(vk->device, &info, NULL, &handles);
}

CASE(binaries, check_the_create_info_that_they_come_from, "") {
    VkComputePipelineCreateInfo faulty = faulty_compute(vk), clean = clean_compute(vk);
    VkPipelineBinaryKHR binary = GARBAGE;
    CHECK_EQUAL(create_binary(vk, &faulty, NULL), VK_SUCCESS);
    CHECK_EQUAL(create_binary(vk, &faulty, &binary), VK_ERROR_VALIDATION_FAILED_EXT);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    CHECK(!binary && asserted_messages().count == 1);
    CHECK(create_binary(vk, &clean, &binary) == VK_SUCCESS && binary);
    create_binary(vk, &GRAPHICS(vk, PLAIN_VERTEX, PLAIN_VERTEX, PLAIN_FRAGMENT)->info, &binary);
    EXPECT_MESSAGES(vk, ":06897");
    create_binary(vk, RAY_TRACING(vk, clean.layout, GLSL(rmiss, "void main() {}")), &binary);
    EXPECT_MESSAGES(vk, "ray-generation-missing");
}

static VkShaderCreateInfoEXT binary_shader(VkShaderStageFlagBits kind) {
    static const _Alignas(16) char opaque[32] = "opaque";
    return (VkShaderCreateInfoEXT){VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT, .stage = kind,
                                   .codeType = VK_SHADER_CODE_TYPE_BINARY_EXT, .codeSize = 16,
                                   .pCode = opaque};
}

static void expect_of_shader(Context *vk, VkShaderCreateInfoEXT info, const char *expected) {
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, expected);
}

CASE(shader_objects, binaries, "1.4") {
    VkShaderCreateInfoEXT info = binary_shader(VK_SHADER_STAGE_VERTEX_BIT),
                          fragment = shader_object_of(PLAIN_FRAGMENT);
    expect_of_shader(vk, info, "code-not-available");
    CHECK_EQUAL(vk->result, VK_SUCCESS);
    info.flags = fragment.flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    info.nextStage = fragment.stage;
    create_shader_objects(vk, LIST(VkShaderCreateInfoEXT, info, fragment), NULL);
    EXPECT_MESSAGES(vk, "linked-code-types-differ:08411");
    info.pCode = (const char *)info.pCode + 4;
    expect_of_shader(vk, info, "shader-code-misaligned:08492");
}

CASE(shader_objects, stages_that_cannot_be_one, "") {
    expect_of_shader(vk, binary_shader(VK_SHADER_STAGE_ALL_GRAPHICS), "stage-not-single:08418");
    expect_of_shader(vk, binary_shader(VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI),
                     "shader-object-stage-unsupported:08425");
    expect_of_shader(vk, binary_shader(VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI),
                     "shader-object-stage-unsupported:08426");
}

CASE(shader_objects, wide_indexing_needs_its_feature, "-shader64BitIndexing") {
    VkShaderCreateInfoEXT info = shader_object_of(PLAIN_COMPUTE);
    info.flags = VK_SHADER_CREATE_64_BIT_INDEXING_BIT_EXT;
    expect_of_shader(vk, info, "shader-flag-not-enabled:11758");
}

TEST(shader_objects, need_a_queue_family) {
    Context vk;
    if (CHECK(!context_open(&vk, &(ContextOptions){TENON_LAYER, TRANSFER_DEVICE}))) {
        expect_of_shader(&vk, shader_object_of(PLAIN_COMPUTE), "shader-object-without-queue:09670");
        expect_of_shader(&vk, shader_object_of(PLAIN_VERTEX), "shader-object-without-queue:09671");
    }
    context_close(&vk);
}

CASE(glsl, text_is_not_checked, "VK_NV_glsl_shader") {
    static const _Alignas(4) char text[] = "#version 450\nvoid main() {}";
    VkShaderModule module = create_module(vk, text, strlen(text));
    EXPECT_MESSAGES(vk, "code-not-available");
    create_compute(vk, compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module), EMPTY_LAYOUT(vk)));
    EXPECT_CLEAN(vk);
}

static VkPipelineShaderStageCreateInfo requiring(Context *vk, VkPipelineShaderStageCreateInfo stage,
                                                 uint32_t size) {
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, size};
    chain(&stage, ARENA_COPY(&vk->arena, &required, 1));
    return stage;
}

static void expect_of_subgroups(Context *vk, uint32_t width, uint32_t size,
                                VkPipelineShaderStageCreateFlags flags, const char *expected) {
    VkPipelineShaderStageCreateInfo stage =
        stage_of(vk, GLSL(comp, "layout(local_size_x_id = 0) in; void main() {}"));
    stage.pSpecializationInfo = SPECIALIZATION(vk, width);
    stage.flags = flags;
    create_compute(vk, compute_info(requiring(vk, stage, size), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, expected);
}

CASE(subgroups, required_size, "") {
    enum { SIZE = DRIVER_MIN_SUBGROUP_SIZE, WIDEST = SIZE * DRIVER_WORKGROUP_SUBGROUPS };
    const VkPipelineShaderStageCreateFlags full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    expect_of_subgroups(vk, WIDEST, SIZE, full, "");
    expect_of_subgroups(vk, SIZE, SIZE, full, "");
    expect_of_subgroups(vk, 1, DRIVER_MAX_SUBGROUP_SIZE, 0, "");
    expect_of_subgroups(vk, WIDEST + 1, SIZE, 0, "workgroup-has-too-many-subgroups:02756");
    expect_of_subgroups(vk, WIDEST - 1, SIZE, full, "workgroup-not-in-full-subgroups:02757");
    expect_of_subgroups(vk, 1, SIZE / 2, 0, "required-subgroup-size-invalid:02761");
    expect_of_subgroups(vk, 1, SIZE, VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
                        "subgroup-size-required-and-varying:02754");
    Graphics *graphics = GRAPHICS(vk, PLAIN_FRAGMENT);
    add_stage(graphics, requiring(vk, stage_of(vk, PLAIN_VERTEX), SIZE));
    create_graphics(vk, graphics);
    EXPECT_MESSAGES(vk, "required-subgroup-size-not-enabled:02755");
}

CASE(subgroups, required_size_needs_its_feature, "-subgroupSizeControl") {
    expect_of_subgroups(vk, 1, DRIVER_SUBGROUP_SIZE, 0, "required-subgroup-size-not-enabled:02755");
}

CASE(ray_tracing, deferred_library_is_known_once_it_is_complete, "") {
    VkRayTracingPipelineInterfaceCreateInfoKHR sizes = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR};
    VkRayTracingPipelineCreateInfoKHR info = *RAY_TRACING(vk, EMPTY_LAYOUT(vk), GLSL(rgen, "void main() {}"));
    info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.pLibraryInterface = &sizes;
    VkDeferredOperationKHR operation;
    DEVICE_FUNCTION(vk, vkCreateDeferredOperationKHR)(vk->device, NULL, &operation);
    OWN(vk, DEFERRED_OPERATION_KHR, operation);
    PFN_vkCreateRayTracingPipelinesKHR create = DEVICE_FUNCTION(vk, vkCreateRayTracingPipelinesKHR);
    VkPipeline library = GARBAGE, refused = GARBAGE;
    CHECK_EQUAL(create(vk->device, operation, VK_NULL_HANDLE, 1, &info, NULL, &library),
                VK_OPERATION_DEFERRED_KHR);
    CHECK_EQUAL(DEVICE_FUNCTION(vk, vkGetDeferredOperationResultKHR)(vk->device, operation), VK_NOT_READY);
    CHECK_EQUAL(DEVICE_FUNCTION(vk, vkDeferredOperationJoinKHR)(vk->device, operation), VK_SUCCESS);
    OWN(vk, PIPELINE, library);

    info.pLibraryInfo = &(VkPipelineLibraryCreateInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                          NULL, 1, &library};
    // A group may name a shader of a library.
    ((VkRayTracingShaderGroupCreateInfoKHR *)info.pGroups)->generalShader = 1;
    create_ray_tracing(vk, &info);
    EXPECT_CLEAN(vk);
    info.maxPipelineRayRecursionDepth = 2;
    CHECK_EQUAL(create(vk->device, operation, VK_NULL_HANDLE, 1, &info, NULL, &refused),
                VK_ERROR_VALIDATION_FAILED_EXT);
    EXPECT_MESSAGES(vk, "ray-library-interface-differs:03591");
    CHECK(!refused);
}

CASE(chains, unknown_structs_are_passed_over, "") {
    VkBaseOutStructure unknown[3] = {
        {VK_STRUCTURE_TYPE_MAX_ENUM - 1}, {VK_STRUCTURE_TYPE_MAX_ENUM - 2}, {VK_STRUCTURE_TYPE_MAX_ENUM - 3}};
    VkComputePipelineCreateInfo info = compute_info(inline_stage_of(vk, SUMMING), SUMS_LAYOUT(vk));
    VkShaderCreateInfoEXT shader = shader_object_of(PLAIN_COMPUTE);
    chain(&info, &unknown[0]);
    chain(&info.stage, &unknown[1]);
    chain(&shader, &unknown[2]);
    create_compute(vk, info);
    create_shader_objects(vk, 1, &shader, NULL);
    EXPECT_CLEAN(vk);
    info.layout = EMPTY_LAYOUT(vk);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
}

enum { JOINED_LIBRARY_COUNT = 2000 };

typedef struct Joining {
    Context *vk;
    VkDeferredOperationKHR operation;
    VkPipeline *created, *copied;
    atomic_uint arrivals;
} Joining;

// One thread completes the operation. The other takes the array away as soon as it hears of that.
static void join_or_watch(void *context) {
    Joining *joining = context;
    Context *vk = joining->vk;
    if (atomic_fetch_add(&joining->arrivals, 1) == 0) {
        DEVICE_FUNCTION(vk, vkDeferredOperationJoinKHR)(vk->device, joining->operation);
        return;
    }
    PFN_vkGetDeferredOperationResultKHR get_result = DEVICE_FUNCTION(vk, vkGetDeferredOperationResultKHR);
    while (get_result(vk->device, joining->operation) == VK_NOT_READY) continue;
    memcpy(joining->copied, joining->created, JOINED_LIBRARY_COUNT * sizeof(VkPipeline));
    memset(joining->created, 0, JOINED_LIBRARY_COUNT * sizeof(VkPipeline));
}

CASE(ray_tracing, deferred_operation_is_watched_by_a_second_thread, "") {
    VkRayTracingPipelineCreateInfoKHR info = *RAY_TRACING(vk, EMPTY_LAYOUT(vk), GLSL(rgen, "void main() {}"));
    info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.pLibraryInterface = &(VkRayTracingPipelineInterfaceCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR};
    VkRayTracingPipelineCreateInfoKHR *infos =
        ARENA_RAW(&vk->arena, VkRayTracingPipelineCreateInfoKHR, JOINED_LIBRARY_COUNT);
    EACH (VkRayTracingPipelineCreateInfoKHR, each, infos, JOINED_LIBRARY_COUNT) *each = info;
    Joining joining = {.vk = vk,
                       .created = ARENA_NEW(&vk->arena, VkPipeline, JOINED_LIBRARY_COUNT),
                       .copied = ARENA_NEW(&vk->arena, VkPipeline, JOINED_LIBRARY_COUNT)};
    DEVICE_FUNCTION(vk, vkCreateDeferredOperationKHR)(vk->device, NULL, &joining.operation);
    OWN(vk, DEFERRED_OPERATION_KHR, joining.operation);
    DEVICE_FUNCTION(vk, vkCreateRayTracingPipelinesKHR)
    (vk->device, joining.operation, VK_NULL_HANDLE, JOINED_LIBRARY_COUNT, infos, NULL, joining.created);
    os_run_threads(2, join_or_watch, &joining);
    EACH (VkPipeline, library, joining.copied, JOINED_LIBRARY_COUNT) OWN(vk, PIPELINE, *library);

    info.pLibraryInfo =
        &(VkPipelineLibraryCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                          .libraryCount = 1,
                                          .pLibraries = &joining.copied[JOINED_LIBRARY_COUNT - 1]};
    info.maxPipelineRayRecursionDepth = 2;
    create_ray_tracing(vk, &info);
    EXPECT_MESSAGES(vk, "ray-library-interface-differs:03591");
}
