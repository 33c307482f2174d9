#include "shader_val/checks/dispatch.h"

bool run_watched_check(Module *m, const Instruction *instruction, uint32_t flags) {
    Hook *check = opcode_checks[opcode_index(instruction->opcode)].run;
    return run_watches(m, instruction, flags) && (!check || check(m, instruction));
}

// Checks trust the words of a declaration that is not poisoned, even one that has strayed into a function.
void poison_after_failed_check(Module *m, const Instruction *instruction) {
    if (!m->block || instruction->type->kind & KIND_POINTER ||
        opcode_info(instruction->opcode)->section == SECTION_GLOBAL)
        poison_result(m, instruction);
}
