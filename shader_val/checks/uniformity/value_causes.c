// What an instruction's result depends on. A part of a composite is followed on its own, since a shader often
// uses an axis of an id that does not vary.
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/debug_info.h"

void depend_on_value(Tracer *tracer, uint32_t id, uint32_t part, uint32_t block) {
    const Module *m = tracer->m;
    const Id *value = &m->ids[id];
    if (value->flags & (ID_GLOBAL | ID_NOT_VALUE) || value->opcode == SpvOpVariable) return;
    uint32_t context = tracer->current.context;
    depend_on(tracer, (Node){.kind = NODE_VALUE,
                             .part = (uint8_t)MIN(part, WHOLE),
                             .item = id,
                             .block = value->block,
                             .context = context});
    // Invocations that leave a loop in different iterations take different values with them.
    uint32_t loop = tracer->outline->nesting[value->block].loop;
    if (loop && value->block != block && !construct_contains(m, loop, block))
        depend_on_block(tracer, NODE_JOIN, loop, context);
}

static void depend_on_operand(Tracer *tracer, const Context *call, uint32_t index, NodeKind kind,
                              uint32_t part) {
    const Module *m = tracer->m;
    uint32_t operand = call->offset + 4 + index, id = m->words[operand];
    if (kind == NODE_CONTENTS)
        depend_on(tracer, (Node){.kind = NODE_CONTENTS,
                                 .part = (uint8_t)part,
                                 .item = operand,
                                 .block = call->block,
                                 .context = call->outer});
    else if (!(m->ids[id].flags & ID_GLOBAL))
        depend_on(tracer, (Node){.kind = NODE_VALUE,
                                 .part = (uint8_t)part,
                                 .item = id,
                                 .block = m->ids[id].block,
                                 .context = call->outer});
}

void depend_on_argument(Tracer *tracer, uint32_t parameter, NodeKind kind, uint32_t part) {
    const Module *m = tracer->m;
    uint32_t function = m->blocks.items[m->ids[parameter].block].function, index = 0;
    EACH_INSTRUCTION (words, m, m->functions.items[function].offset, m->ids[parameter].offset) {
        index += opcode_of(words) == SpvOpFunctionParameter;
        tracer->budget--;
    }
    if (index >= m->functions.items[function].type->count) return;
    if (tracer->current.context) {
        Context call = tracer->contexts.items[tracer->current.context];
        depend_on_operand(tracer, &call, index, kind, part);
        return;
    }
    for (uint32_t at = tracer->outline->latest_sites[function]; at;
         at = tracer->outline->sites.items[at - 1].next) {
        const CallSite *site = &tracer->outline->sites.items[at - 1];
        depend_on_operand(tracer, &(Context){site->offset, site->block}, index, kind, part);
    }
}

static void add_call_causes(Tracer *tracer, const Instruction *call) {
    const Module *m = tracer->m;
    const Function *callee = function_named(m, call->words[OpFunctionCall_Function]);
    uint32_t context = enter_call(tracer, offset_of(m, call), tracer->current.block),
             outer = tracer->current.context;
    tracer->current.context = context;
    tracer->budget -= callee->block_count;
    for (uint32_t at = callee->first_block; at < callee->first_block + callee->block_count; at++) {
        const uint32_t *words = m->words + m->blocks.items[at].terminator_offset;
        if (opcode_of(words) != SpvOpReturnValue || !is_reachable(&m->blocks.items[at])) continue;
        depend_on_value(tracer, words[1], tracer->current.part, at);
        depend_on_guards(tracer, at, 0, context);
    }
    tracer->current.context = outer;
}

static void add_phi_causes(Tracer *tracer, const Instruction *phi) {
    const Node *node = &tracer->current;
    const Nesting *nesting = &tracer->outline->nesting[node->block];
    bool has_choice = false;
    for (uint32_t word = OpPhi_Variable; word < phi->count; word += 2) {
        depend_on_value(tracer, phi->words[word], node->part, node->block);
        has_choice |= phi->words[word] != phi->words[OpPhi_Variable];
    }
    if (!has_choice) return;
    // A merge block that heads a loop has only that one way in, besides the back edge.
    if (nesting->merge_of && (nesting->loop != node->block || phi->count > 7))
        depend_on_block(tracer, NODE_JOIN, nesting->merge_of, node->context);
    if (nesting->continue_of) depend_on_block(tracer, NODE_CONTINUE, nesting->continue_of, node->context);
}

// False unless the part can be told from one part of one operand.
static bool follow_part(Tracer *tracer, const Instruction *instruction, uint32_t part) {
    const Module *m = tracer->m;
    const uint32_t *words = instruction->words;
    uint32_t block = tracer->current.block, opcode = instruction->opcode;
    if (opcode == SpvOpCompositeExtract && instruction->count > OpCompositeExtract_Indexes) {
        depend_on_value(tracer, words[OpCompositeExtract_Composite], words[OpCompositeExtract_Indexes],
                        block);
    } else if (part >= instruction->type->count || part == WHOLE) {
        return false;
    } else if (opcode == SpvOpCompositeConstruct &&
               instruction->count - OpCompositeConstruct_Constituents == instruction->type->count) {
        depend_on_value(tracer, words[OpCompositeConstruct_Constituents + part], WHOLE, block);
    } else if (opcode == SpvOpCompositeInsert && instruction->count > OpCompositeInsert_Indexes) {
        if (words[OpCompositeInsert_Indexes] == part)
            depend_on_value(tracer, words[OpCompositeInsert_Object], WHOLE, block);
        if (words[OpCompositeInsert_Indexes] != part || instruction->count > OpCompositeInsert_Indexes + 1)
            depend_on_value(tracer, words[OpCompositeInsert_Composite], part, block);
    } else if (opcode == SpvOpVectorShuffle && OpVectorShuffle_Components + part < instruction->count) {
        uint32_t chosen = words[OpVectorShuffle_Components + part],
                 first_count = operand_type(m, instruction, OpVectorShuffle_Vector1)->count;
        depend_on_value(tracer,
                        words[chosen < first_count ? OpVectorShuffle_Vector1 : OpVectorShuffle_Vector2],
                        chosen < first_count ? chosen : chosen - first_count, block);
    } else {
        return false;
    }
    return true;
}

static bool works_by_part(uint32_t opcode) {
    return opcode == SpvOpCopyObject || opcode == SpvOpCopyLogical ||
           (opcode >= SpvOpConvertFToU && opcode <= SpvOpVectorTimesScalar) ||
           (opcode >= SpvOpIsNan && opcode <= SpvOpNot);
}

void add_value_causes(Tracer *tracer) {
    Module *m = tracer->m;
    const Node *node = &tracer->current;
    Instruction instruction = definition_of(m, node->item);
    switch (instruction.opcode) {
    case SpvOpFunctionParameter: depend_on_argument(tracer, node->item, NODE_VALUE, node->part); return;
    case SpvOpFunctionCall: add_call_causes(tracer, &instruction); return;
    case SpvOpPhi: add_phi_causes(tracer, &instruction); return;
    case SpvOpLoad:
        depend_on(tracer, (Node){.kind = NODE_CONTENTS,
                                 .part = node->part,
                                 .item = offset_of(m, &instruction) + 3,
                                 .block = node->block,
                                 .context = node->context});
        break;
    default: break;
    }
    Spread spread = spread_of(tracer, &instruction);
    if (spread == SPREAD_ALWAYS) mark_source(tracer);
    if (spread != SPREAD_AS_OPERANDS || follow_part(tracer, &instruction, node->part)) return;
    OperandList *list = &module_lookups(m)->operands;
    read_operands(m, &instruction, list);
    EACH (const Operand, operand, list->items, list->count) {
        if (!is_id_operand(operand)) continue;
        bool keeps_part = works_by_part(instruction.opcode) &&
                          operand_type(m, &instruction, operand->word)->count == instruction.type->count;
        depend_on_value(tracer, instruction.words[operand->word], keeps_part ? node->part : WHOLE,
                        node->block);
    }
}
