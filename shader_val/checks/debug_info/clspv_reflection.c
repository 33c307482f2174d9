// NonSemantic.ClspvReflection: how the kernels that clspv compiled take their arguments.
#include "debug_info_hooks.h"
#include "debug_info_rules.h"
#include "shader_val/checks/debug_info/origins.h"
#include "shader_val/module/disassemble.h"

#include <spirv/unified1/NonSemanticClspvReflection.h>
#include <xxhash.h>

static bool require_sibling(Module *m, const Instruction *instruction, uint32_t word, uint32_t number,
                            const char *wanted) {
    const uint32_t *words = words_of(m, instruction->words[word]);
    return (is_extended_result(operand_id(m, instruction, word)) &&
            words[OpExtInst_Set] == instruction->words[OpExtInst_Set] &&
            words[OpExtInst_Instruction] == number) ||
           fail_operand_origin(m, instruction, word, wanted);
}

bool check_reflected_kernel(Module *m, const Instruction *instruction, uint32_t word) {
    return require_sibling(m, instruction, word, NonSemanticClspvReflectionKernel,
                           "a Kernel of the same import");
}

bool check_reflected_argument(Module *m, const Instruction *instruction, uint32_t word) {
    return require_sibling(m, instruction, word, NonSemanticClspvReflectionArgumentInfo,
                           "an ArgumentInfo of the same import");
}

// Only the start of a name counts, which bounds the work if many kernels share one long string.
static uint64_t key_of_kernel(uint32_t function, const char *name) {
    enum { LONGEST_NAME_COMPARED = 4096 };
    return XXH3_64bits_withSeed(name, strnlen(name, LONGEST_NAME_COMPARED), function) | (uint64_t)1 << 63;
}

// Maps each function, and each pair of a function and a name, to the stages of its entry points.
static void index_entry_points(Module *m) {
    ARRAY_EACH (const Entry, entry, m->entries) {
        uint32_t function = m->words[entry->offset + 2];
        *word_map_at(m->arena, &m->clspv_kernels, pair_key(1, function)) |= entry->stage;
        *word_map_at(m->arena, &m->clspv_kernels, key_of_kernel(function, entry->name)) |= entry->stage;
    }
}

bool check_kernel_entry_point(Module *m, const Instruction *instruction) {
    if (!m->clspv_kernels.count) index_entry_points(m);
    uint32_t function = instruction->words[CLSPV_REFLECTION_Kernel_Kernel];
    const char *name = string_operand(m, instruction, CLSPV_REFLECTION_Kernel_Name);
    if (word_map_get(&m->clspv_kernels, pair_key(1, function)) != STAGE_COMPUTE)
        return m->is_incomplete ||
               report(m, AT(instruction, &rule_clspv_reflection),
                      "kernel %s must be a GLCompute entry point, and no other kind", id_name(m, function));
    return word_map_get(&m->clspv_kernels, key_of_kernel(function, name)) ||
           report(m, AT(instruction, &rule_clspv_reflection), "kernel %s is no entry point named `%s`",
                  id_name(m, function), abridged(m->arena, name));
}
