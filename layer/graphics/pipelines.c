#include "layer/graphics/pipelines.h"

#include "layer/graphics/state_reader.h"
#include "layer/stage_reader.h"

// False if it links none.
static bool read_libraries(Check *check, const void *next, Arena *arena, GraphicsPipeline *pipeline) {
    const VkPipelineLibraryCreateInfoKHR *info =
        find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (!info || !info->libraryCount) return false;
    const GraphicsPipeline **libraries = ARENA_RAW(arena, const GraphicsPipeline *, info->libraryCount);
    EACH (const VkPipeline, handle, info->pLibraries, info->libraryCount) {
        const GraphicsPipeline *library = find_tracked(check, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(*handle));
        if (library) libraries[pipeline->library_count++] = library;
    }
    pipeline->libraries = libraries;
    // An unknown library may have a mesh stage or a rasterizer discard, which would make other state ignored.
    if (pipeline->library_count != info->libraryCount) pipeline->subsets &= SUBSET_PRE_RASTERIZATION;
    return true;
}

static void read_stages(Check *check, const VkGraphicsPipelineCreateInfo *info, const PipelineTraits *traits,
                        GraphicsPipeline *pipeline) {
    VkShaderStageFlags expected = stages_of_subsets(pipeline->subsets);
    if (!expected || !info->pStages) return;
    Stage *stages = ARENA_RAW(traits->arena, Stage, info->stageCount);
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &info->pStages[i];
        stages[i] =
            stage->stage & expected ? read_stage(check, traits, stage) : (Stage){.kind = stage->stage};
    }
    pipeline->stages = stages;
    pipeline->stage_count = info->stageCount;
}

static void check_pipeline(Check *check, const VkGraphicsPipelineCreateInfo *info) {
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_GRAPHICS, info->pNext, info->flags);
    bool is_library = traits.flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
    const VkGraphicsPipelineLibraryCreateInfoEXT *named =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);

    GraphicsPipeline *pipeline = ARENA_NEW(traits.arena, GraphicsPipeline, 1);
    pipeline->flags = traits.flags;
    pipeline->names_its_subsets = named;
    if (named) pipeline->subsets = named->flags & ALL_SUBSETS;
    bool links = read_libraries(check, info->pNext, traits.arena, pipeline);
    if (!named && !links && !is_library) pipeline->subsets = ALL_SUBSETS;

    if (pipeline->subsets & SHADER_SUBSETS || (links && !is_library)) {
        pipeline->has_layout = info->layout;
        pipeline->layout = find_tracked(check, VK_OBJECT_TYPE_PIPELINE_LAYOUT, HANDLE_BITS(info->layout));
    }
    read_stages(check, info, &traits, pipeline);
    read_graphics_state(check, info, is_library ? traits.arena : NULL, pipeline);
    check_graphics_pipeline(&check->match, pipeline);
    if (is_library) check->kept = pipeline;
}

// Each shader group is a pipeline with some other state. The first has the pipeline's own.
void check_graphics_create_info(Check *check, const void *create_info) {
    VkGraphicsPipelineCreateInfo info = *(const VkGraphicsPipelineCreateInfo *)create_info;
    check_pipeline(check, &info);
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
        find_chained(info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    for (uint32_t i = 1; groups && !check->kept && i < groups->groupCount; i++) {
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
