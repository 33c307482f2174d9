// A column of a row-major matrix is not in one piece, so a pointer into such a matrix is no address.
#include "indexing_hooks.h"
#include "indexing_rules.h"
#include "shader_val/checks/indexing/code_walk.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/operands.h"

// Where a pointer leads. A row-major member may be an array of matrices.
typedef enum Place { ELSEWHERE, AT_ROW_MAJOR_MEMBER, INSIDE_ROW_MAJOR_MATRIX } Place;

static bool has_row_major_member(const Module *m) {
    ARRAY_EACH (const Decoration, decoration, m->decorations)
        if (decoration->kind == SpvDecorationRowMajor) return true;
    return false;
}

static Place follow_chain(const Module *m, const uint32_t *words, Place place) {
    const Type *type = m->ids[words[OpAccessChain_Base]].type->element;
    for (uint32_t word = OpAccessChain_Indexes; word < word_count_of(words); word++) {
        uint64_t member;
        if (type->kind == KIND_STRUCT && constant_value(m, words[word], &member) && member < type->count) {
            place = type->members[member].qualifiers.flags & QUALIFIER_ROW_MAJOR ? AT_ROW_MAJOR_MEMBER
                                                                                 : ELSEWHERE;
            type = type->members[member].type;
            continue;
        }
        if (type->kind == KIND_MATRIX && place == AT_ROW_MAJOR_MEMBER) place = INSIDE_ROW_MAJOR_MATRIX;
        type = type->element;
    }
    return place;
}

static void check_uses(Module *m, const Instruction *instruction, const uint8_t *places,
                       OperandList *operands) {
    if (instruction->opcode == SpvOpLoad || m->ids[instruction->result].flags & ID_NON_SEMANTIC) return;
    read_operands(m, instruction, operands);
    EACH (const Operand, operand, operands->items, operands->count) {
        bool is_stored_to = instruction->opcode == SpvOpStore && operand->word == 1;
        if (is_id_operand(operand) && !is_stored_to &&
            places[instruction->words[operand->word]] == INSIDE_ROW_MAJOR_MATRIX)
            report(m, AT(instruction, &rule_row_major_pointer_use),
                   "%s takes %s, which points into a row-major matrix", instruction_name(m, instruction),
                   id_name(m, instruction->words[operand->word]));
    }
}

void check_row_major_pointers(Module *m) {
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64 || !is_sound_vulkan_module(m) ||
        !has_row_major_member(m))
        return;
    uint8_t *places = ARENA_NEW(m->arena, uint8_t, m->bound);
    OperandList operands = {0};
    bool has_inner_pointer = false;
    EACH_INSTRUCTION (words, m, m->functions_offset, m->word_count) {
        if (is_plain_access_chain(words)) {
            places[words[RESULT_WORD]] = follow_chain(m, words, places[words[OpAccessChain_Base]]);
            has_inner_pointer |= places[words[RESULT_WORD]] == INSIDE_ROW_MAJOR_MATRIX;
        } else if (has_inner_pointer) {
            Instruction instruction = instruction_at(m, (uint32_t)(words - m->words));
            check_uses(m, &instruction, places, &operands);
        }
    }
}
