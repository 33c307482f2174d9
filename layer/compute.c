#include "interface_match/layout/checks.h"
#include "interface_match/resources/resources.h"
#include "interface_match/routes/stage_info.h"
#include "layer/pipelines.h"
#include "layer/stage_reader.h"

void check_compute_info(Check *check, const void *create_info) {
    const VkComputePipelineCreateInfo *info = create_info;
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_COMPUTE, info->pNext, info->flags);
    Stage stage = read_stage(check, &traits, &info->stage);
    const PipelineLayout *layout = read_sole_layout(check, &traits, info->layout);
    check_compute_stage(&check->match, &stage);
    check_resources(&check->match, &stage, 1, layout);
    check_resource_conflicts(&check->match, &stage, 1);
    if (layout) check_stage_resource_count(&check->match, layout, stage.kind);
}

PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, check_compute_info)

const Hook compute_hooks[] = {HOOK(CreateComputePipelines), {0}};
