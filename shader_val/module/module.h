// A module while it is being validated. One pass decodes each instruction, records it here and runs its
// checks; what needs the whole module runs afterwards.
#pragma once

#include "base/findings.h"
#include "base/word_map.h"
#include "shader_val/grammar/grammar.h"
#include "shader_val/module/options.h"
#include "shader_val/module/stages.h"
#include "shader_val/module/type.h"

typedef struct Module Module;

enum {
    ID_POISON = 1 << 0, // its declaration failed; no instruction that uses it is checked
    ID_GLOBAL = 1 << 1, // declared outside functions
    ID_TYPE = 1 << 2,
    ID_CONSTANT = 1 << 3, // specialization constants too
    ID_SPEC_CONSTANT = 1 << 4,
    ID_GLOBAL_VARIABLE = 1 << 5,
    // These are watched: see `watch` in docs/adding-a-rule.md.
    ID_NOT_VALUE = 1 << 6, // a type, label, function, string or the like
    ID_FUNCTION = 1 << 7,
    ID_NON_SEMANTIC = 1 << 8,
    ID_LOGICAL_POINTER = 1 << 9,
    ID_STORAGE_ONLY = 1 << 10,  // holds 8- or 16-bit scalars that the module may only store and convert
    ID_SPECIAL_FLOAT = 1 << 11, // has an FPEncoding
    ID_SAMPLED_IMAGE = 1 << 12, // the result of OpSampledImage
    ID_ROUNDED = 1 << 13,       // decorated with FPRoundingMode
    ID_UNDEFINED = 1 << 14,     // an OpUndef, or a number or vector that is made from one
    ID_VOID = 1 << 15,
};

typedef struct Id {
    const Type *type; // &no_type unless it is a value
    union {
        Type *declared; // with ID_TYPE
        struct {
            // Of a pointer: the variable, parameter or other instruction that it was derived from by access
            // chains and copies. Of an OpExtInstImport: its InstructionSet.
            uint32_t root;
            union {
                uint32_t block; // without ID_GLOBAL
                uint32_t index; // of a global variable or a function, in its array
            };
        };
    };
    uint32_t offset;      // of its instruction; 0 until that is seen
    uint32_t seen_until;  // while Module.block is below this, a use needs no bookkeeping
    uint32_t decorations; // the latest, in Module.decorations; 0 if there is none
    uint16_t opcode;
    uint16_t flags;
} Id;

typedef struct Instruction {
    const uint32_t *words;
    const Type *type; // the result type, or &no_type
    uint32_t count;   // of words
    uint32_t opcode;
    uint32_t result; // 0 if there is none
} Instruction;

// One decoration of one target. Those of a group are copied to each of its targets.
typedef struct Decoration {
    uint32_t kind; // SpvDecoration
    uint32_t target;
    uint32_t member; // ABSENT unless it is on a struct's member; may be out of range
    uint32_t offset; // of the instruction that has its operands
    uint32_t next;
    const uint32_t *operands;
} Decoration;

// A variable outside functions.
typedef struct Variable {
    uint32_t id, storage_class;
    const Type *type; // what it holds; &no_type for an untyped variable with no data type
    Qualifiers qualifiers;
    uint32_t set, binding;                               // ABSENT if not there
    uint32_t index;                                      // InputAttachmentIndex or Index; ABSENT if not there
    uint32_t initializer;                                // 0 if there is none
    bool feeds_descriptor_index, is_dynamically_uniform; // of a varying; see flat_varyings.c
} Variable;

typedef struct Block {
    uint32_t label, function;
    uint32_t offset, merge_offset, terminator_offset; // 0 where there is no such instruction
    uint32_t terminator;                              // its opcode
    uint32_t merge, continue_target;                  // blocks; 0 where there is none
    // In Module.edges, each block once.
    uint32_t first_successor, successor_count, first_predecessor, predecessor_count;
    uint32_t dominator;    // the immediate one; 0 for the first block and unreachable ones
    uint32_t enter, leave; // its interval in the dominator tree; both 0 if it is unreachable
} Block;

// The first use of a global variable in a function.
typedef struct Reference {
    uint32_t index; // in Module.variables
    uint32_t offset;
} Reference;

typedef ARRAY(Reference) ReferenceArray;

typedef struct Call {
    uint32_t caller, callee; // in Module.functions
    uint32_t offset;
} Call;

typedef struct Function {
    uint32_t id, offset, end_offset;
    const Type *type; // its OpTypeFunction, or &no_type
    uint32_t parameter_count;
    uint32_t first_block, block_count;
    uint32_t first_use, use_count;   // in Module.global_uses
    uint32_t first_call, call_count; // in Module.calls
    uint32_t entry_checks;           // its latest in Module.entry_checks, counted from 1
    uint32_t stages;                 // of the entry points that reach it, once they are linked
    bool has_flow_graph;             // false without a body, or if that is too damaged
    bool is_structured;              // it has a graph that keeps the rules of structured control flow
    bool is_entry_point, is_called;
    bool may_index_outside; // an index may pass an end; survey_concerns clears it where none can
} Function;

typedef struct Entry {
    uint32_t offset;
    uint32_t model, stage;         // SpvExecutionModel, and its STAGE_ bit
    const char *name;              // not yet printable
    const Function *function;      // an entry that names no function is dropped
    const uint32_t *interface_ids; // ids, which may be anything
    uint32_t interface_count;
    WordArray modes;     // offsets of the OpExecutionMode and OpExecutionModeId of its function
    WordArray functions; // indexes of all that it reaches, its own first
    ReferenceArray uses; // the global variables that those use, each once
} Entry;

typedef struct Decoder Decoder;
typedef struct Lookups Lookups;
typedef struct PendingEntryCheck PendingEntryCheck;
typedef struct PendingConstantCheck PendingConstantCheck;

struct Module {
    const uint32_t *words;
    Id *ids;
    uint32_t word_count, bound;
    // Of the instruction being checked; block 0 and function 0 stand for module scope.
    uint32_t block, function;
    uint32_t version;
    bool is_vulkan;
    const ValidatorOptions *options;
    Arena *arena;
    Findings *findings;
    uint32_t addressing_model, memory_model; // ABSENT without an OpMemoryModel
    uint32_t source_language;
    uint32_t workgroup_size;   // the id that is decorated as that built-in, even if it is no constant; or 0
    uint32_t entry_stages;     // of all entry points
    uint32_t functions_offset; // where the global section ends
    bool has_capability[CAP_COUNT]; // declared or implied; complete before the first check runs
    bool has_extension[EXT_COUNT];

    ARRAY(Type *) types;
    ARRAY(Decoration) decorations; // the first is unused
    ARRAY(Variable) variables;
    ARRAY(Function) functions; // the first is unused
    ARRAY(Block) blocks;       // the first is unused
    WordArray edges;
    ReferenceArray global_uses;
    WordArray spec_constants;          // ids
    Findings *flat_index_findings;     // see Reflection; may be NULL
    ReferenceArray surveyed;           // with the block as the index: see note_surveyed
    ReferenceArray workgroup_barriers; // with the block as the index
    WordArray execution_modes;         // offsets
    ARRAY(Call) calls;
    WordArray callees_first; // indexes of the functions that entry points reach
    ARRAY(Entry) entries;    // with only offset, model, stage and name until the `finally` hooks run

    ARRAY(PendingEntryCheck) entry_checks;
    ARRAY(PendingConstantCheck) constant_checks;
    // If the bound dwarfs the module, ids are renumbered; this has the numbers that the user knows.
    const uint32_t *original_ids;
    const Instruction *spec_operation; // the OpSpecConstantOp whose operation is being checked
    bool is_decoded;                   // only the passes over the whole module remain
    bool has_error;                    // even one that is ignored, or an instruction that cannot be read
    bool is_damaged;                   // passes that trust its structure and types must not run; see damage.h
    bool is_incomplete;    // after an unreadable or stray instruction, something may only seem to be missing
    bool is_in_strict_row; // what the signatures find now is reported under a rule of kind strict
    bool
        indexes_descriptors_dynamically; // the first index of a chain does, into what may be an array of them
    bool has_strings;                    // without an OpString there is no debug information
    bool uses_undefined_values;          // for more than computing with components
    // A class_bit for each read of own memory, and for each variable without an initializer.
    uint32_t read_classes, uninitialized_classes;
    WordArray one_sided_phis; // ids, of those with some undefined operands
    const char *unchecked;    // the first thing in it that this build does not know; see unchecked.h
    Decoder *decoder;
    Lookups *lookups;
    const struct SpecializedValues *specialized; // NULL unless it is being validated again
    // Each area of checks may keep its own state.
    struct FlowScratch *flow;
    struct MemoryState *memory;
    struct InterfaceState *interfaces;
    struct SourceExtents *source_extents;
    struct GraphState *graphs;
    struct PendingBugs *pending_bugs; // by entry point; may be NULL
    WordMap clspv_kernels;
    WordMap undefined_components; // a mask, for each id with ID_UNDEFINED
};

static inline bool block_returns(const Block *block) {
    return block->terminator == SpvOpReturn || block->terminator == SpvOpReturnValue;
}

// Also a block of built-ins.
static inline bool is_builtin_variable(const Variable *variable) {
    return variable->qualifiers.builtin != ABSENT || variable->type->holds & HOLDS_BUILTIN;
}

// Whether an index into the container can pass an end that the module, or a layout, tells. A runtime array
// in a buffer ends where the buffer does.
static inline bool has_judged_end(const Type *container) {
    return container->kind != KIND_RUNTIME_ARRAY || container->array_stride == ABSENT;
}

// The storage classes of extensions share their bits with others.
static inline uint32_t class_bit(uint32_t storage_class) {
    return 1U << storage_class % 32;
}

static inline uint32_t offset_of(const Module *m, const Instruction *instruction) {
    return (uint32_t)(instruction->words - m->words);
}

enum {
    OWN_CLASSES = 1 << SpvStorageClassFunction | 1 << SpvStorageClassPrivate | 1 << SpvStorageClassOutput
};

// Whether the memory is one invocation's.
static inline bool is_own_class(uint32_t storage_class) {
    return storage_class < 32 && OWN_CLASSES >> storage_class & 1;
}

// For survey_concerns: an access to own memory, or a chain with an index that may pass an end.
static inline void note_surveyed(Module *m, const Instruction *instruction) {
    ARRAY_PUSH(m->arena, m->surveyed, (Reference){.index = m->block, .offset = offset_of(m, instruction)});
}

// The type that an id declares, or &no_type.
static inline const Type *declared_type(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_TYPE ? m->ids[id].declared : &no_type;
}

// The record, and the type, of the id in that word of the instruction.
static inline Id *operand_id(const Module *m, const Instruction *instruction, uint32_t word) {
    return &m->ids[instruction->words[word]];
}

static inline const Type *operand_type(const Module *m, const Instruction *instruction, uint32_t word) {
    return operand_id(m, instruction, word)->type;
}

static inline const char *operand_string(const Instruction *instruction, uint32_t word) {
    return (const char *)&instruction->words[word];
}

static inline uint32_t string_words(const char *string) {
    return (uint32_t)strlen(string) / 4 + 1;
}

Instruction instruction_at(const Module *m, uint32_t offset);
// False if its operands do not fit the grammar or the bound. Code that walks the words itself must ask.
bool is_readable_instruction(const Module *m, uint32_t offset);

static inline Instruction definition_of(const Module *m, uint32_t id) {
    return instruction_at(m, m->ids[id].offset);
}

// The words of the instruction that defines an id.
static inline const uint32_t *words_of(const Module *m, uint32_t id) {
    return m->words + m->ids[id].offset;
}

// NULL unless the id is a global variable.
static inline Variable *global_variable(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_GLOBAL_VARIABLE ? &m->variables.items[m->ids[id].index] : NULL;
}

// NULL unless the id is a function.
static inline Function *function_named(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_FUNCTION ? &m->functions.items[m->ids[id].index] : NULL;
}

static inline Function *current_function(const Module *m) {
    return &m->functions.items[m->function];
}

// The set of an OpExtInst, given its words.
static inline InstructionSet extended_set(const Module *m, const uint32_t *words) {
    return (InstructionSet)m->ids[words[3]].root;
}

// The word of an access chain that holds its base pointer.
static inline uint32_t access_chain_base_word(const Module *m, const uint32_t *words) {
    return m->ids[words[3]].flags & ID_TYPE && words[0] >> 16 > 4 ? 4 : 3;
}

static inline bool is_reachable(const Block *block) {
    return block->enter != 0;
}

// For reachable blocks of one function. A block dominates itself.
static inline bool dominates(const Block *a, const Block *b) {
    return a->enter <= b->enter && b->leave <= a->leave;
}

// The words of each instruction from offset `first` up to offset `end`.
#define EACH_INSTRUCTION(words_name, m, first, end)                                                          \
    for (const uint32_t *words_name = (m)->words + (first); words_name < (m)->words + (end);                 \
         words_name += words_name[0] >> 16)

static inline uint32_t opcode_of(const uint32_t *words) {
    return words[0] & 0xffff;
}

static inline uint32_t word_count_of(const uint32_t *words) {
    return words[0] >> 16;
}
