#include "interface_match/device/shader.h"

static OperationCheck *const operation_checks[OPERATION_KIND_COUNT] = {
    [OPERATION_ATOMIC] = check_atomic_support,
    [OPERATION_MEMORY_SCOPE] = check_memory_scope_support,
    [OPERATION_CLOCK] = check_clock_scope,
    [OPERATION_GROUP] = check_group_support,
    [OPERATION_FMA] = check_fma_support,
    [OPERATION_FAST_MATH] = check_fast_math_support,
    [OPERATION_FORWARD_REFERENCE] = check_forward_reference,
    [OPERATION_NARROW_STORAGE] = check_narrow_storage,
    [OPERATION_SIZED_COPY] = check_sized_copy,
    [OPERATION_DESCRIPTOR_MEMBER] = check_descriptor_member,
    [OPERATION_TEXEL_OFFSET] = check_texel_offset,
    [OPERATION_IMAGE_WRITE] = check_written_texel,
    [OPERATION_IMAGE_FILTER] = check_image_filter,
    [OPERATION_INTERPOLATION] = check_interpolation_offset,
    [OPERATION_CAPTURED_OUTPUT] = check_output_capture,
    [OPERATION_STREAM] = check_emitted_stream,
    [OPERATION_VECTOR_TYPE] = check_vector_length,
    [OPERATION_VECTOR_OFFSET] = check_vector_offset,
};

static StageCheck *const stage_checks[] = {
    check_mode_support,     check_float_controls,   check_storage_writes,
    check_interface_limits, check_workgroup_limits, check_mesh_limits,
    check_tile_shading,     check_tensor_support,   check_block_ranges,
};

// These find nothing in an entry point that has no operations.
static StageCheck *const stage_operation_checks[] = {
    check_subgroup_stage, check_wide_indices,          check_transform_feedback,
    check_ray_operands,   check_matrix_configurations, check_vector_configurations,
};

static DeviceShader whole_module(const Match *match, const Reflection *reflection) {
    const Device *device = match->device;
    return (DeviceShader){.match = match,
                          .features = &device->features,
                          .properties = &device->properties,
                          .limits = &device->limits,
                          .reflection = reflection};
}

// An operation is checked with its module, unless it has to wait for the specialization values.
static void check_operation(DeviceShader *shader, const Operation *operation) {
    OperationCheck *check = operation_checks[operation->kind];
    if (check && operation->is_specialized == (shader->stage != NULL)) check(shader, operation);
}

void check_module_against_device(const Match *match, const Reflection *reflection) {
    DeviceShader shader = whole_module(match, reflection);
    check_capabilities(match, reflection);
    check_module_modes(&shader);
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count)
        if (variable->type) check_variable_features(&shader, variable);
    if (!reflection->entry_point_count || !reflection->entry_points->operations) return;
    const ModuleOperations *module = reflection->entry_points->operations->module;
    EACH (const Operation, operation, module->operations, module->operation_count)
        check_operation(&shader, operation);
}

void check_stage_against_device(const Match *match, const Stage *stage) {
    if (!stage->entry) return;
    DeviceShader shader = whole_module(match, stage->reflection);
    shader.stage = stage;
    shader.entry = stage->entry;
    shader.specialization = &stage->specialization;
    shader.operations = entry_operations(match->arena, stage->entry);
    for (size_t i = 0; i < COUNT_OF(stage_checks); i++) stage_checks[i](&shader);
    if (!shader.operations.count) return;
    ARRAY_EACH (const Operation *, operation, shader.operations) check_operation(&shader, *operation);
    for (size_t i = 0; i < COUNT_OF(stage_operation_checks); i++) stage_operation_checks[i](&shader);
}
