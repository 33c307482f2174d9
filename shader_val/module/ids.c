// The table of ids, and the bookkeeping of uses that the decoder's fast path leaves out.
#include "shader_val/module/ids.h"
#include "shader_val/module/report.h"
#include "structure_rules.h"

void prepare_ids(Module *m) {
    Decoder *decoder = m->decoder;
    decoder->declared_bound = m->bound;
    if (m->bound > 2 * m->word_count + 512) {
        decoder->is_by_grammar = true;
        decoder->operands.renumber = renumber_id;
        m->words = ARENA_COPY(m->arena, m->words, m->word_count);
        m->bound = m->word_count;
        m->original_ids = decoder->original_ids.items = ARENA_NEW(m->arena, uint32_t, m->bound);
        decoder->original_ids.count = 1;
    }
    m->ids = ARENA_NEW(m->arena, Id, MAX(m->bound, 1));
    m->ids[0].type = &no_type;
    decoder->is_met[0] = true;
}

void renumber_id(Module *m, const uint32_t *word) {
    Decoder *decoder = m->decoder;
    // These stay outside the new bound too, and are reported as usual.
    if (*word == 0 || *word >= decoder->declared_bound) return;
    uint32_t *number = word_map_at(m->arena, &decoder->new_ids, *word);
    if (!*number) {
        *number = decoder->original_ids.count++;
        decoder->original_ids.items[*number] = *word;
    }
    // The words are prepare_ids's copy.
    *(uint32_t *)word = *number;
}

void report_bad_id(Module *m, const Instruction *instruction, uint32_t id) {
    m->is_incomplete = true;
    if (id == 0) {
        report(m, AT(instruction, &rule_id_bound), "0 is not an id");
    } else if (!m->decoder->has_reported_bound) {
        m->decoder->has_reported_bound = true;
        report(m, AT(instruction, &rule_id_bound), "id %u is not below the header's bound of %u", id,
               m->decoder->declared_bound);
    }
}

static void note_global_use(Module *m, const Instruction *instruction, uint32_t index) {
    ARRAY_PUSH(m->arena, m->global_uses, (Reference){index, offset_of(m, instruction)});
    current_function(m)->use_count++;
}

static uint32_t report_foreign_use(Module *m, uint32_t offset, uint32_t id) {
    const Function *owner = &m->functions.items[m->blocks.items[m->ids[id].block].function];
    report(m, AT_OFFSET(offset, &rule_id_of_other_function),
           "%s belongs to function %s, and cannot be used in another", id_name(m, id), id_name(m, owner->id));
    return ID_POISON;
}

uint32_t note_use(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t number = instruction->words[word];
    if (number == 0 || number >= m->bound) {
        report_bad_id(m, instruction, number);
        return IS_UNREADABLE;
    }
    Id *id = &m->ids[number];
    if (!id->offset) return note_later_id(m, instruction, opcode_info(instruction->opcode), word);
    if (id->flags & ID_GLOBAL_VARIABLE) {
        note_global_use(m, instruction, id->index);
    } else if (instruction->opcode == SpvOpPhi) {
        return id->flags;
    } else if (id->block < current_function(m)->first_block) {
        return report_foreign_use(m, offset_of(m, instruction), number);
    } else if (id->opcode != SpvOpLabel && id->block != current_function(m)->first_block) {
        ARRAY_PUSH(m->arena, m->decoder->distant_uses,
                   (DistantUse){offset_of(m, instruction), number, m->block});
        id->seen_until = m->block + 1;
        return id->flags;
    }
    id->seen_until = UINT32_MAX;
    ARRAY_PUSH(m->arena, m->decoder->seen_in_function, number);
    return id->flags;
}

void forget_uses_of_function(Module *m) {
    ARRAY_EACH (const uint32_t, id, m->decoder->seen_in_function) m->ids[*id].seen_until = 1;
    m->decoder->seen_in_function.count = 0;
}

static bool debug_info_may_precede(const Module *m, const uint32_t *words) {
    InstructionSet set = extended_set(m, words);
    if (opcode_of(words) == SpvOpExtInstWithForwardRefsKHR) return is_non_semantic_set(set);
    // The older sets name a function or a member before it is declared.
    return (set == SET_DEBUG_INFO || set == SET_OPENCL_DEBUG_INFO) &&
           (words[OpExtInst_Instruction] == SHADER_DEBUG_INFO_DebugFunction ||
            words[OpExtInst_Instruction] == SHADER_DEBUG_INFO_DebugTypeComposite);
}

static bool may_precede(const Module *m, const uint32_t *words, uint32_t id) {
    if (opcode_info(opcode_of(words))->flags & OPCODE_HAS_TYPE && id == words[1]) return false;
    switch (opcode_info(opcode_of(words))->section) {
    case SECTION_CAPABILITY:
    case SECTION_EXTENSION:
    case SECTION_ENTRY_POINT:
    case SECTION_EXECUTION_MODE:
    case SECTION_NAME: return true;
    case SECTION_ANNOTATION:
        // The declarations of alias scopes stand here, but decorate nothing.
        if (opcode_info(opcode_of(words))->flags & OPCODE_HAS_RESULT) return false;
        return id != words[1] ||
               (opcode_of(words) != SpvOpGroupDecorate && opcode_of(words) != SpvOpGroupMemberDecorate);
    default: break;
    }
    switch (opcode_of(words)) {
    case SpvOpTypeForwardPointer: return true;
    case SpvOpGraphEntryPointARM: return id == words[1];
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR: return debug_info_may_precede(m, words);
    case SpvOpConstantFunctionPointerINTEL: return m->ids[id].flags & ID_FUNCTION;
    default: return m->ids[id].flags & ID_FUNCTION && opcode_info(opcode_of(words))->section == SECTION_BLOCK;
    }
}

uint32_t resolve_forward_use(Module *m, const ForwardUse *use) {
    Id *id = &m->ids[use->id];
    const uint32_t *words = m->words + use->offset;
    // With no error so far, the poison comes from a cycle of forward uses, such as this one.
    if (id->flags & ID_POISON && m->has_error) return ID_POISON;
    if (!id->offset) {
        if (!m->is_incomplete)
            report(m, AT_OFFSET(use->offset, &rule_id_undefined), "%s is never defined", id_name(m, use->id));
        id->flags = ID_POISON;
        id->type = &no_type;
        return ID_POISON;
    }
    if (!may_precede(m, words, use->id)) {
        report(m, AT_OFFSET(use->offset, &rule_id_used_before_definition),
               "%s is used before its definition at word %u", id_name(m, use->id), id->offset);
        return ID_POISON;
    }
    if (use->block && !(id->flags & ID_GLOBAL) && m->blocks.items[id->block].function != m->function)
        return report_foreign_use(m, use->offset, use->id);
    return id->flags;
}
