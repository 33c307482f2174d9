// What the SPIR-V grammars say. scripts/generate_grammar.py writes the tables and the dense enums:
// OPERAND_<kind>, CAP_<capability>, EXT_<extension without SPV_> and SET_<extended instruction set>.
// It also names the word of each operand: words[OpTypeImage_Dim], words[GLSL_InterpolateAtOffset_Offset],
// words[ModeLocalSize_XSize]; and the number of each extended instruction: GLSL_InterpolateAtOffset.
#pragma once

#include "base/text.h"
#include "grammar_enums.h"
#include "operand_positions.h"
#include "shader_val/grammar/version.h"

#include <spirv/unified1/spirv.h>

// Of an instruction that has both.
enum { RESULT_TYPE_WORD = 1, RESULT_WORD };

// Where an instruction may stand, and where the decoder is.
typedef enum Section {
    SECTION_CAPABILITY,
    SECTION_EXTENSION,
    SECTION_IMPORT,
    SECTION_MEMORY_MODEL,
    SECTION_ADDRESSING_MODE,
    SECTION_ENTRY_POINT,
    SECTION_EXECUTION_MODE,
    SECTION_SOURCE,
    SECTION_NAME,
    SECTION_PROCESSED,
    SECTION_ANNOTATION,
    SECTION_GLOBAL,
    SECTION_BETWEEN_FUNCTIONS,
    SECTION_GRAPH,
    SECTION_PARAMETERS,
    SECTION_BETWEEN_BLOCKS,
    SECTION_BLOCK_START, // where OpPhi, or in the first block OpVariable, may stand
    SECTION_BLOCK,
    SECTION_AFTER_MERGE,
    // Of instructions only.
    SECTION_MERGE,
    SECTION_TERMINATOR,
    SECTION_VARIES,
    SECTION_UNKNOWN,
} Section;

enum {
    OPCODE_HAS_TYPE = 1 << 0,
    OPCODE_HAS_RESULT = 1 << 1,
    OPCODE_DECLARES_TYPE = 1 << 2,
    OPCODE_DECLARES_CONSTANT = 1 << 3, // specialization constants too
    OPCODE_DECLARES_SPEC_CONSTANT = 1 << 4,
    OPCODE_IS_ACCESS_CHAIN = 1 << 5,
    OPCODE_IS_ATOMIC = 1 << 6,
    OPCODE_NAMES_LABELS = 1 << 7,
    OPCODE_KEEPS_ROOT = 1 << 8, // a pointer that it makes leads into the variable of its base
};

// The facts that the decoder needs for every instruction.
typedef struct OpcodeInfo {
    uint16_t flags;
    uint16_t requirement;
    uint8_t section;
    uint8_t first_operand; // the word after the result type and the result
    // With `least_words` to `most_plain_words` words, the operands are ids up to word `id_end` and one-word
    // literals after it, so the grammar need not be walked.
    uint16_t least_words, most_plain_words, id_end;
} OpcodeInfo;

typedef enum Quantity { QUANTITY_ONE, QUANTITY_OPTIONAL, QUANTITY_REPEATED } Quantity;

typedef struct OperandSpec {
    uint8_t kind, quantity, category;
    const char *name;
} OperandSpec;

// What all of a token's operands are.
typedef enum Parameters {
    PARAMETERS_LITERALS, // of one word each; or there are none
    PARAMETERS_IDS,
    PARAMETERS_ENUMERANT, // a single one
    PARAMETERS_MIXED,
} Parameters;

// An opcode, an extended instruction or an enumerant, with the operands that follow it.
typedef struct Token {
    const char *name;
    uint32_t value;
    uint16_t requirement;
    uint8_t operand_count;
    uint8_t parameters : 2, least_operands : 6;
    const OperandSpec *operands;
} Token;

// One of the capabilities is needed; and a version in the range, or one of the extensions.
typedef struct Requirement {
    uint32_t first_version, last_version; // ABSENT: in no version, and never removed
    uint16_t capability_count, extension_count;
    const uint16_t *capabilities, *extensions;
} Requirement;

typedef enum Category {
    CATEGORY_ID,
    CATEGORY_LITERAL,
    CATEGORY_COMPOSITE,
    CATEGORY_ENUM,
    CATEGORY_MASK
} Category;

typedef struct OperandKindInfo {
    const char *name;
    Category category;
    uint32_t count;
    const Token *tokens; // by value; those of OPERAND_Capability are indexed by Capability
    uint8_t small_places[SMALL_VALUE_LIMIT]; // in `tokens`, counted from 1
} OperandKindInfo;

typedef struct InstructionSetInfo {
    const char *name;
    uint32_t count;
    const Token *tokens;
} InstructionSetInfo;

// Classes of token besides the OperandKinds.
enum {
    TOKEN_OPCODE = OPERAND_KIND_COUNT,
    TOKEN_LONGER_OPCODE, // a known opcode, to which later headers add operands
    TOKEN_OF_SET,        // plus the InstructionSet
};

// A token that SPIR-V defines, but either Tenon's rules (known_tokens.txt) or the headers of this build lack.
typedef struct UncheckedToken {
    uint32_t token_class, value;
    const char *name;
} UncheckedToken;

#pragma GCC visibility push(hidden)
extern const UncheckedToken unchecked_tokens[]; // ends with one that has no name
extern const uint16_t opcode_indexes[OPCODE_LIMIT];
extern const OpcodeInfo opcode_infos[];
extern const Token opcode_tokens[];
extern const OperandKindInfo operand_kinds[];
extern const InstructionSetInfo instruction_sets[SET_COUNT];
extern const uint16_t *const implied_capabilities[]; // each list ends with CAP_COUNT
extern const char *const extension_names[];          // sorted
extern const Requirement requirements[];
#pragma GCC visibility pop

// 0 for an opcode that the grammar does not have.
static inline uint32_t opcode_index(uint32_t opcode) {
    return opcode < OPCODE_LIMIT ? opcode_indexes[opcode] : 0;
}

static inline const OpcodeInfo *opcode_info(uint32_t opcode) {
    return &opcode_infos[opcode_index(opcode)];
}

const Token *search_tokens(const Token *tokens, uint32_t count, uint32_t value);

// NULL if there is none. For a mask, `value` is one bit.
static inline const Token *find_enumerant(OperandKind kind, uint32_t value) {
    const OperandKindInfo *info = &operand_kinds[kind];
    if (UNLIKELY(value >= SMALL_VALUE_LIMIT)) return search_tokens(info->tokens, info->count, value);
    return LIKELY(info->small_places[value]) ? &info->tokens[info->small_places[value] - 1] : NULL;
}

static inline const Token *find_extended_instruction(InstructionSet set, uint32_t number) {
    const InstructionSetInfo *info = &instruction_sets[set];
    if (!info->count) return NULL;
    uint32_t guess = number - info->tokens[0].value;
    if (guess < info->count && info->tokens[guess].value == number) return &info->tokens[guess];
    return search_tokens(info->tokens, info->count, number);
}

// NULL unless it is an UncheckedToken.
const char *unchecked_token_name(uint32_t token_class, uint32_t value);
// CAP_COUNT, EXT_COUNT and SET_NONE stand for the unknown. A known capability or extension that the headers
// lack is CAP_LACKING or EXT_LACKING, which no module has.
Capability find_capability(uint32_t spirv_value);
Extension find_extension(const char *name);
InstructionSet find_instruction_set(const char *name);

static inline bool is_non_semantic_set(InstructionSet set) {
    return set >= SET_SHADER_DEBUG_INFO;
}

static inline bool is_debug_info_set(InstructionSet set) {
    return set >= SET_DEBUG_INFO && set <= SET_SHADER_DEBUG_INFO;
}

// Never NULL.
const char *opcode_name(uint32_t opcode);
const char *enumerant_name(OperandKind kind, uint32_t value);
const char *capability_name(Capability capability);
