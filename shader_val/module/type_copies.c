#include "shader_val/module/type_copies.h"

#include "shader_val/module/constants.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/disassemble.h"

enum {
    KIND_WITH_WORD =
        KIND_VOID | KIND_SCALARS | KIND_MATRIX | KIND_ARRAY | KIND_POINTER | KIND_IMAGE | KIND_SAMPLER
};

typedef struct TypeCopy {
    const ShaderType *type;
    uint32_t height;
} TypeCopy;

static const ShaderType *keep_type(TypeCopier *copier, ShaderType type) {
    type.index = copier->types.count;
    const ShaderType *kept = ARENA_COPY(copier->arena, &type, 1);
    ARRAY_PUSH(copier->m->arena, copier->types, kept);
    return kept;
}

static TypeCopy copy_type(TypeCopier *copier, const Type *type, uint32_t depth);

static const ShaderType *copy_part(TypeCopier *copier, const Type *part, uint32_t depth, uint32_t *height) {
    TypeCopy copy =
        depth < TYPE_DEPTH_LIMIT ? copy_type(copier, part, depth + 1) : (TypeCopy){NULL, TYPE_DEPTH_LIMIT};
    if (copy.height >= TYPE_DEPTH_LIMIT) {
        if (!copier->too_deep) copier->too_deep = keep_type(copier, (ShaderType){SpvOpTypeOpaque});
        copy = (TypeCopy){copier->too_deep, 1};
    }
    *height = MAX(*height, copy.height + 1);
    return copy.type;
}

static const ShaderMember *copy_members(TypeCopier *copier, const Type *type, uint32_t depth,
                                        uint32_t *height) {
    ShaderMember *members = ARENA_RAW(copier->arena, ShaderMember, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        members[i] = (ShaderMember){
            .name = kept_name(copier->m, copier->arena, debug_member_name(copier->m, type->id, i)),
            .type = copy_part(copier, member->type, depth, height),
            .qualifiers = member->qualifiers,
            .matrix_stride = member->matrix_stride == ABSENT ? 0 : member->matrix_stride};
    }
    return members;
}

static const char *name_by_id(Module *m, const Type *type) {
    return arena_printf(m->arena, "%s %%%u", type->kind == KIND_STRUCT ? "struct" : opcode_name(type->opcode),
                        original_id(m, type->id));
}

static TypeCopy copy_type(TypeCopier *copier, const Type *type, uint32_t depth) {
    TypeCopy *known = &copier->copies[type->index];
    if (known->type) return *known;
    const uint32_t *words = type->words;
    uint32_t height = 1;
    ShaderType copy = {.opcode = type->opcode,
                       .width = (uint8_t)MIN(type->width, UINT8_MAX),
                       .is_signed = type->scalar->kind == KIND_SINT,
                       .count = {type->count}};
    if (type->element != &no_type && !(type->kind & KIND_POINTER))
        copy.element = copy_part(copier, type->element, depth, &height);
    if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeVectorIdEXT)
        copy.count = copier->length_of(copier->context, words[OpTypeArray_Length]);
    if (type->kind & KIND_POINTER) {
        copy.storage_class = type->storage_class;
    } else if (type->kind & KIND_ARRAY) {
        copy.array_stride = type->array_stride == ABSENT ? 0 : type->array_stride;
    } else if (type->kind == KIND_FLOAT) {
        copy.encoding = type->encoding;
    } else if (type->kind == KIND_IMAGE) {
        copy.image = (ImageTraits){.dim = (uint16_t)words[OpTypeImage_Dim],
                                   .format = (uint8_t)words[OpTypeImage_ImageFormat],
                                   .depth = words[OpTypeImage_Depth] & 3,
                                   .arrayed = words[OpTypeImage_Arrayed] & 1,
                                   .multisampled = words[OpTypeImage_MS] & 1,
                                   .sampled = words[OpTypeImage_Sampled] & 3};
    } else if (type->kind == KIND_STRUCT) {
        copy.flags = type->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK);
        copy.members = copy_members(copier, type, depth, &height);
        copy.name = kept_name(copier->m, copier->arena, debug_name(copier->m, type->id));
    }
    if (copier->names_by_id && !copy.name && !(type->kind & KIND_WITH_WORD))
        copy.name = name_by_id(copier->m, type);
    *known = (TypeCopy){keep_type(copier, copy), height};
    return *known;
}

const ShaderType *copy_of_type(TypeCopier *copier, const Type *type) {
    if (type == &no_type) return NULL;
    const Module *m = copier->m;
    // A message may ask while types are still being declared.
    if (copier->capacity < m->types.count) {
        uint32_t capacity = MAX(m->types.count, 2 * copier->capacity);
        TypeCopy *copies = ARENA_NEW(m->arena, TypeCopy, capacity);
        if (copier->capacity) memcpy(copies, copier->copies, copier->capacity * sizeof *copies);
        copier->copies = copies;
        copier->capacity = capacity;
    }
    return copy_type(copier, type, 1).type;
}

void copy_pointees(TypeCopier *copier) {
    ARRAY_EACH (Type *const, type, copier->m->types) {
        if ((*type)->kind != KIND_TYPED_POINTER ||
            (*type)->storage_class != SpvStorageClassPhysicalStorageBuffer)
            continue;
        // The copy is not finished until now.
        ShaderType *pointer = (ShaderType *)copy_of_type(copier, *type);
        pointer->pointee = copy_of_type(copier, (*type)->element);
        pointer->pointee_stride = (*type)->array_stride == ABSENT ? 0 : (*type)->array_stride;
    }
}

typedef struct ScratchTypes {
    TypeCopier copier;
    ARRAY(TypeMeasure) measures;
} ScratchTypes;

static Amount length_or_id(void *context, uint32_t id) {
    uint64_t length;
    return constant_value(context, id, &length) ? (Amount){.fixed = saturate(length)}
                                                : (Amount){.constant = id};
}

static ScratchTypes *scratch_types(Module *m) {
    Lookups *lookups = module_lookups(m);
    if (!lookups->types) {
        lookups->types = ARENA_NEW(m->arena, ScratchTypes, 1);
        lookups->types->copier = (TypeCopier){
            .m = m, .arena = m->arena, .length_of = length_or_id, .context = m, .names_by_id = true};
    }
    return lookups->types;
}

const ShaderType *scratch_copy_of_type(Module *m, const Type *type) {
    return copy_of_type(&scratch_types(m)->copier, type);
}

TypeMeasure measure_composite(Module *m, const Type *type) {
    ScratchTypes *scratch = scratch_types(m);
    const ShaderType *copy = copy_of_type(&scratch->copier, type);
    while (scratch->measures.count < scratch->copier.types.count) {
        const ShaderType *next = scratch->copier.types.items[scratch->measures.count];
        ARRAY_PUSH(m->arena, scratch->measures,
                   measure_from_parts(scratch->measures.items, next, MAX(next->count.fixed, 1)));
    }
    return copy ? scratch->measures.items[copy->index] : (TypeMeasure){.alignment = 1};
}
