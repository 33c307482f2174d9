// One message a cause, at the earliest call that can decide it.
#include "tests/conformance/cases/graphics.h"

#define TOO_LARGE GLSL(comp, "layout(local_size_x = 1024, local_size_y = 1024) in; void main() {}")
#define TOO_LARGE_ID "workgroup-size-limit:06432"

CASE(earliest_call, limit_of_the_only_entry_point_is_reported_with_the_module, "") {
    module_of(vk, TOO_LARGE);
    EXPECT_MESSAGES(vk, TOO_LARGE_ID);
}

CASE(earliest_call, constant_that_does_not_matter_delays_nothing, "") {
    module_of(vk, GLSL(comp,
                       "layout(constant_id = 0) const int N = 1; shared int cells[N];"
                       "layout(local_size_x = 1024, local_size_y = 1024) in; void main() { cells[0] = 1; }"));
    EXPECT_MESSAGES(vk, TOO_LARGE_ID);
}

CASE(earliest_call, default_that_a_pipeline_can_replace_waits_for_it, "") {
    VkPipelineShaderStageCreateInfo stage =
        stage_of(vk, GLSL(comp, "layout(constant_id = 0) const int N = 100000; shared int cells[N];"
                                "void main() { cells[0] = 1; }"));
    EXPECT_CLEAN(vk);
    create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "shared-memory-limit:06530");
}

#define UNUSED_SHARED GLSL_FOR(comp, 1.1, names, "shared int scratch[65536]; void main() {}")

CASE(earliest_call, pipelines_do_not_repeat_what_their_module_was_told, "maintenance5") {
    KHRONOS_DIFFERS("it counts unused variables, but the specification counts only active ones");
    VkPipelineShaderStageCreateInfo stage = stage_of(vk, UNUSED_SHARED);
    EXPECT_MESSAGES(vk, "shared-memory-unused-past-limit");
    EXPECT_WORDS(vk, "scratch");
    create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk)));
    EXPECT_CLEAN(vk);
    create_compute(vk, compute_info(inline_stage_of(vk, UNUSED_SHARED), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "shared-memory-unused-past-limit");
}

CASE(earliest_call, withheld_module_causes_no_second_error, "-maintenance5 -graphicsPipelineLibrary") {
    KHRONOS_DIFFERS("it reports the null module as well");
    VkPipelineShaderStageCreateInfo stage = stage_of(vk, TOO_LARGE);
    EXPECT_MESSAGES(vk, TOO_LARGE_ID);
    CHECK(!create_compute(vk, compute_info(stage, EMPTY_LAYOUT(vk))));
    EXPECT_MESSAGES(vk, "withheld-after-earlier-call");
}

CASE(earliest_call, withheld_set_layout_causes_no_second_error, "-graphicsPipelineLibrary") {
    KHRONOS_DIFFERS("it reports the null layouts as well");
    VkDescriptorSetLayout set = SET_LAYOUT(vk, BINDING(0, SAMPLER, 1, ALL), BINDING(0, SAMPLER, 1, ALL));
    EXPECT_MESSAGES(vk, ":00279");
    VkPipelineLayout layout = SETS_LAYOUT(vk, set);
    EXPECT_MESSAGES(vk, "withheld-after-earlier-call");
    CHECK(!create_compute(vk, compute_info(stage_of(vk, PLAIN_COMPUTE), layout)));
    EXPECT_MESSAGES(vk, "withheld-after-earlier-call");
}

CASE(earliest_call, dynamic_topology_keeps_its_class_without_the_extension, "1.3 -all") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
    graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    EXPECT_PIPELINE(vk, graphics, "point-size-unwritten:08773");
}
