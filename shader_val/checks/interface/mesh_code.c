// The instructions of task and mesh shaders.
#include "interface_hooks.h"
#include "mesh_code_rules.h"
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/constants.h"

bool check_emit_mesh_tasks(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_mesh_instruction_stage, STAGE_TASK_EXT});
    if (instruction->count <= OpEmitMeshTasksEXT_Payload) return true;
    const Variable *payload = global_variable(m, instruction->words[OpEmitMeshTasksEXT_Payload]);
    return (payload && payload->storage_class == SpvStorageClassTaskPayloadWorkgroupEXT) ||
           report(m, AT(instruction, &rule_task_payload_operand),
                  "payload %s is not a TaskPayloadWorkgroupEXT variable",
                  id_name(m, instruction->words[OpEmitMeshTasksEXT_Payload]));
}

bool check_set_mesh_outputs(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_mesh_instruction_stage, STAGE_MESH_EXT});
    return true;
}

bool check_write_packed_indices(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_packed_indices_stage, STAGE_MESH_NV});
    return true;
}

// The operands of OpSetMeshOutputsEXT.
static const struct {
    SpvExecutionMode mode;
    uint32_t vuid_number;
    const char *noun;
} counts[] = {{SpvExecutionModeOutputVertices, 7332, "vertices"},
              {SpvExecutionModeOutputPrimitivesEXT, 7333, "primitives"}};

typedef struct MeshFunction {
    uint32_t limits[COUNT_OF(counts)]; // the lowest of the entry points that reach it; 0 if there is none
    uint32_t output_write;             // the offset of its first
    bool sets_outputs;
} MeshFunction;

static void spread_limits(const Module *m, const Entry *entry, MeshFunction *functions) {
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        const uint32_t *mode = entry_mode(m, entry, counts[i].mode);
        if (!mode) continue;
        ARRAY_EACH (const uint32_t, index, entry->functions) {
            uint32_t *limit = &functions[*index].limits[i];
            if (!*limit || mode[3] < *limit) *limit = mode[3];
        }
    }
}

static void check_counts(Module *m, uint32_t offset, const MeshFunction *function) {
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        uint64_t count;
        // A pipeline compares its own values, under the same VUIDs.
        if (m->ids[m->words[offset + 1 + i]].flags & ID_SPEC_CONSTANT) continue;
        if (function->limits[i] && constant_value(m, m->words[offset + 1 + i], &count) &&
            count > function->limits[i] && m->ids[m->words[offset + 1 + i]].type->kind == KIND_UINT)
            report(m,
                   AT_OFFSET(offset, &rule_mesh_outputs_exceed_mode, .vuid = counts[i].vuid_number,
                             .once = true),
                   "the shader sets %u %s, but %s allows %u", saturate(count), counts[i].noun,
                   enumerant_name(OPERAND_ExecutionMode, counts[i].mode), function->limits[i]);
    }
}

static bool is_output_pointer(const Module *m, uint32_t id) {
    return !is_poisoned(m, id) && m->ids[id].type->storage_class == SpvStorageClassOutput;
}

static void read_mesh_function(Module *m, const Function *function, MeshFunction *facts) {
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        uint32_t opcode = opcode_of(words), offset = (uint32_t)(words - m->words);
        if ((opcode != SpvOpLoad && opcode != SpvOpStore && opcode != SpvOpSetMeshOutputsEXT) ||
            !is_readable_instruction(m, offset))
            continue;
        if (opcode == SpvOpSetMeshOutputsEXT) {
            facts->sets_outputs = true;
            check_counts(m, offset, facts);
        } else if (opcode == SpvOpStore) {
            if (!facts->output_write && is_output_pointer(m, words[1])) facts->output_write = offset;
        } else if (is_output_pointer(m, words[OpLoad_Pointer])) {
            report(m, AT_OFFSET(offset, &rule_mesh_output_read), "a mesh shader reads output %s",
                   id_name(m, m->ids[words[OpLoad_Pointer]].root));
        }
    }
}

static void check_outputs_are_set(Module *m, const Entry *entry, const MeshFunction *functions) {
    uint32_t write = 0;
    ARRAY_EACH (const uint32_t, index, entry->functions) {
        if (functions[*index].sets_outputs) return;
        if (!write) write = functions[*index].output_write;
    }
    if (write)
        report(m, AT_OFFSET(write, &rule_mesh_outputs_not_set, .vuid = 7106, .once = true),
               "%s writes an output, but has no OpSetMeshOutputsEXT", describe_entry(m, entry));
}

// Reading the code of mesh shaders again costs less than a hook on every module's loads and stores.
void check_mesh_code(Module *m) {
    MeshFunction *functions = ARENA_NEW(m->arena, MeshFunction, m->functions.count);
    ARRAY_EACH (const Entry, entry, m->entries)
        if (entry->stage == STAGE_MESH_EXT) spread_limits(m, entry, functions);
    for (uint32_t index = 1; index < m->functions.count; index++)
        if (m->functions.items[index].stages & STAGE_MESH_EXT)
            read_mesh_function(m, &m->functions.items[index], &functions[index]);
    ARRAY_EACH (const Entry, entry, m->entries)
        if (entry->stage == STAGE_MESH_EXT && m->is_vulkan && !m->is_damaged)
            check_outputs_are_set(m, entry, functions);
}
