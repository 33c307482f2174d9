// The types of SPV_EXT_ocp_microscaling_types, which Vulkan lets a shader extract and widen, but not produce.
#include "shader_val/checks/values/microscaling.h"
#include "shader_val/checks/types/types.h"
#include "values_hooks.h"
#include "values_rules.h"

bool check_microscaling_conversion(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpFConvert_FloatValue), *to = instruction->type;
    if (!m->is_vulkan) return true;
    if (instruction->opcode == SpvOpFConvert)
        return !is_microscaling(to) || report(m,
                                              AT(instruction, &rule_microscaling_conversion,
                                                 .vuid = is_microscaling(from) ? 12467 : 12466),
                                              "OpFConvert cannot produce `%s`", type_name(m, to));
    if (!is_microscaling(from) && !is_microscaling(to)) return true;
    return report(m, AT(instruction, &rule_microscaling_conversion, .vuid = 12465),
                  "%s cannot convert between `%s` and `%s`", instruction_name(m, instruction),
                  type_name(m, from), type_name(m, to));
}

bool check_bitcast_extraction(Module *m, const Instruction *instruction) {
    const Type *base = operand_type(m, instruction, OpBitcastExtractEXT_Base), *result = instruction->type;
    if (base->width <= result->width)
        return fail_operand_type(m, instruction, OpBitcastExtractEXT_Base,
                                 "a value with wider components than the result", result);
    if (!m->is_vulkan) return true;
    if (!(result->holds & HOLDS_SUB_BYTE_FLOAT))
        return report(m, AT(instruction, &rule_microscaling_conversion, .vuid = 12468),
                      "OpBitcastExtractEXT gives `%s`, but must give a 4- or 6-bit float",
                      type_name(m, result));
    return base->kind & KIND_INTS ||
           report(m, AT(instruction, &rule_microscaling_conversion, .vuid = 12469),
                  "OpBitcastExtractEXT extracts from `%s`, but must from integers", type_name(m, base));
}
