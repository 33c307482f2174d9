// Compilers build vectors from OpUndef, and mostly leave none of it in what they use. This follows such
// components while the module is read, so that only a real use starts the search for uninitialised reads.
// The operands have not been checked yet.
#include "bugs_hooks.h"
#include "shader_val/analysis/data_flow/shapes.h"
#include "shader_val/analysis/data_flow/survey.h"

enum { MASK_BITS = 16 };

static uint32_t components_of(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_UNDEFINED ? word_map_get(&m->undefined_components, id) : 0;
}

// Anything but a vector counts as one component.
static uint32_t component_count(const Type *type) {
    return type->kind & KIND_VECTOR ? MIN(type->count, MASK_BITS) : 1;
}

static bool mark_result(Module *m, const Instruction *instruction, uint32_t components) {
    if (!components) return true;
    m->ids[instruction->result].flags |= ID_UNDEFINED;
    *word_map_at(m->arena, &m->undefined_components, instruction->result) = components;
    return true;
}

bool note_undefined_value(Module *m, const Instruction *instruction) {
    return mark_result(m, instruction, (1U << component_count(instruction->type)) - 1);
}

static uint32_t constructed_components(const Module *m, const Instruction *instruction) {
    uint32_t components = 0;
    for (uint32_t word = OpCompositeConstruct_Constituents, at = 0;
         word < instruction->count && at < MASK_BITS; word++) {
        components |= components_of(m, instruction->words[word]) << at;
        at += component_count(operand_type(m, instruction, word));
    }
    return components;
}

static uint32_t shuffled_components(const Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    uint32_t components = 0,
             left_count = component_count(operand_type(m, instruction, OpVectorShuffle_Vector1));
    uint32_t both = components_of(m, words[OpVectorShuffle_Vector1]) |
                    components_of(m, words[OpVectorShuffle_Vector2]) << left_count;
    for (uint32_t at = 0; OpVectorShuffle_Components + at < instruction->count && at < MASK_BITS; at++)
        if (words[OpVectorShuffle_Components + at] < 32)
            components |= (both >> words[OpVectorShuffle_Components + at] & 1) << at;
    return components;
}

static uint32_t computed_components(const Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t components = 0, all = (1U << component_count(instruction->type)) - 1;
    for (; word < instruction->count; word++) {
        uint32_t of_operand = components_of(m, instruction->words[word]);
        components |=
            of_operand && !(operand_type(m, instruction, word)->kind & KIND_VECTOR) ? all : of_operand;
    }
    return components;
}

// Phis are checked after their uses, which are left to the survey.
static bool note_one_sided_phi(Module *m, const Instruction *phi) {
    const Block *block = &m->blocks.items[m->ids[phi->result].block];
    if (m->has_error || block->continue_target || !is_unknown_branch(m, &m->blocks.items[block->dominator]))
        return false;
    uint32_t on_all_ways = ABSENT;
    for (uint32_t word = OpPhi_Variable; word < phi->count; word += 2) {
        uint32_t components = components_of(m, phi->words[word]);
        // What was computed from one is a bug whichever way the code goes on.
        if (components && m->ids[phi->words[word]].opcode != SpvOpUndef &&
            !(m->ids[phi->words[word]].flags & ID_GLOBAL))
            return false;
        on_all_ways &= components;
    }
    if (on_all_ways) return false;
    ARRAY_PUSH(m->arena, m->one_sided_phis, phi->result);
    return true;
}

bool follow_undefined_components(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    bool makes_vector = instruction->type->kind & KIND_VECTOR;
    switch (instruction->opcode) {
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct:
        if (makes_vector) return mark_result(m, instruction, constructed_components(m, instruction));
        break;
    case SpvOpPhi:
        if (takes_conditions_as_unknown(m) && note_one_sided_phi(m, instruction)) return true;
        break;
    case SpvOpVectorShuffle: return mark_result(m, instruction, shuffled_components(m, instruction));
    case SpvOpCompositeExtract:
        if (!(operand_type(m, instruction, OpCompositeExtract_Composite)->kind & KIND_VECTOR) ||
            instruction->count == OpCompositeExtract_Indexes)
            break;
        return mark_result(m, instruction,
                           components_of(m, words[OpCompositeExtract_Composite]) >>
                                   words[OpCompositeExtract_Indexes] % MASK_BITS &
                               1);
    case SpvOpCompositeInsert: {
        if (!makes_vector || instruction->count == OpCompositeInsert_Indexes) break;
        uint32_t bit = 1U << words[OpCompositeInsert_Indexes] % MASK_BITS;
        return mark_result(m, instruction,
                           (components_of(m, words[OpCompositeInsert_Composite]) & ~bit) |
                               (components_of(m, words[OpCompositeInsert_Object]) ? bit : 0));
    }
    case SpvOpBitcast:
        if (component_count(instruction->type) !=
            component_count(operand_type(m, instruction, OpBitcast_Operand)))
            break;
        return mark_result(m, instruction, components_of(m, words[OpBitcast_Operand]));
    case SpvOpExtInst:
        if (extended_set(m, words) >= SET_DEBUG_INFO) return true;
        if (extended_set(m, words) != SET_GLSL || !glsl_works_by_component(words[OpExtInst_Instruction]))
            break;
        return mark_result(m, instruction, computed_components(m, instruction, OpExtInst_Operand1));
    case SpvOpVectorExtractDynamic:
        if (components_of(m, words[OpVectorExtractDynamic_Index])) break;
        return mark_result(m, instruction, components_of(m, words[OpVectorExtractDynamic_Vector]) & 1);
    default:
        if (!works_by_component(instruction->opcode) || !(instruction->type->kind & KIND_SCALARS)) break;
        return mark_result(m, instruction, computed_components(m, instruction, OpIAdd_Operand1));
    }
    m->uses_undefined_values = true;
    return true;
}
