#include "layer/stage_reader.h"

#include "interface_match/device/checks.h"
#include "interface_match/layout/checks.h"
#include "interface_match/resources/resources.h"
#include "interface_match/routes/stage_info.h"
#include "layer/layouts/layouts.h"
#include "layer/modules.h"

PipelineTraits read_pipeline_traits(Check *check, Route route, const void *next,
                                    VkPipelineCreateFlags flags) {
    check->match.route = route;
    const VkPipelineBinaryInfoKHR *binaries = find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    PipelineTraits traits = {pipeline_flags(next, flags), binaries && binaries->binaryCount, check->arena};
    if (traits.flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR) traits.arena = keep_arena(check);
    return traits;
}

void finish_stage(Check *check, Arena *arena, Stage *stage, const void *next) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup =
        find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    stage->requires_subgroup_size = subgroup;
    stage->required_subgroup_size = subgroup ? subgroup->requiredSubgroupSize : 0;
    if (!stage->entry_name) stage->entry_name = "";
    Match keeping = check->match;
    keeping.arena = arena;
    resolve_stage(&keeping, stage);
    stage->entry_name = stage->entry ? stage->entry->name : arena_string(arena, stage->entry_name);
    stage->specialization_info = NULL;
    bool is_known_good = has_passed(&check->match, stage->key);
    if (!is_known_good) check_stage_info(&check->match, stage);
    read_heap_mappings(check, stage, next);
    if (is_known_good) return;
    check_stage_against_device(&check->match, stage);
    note_pass(&check->match, stage->key);
}

static const KnownCode *find_code(Check *check, const Stage *stage,
                                  const VkPipelineShaderStageCreateInfo *info) {
    const VkShaderModuleCreateInfo *inline_code =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    CodeSource source = {info->module != VK_NULL_HANDLE, inline_code,
                         identifier ? identifier->identifierSize : 0};
    check_code_source(&check->match, stage, source);
    if (source.has_module)
        return find_tracked_for(check, VK_OBJECT_TYPE_SHADER_MODULE, HANDLE_BITS(info->module), info->stage);
    if (inline_code) return read_code(check, inline_code->pCode, inline_code->codeSize, info->stage);
    if (source.identifier_size) note_missing_code(check, "module identifiers");
    return NULL;
}

Stage read_stage(Check *check, const PipelineTraits *pipeline, const VkPipelineShaderStageCreateInfo *info) {
    Stage stage = {
        .kind = info->stage,
        .entry_name = info->pName,
        .specialization_info = info->pSpecializationInfo,
        .allows_varying_subgroup_size =
            info->flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
        .requires_full_subgroups = info->flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
        .pipeline_flags = pipeline->flags,
    };
    const VkDebugUtilsObjectNameInfoEXT *name =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (name && name->pObjectName && *name->pObjectName)
        ARRAY_PUSH(check->arena, check->objects,
                   (CheckedObject){VK_OBJECT_TYPE_SHADER_MODULE, HANDLE_BITS(info->module), info->stage,
                                   name->pObjectName});
    if (pipeline->is_from_binaries) {
        note_missing_code(check, "pipeline binaries");
    } else {
        use_code(&stage, find_code(check, &stage, info));
    }
    finish_stage(check, pipeline->arena, &stage, info->pNext);
    return stage;
}

const PipelineLayout *read_sole_layout(Check *check, const PipelineTraits *pipeline,
                                       VkPipelineLayout handle) {
    check_layout_presence(&check->match, pipeline->flags, handle != VK_NULL_HANDLE);
    if (pipeline->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT) return NULL;
    return find_tracked(check, VK_OBJECT_TYPE_PIPELINE_LAYOUT, HANDLE_BITS(handle));
}

void check_use_of_layout(const Match *match, const Stage *stages, uint32_t count,
                         const PipelineLayout *layout) {
    VkShaderStageFlags kinds = 0;
    EACH (const Stage, stage, stages, count) kinds |= stage->kind;
    check_resources(match, stages, count, layout);
    check_resource_conflicts(match, stages, count);
    if (layout) check_stage_resource_count(match, layout, kinds);
}

const Stage *read_unordered_stages(Check *check, PipelineTraits pipeline, const PipelineLayout *layout,
                                   uint32_t count, const VkPipelineShaderStageCreateInfo *infos) {
    pipeline.arena = check->arena;
    Stage *stages = ARENA_RAW(check->arena, Stage, count);
    for (uint32_t i = 0; i < count; i++) stages[i] = read_stage(check, &pipeline, &infos[i]);
    check_use_of_layout(&check->match, stages, count, layout);
    return stages;
}
