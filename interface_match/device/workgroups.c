// A workgroup's size and memory against the device's limits.
#include "interface_match/device/shader.h"

#include "shader_val/specialize/spelling.h"
#include "workgroups_rules.h"

enum { LISTED_VARIABLE_LIMIT = 16 };

static void check_size(DeviceShader *shader, const Trait *axes, Trait invocations, uint32_t first_vuid) {
    static const char *const names[] = {"the workgroup size in x", "the workgroup size in y",
                                        "the workgroup size in z"};
    const EntryPoint *entry = shader->entry;
    uint32_t sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sizes[axis] = amount_of(shader->specialization, entry->workgroup_size[axis]);
        require_at_most(shader,
                        DEVICE_FAULT(shader, &rule_workgroup_size_limit, .vuid = first_vuid + axis,
                                     .origin = entry->origin),
                        names[axis], sizes[axis], axes[axis]);
    }
    uint32_t product = workgroup_invocations(shader);
    if (product <= invocations.value) return;
    const char *what =
        arena_printf(shader->match->arena, "the number of invocations in a workgroup of %u x %u x %u",
                     sizes[0], sizes[1], sizes[2]);
    require_at_most(
        shader,
        DEVICE_FAULT(shader, &rule_workgroup_size_limit, .vuid = first_vuid + 3, .origin = entry->origin),
        what, product, invocations);
}

static bool takes_storage(const VariableUse *use, SpvStorageClass storage_class) {
    return use->variable->storage_class == storage_class && use->variable->type && use->access & ACCESS_USED;
}

uint64_t storage_size(const DeviceShader *shader, SpvStorageClass storage_class) {
    uint64_t size = 0;
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        if (!takes_storage(use, storage_class)) continue;
        const ShaderType *type = use->variable->type;
        TypeMeasure measure = measure_type(shader->specialization, type);
        // Blocks alias each other.
        bool is_block = type->opcode == SpvOpTypeStruct && type->flags & QUALIFIER_BLOCK;
        size = is_block ? MAX(size, measure.size) : round_up(size, measure.alignment) + measure.size;
    }
    return size;
}

static const char *list_shared_variables(DeviceShader *shader) {
    Text table = {.arena = shader->match->arena};
    uint32_t count = 0;
    text_printf(&table, "%10s  variable\n", "bytes");
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        if (!takes_storage(use, SpvStorageClassWorkgroup) || count++ >= LISTED_VARIABLE_LIMIT) continue;
        const ShaderType *type = use->variable->type;
        text_printf(&table, "%10u  %s\n", measure_type(shader->specialization, type).size,
                    spell_declaration(table.arena, shader->specialization, type, use->variable->name));
    }
    if (count > LISTED_VARIABLE_LIMIT)
        text_printf(&table, "%10s  and %u more\n", "", count - LISTED_VARIABLE_LIMIT);
    return text_string(&table);
}

// True if it is too large.
static bool check_shared_memory(DeviceShader *shader, uint32_t vuid, const char *what, uint64_t size,
                                Trait limit) {
    if (saturate(size) <= limit.value) return false;
    return !require_at_most(shader,
                            DEVICE_FAULT(shader, &rule_shared_memory_limit, .vuid = vuid,
                                         .detail = list_shared_variables(shader)),
                            what, size, limit);
}

static const char shared_bytes[] = "the size of shared memory in bytes";
static const char shared_and_payload_bytes[] = "the size of the task payload and shared memory in bytes";

static void check_compute_workgroup(DeviceShader *shader) {
    check_size(shader, (Trait[])AXES(LIMIT, shader, maxComputeWorkGroupSize),
               LIMIT(shader, maxComputeWorkGroupInvocations), 6429);
    uint64_t shared = storage_size(shader, SpvStorageClassWorkgroup);
    Trait limit = LIMIT(shader, maxComputeSharedMemorySize);
    if (!check_shared_memory(shader, 6530, shared_bytes, shared, limit) && has_workgroup_matrix(shader))
        check_shared_memory(
            shader, 10168,
            "the size of shared memory in bytes, with what is reserved for cooperative matrices,",
            shared + shader->properties->cooperativeMatrixWorkgroupScopeReservedSharedMemory, limit);
}

static void check_task_workgroup(DeviceShader *shader) {
    check_size(shader, (Trait[])AXES(PROPERTY, shader, maxTaskWorkGroupSize),
               PROPERTY(shader, maxTaskWorkGroupInvocations), 7291);
    uint64_t shared = storage_size(shader, SpvStorageClassWorkgroup);
    uint64_t payload = storage_size(shader, SpvStorageClassTaskPayloadWorkgroupEXT);
    Origin origin = shader->entry->origin;
    bool is_reported =
        check_shared_memory(shader, 8759, shared_bytes, shared, PROPERTY(shader, maxTaskSharedMemorySize));
    if (require_at_most(
            shader, DEVICE_FAULT(shader, &rule_task_payload_limit, .vuid = 8758, .origin = origin),
            "the size of the task payload in bytes", payload, PROPERTY(shader, maxTaskPayloadSize)) &&
        !is_reported)
        require_at_most(
            shader, DEVICE_FAULT(shader, &rule_task_payload_limit, .vuid = 8760, .origin = origin),
            shared_and_payload_bytes, shared + payload, PROPERTY(shader, maxTaskPayloadAndSharedMemorySize));
}

static void check_mesh_workgroup(DeviceShader *shader) {
    check_size(shader, (Trait[])AXES(PROPERTY, shader, maxMeshWorkGroupSize),
               PROPERTY(shader, maxMeshWorkGroupInvocations), 7295);
    uint64_t shared = storage_size(shader, SpvStorageClassWorkgroup);
    if (!check_shared_memory(shader, 8754, shared_bytes, shared, PROPERTY(shader, maxMeshSharedMemorySize)))
        require_at_most(shader, DEVICE_FAULT(shader, &rule_task_payload_limit, .vuid = 8755),
                        shared_and_payload_bytes,
                        shared + storage_size(shader, SpvStorageClassTaskPayloadWorkgroupEXT),
                        PROPERTY(shader, maxMeshPayloadAndSharedMemorySize));
}

void check_workgroup_limits(DeviceShader *shader) {
    switch (shader->entry->model) {
    case SpvExecutionModelGLCompute: check_compute_workgroup(shader); break;
    case SpvExecutionModelTaskEXT: check_task_workgroup(shader); break;
    case SpvExecutionModelMeshEXT: check_mesh_workgroup(shader); break;
    default: break;
    }
}
