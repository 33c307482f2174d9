#include "layer/stage_reader.h"

PipelineTraits read_pipeline_traits(Check *check, Route route, const void *next,
                                    VkPipelineCreateFlags flags) {
    check->match.route = route;
    const VkPipelineBinaryInfoKHR *binaries = find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    PipelineTraits traits = {pipeline_flags(next, flags), binaries && binaries->binaryCount, check->arena};
    if (traits.flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR) traits.arena = keep_arena(check);
    return traits;
}

Stage read_stage(Check *check, const PipelineTraits *pipeline, const VkPipelineShaderStageCreateInfo *info) {
    (void)check;
    return (Stage){.kind = info->stage, .entry_name = arena_string(pipeline->arena, info->pName)};
}
