// The one pass over a module: frames each instruction, and hands it to the decoder of its opcode.
#include "shader_val/checks/pass/pass.h"
#include "shader_val/checks/pass/usual_forms.h"
#include "structure_rules.h"

// A value keeps its declared type, so that its uses are.
void pass_over(Module *m, const Instruction *instruction, uint32_t flags) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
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
        declare(m, instruction, info, instruction->opcode);
    else if (flags & IS_UNREADABLE || !may_wait || instruction->type == &no_type ||
             instruction->type->kind & (KIND_POINTER | KIND_VOID))
        m->ids[instruction->result].flags |= ID_POISON;
}

bool decode_rare_opcode(Module *m, Instruction *instruction) {
    uint32_t index = opcode_index(instruction->opcode);
    UsualForm form = start_form(m, instruction, &opcode_infos[index]);
    if (opcode_infos[index].section != SECTION_BLOCK || !is_plain(&form) || !has_usual_head(&form))
        return decode_by_grammar(m, instruction);
    return finish_form(&form, (Opcode){instruction->opcode, &opcode_infos[index], opcode_checks[index]});
}

static OpcodeDecoder *decoder_of(uint32_t opcode) {
    return LIKELY(opcode < OWN_DECODER_LIMIT) ? opcode_decoders[opcode] : decode_rare_opcode;
}

bool decode_after_noting_use(Module *m, Instruction *instruction, uint32_t word) {
    // Each unnoted id starts the instruction again.
    enum { MOST_RETRIED_WORDS = 16 };
    if (instruction->count > MOST_RETRIED_WORDS || !is_in_scope(m, instruction->words[word]))
        return decode_by_grammar(m, instruction);
    note_use(m, instruction, word);
    return decoder_of(instruction->opcode)(m, instruction);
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

static ALWAYS_INLINE bool decode_instructions(Module *m, bool is_by_grammar) {
    Decoder *decoder = m->decoder;
    const uint32_t *const all_words = m->words;
    const uint64_t end = m->word_count;
    Instruction instruction;
    // The next decoder is looked up one instruction early, so that a mispredicted call is found out sooner.
    uint32_t next = end > HEADER_WORDS ? all_words[HEADER_WORDS] : 0;
    OpcodeDecoder *next_decoder = decoder_of(opcode_of(&next));
    for (uint64_t offset = HEADER_WORDS; offset < end;) {
        const uint32_t *words = all_words + offset;
        uint32_t count = word_count_of(&next), opcode = opcode_of(&next);
        OpcodeDecoder *decode = is_by_grammar ? decode_by_grammar : next_decoder;
        // A count of 0 wraps around.
        if (UNLIKELY(offset + (count - 1) >= end)) return report_broken_framing(m, (uint32_t)offset);
        instruction.words = words;
        instruction.count = count;
        instruction.opcode = opcode;
        decoder->offset = (uint32_t)offset;
        offset += count;
        if (LIKELY(offset < end)) next = all_words[offset];
        next_decoder = decoder_of(opcode_of(&next));
        if (UNLIKELY(!decode(m, &instruction))) poison_after_failed_check(m, &instruction);
        if (UNLIKELY(decoder->must_stop)) return false;
    }
    decoder->offset = m->word_count;
    place_end(m);
    return true;
}

bool decode_module(Module *m) {
    return m->decoder->is_by_grammar ? decode_instructions(m, true) : decode_instructions(m, false);
}
