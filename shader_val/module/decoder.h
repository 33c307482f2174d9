// What the parts of the decoding pass share. Checks have no use for it.
#pragma once

#include "shader_val/module/operands.h"

enum { HEADER_WORDS = 5 };

// An id that was used before it was declared.
typedef struct ForwardUse {
    uint32_t offset, id, block;
} ForwardUse;

// A value of one block that another uses.
typedef struct DistantUse {
    uint32_t offset, id, block;
} DistantUse;

// What reading an instruction's ids found, besides their ID_ flags.
enum { USES_LATER_ID = 1 << 16, IS_UNREADABLE = 1 << 17 };

struct Decoder {
    Section section;
    uint32_t offset;    // all before it is framed
    bool is_by_grammar; // no instruction takes the short way, as when ids are renumbered
    bool has_reported_bound, has_reported_stray, has_definitions, must_stop;
    uint32_t declared_bound;
    bool has_reported_order;
    bool is_met[REQUIREMENT_COUNT]; // or reported
    OperandList operands;
    WordMap unreadable;          // offsets
    WordMap missed_capabilities; // reported already, each counted from 1
    WordMap new_ids;
    WordArray original_ids;
    ARRAY(ForwardUse) forward_uses;
    // Of the current function.
    ARRAY(DistantUse) distant_uses;
    WordArray phis;             // offsets
    WordArray seen_in_function; // ids whose further uses in it need no bookkeeping
    bool is_function_damaged;

    bool awaits_specialization; // some rule can only be judged by validating again
};

// header.c: false if there is no module to read. Sets the words, the version and the bound.
bool read_header(Module *m, const void *code, size_t size);

// requirements.c
void read_capabilities_and_extensions(Module *m);
// Reports nothing. Once it is true, so is Decoder.is_met.
bool meets_requirement(Module *m, const Token *token);
void check_opcode_requirement(Module *m, const Instruction *instruction);
void check_operand_requirement(Module *m, const Instruction *instruction, OperandKind kind,
                               const Token *token);

// reserve.c: before anything is pushed.
void reserve_arrays(Module *m);

// consequences.c: keeps, of the errors of structure, those that are likely to be causes.
void drop_consequent_errors(Findings *findings);
