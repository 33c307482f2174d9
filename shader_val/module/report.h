// Findings about a module. Each gets the instruction's offset, text and source line.
#pragma once

#include "shader_val/module/module.h"

// All of a finding but its message. Write it with AT or AT_OFFSET.
typedef struct ModuleFault {
    const Instruction *instruction; // with no offset either, the module as a whole
    uint32_t offset;                // of an instruction, such as Id.offset or Decoration.offset
    const Rule *rule;
    uint32_t vuid;                 // see rule_vuid_numbered; cited under Vulkan only
    bool is_strict;                // a corner of an error rule that spirv-val overlooks
    bool once;                     // for checks that several entry points repeat
    bool is_damaging, is_harmless; // to later passes, where the usual test of damage.h is wrong
    bool is_unreadable;            // there is no whole instruction at the offset
    const char *detail, *help;
} ModuleFault;

#define AT(where, ...) (&(ModuleFault){.instruction = (where), .rule = __VA_ARGS__})
#define AT_OFFSET(where, ...) (&(ModuleFault){.offset = (where), .rule = __VA_ARGS__})

// Returns false, as a hook that has failed does, unless the fault is strict, or the user ignores it and it
// is harmless or under a VUID. So no check may rely on a rule of Vulkan having been kept.
bool report(Module *m, const ModuleFault *fault, const char *format, ...) PRINTF_LIKE(3) COLD;

// "`name`", or "%12" for an id without one.
const char *id_name(Module *m, uint32_t id);
// "member `name`" or "member 2".
const char *member_name(Module *m, const Type *type, uint32_t member);
// Such as `vec3`, `float[4]` or `Uniform pointer to Camera`, without quotes.
const char *type_name(Module *m, const Type *type);
// The entry point's name, printable and in backquotes.
const char *entry_name(Module *m, const Entry *entry);
// The specification's name for the operand in that word, such as "Coordinate".
const char *operand_name(Module *m, const Instruction *instruction, uint32_t word);
// The opcode's name, or that of the extended instruction.
const char *instruction_name(const Module *m, const Instruction *instruction);
