// The one pass over a module: frames each instruction, resolves its ids, places it, and has it checked.
#include "opcode_facts.h"
#include "shader_val/checks/dispatch.h"
#include "shader_val/checks/pass/pass.h"
#include "shader_val/checks/pass/quick_operands.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/unchecked.h"
#include "structure_rules.h"

enum { UNCHECKABLE = ID_POISON | USES_LATER_ID | IS_UNREADABLE };

static ALWAYS_INLINE uint32_t use_id(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t number = instruction->words[word];
    if (LIKELY(number < m->bound && m->ids[number].seen_until > m->block)) return m->ids[number].flags;
    return note_use(m, instruction, word);
}

static bool is_unknown_value_excused(Module *m, const Instruction *instruction, const Operand *operand) {
    uint32_t token_class = operand->kind;
    if (token_class == OPERAND_LiteralSpecConstantOpInteger) token_class = TOKEN_OPCODE;
    if (token_class == OPERAND_LiteralExtInstInteger)
        token_class = TOKEN_OF_SET + extended_set(m, instruction->words);
    return excuse_token(m, instruction, token_class, instruction->words[operand->word]);
}

static bool is_poison(const Module *m, uint32_t id) {
    return id < m->bound && m->ids[id].flags & ID_POISON;
}

static COLD void report_operand_fault(Module *m, const Instruction *instruction, OperandFault fault) {
    const Operand *culprit = &m->decoder->operands.culprit;
    const uint32_t *words = instruction->words;
    const char *name = opcode_name(instruction->opcode);
    switch (fault) {
    case OPERANDS_MISSING:
        report(m, AT(instruction, &rule_operand_count), "%s ends before its %s operand", name, culprit->name);
        break;
    case OPERANDS_EXCESS:
        if (excuse_token(m, instruction, TOKEN_LONGER_OPCODE, instruction->opcode)) break;
        report(m, AT(instruction, &rule_operand_count), "%s has %u words, but its operands end after %u",
               name, instruction->count, culprit->word);
        break;
    case OPERANDS_OPEN_STRING:
        report(m, AT(instruction, &rule_operand_count), "a string of %s has no terminating zero", name);
        break;
    case OPERANDS_UNKNOWN_VALUE:
        if (!is_unknown_value_excused(m, instruction, culprit))
            report(m, AT(instruction, &rule_unknown_token), "%u is no valid %s", words[culprit->word],
                   culprit->name);
        break;
    case OPERANDS_NOT_A_SET:
        if (!is_poison(m, words[3]))
            report(m, AT(instruction, &rule_unknown_instruction_set),
                   "%s is not the result of an OpExtInstImport", id_name(m, words[3]));
        break;
    default:
        if (!is_poison(m, words[1]))
            report(m, AT(instruction, &rule_literal_number),
                   "the literal of %s takes its type from %s, which is no %s", name, id_name(m, words[1]),
                   instruction->opcode == SpvOpSwitch ? "integer" : "scalar number");
    }
}

static void check_literal(Module *m, const Instruction *instruction, const Operand *operand) {
    uint32_t used_bits = operand->type->width % 32,
             top = instruction->words[operand->word + operand->length - 1];
    if (!used_bits) return;
    bool is_negative = operand->type->kind == KIND_SINT && top >> (used_bits - 1) & 1;
    if ((is_negative ? ~top : top) >> used_bits)
        report(m, AT(instruction, &rule_literal_number), "literal 0x%08x is not a %u-bit value %s to 32 bits",
               top, operand->type->width,
               operand->type->kind == KIND_SINT ? "sign-extended" : "zero-extended");
}

static inline void require_token(Module *m, const Instruction *instruction, OperandKind kind,
                                 const Token *token) {
    if (token && !m->decoder->is_met[token->requirement])
        check_operand_requirement(m, instruction, kind, token);
}

// Returns the flags of the ids.
static NOINLINE uint32_t use_operands_by_grammar(Module *m, const Instruction *instruction) {
    OperandList *list = &m->decoder->operands;
    OperandFault fault = read_operands(m, instruction, list);
    if (UNLIKELY(fault)) {
        report_operand_fault(m, instruction, fault);
        return IS_UNREADABLE;
    }
    uint32_t flags = 0;
    EACH (const Operand, operand, list->items, list->count) {
        switch (operand_kinds[operand->kind].category) {
        case CATEGORY_ID: flags |= use_id(m, instruction, operand->word); break;
        case CATEGORY_ENUM: require_token(m, instruction, operand->kind, operand->token); break;
        case CATEGORY_MASK:
            for (uint32_t bits = instruction->words[operand->word]; bits; bits &= bits - 1)
                require_token(m, instruction, operand->kind, find_enumerant(operand->kind, bits & -bits));
            break;
        default:
            if (operand->kind == OPERAND_LiteralContextDependentNumber)
                check_literal(m, instruction, operand);
            if (operand->kind == OPERAND_LiteralExtInstInteger)
                require_token(m, instruction, operand->kind, operand->token);
        }
    }
    return flags;
}

static ALWAYS_INLINE uint32_t use_operands(Module *m, const Instruction *instruction, OpcodeFacts facts) {
    uint64_t ids = 0;
    if (UNLIKELY(m->decoder->is_sparse || !find_ids_quickly(m, instruction, facts, &ids)))
        return use_operands_by_grammar(m, instruction);
    uint32_t flags = 0;
    for (; ids; ids &= ids - 1) flags |= use_id(m, instruction, lowest_set_bit(ids));
    return flags;
}

// Returns the flags that the instruction inherits.
static ALWAYS_INLINE uint32_t use_result_type(Module *m, Instruction *instruction) {
    uint32_t flags = use_id(m, instruction, 1);
    if (LIKELY((flags & (ID_TYPE | ID_POISON)) == ID_TYPE)) {
        instruction->type = operand_id(m, instruction, 1)->declared;
        return instruction->type->value_flags;
    }
    if (!(flags & UNCHECKABLE))
        report(m, AT(instruction, &rule_not_a_type), "the result type %s is not a type",
               id_name(m, instruction->words[1]));
    return ID_POISON | (flags & IS_UNREADABLE);
}

static ALWAYS_INLINE uint32_t claim_result(Module *m, Instruction *instruction, uint32_t number) {
    if (UNLIKELY(number == 0 || number >= m->bound)) {
        report_bad_id(m, instruction, number);
        return IS_UNREADABLE;
    }
    if (UNLIKELY(m->ids[number].offset)) {
        report(m, AT(instruction, &rule_id_redefined), "%s is defined at word %u already", id_name(m, number),
               m->ids[number].offset);
        m->is_incomplete = true;
        return IS_UNREADABLE;
    }
    instruction->result = number;
    return 0;
}

static inline void inherit_root(Module *m, const Instruction *instruction, const OpcodeInfo *info) {
    if (!(info->flags & OPCODE_IS_ACCESS_CHAIN) && instruction->opcode != SpvOpCopyObject) return;
    const Id *base = operand_id(m, instruction, access_chain_base_word(m, instruction->words));
    if (base->type->kind & KIND_POINTER) m->ids[instruction->result].root = base->root;
}

static ALWAYS_INLINE void define_result(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                                        uint32_t flags) {
    Id *id = &m->ids[instruction->result];
    id->type = instruction->type;
    id->offset = offset_of(m, instruction);
    id->opcode = (uint16_t)instruction->opcode;
    id->seen_until = m->block ? m->block + 1 : UINT32_MAX;
    if (UNLIKELY(id->flags & ID_TYPE)) {
        // Announced by OpTypeForwardPointer: declare_type completes the record, and anything else drops it.
        id->flags |= ID_GLOBAL;
        id->seen_until = UINT32_MAX;
        if (info->flags & OPCODE_DECLARES_TYPE) return;
        id->flags = 0;
        id->seen_until = m->block ? m->block + 1 : UINT32_MAX;
    }
    id->flags |= instruction->type->value_flags | (m->block ? 0 : ID_GLOBAL) |
                 (info->flags & OPCODE_HAS_TYPE ? 0 : ID_NOT_VALUE);
    id->block = m->block;
    id->root = instruction->result;
    if (!(flags & UNCHECKABLE) && instruction->type->kind & KIND_POINTER) inherit_root(m, instruction, info);
}

// For an instruction that cannot be checked now. A value keeps its declared type, so that its uses are.
static NOINLINE void pass_over(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                               uint32_t flags) {
    bool is_sound = !(flags & (ID_POISON | IS_UNREADABLE));
    if (flags & IS_UNREADABLE) {
        m->is_incomplete |=
            m->is_damaged && (info->section < SECTION_GLOBAL || info->section == SECTION_UNKNOWN);
        m->decoder->is_function_damaged |=
            info->section > SECTION_BLOCK && instruction->opcode != SpvOpExtInst;
        word_map_at(m->arena, &m->decoder->unreadable, offset_of(m, instruction))[0] = 1;
    }
    if (!instruction->result) return;
    bool may_wait = info->section == SECTION_BLOCK || instruction->opcode == SpvOpExtInst ||
                    instruction->opcode == SpvOpExtInstWithForwardRefsKHR ||
                    instruction->opcode == SpvOpConstantFunctionPointerINTEL;
    if (is_sound && may_wait)
        declare(m, instruction);
    else if (flags & IS_UNREADABLE || !may_wait || instruction->type == &no_type ||
             instruction->type->kind & (KIND_POINTER | KIND_VOID))
        m->ids[instruction->result].flags |= ID_POISON;
}

// False where `declare` is sure to have nothing to record.
static ALWAYS_INLINE bool may_declare(const OpcodeInfo *info, uint32_t opcode) {
    return info->section != SECTION_NAME && info->section != SECTION_MERGE &&
           info->section != SECTION_TERMINATOR && opcode != SpvOpLabel;
}

static ALWAYS_INLINE void decode_instruction(Module *m, Instruction *instruction, uint32_t opcode,
                                             OpcodeFacts facts) {
    Decoder *decoder = m->decoder;
    uint32_t index = facts.index, count = instruction->count, flags = 0;
    const OpcodeInfo *info = facts.info;
    if (UNLIKELY(decoder->is_sparse))
        for (uint32_t word = 1; word < MIN(info->first_operand, count); word++)
            renumber_id(m, &instruction->words[word]);
    if (LIKELY(count >= info->first_operand)) {
        if (info->flags & OPCODE_HAS_TYPE) flags = use_result_type(m, instruction);
        if (info->flags & OPCODE_HAS_RESULT)
            flags |= claim_result(m, instruction, instruction->words[info->first_operand - 1]);
    }
    if (LIKELY(count >= info->least_words && count <= info->most_plain_words && !decoder->is_sparse)) {
        for (uint32_t word = info->first_operand, end = MIN(count, info->id_end); word < end; word++)
            flags |= use_id(m, instruction, word);
    } else if (LIKELY(index)) {
        flags |= use_operands(m, instruction, facts);
    } else {
        if (!excuse_token(m, instruction, TOKEN_OPCODE, instruction->opcode))
            report(m, AT(instruction, &rule_unknown_token), "%u is no valid opcode", instruction->opcode);
        flags = IS_UNREADABLE;
    }
    if (UNLIKELY(!decoder->is_met[info->requirement])) check_opcode_requirement(m, instruction);
    if (info->section != decoder->section)
        place_instruction(m, instruction, info->section, !(flags & IS_UNREADABLE));
    if (info->flags & OPCODE_HAS_RESULT && instruction->result) define_result(m, instruction, info, flags);

    if (info->section != SECTION_BLOCK && may_declare(info, opcode) && !(flags & IS_UNREADABLE)) {
        if (info->section == SECTION_ANNOTATION)
            record_decoration(m, instruction);
        else if (info->section == SECTION_ENTRY_POINT)
            declare_entry_point(m, instruction);
        else if (info->section == SECTION_EXECUTION_MODE)
            ARRAY_PUSH(m->arena, m->execution_modes, offset_of(m, instruction));
        else if (opcode == SpvOpTypeForwardPointer)
            declare_forward_pointer(m, instruction);
        else if (!(flags & (ID_POISON | USES_LATER_ID)) && !declare(m, instruction))
            flags |= ID_POISON;
    }
    if (!(flags & UNCHECKABLE)) {
        if (opcode != SpvOpPhi) check_instruction(m, instruction, index, flags);
    } else if (info->flags & OPCODE_HAS_RESULT || flags & IS_UNREADABLE) {
        pass_over(m, instruction, &opcode_infos[index], flags);
    }
}

static NOINLINE void decode_any_instruction(Module *m, Instruction *instruction) {
    uint32_t index = opcode_index(instruction->opcode);
    const Token *token = &opcode_tokens[index];
    decode_instruction(m, instruction, instruction->opcode,
                       (OpcodeFacts){index, token->operand_count, &opcode_infos[index], token->operands});
}

#define DECODE_WITH_CONSTANT_FACTS(name)                                                                     \
    case Spv##name: {                                                                                        \
        static const OpcodeInfo info = INFO_##name;                                                          \
        static const OperandSpec operands[] = OPERANDS_##name;                                               \
        decode_instruction(m, instruction, Spv##name,                                                        \
                           (OpcodeFacts){INDEX_##name, COUNT_OF(operands) - 1, &info, operands});            \
        break;                                                                                               \
    }

// The commonest opcodes each get a copy of the decoder in which the compiler has settled what the grammar
// decides.
static ALWAYS_INLINE void decode_by_opcode(Module *m, Instruction *instruction) {
    switch (instruction->opcode) {
        DECODE_WITH_CONSTANT_FACTS(OpName)
        DECODE_WITH_CONSTANT_FACTS(OpMemberName)
        DECODE_WITH_CONSTANT_FACTS(OpDecorate)
        DECODE_WITH_CONSTANT_FACTS(OpMemberDecorate)
        DECODE_WITH_CONSTANT_FACTS(OpTypePointer)
        DECODE_WITH_CONSTANT_FACTS(OpTypeVector)
        DECODE_WITH_CONSTANT_FACTS(OpConstant)
        DECODE_WITH_CONSTANT_FACTS(OpVariable)
        DECODE_WITH_CONSTANT_FACTS(OpLabel)
        DECODE_WITH_CONSTANT_FACTS(OpBranch)
        DECODE_WITH_CONSTANT_FACTS(OpBranchConditional)
        DECODE_WITH_CONSTANT_FACTS(OpSelectionMerge)
        DECODE_WITH_CONSTANT_FACTS(OpExtInst)
        DECODE_WITH_CONSTANT_FACTS(OpLine)
    default: decode_any_instruction(m, instruction);
    }
}

// Most of a module is runs of instructions that compute a value or store one, inside a block. This does
// for them what decode_instruction would, and returns the offset of the first other instruction.
static NOINLINE uint32_t decode_plain_code(Module *m, uint32_t offset) {
    Decoder *decoder = m->decoder;
    Id *ids = m->ids;
    const uint32_t bound = m->bound, block = m->block, end = m->word_count;
    for (uint32_t count; offset < end; offset += count) {
        const uint32_t *words = m->words + offset;
        uint32_t opcode = opcode_of(words), index = opcode_index(opcode), flags = 0, word = 1;
        const OpcodeInfo *info = &opcode_infos[index];
        count = word_count_of(words);
        if (info->section != SECTION_BLOCK || count < info->least_words || count > info->most_plain_words ||
            count > end - offset || !decoder->is_met[info->requirement])
            break;
        Instruction instruction = {words, &no_type, count, opcode};
        if (info->first_operand == 3) {
            uint32_t type = words[1], result = words[2];
            if (type >= bound || result - 1 >= bound - 1 ||
                (ids[type].flags & (ID_TYPE | ID_POISON)) != ID_TYPE || !ids[type].offset ||
                ids[result].offset || ids[result].flags & ID_TYPE)
                break;
            instruction.type = ids[type].declared;
            instruction.result = result;
            flags = instruction.type->value_flags;
            word = 3;
        } else if (info->first_operand != 1) {
            break;
        }
        decoder->offset = offset;
        for (uint32_t id_end = MIN(count, info->id_end); word < id_end; word++) {
            uint32_t number = words[word];
            flags |= LIKELY(number < bound && ids[number].seen_until > block)
                         ? ids[number].flags
                         : note_use(m, &instruction, word);
        }
        if (instruction.result) {
            Id *id = &ids[instruction.result];
            id->type = instruction.type;
            id->root = instruction.result;
            id->block = block;
            id->offset = offset;
            id->seen_until = block + 1;
            id->opcode = (uint16_t)opcode;
            id->flags |= instruction.type->value_flags;
        }
        if (UNLIKELY(flags & UNCHECKABLE)) {
            pass_over(m, &instruction, info, flags);
            return offset + count;
        }
        if (instruction.type->kind & KIND_POINTER) inherit_root(m, &instruction, info);
        check_instruction(m, &instruction, index, flags);
    }
    return offset;
}

static bool report_broken_framing(Module *m, uint32_t offset) {
    uint32_t count = word_count_of(m->words + offset);
    if (!count)
        return report(m, AT_OFFSET(offset, &rule_zero_word_count, .is_unreadable = true),
                      "an instruction has a word count of 0");
    return report(m, AT_OFFSET(offset, &rule_truncated, .is_unreadable = true),
                  "the module is truncated: %s has %u words, but only %u are left",
                  opcode_name(opcode_of(m->words + offset)), count, m->word_count - offset);
}

bool decode_module(Module *m) {
    for (uint32_t offset = HEADER_WORDS; offset < m->word_count;) {
        const uint32_t *words = m->words + offset;
        uint32_t count = word_count_of(words);
        if (UNLIKELY(count - 1 >= m->word_count - offset)) return report_broken_framing(m, offset);
        Instruction instruction = {words, &no_type, count, opcode_of(words)};
        m->decoder->offset = offset;
        decode_by_opcode(m, &instruction);
        offset += count;
        if (m->decoder->section == SECTION_BLOCK && !m->decoder->is_sparse)
            offset = decode_plain_code(m, offset);
        if (UNLIKELY(m->decoder->must_stop)) return false;
    }
    m->decoder->offset = m->word_count;
    place_end(m);
    return true;
}

// The flags of all of the instruction's ids, now that they are known.
static uint32_t final_flags(Module *m, const Instruction *instruction) {
    uint32_t flags = instruction->type->value_flags;
    OperandList *list = &m->decoder->operands;
    read_operands(m, instruction, list);
    EACH (const Operand, operand, list->items, list->count)
        if (is_id_operand(operand)) flags |= operand_id(m, instruction, operand->word)->flags;
    return flags;
}

// These have no check of their own, and may name any id.
static bool only_names_target(const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    return opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate || opcode == SpvOpName;
}

void check_deferred_instructions(Module *m) {
    Decoder *decoder = m->decoder;
    decoder->operands.renumber = NULL;
    const ForwardUse *use = decoder->forward_uses.items, *end = use ? use + decoder->forward_uses.count : use;
    while (use != end && !decoder->must_stop) {
        uint32_t offset = use->offset, flags = 0;
        if (only_names_target(m->words + offset) && m->ids[use->id].offset) {
            use++;
            continue;
        }
        bool is_readable = is_readable_instruction(m, offset);
        m->block = use->block;
        m->function = m->blocks.items[m->block].function;
        for (; use != end && use->offset == offset; use++)
            flags |= is_readable ? resolve_forward_use(m, use) : ID_POISON;
        if (flags & ID_POISON) continue;
        Instruction instruction = instruction_at(m, offset);
        uint32_t index = opcode_index(instruction.opcode);
        // Before the global section nearly every id is a later one, so there is nothing to add.
        if (opcode_infos[index].section >= SECTION_GLOBAL || m->has_error)
            flags = final_flags(m, &instruction);
        if (!(flags & ID_POISON) && !(m->ids[instruction.result].flags & ID_POISON))
            check_instruction(m, &instruction, index, flags);
    }
    m->block = m->function = 0;
}
