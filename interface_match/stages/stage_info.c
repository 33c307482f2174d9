#include "interface_match/stages/stage_info.h"

#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "stage_info_rules.h"

#include <inttypes.h>

#define WORKGROUP_STAGES                                                                                     \
    (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT)

static void check_identifier(const Match *match, const Stage *stage, CodeSource source) {
    const char *name = stage_name(stage->kind);
    if (source.has_inline_code)
        report_fault(match, FAULT(&rule_stage_code_given_twice, .stages = stage->kind, .vuid = 6844),
                     "the %s stage has both a module identifier and a chained VkShaderModuleCreateInfo",
                     name);
    if (source.has_module)
        report_fault(match, FAULT(&rule_stage_code_given_twice, .stages = stage->kind, .vuid = 6848),
                     "the %s stage has both a module identifier and a module", name);
    if (!match->device->features.shaderModuleIdentifier)
        report_fault(match, FAULT(&rule_module_identifier_not_enabled, .stages = stage->kind),
                     "the %s stage has a module identifier, but `shaderModuleIdentifier` is not enabled",
                     name);
    if (!(stage->pipeline_flags & VK_PIPELINE_CREATE_2_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT))
        report_fault(match, FAULT(&rule_module_identifier_may_need_compiling, .stages = stage->kind),
                     "the %s stage has a module identifier, but the pipeline lacks "
                     "VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT",
                     name);
}

void check_code_source(const Match *match, const Stage *stage, CodeSource source) {
    const DeviceFeatures *features = &match->device->features;
    bool can_chain_code = features->maintenance5 || features->graphicsPipelineLibrary;
    if (source.identifier_size)
        check_identifier(match, stage, source);
    else if (!source.has_module && !source.has_inline_code)
        report_fault(
            match,
            FAULT(&rule_stage_has_no_code, .vuid = can_chain_code ? 6845 : 8771, .stages = stage->kind),
            "the %s stage has neither a module nor a chained VkShaderModuleCreateInfo",
            stage_name(stage->kind));
    else if (!source.has_module && !can_chain_code)
        report_fault(match, FAULT(&rule_stage_needs_module, .stages = stage->kind),
                     "the %s stage has no module, and code can be chained to it only with `maintenance5` or "
                     "`graphicsPipelineLibrary`",
                     stage_name(stage->kind));
}

static void check_kind(const Match *match, const Stage *stage) {
    if (!is_power_of_two(stage->kind)) {
        report_fault(match, FAULT(&rule_stage_not_single, .stages = stage->kind),
                     "`stage` must be one stage, but it is %s", stage_names(match->arena, stage->kind));
        return;
    }
    const DeviceFeatures *features = &match->device->features;
    const struct Need {
        VkShaderStageFlags stages;
        bool is_met;
        const char *feature;
        uint32_t in_pipeline, in_shader_object;
    } needs[] = {
        {VK_SHADER_STAGE_GEOMETRY_BIT, features->geometryShader, "geometryShader", 704, 8420},
        {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
         features->tessellationShader, "tessellationShader", 705, 8419},
        {VK_SHADER_STAGE_MESH_BIT_EXT, features->meshShader || features->meshShaderNV, "meshShader", 2091,
         8422},
        {VK_SHADER_STAGE_TASK_BIT_EXT, features->taskShader || features->taskShaderNV, "taskShader", 2092,
         8421},
        {VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI, features->clustercullingShader, "clustercullingShader",
         7813},
    };
    EACH (const struct Need, need, needs, COUNT_OF(needs)) {
        uint32_t number = match->kind == PROGRAM_SHADER_OBJECT ? need->in_shader_object : need->in_pipeline;
        if (stage->kind & need->stages && !need->is_met && number)
            report_fault(match, FAULT(&rule_stage_not_enabled, .stages = stage->kind, .vuid = number),
                         "a %s stage needs the feature `%s`, which is not enabled", stage_name(stage->kind),
                         need->feature);
    }
}

static void check_subgroup_flags(const Match *match, const Stage *stage) {
    const DeviceFeatures *features = &match->device->features;
    const char *name = stage_name(stage->kind);
    if (stage->allows_varying_subgroup_size && !features->subgroupSizeControl)
        report_fault(match, FAULT(&rule_varying_subgroup_size_not_enabled, .stages = stage->kind),
                     "the %s stage allows a varying subgroup size, but `subgroupSizeControl` is not enabled",
                     name);
    if (stage->requires_full_subgroups && !features->computeFullSubgroups)
        report_fault(match, FAULT(&rule_full_subgroups_not_enabled, .stages = stage->kind),
                     "the %s stage requires full subgroups, but `computeFullSubgroups` is not enabled", name);
    if (stage->requires_full_subgroups && !(stage->kind & WORKGROUP_STAGES))
        report_fault(match, FAULT(&rule_full_subgroups_without_workgroup, .stages = stage->kind),
                     "the %s stage requires full subgroups, which only compute, task and mesh stages can",
                     name);
}

static void check_required_size(const Match *match, const Stage *stage) {
    const DeviceProperties *properties = &match->device->properties;
    const char *name = stage_name(stage->kind);
    uint32_t size = stage->required_subgroup_size;
    bool has_control = match->device->features.subgroupSizeControl;
    if (match->kind != PROGRAM_SHADER_OBJECT) {
        if (stage->allows_varying_subgroup_size)
            report_fault(match, FAULT(&rule_subgroup_size_required_and_varying, .stages = stage->kind),
                         "the %s stage both requires a subgroup size of %u and allows it to vary", name,
                         size);
        if (!has_control)
            report_fault(match, FAULT(&rule_required_subgroup_size_not_enabled, .stages = stage->kind),
                         "the %s stage requires a subgroup size, but `subgroupSizeControl` is not enabled",
                         name);
        else if (!(properties->requiredSubgroupSizeStages & stage->kind))
            report_fault(
                match, FAULT(&rule_required_subgroup_size_not_enabled, .stages = stage->kind),
                "the %s stage requires a subgroup size, but `requiredSubgroupSizeStages` has only %s", name,
                stage_names(match->arena, properties->requiredSubgroupSizeStages));
    }
    uint32_t number = !is_power_of_two(size)               ? 2760
                      : !has_control                       ? 0
                      : size < properties->minSubgroupSize ? 2761
                      : size > properties->maxSubgroupSize ? 2762
                                                           : 0;
    if (number)
        report_fault(match,
                     FAULT(&rule_required_subgroup_size_invalid, .stages = stage->kind, .vuid = number),
                     "the %s stage requires a subgroup size of %u, but the device takes powers of two "
                     "from %u to %u",
                     name, size, properties->minSubgroupSize, properties->maxSubgroupSize);
}

static void check_full_subgroups(const Match *match, const Stage *stage, uint32_t width) {
    const DeviceProperties *properties = &match->device->properties;
    bool is_object = match->kind == PROGRAM_SHADER_OBJECT;
    struct {
        const char *name;
        uint32_t size, number;
    } subgroup = {"subgroupSize", properties->subgroupSize, is_object ? 8417 : 2759};
    if (stage->allows_varying_subgroup_size) {
        subgroup.name = "maxSubgroupSize";
        subgroup.size = properties->maxSubgroupSize;
        subgroup.number = is_object ? 8416 : 2758;
    } else if (stage->requires_subgroup_size) {
        subgroup.name = "requiredSubgroupSize";
        subgroup.size = is_object ? 0 : stage->required_subgroup_size;
        subgroup.number = 2757;
    }
    if (!is_power_of_two(subgroup.size) || width % subgroup.size == 0) return;
    report_fault(match, FAULT(&rule_workgroup_not_in_full_subgroups, .stage = stage, .vuid = subgroup.number),
                 "the %s stage requires full subgroups, but its workgroup is %u wide, which is "
                 "not a multiple of `%s` (%u)",
                 stage_name(stage->kind), width, subgroup.name, subgroup.size);
}

static void check_workgroup(const Match *match, const Stage *stage) {
    const Amount *size = stage->entry->workgroup_size;
    if (stage->requires_full_subgroups && match->device->features.computeFullSubgroups &&
        amount_is_known(&stage->specialization, size[0]))
        check_full_subgroups(match, stage, amount_of(&stage->specialization, size[0]));
    if (!stage->required_subgroup_size || match->kind == PROGRAM_SHADER_OBJECT) return;
    uint64_t invocations = 1;
    for (int axis = 0; axis < 3; axis++)
        invocations = saturate(invocations * amount_of(&stage->specialization, size[axis]));
    uint32_t most_subgroups = match->device->properties.maxComputeWorkgroupSubgroups;
    if (invocations > (uint64_t)stage->required_subgroup_size * most_subgroups)
        report_fault(match, FAULT(&rule_workgroup_has_too_many_subgroups, .stage = stage),
                     "the %s stage's workgroup of %" PRIu64 " does not fit in "
                     "`maxComputeWorkgroupSubgroups` (%u) subgroups of the required size %u",
                     stage_name(stage->kind), invocations, most_subgroups, stage->required_subgroup_size);
}

void check_stage_info(const Match *match, const Stage *stage) {
    check_kind(match, stage);
    check_subgroup_flags(match, stage);
    if (stage->requires_subgroup_size) check_required_size(match, stage);
    if (stage->entry && stage->kind & WORKGROUP_STAGES) check_workgroup(match, stage);
}

void check_layout_presence(const Match *match, VkPipelineCreateFlags2 flags, bool has_layout) {
    bool uses_heaps = flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    if (uses_heaps && has_layout)
        report_fault(match,
                     FAULT(&rule_pipeline_has_heaps_and_layout, .vuid_of = create_info_name(match->kind)),
                     "the pipeline uses descriptor heaps, so `layout` must be VK_NULL_HANDLE");
    if (!uses_heaps && !has_layout)
        report_fault(match, FAULT(&rule_pipeline_needs_layout, .vuid_of = create_info_name(match->kind)),
                     "`layout` is VK_NULL_HANDLE, but the pipeline does not use descriptor heaps");
}

void check_compute_stage(const Match *match, const Stage *stage) {
    // VK_HUAWEI_subpass_shading makes its pipelines with the same command.
    bool is_subpass =
        stage->kind == VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI && match->device->features.subpassShading;
    if (stage->kind != VK_SHADER_STAGE_COMPUTE_BIT && !is_subpass && is_power_of_two(stage->kind))
        report_fault(match, FAULT(&rule_compute_pipeline_of_other_stage, .stages = stage->kind),
                     "a compute pipeline is given a %s stage", stage_name(stage->kind));
}
