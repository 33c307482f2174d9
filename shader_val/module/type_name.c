// Types as messages about a module spell them: GLSL's words where it has them, otherwise SPIR-V's.
#include "shader_val/module/debug_info.h"
#include "shader_val/module/disassemble.h"
#include "shader_val/module/report.h"

enum { DEEPEST_SPELLED = 4 };

static const char *scalar_name(Module *m, const Type *type) {
    if (type->kind == KIND_BOOL) return "bool";
    if (type->encoding != ABSENT) return enumerant_name(OPERAND_FPEncoding, type->encoding);
    const char *stem = type->kind == KIND_FLOAT ? "float" : type->kind == KIND_SINT ? "int" : "uint";
    if (type->kind == KIND_FLOAT && type->width == 64) return "double";
    return type->width == 32 ? stem : arena_printf(m->arena, "%s%u_t", stem, type->width);
}

static const char *vector_prefix(Module *m, const Type *scalar) {
    if (scalar->kind == KIND_BOOL) return "b";
    const char *letter = scalar->kind == KIND_FLOAT ? "f" : scalar->kind == KIND_SINT ? "i" : "u";
    if (scalar->kind == KIND_FLOAT && scalar->width >= 32) return scalar->width == 32 ? "" : "d";
    return scalar->width == 32 ? letter : arena_printf(m->arena, "%s%u", letter, scalar->width);
}

static const char *length_name(Module *m, const Type *type) {
    return type->count ? arena_printf(m->arena, "%u", type->count) : id_name(m, type->words[3]);
}

static const char *spell(Module *m, const Type *type, uint32_t depth) {
    Arena *arena = m->arena;
    if (type == &no_type) return "no type";
    if (type->kind == KIND_VOID) return "void";
    if (type->kind & KIND_SCALAR) return scalar_name(m, type);
    if (depth == DEEPEST_SPELLED) return id_name(m, type->id);
    if (type->opcode == SpvOpTypeVector && type->kind & KIND_VECTOR && type->encoding == ABSENT)
        return arena_printf(arena, "%svec%u", vector_prefix(m, type->scalar), type->count);
    if (type->kind == KIND_MATRIX && type->element->kind == KIND_FLOAT_VECTOR)
        return arena_printf(arena, "%smat%ux%u", vector_prefix(m, type->scalar), type->count,
                            type->element->count);
    const char *element = spell(m, type->element, depth + 1);
    const char *storage = enumerant_name(OPERAND_StorageClass, type->storage_class);
    if (type->kind & KIND_VECTOR) return arena_printf(arena, "vector<%s, %s>", element, length_name(m, type));
    switch (type->kind) {
    case KIND_SIZED_ARRAY: return arena_printf(arena, "%s[%s]", element, length_name(m, type));
    case KIND_RUNTIME_ARRAY: return arena_printf(arena, "%s[]", element);
    case KIND_STRUCT: return arena_printf(arena, "struct %s", id_name(m, type->id));
    case KIND_TYPED_POINTER: return arena_printf(arena, "%s pointer to %s", storage, element);
    case KIND_UNTYPED_POINTER: return arena_printf(arena, "untyped %s pointer", storage);
    case KIND_IMAGE:
        return arena_printf(arena, "%s%s%s image of %s", enumerant_name(OPERAND_Dim, type->words[3]),
                            type->words[5] ? " arrayed" : "", type->words[6] ? " multisampled" : "", element);
    case KIND_SAMPLED_IMAGE: return arena_printf(arena, "sampled %s", element);
    case KIND_SAMPLER: return "sampler";
    default: return arena_printf(arena, "%s %s", opcode_name(type->opcode), id_name(m, type->id));
    }
}

const char *type_name(Module *m, const Type *type) {
    return spell(m, type, 0);
}
