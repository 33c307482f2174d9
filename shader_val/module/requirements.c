// Capabilities, extensions and versions: what the module declares, and what each token needs.
#include "shader_val/module/decoder.h"
#include "shader_val/module/disassemble.h"
#include "shader_val/module/unchecked.h"
#include "structure_rules.h"

// Implications form short chains in the grammar.
static void enable_capability(Module *m, Capability capability) {
    if (capability == CAP_COUNT || m->has_capability[capability]) return;
    m->has_capability[capability] = true;
    for (const uint16_t *implied = implied_capabilities[capability]; *implied != CAP_COUNT; implied++)
        enable_capability(m, *implied);
}

// The word at which a declaration has its capability or name; 0 for any other or a broken instruction.
static uint32_t declaration_word(const Module *m, uint32_t offset) {
    if (offset >= m->word_count) return 0;
    const uint32_t *words = m->words + offset;
    uint32_t opcode = opcode_of(words), count = word_count_of(words);
    if (opcode_info(opcode)->section > SECTION_EXTENSION || count > m->word_count - offset) return 0;
    uint32_t word = opcode == SpvOpCapability || opcode == SpvOpExtension ? 1 : 2;
    return word < count ? word : 0;
}

static const char *declared_extension(const uint32_t *words, uint32_t word) {
    bool is_extension = opcode_info(opcode_of(words))->section == SECTION_EXTENSION;
    const char *name = (const char *)&words[word];
    return is_extension && memchr(name, 0, sizeof *words * (word_count_of(words) - word)) ? name : NULL;
}

static void read_extension(Module *m, uint32_t offset, const char *name) {
    Extension extension = find_extension(name);
    if (extension != EXT_COUNT)
        m->has_extension[extension] = true;
    else if (!m->unchecked)
        note_unchecked(m, offset, arena_printf(m->arena, "`%s`", abridged(m->arena, name)));
}

static COLD void note_unknown_capability(Module *m, uint32_t offset, uint32_t value) {
    const char *name = unchecked_token_name(OPERAND_Capability, value);
    note_unchecked(m, offset,
                   name ? arena_printf(m->arena, "the capability %s", name)
                        : arena_printf(m->arena, "capability %u", value));
}

void read_capabilities_and_extensions(Module *m) {
    uint32_t word, unknown_at = 0, unknown_value = 0;
    for (uint32_t at = HEADER_WORDS; (word = declaration_word(m, at)); at += word_count_of(m->words + at)) {
        const uint32_t *words = m->words + at;
        const char *name = declared_extension(words, word);
        if (name) read_extension(m, at, name);
        if (opcode_info(opcode_of(words))->section != SECTION_CAPABILITY) continue;
        Capability capability = find_capability(words[word]);
        enable_capability(m, capability);
        if (capability == CAP_COUNT && !unknown_at) {
            unknown_at = at;
            unknown_value = words[word];
        }
    }
    // The name of its extension, if there is one, says more.
    if (unknown_at) note_unknown_capability(m, unknown_at, unknown_value);
}

static bool has_any(const bool *declared, const uint16_t *wanted, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (declared[wanted[i]]) return true;
    return count == 0;
}

static bool check_capabilities(Module *m, const Instruction *instruction, const Token *token) {
    const Requirement *needs = &requirements[token->requirement];
    if (has_any(m->has_capability, needs->capabilities, needs->capability_count)) return true;
    WordMap *missed = &m->decoder->missed_capabilities;
    for (uint32_t i = 0; i < needs->capability_count; i++)
        if (word_map_get(missed, needs->capabilities[i] + 1u)) return false;
    *word_map_at(m->arena, missed, needs->capabilities[0] + 1u) = true;
    Text names = {.arena = m->arena};
    for (uint32_t i = 0; i < needs->capability_count; i++) {
        text_separate(&names, " or ");
        text_append(&names, capability_name(needs->capabilities[i]));
    }
    return report(m, AT(instruction, &rule_capability_not_declared), "%s needs OpCapability %s", token->name,
                  text_string(&names));
}

static bool check_not_removed(Module *m, const Instruction *instruction, const Token *token) {
    uint32_t last = requirements[token->requirement].last_version;
    return m->version <= last || report(m, AT(instruction, &rule_not_in_version),
                                        "%s was removed after SPIR-V 1.%u, and the module is 1.%u",
                                        token->name, last >> 8 & 0xff, m->version >> 8 & 0xff);
}

static bool has_version_or_extension(const Module *m, const Requirement *needs) {
    bool is_in_core = needs->first_version != ABSENT;
    if (is_in_core && m->version >= needs->first_version) return true;
    return needs->extension_count ? has_any(m->has_extension, needs->extensions, needs->extension_count)
                                  : !is_in_core;
}

bool meets_requirement(Module *m, const Token *token) {
    const Requirement *needs = &requirements[token->requirement];
    return m->decoder->is_met[token->requirement] =
               has_any(m->has_capability, needs->capabilities, needs->capability_count) &&
               m->version <= needs->last_version && has_version_or_extension(m, needs);
}

static void check_version_or_extension(Module *m, const Instruction *instruction, const Token *token) {
    const Requirement *needs = &requirements[token->requirement];
    if (has_version_or_extension(m, needs)) return;
    bool is_in_core = needs->first_version != ABSENT;
    Text ways = {.arena = m->arena};
    if (is_in_core) text_printf(&ways, "SPIR-V 1.%u", needs->first_version >> 8 & 0xff);
    for (uint32_t i = 0; i < needs->extension_count; i++) {
        text_separate(&ways, " or ");
        text_printf(&ways, "OpExtension \"%s\"", extension_names[needs->extensions[i]]);
    }
    report(m, AT(instruction, needs->extension_count ? &rule_extension_not_declared : &rule_not_in_version),
           "%s needs %s", token->name, text_string(&ways));
}

void check_opcode_requirement(Module *m, const Instruction *instruction) {
    const Token *token = &opcode_tokens[opcode_index(instruction->opcode)];
    // That extension enables its own group instructions, though the grammar asks for Groups.
    if (m->has_extension[EXT_AMD_shader_ballot] && instruction->opcode >= SpvOpGroupIAddNonUniformAMD &&
        instruction->opcode <= SpvOpGroupSMaxNonUniformAMD)
        return;
    m->decoder->is_met[token->requirement] = true;
    if (!check_not_removed(m, instruction, token) || !check_capabilities(m, instruction, token)) return;
    // A capability has answered for its own version or extension, unless it is older than the instruction.
    if (!requirements[token->requirement].capability_count || instruction->opcode == SpvOpTerminateInvocation)
        check_version_or_extension(m, instruction, token);
}

static bool is_exempt(const Module *m, OperandKind kind, uint32_t value) {
    switch (kind) {
    // Blocks of built-ins declare these whether or not they are used.
    case OPERAND_BuiltIn:
        return value == SpvBuiltInPointSize || value == SpvBuiltInClipDistance ||
               value == SpvBuiltInCullDistance;
    case OPERAND_GroupOperation:
        return m->has_extension[EXT_AMD_shader_ballot] && value <= SpvGroupOperationExclusiveScan;
    default: return false;
    }
}

void check_operand_requirement(Module *m, const Instruction *instruction, OperandKind kind,
                               const Token *token) {
    if (is_exempt(m, kind, token->value)) return;
    m->decoder->is_met[token->requirement] = true;
    if (check_capabilities(m, instruction, token) && check_not_removed(m, instruction, token))
        check_version_or_extension(m, instruction, token);
}
