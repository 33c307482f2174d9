#include "shader_val/specialize/spelling.h"

#include "shader_val/module/type_spelling.h"

static void spell_length(const void *specialization, Text *text, Amount length) {
    if (amount_is_known(specialization, length))
        text_printf(text, "%u", amount_of(specialization, length));
    else
        text_append(text, "?");
}

const char *spell_declaration(Arena *arena, const Specialization *specialization, const ShaderType *type,
                              const char *name) {
    Dialect dialect = {specialization->reflection->source_language, spell_length, specialization};
    return spell_in_dialect(arena, &dialect, type, name);
}

const char *spell_type(Arena *arena, const Specialization *specialization, const ShaderType *type) {
    return spell_declaration(arena, specialization, type, NULL);
}

const char *variable_name(const ShaderVariable *variable) {
    if (variable->name && *variable->name) return variable->name;
    const ShaderType *block = without_arrays(variable->type);
    return block && block->opcode == SpvOpTypeStruct ? struct_name(block) : NULL;
}

// NULL if the variable is no block.
static const char *block_kind(const ShaderVariable *variable) {
    const ShaderType *block = without_arrays(variable->type);
    if (!block || block->opcode != SpvOpTypeStruct) return NULL;
    switch (variable->storage_class) {
    case SpvStorageClassUniform:
        return block->flags & QUALIFIER_BUFFER_BLOCK ? "storage block" : "uniform block";
    case SpvStorageClassStorageBuffer: return "storage block";
    case SpvStorageClassPushConstant: return "push constant block";
    case SpvStorageClassShaderRecordBufferKHR: return "shader record block";
    default: return NULL;
    }
}

const char *describe_variable(Arena *arena, const Specialization *specialization,
                              const ShaderVariable *variable) {
    if (variable_name(variable)) return arena_printf(arena, "`%s`", variable_name(variable));
    const Qualifiers *qualifiers = &variable->qualifiers;
    const char *kind = block_kind(variable);
    Text text = {.arena = arena};
    text_printf(&text, "the %s%s", qualifiers->builtin == ABSENT ? "" : "built-in ",
                kind ? kind : spell_type(arena, specialization, variable->type));
    if (variable->set != ABSENT && variable->binding != ABSENT) {
        text_printf(&text, " at set %u, binding %u", variable->set, variable->binding);
    } else if (qualifiers->location != ABSENT) {
        text_printf(&text, " at location %u", qualifiers->location);
        if (qualifiers->component != ABSENT) text_printf(&text, ", component %u", qualifiers->component);
    } else if (!kind) {
        text_printf(&text, " declared at word %u", variable->origin.word_offset);
    }
    return text_string(&text);
}
