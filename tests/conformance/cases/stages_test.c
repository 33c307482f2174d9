// What a stage's create info asks for, as a pipeline's stage and as a shader object.
#include "tests/conformance/harness/case.h"

#define SIZED_ARRAY                                                                                          \
    GLSL(comp,                                                                                               \
         "layout(constant_id = 0) const int length = 4; layout(constant_id = 1) const bool fast = false;"    \
         "shared float cells[length - 1]; void main() { if (fast) cells[0] = 1; }")
#define NARROW GLSL(comp, "layout(local_size_x = 3) in; void main() {}")
#define EMPTY_FRAGMENT GLSL(frag, "void main() {}")

enum { VARYING = 1, FULL = 2 };

typedef struct StageCase {
    const char *name, *needs;
    Shader shader;
    const char *in_pipeline, *as_object; // the second is the first if it is NULL
    const char *words;
    const char *entry_name;
    VkSpecializationMapEntry entries[2]; // to the first of size 0
    uint32_t data[2];
    uint32_t subgroups, subgroup_size;
    VkShaderStageFlagBits kind; // the shader's if it is 0
} StageCase;

static const StageCase stage_cases[] = {
    {"misspelt_entry", "", PLAIN_COMPUTE, "entry-point-not-found:00707", "entry-point-not-found:08440",
     "set `pName` to \"main\"", "mian"},
    {"entry_of_other_stage", "", EMPTY_FRAGMENT, "entry-point-not-found:00707", "entry-point-not-found:08440",
     "`main` is a fragment shader", .kind = VK_SHADER_STAGE_COMPUTE_BIT},
    {"specialized", "", SIZED_ARRAY, "", .entries = {{0, 0, 4}, {1, 4, 4}}, .data = {2, 1}},
    {"overlapping_and_unused_entries", "", SIZED_ARRAY, "", .entries = {{0, 0, 4}, {9, 1, 7}}, .data = {2}},
    {"entry_starts_outside", "", SIZED_ARRAY, "specialization-entry-outside-data:00773",
     .entries = {{0, 8, 4}}},
    {"entry_ends_outside", "", SIZED_ARRAY, "specialization-entry-outside-data:00774",
     .entries = {{0, 5, 4}}},
    {"entry_repeated", "", SIZED_ARRAY, "specialization-id-repeated:04911",
     .entries = {{1, 0, 4}, {1, 4, 4}}},
    {"entry_too_wide", "", SIZED_ARRAY, "specialization-size-differs:00776", NULL, "`length`",
     .entries = {{0, 0, 8}}},
    {"one_byte_boolean", "", SIZED_ARRAY, "specialization-size-differs:00776", NULL, "VkBool32",
     .entries = {{1, 0, 1}}},
    {"specialized_to_an_empty_array", "", SIZED_ARRAY, "specialized-module-invalid:06849",
     "specialized-module-invalid:08460", .entries = {{0, 0, 4}}, .data = {1}},
    {"varying_subgroups", "subgroupSizeControl", NARROW, "", .subgroups = VARYING},
    {"varying_subgroups_off", "-subgroupSizeControl", NARROW, "varying-subgroup-size-not-enabled:02784",
     "varying-subgroup-size-not-enabled:09404", .subgroups = VARYING},
    {"full_subgroups", "computeFullSubgroups", GLSL(comp, "layout(local_size_x = 128) in; void main() {}"),
     "", .subgroups = FULL},
    {"full_subgroups_off", "-computeFullSubgroups", NARROW, "full-subgroups-not-enabled:02785",
     "full-subgroups-not-enabled:09405", .subgroups = FULL},
    {"full_subgroups_of_vertices", "computeFullSubgroups", PLAIN_VERTEX,
     "full-subgroups-without-workgroup:08988", "full-subgroups-without-workgroup:08992", .subgroups = FULL},
    {"partial_subgroup", "computeFullSubgroups", NARROW, "workgroup-not-in-full-subgroups:02759",
     "workgroup-not-in-full-subgroups:08417", "is 3 wide", .subgroups = FULL},
    {"partial_varying_subgroup", "computeFullSubgroups subgroupSizeControl", NARROW,
     "workgroup-not-in-full-subgroups:02758", "workgroup-not-in-full-subgroups:08416",
     .subgroups = FULL | VARYING},
    {"odd_subgroup_size", "subgroupSizeControl", NARROW, "required-subgroup-size-invalid:02760",
     .subgroup_size = 12},
    {"huge_subgroup_size", "subgroupSizeControl", NARROW, "required-subgroup-size-invalid:02762",
     .subgroup_size = 256},
};

static VkSpecializationInfo *values_of(Context *vk, const StageCase *row) {
    uint32_t count = (row->entries[0].size != 0) + (row->entries[1].size != 0);
    VkSpecializationInfo info = {count, row->entries, sizeof row->data, row->data};
    return count ? ARENA_COPY(&vk->arena, &info, 1) : NULL;
}

static void *subgroup_size_of(Context *vk, const StageCase *row) {
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, row->subgroup_size};
    return row->subgroup_size ? ARENA_COPY(&vk->arena, &info, 1) : NULL;
}

static void expect_outcome(Context *vk, const StageCase *row, const char *expected) {
    if (*expected)
        EXPECT_MESSAGES(vk, expected);
    else
        EXPECT_CLEAN(vk);
    if (row->words) EXPECT_WORDS(vk, row->words);
}

static void in_pipeline(Context *vk, const void *data) {
    const StageCase *row = data;
    VkPipelineShaderStageCreateInfo stage = stage_of(vk, row->shader);
    stage.pNext = subgroup_size_of(vk, row);
    stage.flags = row->subgroups;
    stage.pSpecializationInfo = values_of(vk, row);
    if (row->kind) stage.stage = row->kind;
    if (row->entry_name) stage.pName = row->entry_name;
    if (stage.stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk)));
    } else {
        Graphics *graphics = GRAPHICS(vk, PLAIN_FRAGMENT);
        add_stage(graphics, stage);
        create_graphics(vk, graphics);
    }
    expect_outcome(vk, row, row->in_pipeline);
}

static void as_object(Context *vk, const void *data) {
    const StageCase *row = data;
    if (!context_has(vk, "shaderObject")) {
        test_skip("the device lacks shaderObject");
        return;
    }
    VkShaderCreateInfoEXT info = shader_object_of(row->shader);
    info.pNext = subgroup_size_of(vk, row);
    info.flags = (row->subgroups & VARYING ? VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT : 0) |
                 (row->subgroups & FULL ? VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT : 0);
    info.pSpecializationInfo = values_of(vk, row);
    if (row->kind) info.stage = row->kind;
    if (row->entry_name) info.pName = row->entry_name;
    create_shader_objects(vk, 1, &info, NULL);
    expect_outcome(vk, row, row->as_object ? row->as_object : row->in_pipeline);
}

TEST_REGISTRATION {
    EACH (const StageCase, row, stage_cases, COUNT_OF(stage_cases)) {
        case_register("pipeline_stage", row->name, __FILE__, __LINE__, row->needs, in_pipeline, row);
        case_register("object_stage", row->name, __FILE__, __LINE__, row->needs, as_object, row);
    }
}

CASE(compute, needs_a_compute_stage, "") {
    create_compute(vk, compute_info(stage_of(vk, EMPTY_FRAGMENT), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "compute-pipeline-of-other-stage:00701");
}

CASE(compute, needs_a_single_stage, "") {
    VkPipelineShaderStageCreateInfo stage = stage_info(VK_SHADER_STAGE_ALL, module_of(vk, PLAIN_COMPUTE));
    KHRONOS_DIFFERS("it cites stage-parameter, but 00706 names VK_SHADER_STAGE_ALL");
    create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "stage-not-single:00706");
}

CASE(compute, needs_a_layout, OWN_DEVICE) {
    create_compute(vk, compute_info(stage_of(vk, PLAIN_COMPUTE), VK_NULL_HANDLE));
    EXPECT_MESSAGES(vk, "pipeline-needs-layout:11367");
}

CASE(compute, heaps_replace_the_layout, "descriptorHeap") {
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, PLAIN_COMPUTE), EMPTY_LAYOUT(vk));
    use_flags2(vk, &info, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "pipeline-has-heaps-and-layout:11311");
    info.layout = VK_NULL_HANDLE;
    create_compute(vk, info);
    EXPECT_CLEAN(vk);
}

CASE(compute, specialized_descriptor_count_meets_the_layout, "") {
    Shader shader = GLSL(
        comp,
        "layout(constant_id = 0) const int count = 9;"
        "layout(binding = 0) buffer Sums { uint sum; } sums[count * 2]; void main() { sums[0].sum = 1; }");
    VkComputePipelineCreateInfo info =
        compute_info(stage_of(vk, shader), BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 4, COMPUTE_BIT)));
    info.stage.pSpecializationInfo = SPECIALIZATION(vk, 2);
    create_compute(vk, info);
    EXPECT_CLEAN(vk);
    info.stage.pSpecializationInfo = SPECIALIZATION(vk, 3);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, ":VkComputePipelineCreateInfo-layout-07991");
}

CASE(compute, only_the_chosen_entry_point_counts, "") {
    Shader shader = ASSEMBLY(
        comp, 1.0,
        "OpCapability Shader\n OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %idle \"main\"\n OpEntryPoint GLCompute %busy \"busy\"\n"
        "OpExecutionMode %idle LocalSize 1 1 1\n OpExecutionMode %busy LocalSize 1 1 1\n"
        "OpDecorate %sampler DescriptorSet 0\n OpDecorate %sampler Binding 0\n"
        "%void = OpTypeVoid\n %function = OpTypeFunction %void\n %type = OpTypeSampler\n"
        "%pointer = OpTypePointer UniformConstant %type\n %sampler = OpVariable %pointer UniformConstant\n"
        "%idle = OpFunction %void None %function\n %1 = OpLabel\n OpReturn\n OpFunctionEnd\n"
        "%busy = OpFunction %void None %function\n %2 = OpLabel\n %3 = OpLoad %type %sampler\n OpReturn\n "
        "OpFunctionEnd");
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, shader), EMPTY_LAYOUT(vk));
    info.basePipelineHandle = GARBAGE;
    info.stage.pSpecializationInfo = &(VkSpecializationInfo){0, GARBAGE, 0, GARBAGE};
    create_compute(vk, info);
    EXPECT_CLEAN(vk);
    info.stage.pName = "busy";
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, ":VkComputePipelineCreateInfo-layout-07988");
}
