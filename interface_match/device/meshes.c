// What task and mesh shaders launch and output, against the device's limits.
#include "interface_match/device/shader.h"

#include "meshes_rules.h"
#include "shader_val/specialize/slots.h"

static void check_launch(DeviceShader *shader, const Operation *launch) {
    static const char *const names[] = {"the number of mesh workgroups in x",
                                        "the number of mesh workgroups in y",
                                        "the number of mesh workgroups in z"};
    const Trait limits[] = AXES(PROPERTY, shader, maxMeshWorkGroupCount);
    uint64_t total = 1;
    for (uint32_t axis = 0, count; axis < 3; axis++) {
        bool is_known = read_argument(shader, launch, axis, &count);
        if (is_known && !require_at_most(shader,
                                         DEVICE_FAULT(shader, &rule_mesh_group_count_limit,
                                                      .vuid = 7299 + axis, .origin = launch->origin),
                                         names[axis], count, limits[axis]))
            is_known = false;
        total = is_known ? (uint64_t)saturate(total) * count : 0;
    }
    require_at_most(
        shader, DEVICE_FAULT(shader, &rule_mesh_group_count_limit, .vuid = 7302, .origin = launch->origin),
        "the number of mesh workgroups", total, PROPERTY(shader, maxMeshWorkGroupTotalCount));
}

// `counts` are of vertices and of primitives, here and below.
static void check_output_counts(DeviceShader *shader, const Operation *setting, const uint32_t *counts) {
    for (uint32_t i = 0, count; i < 2; i++)
        if (read_argument(shader, setting, i, &count) && count > counts[i])
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_mesh_output_count_too_high, .vuid = 7332 + i,
                                      .origin = setting->origin),
                         "the mesh shader outputs %u %s, but declares at most %u", count,
                         i ? "primitives" : "vertices", counts[i]);
}

// By the specification's formula, for one view and with only the built-ins that are written.
static uint64_t output_size(DeviceShader *shader, const uint32_t *counts) {
    static const SpvBuiltIn builtins[2][4] = {
        {SpvBuiltInPosition, SpvBuiltInPointSize, SpvBuiltInClipDistance, SpvBuiltInCullDistance},
        {SpvBuiltInPrimitiveId, SpvBuiltInLayer, SpvBuiltInViewportIndex, SpvBuiltInPrimitiveShadingRateKHR},
    };
    const uint32_t granularities[] = {shader->properties->meshOutputPerVertexGranularity,
                                      shader->properties->meshOutputPerPrimitiveGranularity};
    uint64_t scalars[2] = {0, 0}, size = 0;
    uint32_t last_location = ABSENT;
    SlotArray slots =
        interface_slots(shader->match->arena, shader->specialization, shader->entry, SpvStorageClassOutput);
    ARRAY_EACH (const InterfaceSlot, slot, slots) {
        if (slot->location != last_location) scalars[(slot->flags & QUALIFIER_PER_PRIMITIVE) != 0] += 4;
        last_location = slot->location;
    }
    for (uint32_t i = 0; i < 2; i++) {
        EACH (const SpvBuiltIn, builtin, builtins[i], COUNT_OF(builtins[i])) {
            BuiltinUse found = find_builtin(shader->entry, SpvStorageClassOutput, *builtin);
            if (found.is_written) scalars[i] += builtin_components(shader, found);
        }
        size +=
            saturate((uint64_t)saturate(scalars[i] * 4) * saturate(round_up(counts[i], granularities[i])));
    }
    return size;
}

static void check_output_memory(DeviceShader *shader, const uint32_t *counts) {
    Origin origin = shader->entry->origin;
    uint64_t size = output_size(shader, counts);
    if (require_at_most(
            shader, DEVICE_FAULT(shader, &rule_mesh_output_memory_limit, .vuid = 8756, .origin = origin),
            "the size of the mesh outputs in bytes", size, PROPERTY(shader, maxMeshOutputMemorySize)))
        require_at_most(shader,
                        DEVICE_FAULT(shader, &rule_mesh_output_memory_limit, .vuid = 8757, .origin = origin),
                        "the size of the task payload and the mesh outputs in bytes",
                        size + storage_size(shader, SpvStorageClassTaskPayloadWorkgroupEXT),
                        PROPERTY(shader, maxMeshPayloadAndOutputMemorySize));
}

static void check_mesh_outputs(DeviceShader *shader) {
    uint32_t counts[2];
    if (!read_mode(shader, SpvExecutionModeOutputVertices, &counts[0]) ||
        !read_mode(shader, SpvExecutionModeOutputPrimitivesEXT, &counts[1]))
        return;
    const DeviceProperties *properties = shader->properties;
    bool is_nv = shader->entry->model == SpvExecutionModelMeshNV;
    const Trait limits[] = {
        {"maxMeshOutputVertices",
         is_nv ? properties->maxMeshOutputVerticesNV : properties->maxMeshOutputVertices},
        {"maxMeshOutputPrimitives",
         is_nv ? properties->maxMeshOutputPrimitivesNV : properties->maxMeshOutputPrimitives},
    };
    bool fits = true;
    for (uint32_t i = 0; i < 2; i++)
        fits &= require_at_most(
            shader, DEVICE_FAULT(shader, &rule_mesh_output_limit, .vuid = (is_nv ? 7113 : 7115) + i),
            i ? "the mesh shader's largest primitive count" : "the mesh shader's largest vertex count",
            counts[i], limits[i]);
    if (is_nv) return;
    BuiltinUse rate = find_builtin(shader->entry, SpvStorageClassOutput, SpvBuiltInPrimitiveShadingRateKHR);
    if (rate.use)
        require_feature(
            shader, DEVICE_FAULT(shader, &rule_mesh_shading_rate_not_enabled, .variable = rate.use->variable),
            "declaring a primitive's shading rate in a mesh shader",
            FEATURE(shader, primitiveFragmentShadingRateMeshShader));
    if (fits) check_output_memory(shader, counts);
    EACH_OPERATION(setting, shader, OPERATION_MESH_COUNTS) check_output_counts(shader, setting, counts);
}

void check_mesh_limits(DeviceShader *shader) {
    if (shader->stage->kind == VK_SHADER_STAGE_MESH_BIT_EXT) check_mesh_outputs(shader);
    if (shader->entry->model != SpvExecutionModelTaskEXT) return;
    EACH_OPERATION(launch, shader, OPERATION_MESH_COUNTS) check_launch(shader, launch);
}
