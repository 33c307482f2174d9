#include "interface_match/pipelines/shader_object.h"

#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/stages/stage_info.h"
#include "shader_object_rules.h"

#define CONTROL VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT
#define EVALUATION VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT
#define GEOMETRY VK_SHADER_STAGE_GEOMETRY_BIT
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT
#define FLAG(name) VK_SHADER_CREATE_##name##_BIT_EXT, "VK_SHADER_CREATE_" #name "_BIT_EXT"

static void check_device(const Match *match, const Stage *stage) {
    const Device *device = match->device;
    if (!device->features.shaderObject)
        report_fault(match, FAULT(&rule_shader_objects_not_enabled, .stages = stage->kind),
                     "the feature `shaderObject` is not enabled");
    if (!is_power_of_two(stage->kind)) return;
    bool is_compute = stage->kind == VK_SHADER_STAGE_COMPUTE_BIT;
    if ((is_compute || stage->kind & LINKABLE_STAGES) &&
        !(device->queue_flags & (is_compute ? VK_QUEUE_COMPUTE_BIT : VK_QUEUE_GRAPHICS_BIT)))
        report_fault(
            match,
            FAULT(&rule_shader_object_without_queue, .stages = stage->kind, .vuid = is_compute ? 9670 : 9671),
            "a %s shader needs a %s queue family, and the device has none", stage_name(stage->kind),
            is_compute ? "compute" : "graphics");
    bool is_subpass = stage->kind == VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI;
    if (is_subpass || stage->kind == VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI)
        report_fault(match,
                     FAULT(&rule_shader_object_stage_unsupported, .stages = stage->kind,
                           .vuid = is_subpass ? 8425 : 8426),
                     "a %s stage cannot be a shader object", stage_name(stage->kind));
}

static void check_flags(const Match *match, const ShaderObject *shader) {
    const DeviceFeatures *features = &match->device->features;
    const struct Flag {
        VkShaderCreateFlagsEXT bit;
        const char *name;
        VkShaderStageFlags stages;
        uint32_t stage_number;
        const char *feature;
        bool has_feature;
        uint32_t feature_number;
    } flags[] = {
        {FLAG(LINK_STAGE), LINKABLE_STAGES, 8412},
        {FLAG(NO_TASK_SHADER), VK_SHADER_STAGE_MESH_BIT_EXT, 8414},
        {FLAG(DISPATCH_BASE), VK_SHADER_STAGE_COMPUTE_BIT, 8485},
        {FLAG(FRAGMENT_SHADING_RATE_ATTACHMENT), FRAGMENT, 8486, "attachmentFragmentShadingRate",
         features->attachmentFragmentShadingRate, 8487},
        {FLAG(FRAGMENT_DENSITY_MAP_ATTACHMENT), FRAGMENT, 8488, "fragmentDensityMap",
         features->fragmentDensityMap, 8489},
        {FLAG(INDIRECT_BINDABLE), 0, 0, "deviceGeneratedCommands", features->deviceGeneratedCommands, 11005},
        {FLAG(64_BIT_INDEXING), 0, 0, "shader64BitIndexing", features->shader64BitIndexing, 11758},
    };
    const Stage *stage = &shader->stage;
    EACH (const struct Flag, flag, flags, COUNT_OF(flags)) {
        if (!(shader->flags & flag->bit)) continue;
        if (flag->stages && !(stage->kind & flag->stages))
            report_fault(
                match,
                FAULT(&rule_shader_flag_on_wrong_stage, .stages = stage->kind, .vuid = flag->stage_number),
                "the %s shader has %s, which is only for: %s", stage_name(stage->kind), flag->name,
                stage_names(match->arena, flag->stages));
        if (flag->feature && !flag->has_feature)
            report_fault(
                match,
                FAULT(&rule_shader_flag_not_enabled, .stages = stage->kind, .vuid = flag->feature_number),
                "the %s shader has %s, but `%s` is not enabled", stage_name(stage->kind), flag->name,
                flag->feature);
    }
}

static void check_next_stages(const Match *match, const ShaderObject *shader) {
    static const struct Successors {
        VkShaderStageFlagBits kind;
        VkShaderStageFlags allowed;
        uint32_t number;
    } successors[] = {
        {VK_SHADER_STAGE_VERTEX_BIT, CONTROL | GEOMETRY | FRAGMENT, 8427},
        {CONTROL, EVALUATION, 8430},
        {EVALUATION, GEOMETRY | FRAGMENT, 8431},
        {GEOMETRY, FRAGMENT, 8433},
        {FRAGMENT, 0, 8434},
        {VK_SHADER_STAGE_COMPUTE_BIT, 0, 8434},
        {VK_SHADER_STAGE_TASK_BIT_EXT, VK_SHADER_STAGE_MESH_BIT_EXT, 8435},
        {VK_SHADER_STAGE_MESH_BIT_EXT, FRAGMENT, 8436},
    };
    const Stage *stage = &shader->stage;
    const char *name = stage_name(stage->kind);
    VkShaderStageFlags next = shader->next_stages;
    EACH (const struct Successors, row, successors, COUNT_OF(successors)) {
        if (row->kind != stage->kind || !(next & ~row->allowed)) continue;
        report_fault(match, FAULT(&rule_next_stage_impossible, .stages = stage->kind, .vuid = row->number),
                     "`nextStage` of the %s shader has %s, but what can follow it is: %s", name,
                     stage_names(match->arena, next & ~row->allowed),
                     stage_names(match->arena, row->allowed));
        next &= row->allowed;
    }
    if (next & (CONTROL | EVALUATION) && !match->device->features.tessellationShader)
        report_fault(match, FAULT(&rule_next_stage_not_enabled, .stages = stage->kind, .vuid = 8428),
                     "`nextStage` of the %s shader has %s, but `tessellationShader` is not enabled", name,
                     stage_names(match->arena, next & (CONTROL | EVALUATION)));
    if (next & GEOMETRY && !match->device->features.geometryShader)
        report_fault(match, FAULT(&rule_next_stage_not_enabled, .stages = stage->kind, .vuid = 8429),
                     "`nextStage` of the %s shader has geometry, but `geometryShader` is not enabled", name);
}

static void check_absent_with_heaps(const Match *match, const Stage *stage, const char *member,
                                    uint32_t number) {
    report_fault(match,
                 FAULT(&rule_shader_object_has_heaps_and_layout, .stages = stage->kind, .vuid = number),
                 "the %s shader uses descriptor heaps, so %s", stage_name(stage->kind), member);
}

static void check_heap_layout(const Match *match, const ShaderObject *shader) {
    const Stage *stage = &shader->stage;
    if (shader->set_layout_count)
        check_absent_with_heaps(match, stage, "`setLayoutCount` must be 0", 11290);
    else if (shader->has_set_layout_pointer)
        check_absent_with_heaps(match, stage, "`pSetLayouts` must be NULL", 11291);
    if (shader->push_range_count)
        check_absent_with_heaps(match, stage, "`pushConstantRangeCount` must be 0", 11370);
    else if (shader->has_push_range_pointer)
        check_absent_with_heaps(match, stage, "`pPushConstantRanges` must be NULL", 11371);
}

static void check_entry(const Match *match, const ShaderObject *shader) {
    const Stage *stage = &shader->stage;
    const EntryPoint *entry = stage->entry;
    if (stage->kind == CONTROL && !find_execution_mode(entry, SpvExecutionModeOutputVertices))
        report_fault(match,
                     FAULT(&rule_shader_object_tessellation_mode_missing, .stage = stage, .vuid = 12226),
                     "the tessellation control shader does not give its output patch size");
    if (stage->kind == EVALUATION && !find_execution_mode(entry, SpvExecutionModeTriangles) &&
        !find_execution_mode(entry, SpvExecutionModeQuads) &&
        !find_execution_mode(entry, SpvExecutionModeIsolines))
        report_fault(match,
                     FAULT(&rule_shader_object_tessellation_mode_missing, .stage = stage, .vuid = 8872),
                     "the tessellation evaluation shader does not choose among triangles, "
                     "quads and isolines");
    if (shader->flags & VK_SHADER_CREATE_INDIRECT_BINDABLE_BIT_EXT &&
        find_execution_mode(entry, SpvExecutionModeXfb))
        report_fault(match, FAULT(&rule_indirect_shader_object_uses_xfb, .stage = stage),
                     "the %s shader uses transform feedback, so it cannot be indirectly bindable",
                     stage_name(stage->kind));
    if (stage->kind != VK_SHADER_STAGE_MESH_BIT_EXT ||
        shader->flags & VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT)
        return;
    const VariableUse *draw_index = find_builtin(entry, SpvStorageClassInput, SpvBuiltInDrawIndex).use;
    if (draw_index)
        report_fault(match,
                     FAULT(&rule_mesh_shader_object_draw_index, .stage = stage,
                           .variable = draw_index->variable,
                           .help = "create it with VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT, or pass the "
                                   "index in the task payload"),
                     "the mesh shader declares `DrawIndex`, but may be used after a task shader");
}

void check_shader_object(const Match *match, const ShaderObject *shader) {
    check_device(match, &shader->stage);
    check_flags(match, shader);
    check_next_stages(match, shader);
    uint32_t alignment = shader->is_binary ? 16 : 4;
    if (shader->code_misalignment % alignment)
        report_fault(match,
                     FAULT(&rule_shader_code_misaligned, .stages = shader->stage.kind,
                           .vuid = shader->is_binary ? 8492 : 8493),
                     "`pCode` of the %s shader is not aligned to the %u bytes that %s needs",
                     stage_name(shader->stage.kind), alignment, shader->is_binary ? "a binary" : "SPIR-V");
    if (shader->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT) check_heap_layout(match, shader);
    if (shader->stage.entry) check_entry(match, shader);
}
