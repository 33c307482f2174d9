// Binding pipelines and shader objects.
#include "interface_match/bound_graphics/shader_binding.h"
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
    if (needs && needs->program->graphics)
        commands->graphics.is_set &= ~needs->program->graphics->owners.static_states;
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

// Past this some stage is named twice, which is then reported.
enum { BINDING_LIMIT = 2 * SHADER_SLOT_COUNT };

typedef struct ShaderBindings {
    uint32_t count;
    ShaderBinding items[BINDING_LIMIT];
} ShaderBindings;

static void say_bindings_are_invalid(Check *check, const void *context) {
    const ShaderBindings *bindings = context;
    check_shader_bindings(&check->match, bindings->items, bindings->count);
}

// False if the call is to be withheld.
static COLD bool judge_shader_bindings(CommandBuffer *commands, uint32_t count,
                                       const VkShaderStageFlagBits *stages, const VkShaderEXT *handles) {
    ShaderBindings bindings = {.count = MIN(count, BINDING_LIMIT)};
    for (uint32_t i = 0; i < bindings.count; i++) {
        const DrawNeeds *needs = handles && handles[i]
                                     ? find_used(commands, VK_OBJECT_TYPE_SHADER_EXT, HANDLE_BITS(handles[i]))
                                     : NULL;
        bindings.items[i] =
            (ShaderBinding){.stage = stages[i], .created_for = needs ? needs->program->stage_kinds : 0};
    }
    Call call = call_in(commands, COMMAND_NAME("vkCmdBindShadersEXT", "vkCmdBindShadersEXT"));
    judge_call(&call, key_with_bytes(1, &bindings, sizeof bindings), say_bindings_are_invalid, &bindings);
    return !call.is_withheld;
}

static bool bind_shaders(CommandBuffer *commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *handles) {
    VkShaderStageFlags named = 0, given = 0;
    bool is_suspect = false;
    for (uint32_t i = 0; stages && i < count; i++) {
        bool takes_shader = is_power_of_two(stages[i]) && stages[i] & SHADER_OBJECT_STAGES;
        is_suspect |= !takes_shader || named & stages[i];
        if (!takes_shader) continue;
        named |= stages[i];
        uint64_t handle = handles ? HANDLE_BITS(handles[i]) : 0;
        const DrawNeeds *needs = handle ? find_used(commands, VK_OBJECT_TYPE_SHADER_EXT, handle) : NULL;
        if (handle) given |= stages[i];
        if (needs && needs->program->stage_kinds != stages[i]) {
            is_suspect = true;
            needs = NULL;
        }
        commands->shaders[lowest_set_bit(stages[i])] = (BoundProgram){handle, needs};
        BindPoint *point =
            &commands->points[stages[i] == VK_SHADER_STAGE_COMPUTE_BIT ? POINT_COMPUTE : POINT_GRAPHICS];
        point->pipeline = (BoundProgram){0};
        point->shader_stages |= stages[i];
        point->dirty |= DIRTY_PROGRAMS;
    }
    is_suspect |= given & VK_SHADER_STAGE_VERTEX_BIT && given & MESH_STAGES;
    return !is_suspect || judge_shader_bindings(commands, count, stages, handles);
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
