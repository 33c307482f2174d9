// Findings about a module. Each gets the instruction's offset, text and source line.
#pragma once

#include "shader_val/module/module.h"

// `instruction` may be NULL for the module as a whole. VUIDs are cited under Vulkan only.
Finding *report(Module *m, const Instruction *instruction, const Rule *rule, const char *format, ...)
    PRINTF_LIKE(4) COLD;
// These return false, as a hook that has failed does. `number` picks one of the rule's VUIDs, or 0 none.
bool fail(Module *m, const Instruction *instruction, const Rule *rule, const char *format, ...)
    PRINTF_LIKE(4) COLD;
bool fail_as(Module *m, const Instruction *instruction, const Rule *rule, uint32_t number, const char *format,
             ...) PRINTF_LIKE(5) COLD;
// Like `report`, for the instruction at an offset, such as Id.offset or Decoration.offset.
Finding *report_at(Module *m, uint32_t offset, const Rule *rule, const char *format, ...) PRINTF_LIKE(4) COLD;

// For a corner of a rule that spirv-val overlooks: if `is_overlooked`, the finding that was just reported is
// of kind strict. Returns `is_overlooked`, as the module then stays valid.
bool strict_if(Module *m, bool is_overlooked, Finding *finding) COLD;

// "`name`", or "%12" for an id without one.
const char *id_name(Module *m, uint32_t id);
// "member `name`" or "member 2".
const char *member_name(Module *m, const Type *type, uint32_t member);
// Such as `vec3`, `float[4]` or `pointer to Uniform struct Camera`, without quotes.
const char *type_name(Module *m, const Type *type);
// The entry point's name, printable and in backquotes.
const char *entry_name(Module *m, const Entry *entry);
// The specification's name for the operand in that word, such as "Coordinate".
const char *operand_name(Module *m, const Instruction *instruction, uint32_t word);
// The opcode's name, or that of the extended instruction.
const char *instruction_name(const Module *m, const Instruction *instruction);
