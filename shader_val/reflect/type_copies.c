// Copies the types that a reflection needs.
#include "shader_val/module/debug_info.h"
#include "shader_val/reflect/builder.h"

typedef struct TypeCopy {
    const ShaderType *type;
    uint32_t height;
} TypeCopy;

static const ShaderType *keep_type(Builder *builder, ShaderType type) {
    type.index = builder->types.count;
    const ShaderType *kept = ARENA_COPY(builder->keep, &type, 1);
    ARRAY_PUSH(builder->m->arena, builder->types, kept);
    return kept;
}

static TypeCopy copy_type(Builder *builder, const Type *type, uint32_t depth);

static const ShaderType *copy_part(Builder *builder, const Type *part, uint32_t depth, uint32_t *height) {
    TypeCopy copy =
        depth < TYPE_DEPTH_LIMIT ? copy_type(builder, part, depth + 1) : (TypeCopy){NULL, TYPE_DEPTH_LIMIT};
    if (copy.height >= TYPE_DEPTH_LIMIT) {
        if (!builder->too_deep) builder->too_deep = keep_type(builder, (ShaderType){SpvOpTypeOpaque});
        copy = (TypeCopy){builder->too_deep, 1};
    }
    *height = MAX(*height, copy.height + 1);
    return copy.type;
}

static const ShaderMember *copy_members(Builder *builder, const Type *type, uint32_t depth,
                                        uint32_t *height) {
    ShaderMember *members = ARENA_RAW(builder->keep, ShaderMember, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        members[i] = (ShaderMember){reflect_name(builder, debug_member_name(builder->m, type->id, i)),
                                    copy_part(builder, member->type, depth, height), member->qualifiers,
                                    member->matrix_stride == ABSENT ? 0 : member->matrix_stride};
    }
    return members;
}

static TypeCopy copy_type(Builder *builder, const Type *type, uint32_t depth) {
    TypeCopy *known = &builder->type_copies[type->index];
    if (known->type) return *known;
    const uint32_t *words = type->words;
    uint32_t height = 1;
    ShaderType copy = {.opcode = type->opcode,
                       .width = (uint8_t)MIN(type->width, UINT8_MAX),
                       .is_signed = type->scalar->kind == KIND_SINT,
                       .count = {type->count}};
    if (type->element != &no_type && !(type->kind & KIND_POINTER))
        copy.element = copy_part(builder, type->element, depth, &height);
    if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeVectorIdEXT)
        copy.count = reflect_amount(builder, words[3]);
    if (type->kind & KIND_ARRAY) {
        copy.array_stride = type->array_stride == ABSENT ? 0 : type->array_stride;
    } else if (type->kind == KIND_FLOAT) {
        copy.encoding = type->encoding;
    } else if (type->kind == KIND_IMAGE) {
        copy.image = (ImageTraits){(uint16_t)words[3], (uint8_t)words[8], words[4] & 3,
                                   words[5] & 1,       words[6] & 1,      words[7] & 3};
    } else if (type->kind == KIND_STRUCT) {
        copy.flags = type->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK);
        copy.members = copy_members(builder, type, depth, &height);
        copy.name = reflect_name(builder, debug_name(builder->m, type->id));
    }
    *known = (TypeCopy){keep_type(builder, copy), height};
    return *known;
}

const ShaderType *reflect_type(Builder *builder, const Type *type) {
    if (type == &no_type) return NULL;
    if (!builder->type_copies)
        builder->type_copies = ARENA_NEW(builder->m->arena, TypeCopy, builder->m->types.count);
    return copy_type(builder, type, 1).type;
}
