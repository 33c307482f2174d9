// The operands of debug instructions. OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo number alike the
// instructions that they share.
#include "debug_info_hooks.h"
#include "debug_info_rules.h"
#include "shader_val/checks/debug_info/origins.h"
#include "shader_val/module/constants.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

// What an id comes from, as a set: a bit for each debug instruction, then bits for core instructions.
typedef uint64_t Origins;

// The instructions are numbered from 0 to 36, and on from 101.
#define BIT_OF_NUMBER(number) ((Origins)1 << ((number) > 100 ? (number)-64 : (number)))
#define NUMBER(name) SHADER_DEBUG_INFO_Debug##name
#define IS(name) BIT_OF_NUMBER(NUMBER(name))
#define IS_OP_CONSTANT ((Origins)1 << 57)
#define IS_VOID_TYPE ((Origins)1 << 58)
#define IS_FUNCTION ((Origins)1 << 59)
#define IS_VARIABLE ((Origins)1 << 60)
#define IS_PARAMETER ((Origins)1 << 61)
#define IS_CONSTANT ((Origins)1 << 62)
#define IS_SCALAR_CONSTANT ((Origins)1 << 63)

#define LEXICAL_SCOPES (IS(CompilationUnit) | IS(Function) | IS(LexicalBlock) | IS(TypeComposite))
#define TEMPLATE_PARAMETERS (IS(TypeTemplateParameter) | IS(TypeTemplateTemplateParameter))
#define DEBUG_TYPES                                                                                          \
    ((IS(TypeTemplateParameterPack) - IS(TypeBasic)) | IS(TypeMatrix) | IS(TypeVectorIdEXT) |                \
     IS(TypeCooperativeMatrixKHR))
#define DEBUG_VARIABLES (IS(GlobalVariable) | IS(LocalVariable))

enum {
    TYPE_WORD = SHADER_DEBUG_INFO_DebugLocalVariable_Type,
    TAG_WORD = SHADER_DEBUG_INFO_DebugTypeComposite_Tag,
    COUNT_WORD = SHADER_DEBUG_INFO_DebugTypeVector_ComponentCount,
    SIZE_WORD = SHADER_DEBUG_INFO_DebugTypeBasic_Size,
    ENCODING_WORD = SHADER_DEBUG_INFO_DebugTypeBasic_Encoding
};
enum {
    ENUM_SIZE_WORD = SHADER_DEBUG_INFO_DebugTypeEnum_Size,
    FIRST_ENUMERATOR_WORD = SHADER_DEBUG_INFO_DebugTypeEnum_Value
};

static Origins origins_of(const Module *m, uint32_t number) {
    const Id *id = &m->ids[number];
    if (is_extended_result(id)) {
        const uint32_t *words = words_of(m, number);
        InstructionSet set = extended_set(m, words);
        bool is_known = (set == SET_SHADER_DEBUG_INFO || set == SET_OPENCL_DEBUG_INFO) &&
                        (words[OpExtInst_Instruction] <= NUMBER(Source) ||
                         (words[OpExtInst_Instruction] >= NUMBER(FunctionDefinition) &&
                          words[OpExtInst_Instruction] <= NUMBER(TypeCooperativeMatrixKHR)));
        return is_known ? BIT_OF_NUMBER(words[OpExtInst_Instruction]) : 0;
    }
    if (id->flags & ID_CONSTANT)
        return IS_CONSTANT | (id->type->kind & KIND_SCALAR ? IS_SCALAR_CONSTANT : 0) |
               (id->opcode == SpvOpConstant ? IS_OP_CONSTANT : 0);
    switch (id->opcode) {
    case SpvOpTypeVoid: return IS_VOID_TYPE;
    case SpvOpFunction: return IS_FUNCTION;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR: return IS_VARIABLE;
    case SpvOpFunctionParameter: return IS_PARAMETER;
    default: return 0;
    }
}

bool fail_operand_origin(Module *m, const Instruction *instruction, uint32_t word, const char *wanted) {
    Instruction origin = definition_of(m, instruction->words[word]);
    bool has_value = origin.type != &no_type && origin.type->kind != KIND_VOID;
    return report(
        m, AT(instruction, &rule_debug_operand), "%s of %s comes from %s%s, but must be %s",
        operand_name(m, instruction, word), instruction_name(m, instruction), instruction_name(m, &origin),
        has_value ? arena_printf(m->arena, " of type `%s`", type_name(m, origin.type)) : "", wanted);
}

static bool require_origin(Module *m, const Instruction *instruction, uint32_t word, Origins allowed,
                           const char *wanted) {
    return origins_of(m, instruction->words[word]) & allowed ||
           fail_operand_origin(m, instruction, word, wanted);
}

#define ORIGIN_HOOK(name, allowed, wanted)                                                                   \
    bool name(Module *m, const Instruction *instruction, uint32_t word) {                                    \
        return require_origin(m, instruction, word, allowed, wanted);                                        \
    }

ORIGIN_HOOK(check_debug_source, IS(Source), "a DebugSource")
ORIGIN_HOOK(check_debug_scope, LEXICAL_SCOPES,
            "a compilation unit, function, lexical block or composite type")
ORIGIN_HOOK(check_debug_type, DEBUG_TYPES, "a debug type")
ORIGIN_HOOK(check_debug_type_or_none, DEBUG_TYPES | IS(InfoNone), "a debug type or DebugInfoNone")
ORIGIN_HOOK(check_debug_return_type, DEBUG_TYPES | IS_VOID_TYPE, "a debug type or OpTypeVoid")
ORIGIN_HOOK(check_debug_basic_type, IS(TypeBasic), "a DebugTypeBasic")
ORIGIN_HOOK(check_debug_vector_type, IS(TypeVector), "a DebugTypeVector")
ORIGIN_HOOK(check_debug_function_type, IS(TypeFunction), "a DebugTypeFunction")
ORIGIN_HOOK(check_debug_composite, IS(TypeComposite), "a DebugTypeComposite")
ORIGIN_HOOK(check_debug_field, IS(TypeMember), "a DebugTypeMember")
ORIGIN_HOOK(check_debug_member, IS(TypeMember) | IS(TypeInheritance) | IS(Function),
            "a DebugTypeMember, DebugTypeInheritance or DebugFunction")
ORIGIN_HOOK(check_debug_template_target, IS(TypeComposite) | IS(Function),
            "a DebugTypeComposite or DebugFunction")
ORIGIN_HOOK(check_debug_template_parameter, TEMPLATE_PARAMETERS, "a template parameter")
ORIGIN_HOOK(check_debug_unit, IS(CompilationUnit), "a DebugCompilationUnit")
ORIGIN_HOOK(check_debug_function, IS(Function), "a DebugFunction")
ORIGIN_HOOK(check_debug_declaration, IS(FunctionDeclaration), "a DebugFunctionDeclaration")
ORIGIN_HOOK(check_debug_inlining, IS(InlinedAt), "a DebugInlinedAt")
ORIGIN_HOOK(check_debug_local, IS(LocalVariable), "a DebugLocalVariable")
ORIGIN_HOOK(check_debug_expression, IS(Expression), "a DebugExpression")
ORIGIN_HOOK(check_debug_operation, IS(Operation), "a DebugOperation")
ORIGIN_HOOK(check_debug_literal, IS_OP_CONSTANT, "an OpConstant")
ORIGIN_HOOK(check_debug_constant, IS_SCALAR_CONSTANT, "a scalar constant")
ORIGIN_HOOK(check_debug_constant_or_none, IS_SCALAR_CONSTANT | IS(InfoNone),
            "a scalar constant or DebugInfoNone")
ORIGIN_HOOK(check_debug_code_or_none, IS_FUNCTION | IS(InfoNone), "an OpFunction or DebugInfoNone")
ORIGIN_HOOK(check_debug_storage, IS_VARIABLE | IS_PARAMETER, "a variable or a parameter")
ORIGIN_HOOK(check_debug_global, IS_VARIABLE | IS_CONSTANT | IS(Expression) | IS(InfoNone),
            "a variable, a constant, a DebugExpression or DebugInfoNone")
ORIGIN_HOOK(check_function_operand, IS_FUNCTION, "an OpFunction")

bool check_string_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return operand_id(m, instruction, word)->opcode == SpvOpString ||
           fail_operand_origin(m, instruction, word, "an OpString");
}

bool check_number_operand(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *id = operand_id(m, instruction, word);
    return (id->opcode == SpvOpConstant && id->type->kind == KIND_UINT && id->type->width == 32) ||
           fail_operand_origin(m, instruction, word, "a 32-bit unsigned OpConstant");
}

// An operand that is a literal in one set and a constant in the other; ABSENT if it is not known.
static uint32_t setting_of(const Module *m, const uint32_t *words, uint32_t word) {
    if (extended_set(m, words) != SET_SHADER_DEBUG_INFO) return words[word];
    uint64_t value;
    return judged_value(m, words[word], &value) ? saturate(value) : ABSENT;
}

bool check_debug_class(Module *m, const Instruction *instruction, uint32_t word) {
    return check_debug_composite(m, instruction, word) &&
           (setting_of(m, words_of(m, instruction->words[word]), TAG_WORD) !=
                NonSemanticShaderDebugInfo100Union ||
            fail_operand_origin(m, instruction, word, "a class or a structure, not a union"));
}

// The words of the basic type of a debug variable, or NULL.
static const uint32_t *basic_type_of_variable(const Module *m, uint32_t id) {
    if (!(origins_of(m, id) & DEBUG_VARIABLES)) return NULL;
    uint32_t type = words_of(m, id)[TYPE_WORD];
    return !(m->ids[type].flags & ID_POISON) && origins_of(m, type) & IS(TypeBasic) ? words_of(m, type)
                                                                                    : NULL;
}

static bool is_length_variable(const Module *m, uint32_t id) {
    const uint32_t *type = basic_type_of_variable(m, id);
    uint64_t size;
    return type && setting_of(m, type, ENCODING_WORD) == NonSemanticShaderDebugInfo100Unsigned &&
           judged_value(m, type[SIZE_WORD], &size) && (size == 32 || size == 64);
}

bool check_debug_array_length(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *length = operand_id(m, instruction, word);
    if (!(length->flags & ID_CONSTANT && length->type->kind & KIND_INT) || length->type->width < 32)
        return is_length_variable(m, instruction->words[word]) ||
               fail_operand_origin(m, instruction, word,
                                   "an integer constant or unsigned debug variable of 32 or 64 bits");
    // The newer set describes a runtime array by a length of 0.
    return extended_set(m, instruction->words) == SET_SHADER_DEBUG_INFO ||
           (check_debug_literal(m, instruction, word) &&
            require_constant(m, instruction, instruction->words[word],
                             (ConstantRule){.rule = &rule_debug_value,
                                            .what = "the array's length",
                                            .least = 1,
                                            .most = UINT64_MAX}));
}

bool check_debug_index(Module *m, const Instruction *instruction, uint32_t word) {
    return operand_type(m, instruction, word)->kind & KIND_INT ||
           require_origin(m, instruction, word, DEBUG_VARIABLES, "an integer or a debug variable");
}

bool check_debug_component_count(Module *m, const Instruction *instruction) {
    uint32_t count = setting_of(m, instruction->words, COUNT_WORD);
    return (count >= 1 && count <= 4) ||
           report(m, AT(instruction, &rule_debug_value), "%s of %s is %u, but must be from 1 to 4",
                  operand_name(m, instruction, COUNT_WORD), instruction_name(m, instruction), count);
}

bool check_debug_enumerators(Module *m, const Instruction *instruction) {
    if (!(operand_type(m, instruction, ENUM_SIZE_WORD)->kind & KIND_INT))
        return fail_operand_origin(m, instruction, ENUM_SIZE_WORD, "an integer");
    for (uint32_t word = FIRST_ENUMERATOR_WORD; word + 1 < instruction->count; word += 2)
        if (!check_debug_literal(m, instruction, word) || !check_string_operand(m, instruction, word + 1))
            return false;
    return require_constant(
        m, instruction, instruction->words[ENUM_SIZE_WORD],
        (ConstantRule){
            .rule = &rule_debug_value, .what = "the enumeration's size", .least = 1, .most = UINT64_MAX});
}

bool check_debug_definition(Module *m, const Instruction *instruction) {
    const Function *function = current_function(m);
    // Outside a function it has been reported as out of place.
    if (!m->function) return true;
    if (instruction->words[SHADER_DEBUG_INFO_DebugFunctionDefinition_Definition] != function->id)
        return report(m, AT(instruction, &rule_debug_function_definition),
                      "DebugFunctionDefinition names %s, but stands in %s",
                      id_name(m, instruction->words[SHADER_DEBUG_INFO_DebugFunctionDefinition_Definition]),
                      id_name(m, function->id));
    return m->block == function->first_block ||
           report(m, AT(instruction, &rule_debug_function_definition),
                  "DebugFunctionDefinition must be in the first block of %s", id_name(m, function->id));
}
