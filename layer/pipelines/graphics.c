// Graphics pipelines and their libraries.
#include "layer/pipelines/create_infos.h"

#include "layer/graphics/state_reader.h"
#include "layer/pipelines/programs.h"
#include "layer/pipelines/stage_reader.h"

static uint32_t own_subsets(const VkGraphicsPipelineLibraryCreateInfoEXT *named, const ProgramInfo *program) {
    if (!named)
        return program->library_count || program->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR ? 0
                                                                                               : ALL_SUBSETS;
    // An unknown library may have a mesh stage or a rasterizer discard, which would make other state ignored.
    EACH (const Program *const, library, program->libraries, program->library_count)
        if (!*library) return named->flags & SUBSET_PRE_RASTERIZATION;
    return named->flags & ALL_SUBSETS;
}

static void check_pipeline(Check *check, const VkGraphicsPipelineCreateInfo *info) {
    ProgramInfo program = begin_pipeline(check, PROGRAM_GRAPHICS, info->pNext, info->flags);
    bool is_library = program.flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
    read_libraries(check, &program,
                   find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR));
    const VkGraphicsPipelineLibraryCreateInfoEXT *named =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    // Its padding is hashed too.
    GraphicsPipeline *pipeline = ARENA_NEW(check->arena, GraphicsPipeline, 1);
    pipeline->names_its_subsets = named;
    pipeline->subsets = own_subsets(named, &program);
    program.graphics = pipeline;

    if (pipeline->subsets & SHADER_SUBSETS || (program.library_count && !is_library)) {
        program.has_layout = info->layout;
        program.layout = find_tracked(check, VK_OBJECT_TYPE_PIPELINE_LAYOUT, HANDLE_BITS(info->layout));
    }
    if (pipeline->subsets & SHADER_SUBSETS)
        read_stages(check, &program, info->pNext, stages_of_subsets(pipeline->subsets), info->stageCount,
                    info->pStages);
    read_graphics_state(check, info, &program, pipeline);
    keep_program(check, &program);
}

// Each shader group is a pipeline with some other state. The first has the pipeline's own.
void check_graphics_create_info(Check *check, const void *create_info) {
    VkGraphicsPipelineCreateInfo info = *(const VkGraphicsPipelineCreateInfo *)create_info;
    check_pipeline(check, &info);
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
        find_chained(info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    if (!groups || !given_count(check, groups->pGroups, groups->groupCount) ||
        pipeline_flags(info.pNext, info.flags) & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR)
        return;
    for (uint32_t i = 1; i < groups->groupCount; i++) {
        const VkGraphicsShaderGroupCreateInfoNV *group = &groups->pGroups[i];
        info.stageCount = group->stageCount;
        info.pStages = group->pStages;
        info.pVertexInputState = group->pVertexInputState;
        info.pTessellationState = group->pTessellationState;
        Report *report = add_report(check);
        report->part = arena_printf(check->arena, "pGroups[%u]", i);
        check->match.findings = &report->findings;
        check_pipeline(check, &info);
    }
}

PIPELINES_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, check_graphics_create_info)

const Hook graphics_pipeline_hooks[] = {HOOK(CreateGraphicsPipelines), {0}};
