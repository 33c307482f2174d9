// OpMemberName, OpLine and OpSource.
#include "debug_names_rules.h"
#include "interface_hooks.h"
#include "shader_val/module/report.h"

bool check_member_name(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    const Type *type = declared_type(m, words[1]);
    if (type->kind != KIND_STRUCT)
        return report(m, AT(instruction, &rule_member_name_target),
                      "%s is not a struct type, so it has no member to name", id_name(m, words[1]));
    return words[2] < type->count || report(m, AT(instruction, &rule_member_name_target),
                                            "struct %s has %u member%s, so none has index %u",
                                            id_name(m, words[1]), type->count, plural(type->count), words[2]);
}

static bool check_file(Module *m, const Instruction *instruction, uint32_t word, const Rule *rule) {
    uint32_t opcode = operand_id(m, instruction, word)->opcode;
    return opcode == SpvOpString || report(m, AT(instruction, rule), "file %s is an %s, not an OpString",
                                           id_name(m, instruction->words[word]), opcode_name(opcode));
}

bool check_line(Module *m, const Instruction *instruction) {
    return check_file(m, instruction, OpLine_File, &rule_file_not_string);
}

bool check_source(Module *m, const Instruction *instruction) {
    return instruction->count <= OpSource_File ||
           check_file(m, instruction, OpSource_File, &rule_source_file_not_string);
}
