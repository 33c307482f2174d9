// The version that ends the name of an imported instruction set.
#include "debug_info_hooks.h"
#include "debug_info_rules.h"
#include "shader_val/module/disassemble.h"
#include "structure_rules.h"

#include <spirv/unified1/NonSemanticClspvReflection.h>
#include <stdlib.h>

enum { FIRST_DEBUG_VERSION = 100, LONGEST_VERSION = 9 };

// 0 if the name ends in anything but a number.
static uint32_t version_of_import(const Module *m, uint32_t id) {
    const char *digits = (const char *)&words_of(m, id)[2] + strlen(instruction_sets[m->ids[id].root].name);
    size_t length = strnlen(digits, LONGEST_VERSION + 1);
    return length <= LONGEST_VERSION && strspn(digits, "0123456789") == length
               ? (uint32_t)strtoul(digits, NULL, 10)
               : 0;
}

static const char *import_name(Module *m, uint32_t id) {
    return abridged(m->arena, (const char *)&words_of(m, id)[2]);
}

bool check_import_version(Module *m, const Instruction *instruction) {
    uint32_t id = instruction->result;
    InstructionSet set = (InstructionSet)m->ids[id].root;
    if (set == SET_SHADER_DEBUG_INFO)
        return version_of_import(m, id) >= FIRST_DEBUG_VERSION ||
               report(m, AT(instruction, &rule_instruction_set_version),
                      "`%s` must end in a version of %d or more", import_name(m, id), FIRST_DEBUG_VERSION);
    if (set != SET_ML_OPERATIONS && set != SET_GRAPH_DEBUG_INFO) return true;
    if (version_of_import(m, id) != 1)
        return report(m, AT(instruction, &rule_instruction_set_version), "`%s` must end in the version 1",
                      import_name(m, id));
    return set == SET_ML_OPERATIONS || m->has_extension[EXT_ARM_graph] ||
           report(m, AT(instruction, &rule_extension_not_declared),
                  "`%s` needs OpExtension \"SPV_ARM_graph\"", import_name(m, id));
}

// Any non-semantic set may be imported, so the name is judged at its first use.
static bool check_reflection_import(Module *m, const Instruction *instruction) {
    uint32_t id = instruction->words[OpExtInst_Set], version = version_of_import(m, id);
    if (version && version <= NonSemanticClspvReflectionRevision) return true;
    report(m, AT_OFFSET(m->ids[id].offset, &rule_instruction_set_version),
           "`%s` must end in a version from 1 to %d", import_name(m, id), NonSemanticClspvReflectionRevision);
    m->ids[id].flags |= ID_POISON;
    return false;
}

static bool require_set_version(Module *m, const Instruction *instruction, uint32_t needed) {
    uint32_t version = version_of_import(m, instruction->words[OpExtInst_Set]);
    return version >= needed ||
           report(m, AT(instruction, &rule_instruction_set_version),
                  "this %s needs version %u of its instruction set, but the module imports version %u",
                  instruction_name(m, instruction), needed, version);
}

bool check_debug_version_101(Module *m, const Instruction *instruction) {
    return require_set_version(m, instruction, 101);
}

bool check_reflection_version(Module *m, const Instruction *instruction) {
    // The first instruction of each version after the first.
    static const uint32_t additions[] = {NonSemanticClspvReflectionSpecConstantSubgroupMaxSize,
                                         NonSemanticClspvReflectionArgumentPointerPushConstant,
                                         NonSemanticClspvReflectionArgumentStorageTexelBuffer,
                                         NonSemanticClspvReflectionConstantDataPointerPushConstant,
                                         NonSemanticClspvReflectionNormalizedSamplerMaskPushConstant,
                                         NonSemanticClspvReflectionWorkgroupVariableSize};
    uint32_t number = instruction->words[OpExtInst_Instruction], needed = 1;
    EACH (const uint32_t, first, additions, COUNT_OF(additions)) needed += number >= *first;
    bool has_later_operands = number == NonSemanticClspvReflectionKernel &&
                              instruction->count > CLSPV_REFLECTION_Kernel_NumArguments;
    return check_reflection_import(m, instruction) &&
           require_set_version(m, instruction, has_later_operands ? 5 : needed);
}
