// What a mesh shader computes from ViewIndex. Only sure dependences are followed: through operations, and
// through variables that are written once. Those through branches, calls and parts of composites are not.
#include "indexing_hooks.h"
#include "indexing_rules.h"
#include "shader_val/checks/indexing/code_walk.h"
#include "shader_val/module/operands.h"

typedef struct ViewFlow {
    Module *m;
    bool *depends;         // by id; of a pointer, whether what is loaded through it does
    uint8_t *write_counts; // by variable, up to 2
    OperandList operands;
} ViewFlow;

static void count_write(ViewFlow *flow, uint32_t pointer) {
    const Id *id = &flow->m->ids[pointer];
    if (id->type->kind & KIND_POINTER && flow->write_counts[id->root] < 2) flow->write_counts[id->root]++;
}

// Any use of a pointer but a load or an access chain may write through it.
static void count_writes(ViewFlow *flow, const Instruction *instruction) {
    if (instruction->opcode == SpvOpLoad || is_plain_access_chain(instruction->words) ||
        flow->m->ids[instruction->result].flags & ID_NON_SEMANTIC)
        return;
    read_operands(flow->m, instruction, &flow->operands);
    EACH (const Operand, operand, flow->operands.items, flow->operands.count)
        if (is_id_operand(operand)) count_write(flow, instruction->words[operand->word]);
}

static bool has_dependent_operand(ViewFlow *flow, const Instruction *instruction, uint32_t first_word) {
    read_operands(flow->m, instruction, &flow->operands);
    EACH (const Operand, operand, flow->operands.items, flow->operands.count)
        if (is_id_operand(operand) && operand->word >= first_word &&
            flow->depends[instruction->words[operand->word]])
            return true;
    return false;
}

static bool holds_primitive_indices(const Variable *variable) {
    return variable && variable->qualifiers.builtin >= SpvBuiltInPrimitivePointIndicesEXT &&
           variable->qualifiers.builtin <= SpvBuiltInPrimitiveTriangleIndicesEXT;
}

static void follow_store(ViewFlow *flow, const Instruction *instruction) {
    Module *m = flow->m;
    uint32_t pointer = instruction->words[OpStore_Pointer], root = m->ids[pointer].root;
    if (!flow->depends[instruction->words[OpStore_Object]]) return;
    if (holds_primitive_indices(global_variable(m, root)))
        report(m, AT(instruction, &rule_mesh_depends_on_view, .vuid = 7110),
               "the value stored in %s depends on ViewIndex", id_name(m, root));
    else if (m->ids[pointer].opcode == SpvOpVariable && flow->write_counts[pointer] == 1)
        flow->depends[pointer] = true;
}

static void follow_chain(ViewFlow *flow, const Instruction *instruction) {
    Module *m = flow->m;
    uint32_t base = instruction->words[OpAccessChain_Base], root = m->ids[base].root,
             storage_class = instruction->type->storage_class;
    bool has_dependent_index = has_dependent_operand(flow, instruction, OpAccessChain_Indexes);
    flow->depends[instruction->result] = has_dependent_index || (base != root && flow->depends[base]);
    bool is_indices = holds_primitive_indices(global_variable(m, root));
    if (has_dependent_index &&
        (is_indices || storage_class == SpvStorageClassWorkgroup || storage_class == SpvStorageClassPrivate))
        report(m, AT(instruction, &rule_mesh_depends_on_view, .vuid = is_indices ? 7109 : 7111),
               "an index into %s depends on ViewIndex", id_name(m, root));
}

static void follow(ViewFlow *flow, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpStore: follow_store(flow, instruction); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: follow_chain(flow, instruction); break;
    case SpvOpSetMeshOutputsEXT:
        if (has_dependent_operand(flow, instruction, 1))
            report(flow->m, AT(instruction, &rule_mesh_depends_on_view, .vuid = 7108),
                   "the counts of OpSetMeshOutputsEXT depend on ViewIndex");
        break;
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpFunctionCall: break;
    default:
        if (instruction->result)
            flow->depends[instruction->result] = has_dependent_operand(flow, instruction, 1);
    }
}

static void visit_mesh_code(ViewFlow *flow, void visit(ViewFlow *, const Instruction *)) {
    const Module *m = flow->m;
    ARRAY_EACH (const Function, function, m->functions) {
        if (!(function->stages & STAGE_MESH_EXT)) continue;
        EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
            Instruction instruction = instruction_at(m, (uint32_t)(words - m->words));
            visit(flow, &instruction);
        }
    }
}

void check_view_dependence(Module *m) {
    if (!(m->entry_stages & STAGE_MESH_EXT) || !m->has_capability[CAP_MultiView] ||
        !is_sound_vulkan_module(m))
        return;
    ViewFlow flow = {m, ARENA_NEW(m->arena, bool, m->bound), ARENA_NEW(m->arena, uint8_t, m->bound)};
    ARRAY_EACH (const Variable, variable, m->variables)
        flow.depends[variable->id] = variable->qualifiers.builtin == SpvBuiltInViewIndex;
    visit_mesh_code(&flow, count_writes);
    visit_mesh_code(&flow, follow);
}
