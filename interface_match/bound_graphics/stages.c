// Which stages are bound, against the command that draws and the device's features.
#include "interface_match/bound_graphics/checks.h"

static uint64_t key_of_pipeline_stages(const GraphicsDraw *draw) {
    if (!draw->pipeline) return 0;
    VkShaderStageFlags kinds = draw->pipeline->owners.stage_kinds;
    bool has_query = draw->state->has_mesh_query;
    bool fits = draw->draws_meshes ? !(kinds & PRIMITIVE_STAGES) : !(kinds & MESH_STAGES) && !has_query;
    return fits ? 0
                : key_with_value(draw->pipeline->keys.pre_rasterization | 1,
                                 (uint64_t)kinds << 2 | draw->draws_meshes << 1 | has_query);
}

static void check_pipeline_stages(const Match *match, const GraphicsDraw *draw) {
    VkShaderStageFlags kinds = draw->pipeline->owners.stage_kinds;
    VkShaderStageFlags foreign = kinds & (draw->draws_meshes ? PRIMITIVE_STAGES : MESH_STAGES);
    if (foreign)
        report_fault(
            match,
            FAULT(&rule_stages_not_for_command, .vuid = draw->draws_meshes ? 6480 : 6481, .stages = foreign),
            "the command draws %s, but the pipeline has the stages: %s",
            draw->draws_meshes ? "meshes" : "vertices", stage_names(match->arena, foreign));
    else
        report_fault(match, FAULT(&rule_mesh_query_without_meshes, .help = "end the query before this draw"),
                     "a query that counts mesh shading is active, but the pipeline has the stages: %s",
                     stage_names(match->arena, kinds & PRIMITIVE_STAGES));
}

const GraphicsDrawCheck pipeline_stages_check = {key_of_pipeline_stages, check_pipeline_stages};

static bool check_stages_are_named(const Match *match, const GraphicsDraw *draw) {
    if (!draw->named_stages)
        return report_fault(
            match,
            FAULT(&rule_shader_stage_not_bound, .vuid = 8684,
                  .help = "bind them in this command buffer, and again after vkCmdExecuteCommands"),
            "neither a graphics pipeline nor shader objects are bound");
    const DeviceFeatures *features = &match->device->features;
    const struct DueStage {
        VkShaderStageFlagBits kind;
        uint32_t vuid;
        bool is_due;
    } stages[] = {
        {VK_SHADER_STAGE_VERTEX_BIT, 8684, true},
        {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, 8685, features->tessellationShader},
        {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, 8686, features->tessellationShader},
        {VK_SHADER_STAGE_GEOMETRY_BIT, 8687, features->geometryShader},
        {VK_SHADER_STAGE_FRAGMENT_BIT, 8688, true},
        {VK_SHADER_STAGE_TASK_BIT_EXT, 8689, features->taskShader},
        {VK_SHADER_STAGE_MESH_BIT_EXT, 8690, features->meshShader},
    };
    EACH (const struct DueStage, stage, stages, COUNT_OF(stages)) {
        if (!stage->is_due || draw->named_stages & stage->kind) continue;
        const char *help = arena_printf(
            match->arena, "pass %s to vkCmdBindShadersEXT, with VK_NULL_HANDLE if the stage is not used",
            name_of_VkShaderStageFlagBits(stage->kind));
        report_fault(match, FAULT(&rule_shader_stage_not_bound, .vuid = stage->vuid, .help = help),
                     "nothing has been bound to the %s stage, not even VK_NULL_HANDLE",
                     stage_name(stage->kind));
    }
    // A stage that is not named may only have been forgotten, so the rest can be judged if a first one is
    // there.
    return draw->named_stages & VK_SHADER_STAGE_VERTEX_BIT ||
           draw->shader_stages & VK_SHADER_STAGE_MESH_BIT_EXT;
}

static bool check_task_presence(const Match *match, const GraphicsDraw *draw) {
    const Program *mesh = draw->shaders[lowest_set_bit(VK_SHADER_STAGE_MESH_BIT_EXT)];
    if (!mesh || !match->device->features.taskShader) return true;
    bool wants_task = !(mesh->shader_object->flags & VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT);
    if (wants_task == ((draw->shader_stages & VK_SHADER_STAGE_TASK_BIT_EXT) != 0)) return true;
    return report_fault(
        match, FAULT(&rule_task_shader_presence, .vuid = wants_task ? 8694 : 8695, .stage = mesh->stages),
        "the mesh shader was created %s VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT, but %s task shader is bound",
        wants_task ? "without" : "with", wants_task ? "no" : "a");
}

bool check_shader_object_stages(const Match *match, const GraphicsDraw *draw) {
    if (!check_stages_are_named(match, draw)) return false;
    const DeviceFeatures *features = &match->device->features;
    VkShaderStageFlags bound = draw->shader_stages, mesh_stages = bound & MESH_STAGES;
    bool has_vertex = bound & VK_SHADER_STAGE_VERTEX_BIT, has_mesh = bound & VK_SHADER_STAGE_MESH_BIT_EXT;
    if (has_vertex && mesh_stages)
        return report_fault(match,
                            FAULT(&rule_vertex_or_mesh_shader, .vuid = 8696,
                                  .stages = mesh_stages | VK_SHADER_STAGE_VERTEX_BIT,
                                  .help = "bind VK_NULL_HANDLE to the stages that this draw does not use"),
                            "a vertex shader is bound together with: %s",
                            stage_names(match->arena, mesh_stages));
    if (!has_vertex && !has_mesh) {
        bool has_choice = features->taskShader || features->meshShader;
        return report_fault(match,
                            FAULT(has_choice ? &rule_vertex_or_mesh_shader : &rule_invalid_as_pipeline,
                                  .vuid = has_choice ? 8693 : 0),
                            "neither a vertex nor a mesh shader is bound");
    }
    if (!draw->draws_meshes && mesh_stages)
        return report_fault(match, FAULT(&rule_stages_not_for_command, .vuid = 8885, .stages = mesh_stages),
                            "the command draws vertices, but shaders are bound to: %s",
                            stage_names(match->arena, mesh_stages));
    if (draw->draws_meshes && !has_mesh)
        return report_fault(
            match, FAULT(&rule_stages_not_for_command, .vuid = 10680, .stages = VK_SHADER_STAGE_VERTEX_BIT),
            "the command draws meshes, but a vertex shader is bound and no mesh shader");
    return check_task_presence(match, draw);
}
