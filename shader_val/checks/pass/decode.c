// The one pass over a module: frames each instruction, and hands it to the decoder of its opcode.
#include "shader_val/checks/pass/pass.h"
#include "shader_val/checks/pass/usual_forms.h"
#include "structure_rules.h"

// A value keeps its declared type, so that its uses are.
void pass_over(Module *m, const Instruction *instruction, const OpcodeInfo *info, uint32_t flags) {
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

void decode_rare_opcode(Module *m, const uint32_t *words) {
    uint32_t index = opcode_index(opcode_of(words));
    Opcode opcode = {opcode_of(words), &opcode_infos[index], opcode_checks[index]};
    UsualForm form = start_form(m, words, opcode.info);
    finish_form(&form, opcode, index && has_usual_head(&form) && is_plain(&form));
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
    Decoder *decoder = m->decoder;
    const uint32_t end = m->word_count, decoder_count = decoder->is_by_grammar ? 0 : OWN_DECODER_LIMIT;
    OpcodeDecoder *const other = decoder->is_by_grammar ? decode_by_grammar : decode_rare_opcode;
    const uint32_t *const all_words = m->words;
    for (uint32_t offset = HEADER_WORDS; offset < end;) {
        const uint32_t *words = all_words + offset;
        uint32_t count = word_count_of(words), opcode = opcode_of(words);
        if (UNLIKELY(count - 1 >= end - offset)) return report_broken_framing(m, offset);
        decoder->offset = offset;
        offset += count;
        (LIKELY(opcode < decoder_count) ? opcode_decoders[opcode] : other)(m, words);
        if (UNLIKELY(decoder->must_stop)) return false;
    }
    decoder->offset = end;
    place_end(m);
    return true;
}
