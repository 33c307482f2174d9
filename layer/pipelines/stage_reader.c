#include "layer/pipelines/stage_reader.h"

#include "layer/layouts/layouts.h"
#include "layer/modules.h"

ProgramInfo begin_pipeline(Check *check, ProgramKind kind, const void *next, VkPipelineCreateFlags flags) {
    check->match.kind = kind;
    return (ProgramInfo){.flags = pipeline_flags(next, flags)};
}

const VkSpecializationInfo *read_specialization(Check *check, const VkSpecializationInfo *info) {
    if (!info) return NULL;
    given_count(check, info->pData, info->dataSize != 0);
    return given_count(check, info->pMapEntries, info->mapEntryCount) ? info : NULL;
}

// What a stage is given takes the place of what its pipeline is.
static void read_robustness(Stage *stage, const VkPipelineRobustnessCreateInfo *info) {
    if (!info) return;
    stage->has_robust_uniform_buffers =
        info->uniformBuffers > VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED;
    stage->has_robust_storage_buffers =
        info->storageBuffers > VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED;
}

void read_stage_chain(Check *check, const ProgramInfo *program, StageInfo *stage, const void *next) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup =
        find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    stage->stage.requires_subgroup_size = subgroup;
    stage->stage.required_subgroup_size = subgroup ? subgroup->requiredSubgroupSize : 0;
    read_robustness(&stage->stage, find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO));
    read_heap_mappings(check, stage, program->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, next);
}

static void read_stage_code(Check *check, StageInfo *stage, const VkPipelineShaderStageCreateInfo *info) {
    const VkShaderModuleCreateInfo *inline_code =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    CodeSource source = {.has_module = info->module != VK_NULL_HANDLE,
                         .has_inline_code = inline_code,
                         .identifier_size = identifier ? identifier->identifierSize : 0};
    stage->source = ARENA_COPY(check->arena, &source, 1);
    if (source.has_module) {
        const KnownCode *code =
            find_tracked_for(check, VK_OBJECT_TYPE_SHADER_MODULE, HANDLE_BITS(info->module), info->stage);
        use_code(&stage->stage, code);
        stage->reported = code ? code->entry_point_findings : NULL;
    } else if (inline_code) {
        use_code(&stage->stage, read_code(check, inline_code->pCode, inline_code->codeSize, info->stage));
    } else if (source.identifier_size) {
        note_missing_code(check, "module identifiers");
    }
}

static void read_stage(Check *check, const ProgramInfo *program, bool is_from_binaries, StageInfo *stage,
                       const VkPipelineShaderStageCreateInfo *info) {
    stage->stage.entry_name = info->pName ? info->pName : "";
    stage->stage.specialization_info = read_specialization(check, info->pSpecializationInfo);
    stage->stage.allows_varying_subgroup_size =
        info->flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    stage->stage.requires_full_subgroups =
        info->flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    const VkDebugUtilsObjectNameInfoEXT *name =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (name && name->pObjectName && *name->pObjectName)
        ARRAY_PUSH(check->arena, check->objects,
                   (CheckedObject){.type = VK_OBJECT_TYPE_SHADER_MODULE,
                                   .handle = HANDLE_BITS(info->module),
                                   .stages = info->stage,
                                   .name = name->pObjectName});
    if (is_from_binaries)
        note_missing_code(check, "pipeline binaries");
    else
        read_stage_code(check, stage, info);
    if (info->pNext) read_stage_chain(check, program, stage, info->pNext);
}

void read_stages(Check *check, ProgramInfo *program, const void *next, VkShaderStageFlags expected,
                 uint32_t count, const VkPipelineShaderStageCreateInfo *infos) {
    count = given_count(check, infos, count);
    const VkPipelineBinaryInfoKHR *binaries = find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    const VkPipelineRobustnessCreateInfo *robustness =
        find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO);
    StageInfo *stages = ARENA_NEW(check->arena, StageInfo, count);
    for (uint32_t i = 0; i < count; i++) {
        stages[i].stage.kind = infos[i].stage;
        read_robustness(&stages[i].stage, robustness);
        if (expected == VK_SHADER_STAGE_ALL || infos[i].stage & expected)
            read_stage(check, program, binaries && binaries->binaryCount, &stages[i], &infos[i]);
    }
    program->stages = stages;
    program->stage_count = count;
}

void read_sole_layout(Check *check, ProgramInfo *program, VkPipelineLayout handle) {
    program->has_layout = handle != VK_NULL_HANDLE;
    if (!(program->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT))
        program->layout = find_tracked(check, VK_OBJECT_TYPE_PIPELINE_LAYOUT, HANDLE_BITS(handle));
}

void read_libraries(Check *check, ProgramInfo *program, const VkPipelineLibraryCreateInfoKHR *info) {
    if (!info) return;
    uint32_t count = given_count(check, info->pLibraries, info->libraryCount);
    const Program **libraries = ARENA_NEW(check->arena, const Program *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Program *found = find_tracked(check, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(info->pLibraries[i]));
        // An application may link a pipeline of another kind, or one that is no library.
        if (found && found->kind == check->match.kind && found->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR)
            libraries[i] = found;
    }
    program->libraries = libraries;
    program->library_count = count;
}
