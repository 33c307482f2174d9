#include "layer/hooks.h"

#include "layer/withheld.h"

extern const Hook instance_hooks[];
extern const Hook device_hooks[];
extern const Hook sampler_hooks[];
extern const Hook set_layout_hooks[];
extern const Hook pipeline_layout_hooks[];
extern const Hook render_pass_hooks[];
extern const Hook graphics_pipeline_hooks[];
extern const Hook pipeline_hooks[];
extern const Hook deferred_hooks[];
extern const Hook debug_hooks[];
extern const Hook module_hooks[];
extern const Hook compute_hooks[];
extern const Hook ray_tracing_hooks[];
extern const Hook shader_object_hooks[];
extern const Hook binary_hooks[];
extern const Hook data_graph_hooks[];
extern const Hook command_buffer_hooks[];
extern const Hook label_hooks[];
extern const Hook program_binding_hooks[];
extern const Hook set_binding_hooks[];
extern const Hook push_descriptor_hooks[];
extern const Hook descriptor_memory_hooks[];
extern const Hook push_constant_hooks[];
extern const Hook dynamic_state_hooks[];
extern const Hook rendering_hooks[];
extern const Hook mesh_query_hooks[];
extern const Hook draw_hooks[];
extern const Hook submission_hooks[];
extern const Hook resource_hooks[];
extern const Hook address_hooks[];
extern const Hook descriptor_set_hooks[];
extern const Hook update_hooks[];

static const Hook *const instance_lists[] = {
    instance_hooks,
    debug_hooks,
};

static const Hook *const device_lists[] = {
    device_hooks,      sampler_hooks,           set_layout_hooks,  pipeline_layout_hooks,
    render_pass_hooks, graphics_pipeline_hooks, pipeline_hooks,    deferred_hooks,
    module_hooks,      compute_hooks,           ray_tracing_hooks, binary_hooks,
    data_graph_hooks,  shader_object_hooks,
};

// Without check_draws, the application gets the next layer's own functions for these.
static const Hook *const draw_lists[] = {
    command_buffer_hooks,
    label_hooks,
    program_binding_hooks,
    set_binding_hooks,
    push_descriptor_hooks,
    descriptor_memory_hooks,
    push_constant_hooks,
    dynamic_state_hooks,
    rendering_hooks,
    mesh_query_hooks,
    draw_hooks,
    submission_hooks,
    resource_hooks,
    address_hooks,
    descriptor_set_hooks,
    update_hooks,
};

static PFN_vkVoidFunction find_hook(const Hook *const *lists, size_t count, const char *name) {
    EACH (const Hook *const, list, lists, count)
        for (const Hook *hook = *list; hook->name; hook++)
            if (strcmp(hook->name, name) == 0) return hook->function;
    return NULL;
}

PFN_vkVoidFunction find_instance_hook(const char *name) {
    return find_hook(instance_lists, COUNT_OF(instance_lists), name);
}

PFN_vkVoidFunction find_device_hook(const char *name, bool checks_draws) {
    PFN_vkVoidFunction hook = find_hook(device_lists, COUNT_OF(device_lists), name);
    return hook || !checks_draws ? hook : find_hook(draw_lists, COUNT_OF(draw_lists), name);
}

VkResult finish_creation(LayerDevice *device, Outcome outcome, VkResult result, VkObjectType type,
                         void *created) {
    if (outcome.is_withheld) {
        note_withheld(device, type);
        if (created) memset(created, 0, sizeof(uint64_t));
    }
    track_outcome(device, outcome, type, result == VK_SUCCESS ? created : NULL);
    return result;
}
