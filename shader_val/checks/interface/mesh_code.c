// The instructions of task and mesh shaders.
#include "interface_hooks.h"
#include "mesh_code_rules.h"
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/analysis/flow_graph.h"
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
    // These cover what it calls too.
    uint32_t early_write; // the offset of an output's store that no OpSetMeshOutputsEXT can come before, or 0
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

static void read_mesh_function(Module *m, const Function *function, const MeshFunction *facts) {
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        uint32_t opcode = opcode_of(words), offset = (uint32_t)(words - m->words);
        if ((opcode != SpvOpLoad && opcode != SpvOpSetMeshOutputsEXT) || !is_readable_instruction(m, offset))
            continue;
        if (opcode == SpvOpSetMeshOutputsEXT) {
            check_counts(m, offset, facts);
        } else if (is_output_pointer(m, words[OpLoad_Pointer])) {
            report(m, AT_OFFSET(offset, &rule_mesh_output_read), "a mesh shader reads output %s",
                   id_name(m, m->ids[words[OpLoad_Pointer]].root));
        }
    }
}

// What a block does up to its first OpSetMeshOutputsEXT.
static MeshFunction read_block(const Module *m, const Block *block, const MeshFunction *functions) {
    MeshFunction facts = {0};
    EACH_INSTRUCTION (words, m, block->offset, block->terminator_offset) {
        uint32_t opcode = opcode_of(words), write = 0;
        if (opcode == SpvOpStore && is_output_pointer(m, words[OpStore_Pointer]))
            write = (uint32_t)(words - m->words);
        facts.sets_outputs = opcode == SpvOpSetMeshOutputsEXT;
        if (opcode == SpvOpFunctionCall) {
            const MeshFunction *callee = &functions[m->ids[words[OpFunctionCall_Function]].index];
            write = callee->early_write;
            facts.sets_outputs = callee->sets_outputs;
        }
        if (!facts.early_write) facts.early_write = write;
        if (facts.sets_outputs) break;
    }
    return facts;
}

static void find_early_write(Module *m, uint32_t index, MeshFunction *functions) {
    const Function *function = &m->functions.items[index];
    const Block *blocks = &m->blocks.items[function->first_block];
    uint32_t *writes = ARENA_NEW(m->arena, uint32_t, function->block_count);
    bool *follows_setting = ARENA_NEW(m->arena, bool, function->block_count);
    WordArray pending = {0};
    for (uint32_t at = 0; at < function->block_count; at++) {
        MeshFunction facts =
            is_reachable(&blocks[at]) ? read_block(m, &blocks[at], functions) : (MeshFunction){0};
        writes[at] = facts.early_write;
        if (facts.sets_outputs) ARRAY_PUSH(m->arena, pending, at);
    }
    functions[index].sets_outputs = pending.count;
    while (pending.count) {
        const Block *block = &blocks[pending.items[--pending.count]];
        EACH (const uint32_t, successor, successors_of(m, block), block->successor_count) {
            uint32_t at = *successor - function->first_block;
            if (!follows_setting[at]) ARRAY_PUSH(m->arena, pending, at);
            follows_setting[at] = true;
        }
    }
    for (uint32_t at = 0; at < function->block_count && !functions[index].early_write; at++)
        if (!follows_setting[at]) functions[index].early_write = writes[at];
}

static void check_outputs_are_set(Module *m, const Entry *entry, const MeshFunction *facts) {
    if (facts->early_write)
        report(m,
               AT_OFFSET(
                   facts->early_write, &rule_mesh_outputs_not_set, .vuid = 7106, .once = true,
                   .help = "set the numbers of vertices and primitives before the first store to an output"),
               "%s writes an output%s OpSetMeshOutputsEXT", describe_entry(m, entry),
               facts->sets_outputs ? " before it runs" : ", but has no");
}

// Reading the code of mesh shaders again costs less than a hook on every module's loads and stores.
void check_mesh_code(Module *m) {
    MeshFunction *functions = ARENA_NEW(m->arena, MeshFunction, m->functions.count);
    ARRAY_EACH (const Entry, entry, m->entries)
        if (entry->stage == STAGE_MESH_EXT) spread_limits(m, entry, functions);
    for (uint32_t index = 1; index < m->functions.count; index++)
        if (m->functions.items[index].stages & STAGE_MESH_EXT)
            read_mesh_function(m, &m->functions.items[index], &functions[index]);
    if (!m->is_vulkan || m->is_damaged) return;
    ARRAY_EACH (const uint32_t, index, m->callees_first)
        if (m->functions.items[*index].stages & STAGE_MESH_EXT) find_early_write(m, *index, functions);
    ARRAY_EACH (const Entry, entry, m->entries)
        if (entry->stage == STAGE_MESH_EXT)
            check_outputs_are_set(m, entry, &functions[entry->function - m->functions.items]);
}
