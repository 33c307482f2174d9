// A workgroup's size and memory against the device's limits.
#include "interface_match/device/shader.h"

#include "shader_val/specialize/memory.h"
#include "shader_val/specialize/spelling.h"
#include "workgroups_rules.h"

#include <inttypes.h>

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

// Before SPIR-V 1.4 an entry point lists no shared variables, so only a sole one is known to own them all.
static VariableList declared_shared_variables(const DeviceShader *shader) {
    const Reflection *reflection = shader->reflection;
    bool owns_all = reflection->entry_point_count == 1;
    VariableList list = {0};
    for (uint32_t i = 0; i < (owns_all ? reflection->variable_count : shader->entry->use_count); i++) {
        const ShaderVariable *variable =
            owns_all ? &reflection->variables[i] : shader->entry->uses[i].variable;
        if (variable->storage_class == SpvStorageClassWorkgroup && variable->type)
            ARRAY_PUSH(shader->match->arena, list, variable);
    }
    return list;
}

uint64_t storage_size(const DeviceShader *shader, SpvStorageClass storage_class) {
    return total_size(shader->specialization,
                      used_variables(shader->match->arena, shader->entry, storage_class), PACKED_TIGHTLY);
}

static COLD const char *list_variables(DeviceShader *shader, VariableList variables, Packing packing) {
    Text table = {.arena = shader->match->arena};
    text_printf(&table, "%10s  variable\n", "bytes");
    EACH (const ShaderVariable *, variable, variables.items, MIN(variables.count, LISTED_VARIABLE_LIMIT))
        text_printf(
            &table, "%10u  %s\n", packed_size(shader->specialization, (*variable)->type, packing),
            spell_declaration(table.arena, shader->specialization, (*variable)->type, (*variable)->name));
    if (variables.count > LISTED_VARIABLE_LIMIT)
        text_printf(&table, "%10s  and %u more\n", "", variables.count - LISTED_VARIABLE_LIMIT);
    return text_string(&table);
}

// True if it is too large.
static bool check_shared_memory(DeviceShader *shader, uint32_t vuid, const char *what, uint64_t size,
                                Trait limit) {
    if (saturate(size) <= limit.value) return false;
    const char *detail =
        list_variables(shader, used_variables(shader->match->arena, shader->entry, SpvStorageClassWorkgroup),
                       PACKED_TIGHTLY);
    return !require_at_most(shader,
                            DEVICE_FAULT(shader, &rule_shared_memory_limit, .vuid = vuid, .detail = detail),
                            what, size, limit);
}

// For shared memory that fits when it is packed tightly, and without its unused variables.
static void check_shared_memory_at_worst(DeviceShader *shader, Trait limit) {
    VariableList declared = declared_shared_variables(shader);
    uint64_t declared_size = total_size(shader->specialization, declared, PACKED_AS_STORAGE_BUFFER);
    if (saturate(declared_size) <= limit.value) return;
    VariableList used = used_variables(shader->match->arena, shader->entry, SpvStorageClassWorkgroup);
    uint64_t used_size = total_size(shader->specialization, used, PACKED_AS_STORAGE_BUFFER);
    if (used_size > limit.value)
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_shared_memory_padded_past_limit,
                                  .detail = list_variables(shader, used, PACKED_AS_STORAGE_BUFFER)),
                     "shared memory takes from %" PRIu64 " to %" PRIu64
                     " bytes, as the driver may pad it, but `%s` is %" PRIu64,
                     total_size(shader->specialization, used, PACKED_TIGHTLY), used_size, limit.name,
                     limit.value);
    else
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_shared_memory_unused_past_limit,
                                  .detail = list_variables(shader, declared, PACKED_AS_STORAGE_BUFFER)),
                     "the shader declares %" PRIu64 " bytes of shared memory and uses only %" PRIu64
                     ", but `%s` is %" PRIu64,
                     declared_size, used_size, limit.name, limit.value);
}

// True if it is surely too large.
static bool check_stage_shared_memory(DeviceShader *shader, uint32_t vuid, uint64_t size, Trait limit) {
    if (check_shared_memory(shader, vuid, "the size of shared memory in bytes", size, limit)) return true;
    check_shared_memory_at_worst(shader, limit);
    return false;
}

static const char shared_and_payload_bytes[] = "the size of the task payload and shared memory in bytes";

static void check_compute_workgroup(DeviceShader *shader) {
    check_size(shader, (Trait[])AXES(LIMIT, shader, maxComputeWorkGroupSize),
               LIMIT(shader, maxComputeWorkGroupInvocations), 6429);
    uint64_t shared = storage_size(shader, SpvStorageClassWorkgroup);
    Trait limit = LIMIT(shader, maxComputeSharedMemorySize);
    if (!check_stage_shared_memory(shader, 6530, shared, limit) && has_workgroup_matrix(shader))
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
        check_stage_shared_memory(shader, 8759, shared, PROPERTY(shader, maxTaskSharedMemorySize));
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
    if (!check_stage_shared_memory(shader, 8754, shared, PROPERTY(shader, maxMeshSharedMemorySize)))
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
