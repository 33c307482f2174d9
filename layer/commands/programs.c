// Binding pipelines and shader objects.
#include "layer/commands/command_buffer.h"

static bool bind_pipeline(CommandBuffer *commands, VkPipelineBindPoint where, VkPipeline handle) {
    static const ProgramKind kinds[POINT_COUNT] = {[POINT_GRAPHICS] = PROGRAM_GRAPHICS,
                                                   [POINT_COMPUTE] = PROGRAM_COMPUTE,
                                                   [POINT_RAY_TRACING] = PROGRAM_RAY_TRACING};
    BindPoint *point = bind_point(commands, where);
    if (!point) return true;
    const DrawNeeds *needs = find_used(commands, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(handle));
    if (needs && (needs->program->kind != kinds[point - commands->points] ||
                  needs->program->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR))
        needs = NULL;
    point->pipeline = (BoundProgram){HANDLE_BITS(handle), needs};
    point->shader_stages = 0;
    point->dirty |= DIRTY_PROGRAMS;
    return true;
}

// Only the first group's shaders are kept.
static bool bind_shader_group(CommandBuffer *commands, VkPipelineBindPoint where, VkPipeline handle,
                              uint32_t group) {
    bind_pipeline(commands, where, handle);
    BindPoint *point = bind_point(commands, where);
    if (point && group) point->pipeline.needs = NULL;
    return true;
}

static bool bind_shaders(CommandBuffer *commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *handles) {
    for (uint32_t i = 0; stages && i < count; i++) {
        if (!is_power_of_two(stages[i]) || !(stages[i] & SHADER_OBJECT_STAGES)) continue;
        uint64_t handle = handles ? HANDLE_BITS(handles[i]) : 0;
        const DrawNeeds *needs = handle ? find_used(commands, VK_OBJECT_TYPE_SHADER_EXT, handle) : NULL;
        if (needs && needs->program->stage_kinds != stages[i]) needs = NULL;
        commands->shaders[lowest_set_bit(stages[i])] = (BoundProgram){handle, needs};
        BindPoint *point =
            &commands->points[stages[i] == VK_SHADER_STAGE_COMPUTE_BIT ? POINT_COMPUTE : POINT_GRAPHICS];
        point->pipeline = (BoundProgram){0};
        point->shader_stages |= stages[i];
        point->dirty |= DIRTY_PROGRAMS;
    }
    return true;
}

COMMAND_HOOK(CmdBindPipeline, (VkPipelineBindPoint point, VkPipeline pipeline), (point, pipeline),
             bind_pipeline(commands, point, pipeline))
COMMAND_HOOK(CmdBindPipelineShaderGroupNV, (VkPipelineBindPoint point, VkPipeline pipeline, uint32_t group),
             (point, pipeline, group), bind_shader_group(commands, point, pipeline, group))
COMMAND_HOOK(CmdBindShadersEXT,
             (uint32_t count, const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders),
             (count, stages, shaders), bind_shaders(commands, count, stages, shaders))

const Hook program_binding_hooks[] = {
    HOOK(CmdBindPipeline), HOOK(CmdBindPipelineShaderGroupNV), HOOK(CmdBindShadersEXT), {0}};
