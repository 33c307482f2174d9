// What a function's graph decides about its blocks and values: their order, their uses and the phis.
#include "control_hooks.h"
#include "control_rules.h"
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/checks/control/control.h"
#include "shader_val/checks/dispatch.h"
#include "shader_val/module/decoder.h"
#include "structure_rules.h"

static bool is_available(const Module *m, uint32_t id, uint32_t block) {
    const Block *user = &m->blocks.items[block], *home = &m->blocks.items[m->ids[id].block];
    return !is_reachable(user) || (is_reachable(home) && dominates(home, user));
}

static COLD void report_unavailable(Module *m, uint32_t offset, uint32_t id, uint32_t block) {
    if (m->ids[id].flags & ID_POISON) return;
    m->ids[id].flags |= ID_POISON;
    report(m, AT_OFFSET(offset, &rule_definition_not_dominating),
           "%s is defined in block %s, but a path reaches block %s without passing it", id_name(m, id),
           block_name(m, m->ids[id].block), block_name(m, block));
}

static void check_block_order(Module *m, const Function *function) {
    for (uint32_t at = function->first_block; at < m->blocks.count; at++) {
        const Block *block = &m->blocks.items[at];
        if (LIKELY(block->dominator < at)) continue;
        report(m, AT_OFFSET(block->offset, &rule_block_order),
               "block %s comes before block %s, which dominates it", block_name(m, at),
               block_name(m, block->dominator));
        return;
    }
}

bool check_phi_types(Module *m, const Instruction *instruction) {
    bool allows_handles = m->has_capability[CAP_BindlessTextureNV] || m->options->before_hlsl_legalization ||
                          !m->has_capability[CAP_Shader];
    if (instruction->type->kind &
        (KIND_VOID | (allows_handles ? 0 : KIND_IMAGE | KIND_SAMPLER | KIND_SAMPLED_IMAGE)))
        return report(m, AT(instruction, &rule_phi_type), "an OpPhi cannot have type `%s`",
                      type_name(m, instruction->type));
    for (uint32_t word = OpPhi_Variable; word < instruction->count; word += 2) {
        const Type *type = operand_type(m, instruction, word);
        if (UNLIKELY(type != instruction->type))
            return report(m, AT(instruction, &rule_phi_type), "%s has type `%s`, but the OpPhi has type `%s`",
                          id_name(m, instruction->words[word]), type_name(m, type),
                          type_name(m, instruction->type));
    }
    return true;
}

static bool check_phi_parents(Module *m, const Function *function, const Instruction *phi) {
    const Block *block = &m->blocks.items[m->block];
    FlowNode *nodes = m->flow->nodes;
    uint32_t unnamed = ++m->flow->last_stamp, named = ++m->flow->last_stamp;
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        nodes[predecessors_of(m, block)[i]].stamp = unnamed;
    for (uint32_t word = OpPhi_Variable + 1; word < phi->count; word += 2) {
        FlowNode *parent = &nodes[block_labelled(m, function, phi->words[word])];
        if (UNLIKELY(parent->stamp != unnamed))
            return report(m, AT(phi, &rule_phi_parents),
                          parent->stamp == named ? "the OpPhi names %s twice as a parent of %s"
                                                 : "%s does not branch to %s",
                          id_name(m, phi->words[word]), block_name(m, m->block));
        parent->stamp = named;
    }
    if (LIKELY((phi->count - OpPhi_Variable) / 2 == block->predecessor_count)) return true;
    const uint32_t *missing = predecessors_of(m, block);
    while (nodes[*missing].stamp == named) missing++;
    return report(m, AT(phi, &rule_phi_parents), "the OpPhi has no value for %s, which branches to %s",
                  block_name(m, *missing), block_name(m, m->block));
}

// Returns the value's flags.
static uint32_t use_phi_value(Module *m, const Function *function, const Instruction *phi, uint32_t id) {
    const Id *value = &m->ids[id];
    if (LIKELY(value->flags & (ID_GLOBAL | ID_POISON) ||
               (value->offset && value->block >= function->first_block)))
        return value->flags;
    if (!m->is_incomplete)
        report(m, AT(phi, value->offset ? &rule_id_of_other_function : &rule_id_undefined),
               "%s is not defined in function %s", id_name(m, id), id_name(m, function->id));
    return ID_POISON;
}

static void check_phi(Module *m, const Function *function, uint32_t offset) {
    Instruction phi = instruction_at(m, offset);
    const Id *result = &m->ids[phi.result];
    if (result->flags & ID_POISON || phi.type == &no_type || result->type != phi.type) return;
    m->block = result->block;
    uint32_t flags = phi.type->value_flags;
    for (uint32_t word = OpPhi_Variable; word < phi.count; word += 2)
        flags |= use_phi_value(m, function, &phi, phi.words[word]);
    if (flags & ID_POISON || !check_phi_parents(m, function, &phi)) return;
    for (uint32_t word = OpPhi_Variable; word < phi.count; word += 2) {
        uint32_t id = phi.words[word], parent = m->ids[phi.words[word + 1]].block;
        if (UNLIKELY(!(m->ids[id].flags & ID_GLOBAL) && !is_available(m, id, parent)))
            report_unavailable(m, offset, id, parent);
    }
    check_instruction(m, &phi, opcode_index(SpvOpPhi), flags);
}

static bool is_straight_line(const Module *m, const Function *function) {
    const Block *block = &m->blocks.items[function->first_block];
    return function->block_count == 1 && !(opcode_info(block->terminator)->flags & OPCODE_NAMES_LABELS);
}

void check_control_flow(Module *m, Function *function) {
    if (is_straight_line(m, function) && !m->decoder->phis.count) {
        Block *block = &m->blocks.items[function->first_block];
        block->enter = 1;
        block->leave = 2;
        function->has_flow_graph = function->is_structured = true;
        return;
    }
    if (!link_blocks(m, function)) return;
    // The structural order serves for ordinary dominance too, if the graph is structured.
    function->is_structured = m->has_capability[CAP_Shader] && check_structure(m, function);
    if (!function->is_structured) order_blocks(m, function, false);
    find_dominators(m);
    function->has_flow_graph = true;
    // A branch that has gone astray has been reported, and would make much else seem wrong.
    if (m->has_capability[CAP_Shader] && !function->is_structured) return;
    check_block_order(m, function);
    ARRAY_EACH (const DistantUse, use, m->decoder->distant_uses)
        if (UNLIKELY(!is_available(m, use->id, use->block)))
            report_unavailable(m, use->offset, use->id, use->block);
    ARRAY_EACH (const uint32_t, offset, m->decoder->phis) check_phi(m, function, *offset);
}
