#include "shader_val/grammar/grammar.h"

#include <stdlib.h>

const Token *search_tokens(const Token *tokens, uint32_t count, uint32_t value) {
    uint32_t low = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        if (tokens[low + half].value <= value) low += half;
        count -= half;
    }
    return count && tokens[low].value == value ? &tokens[low] : NULL;
}

const char *unchecked_token_name(uint32_t token_class, uint32_t value) {
    const UncheckedToken *token = unchecked_tokens;
    while (token->name && (token->token_class != token_class || token->value != value)) token++;
    return token->name;
}

Capability find_capability(uint32_t spirv_value) {
    const Token *token = find_enumerant(OPERAND_Capability, spirv_value);
    return token ? (Capability)(token - operand_kinds[OPERAND_Capability].tokens) : CAP_COUNT;
}

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, *(const char *const *)entry);
}

Extension find_extension(const char *name) {
    const char *const *found = bsearch(name, extension_names, EXT_LACKING, sizeof *found, compare_name);
    return found ? (Extension)(found - extension_names) : EXT_COUNT;
}

InstructionSet find_instruction_set(const char *name) {
    for (InstructionSet set = SET_NONE + 1; set < SET_OTHER_NON_SEMANTIC; set++) {
        const char *known = instruction_sets[set].name;
        size_t length = strlen(known);
        bool takes_version = known[length - 1] == '.';
        if (strncmp(name, known, length + !takes_version) == 0) return set;
    }
    return strncmp(name, "NonSemantic.", strlen("NonSemantic.")) == 0 ? SET_OTHER_NON_SEMANTIC : SET_NONE;
}

const char *opcode_name(uint32_t opcode) {
    uint32_t index = opcode_index(opcode);
    return index ? opcode_tokens[index].name : "an unknown opcode";
}

const char *enumerant_name(OperandKind kind, uint32_t value) {
    const Token *token = find_enumerant(kind, value);
    return token ? token->name : "an unknown value";
}

const char *capability_name(Capability capability) {
    return capability < CAP_LACKING ? operand_kinds[OPERAND_Capability].tokens[capability].name
                                    : "an unknown capability";
}
