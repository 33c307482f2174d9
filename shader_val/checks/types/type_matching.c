// Compares arrays and structs part by part. Each pair of types is judged once for the module.
#include "shader_val/checks/types/memory_state.h"
#include "shader_val/module/decorations.h"

enum { UNJUDGED, MATCH, MISMATCH };

typedef struct TypePair {
    const Type *a, *b;
    uint32_t next_part;
} TypePair;

// Only the first operand counts, which is all that the decorations of layouts have.
static uint64_t decoration_key(const Module *m, const Decoration *decoration) {
    const uint32_t *words = m->words + decoration->offset;
    bool has_operand = decoration->operands < words + word_count_of(words);
    return pair_key(decoration->member << 16 | (decoration->kind + 1),
                    has_operand ? decoration->operands[0] : 0);
}

static bool has_decorations_of(Module *m, const Type *a, const Type *b) {
    WordMap present = {0};
    EACH_DECORATION (decoration, m, a->id)
        *word_map_at(m->arena, &present, decoration_key(m, decoration)) = true;
    EACH_DECORATION (decoration, m, b->id)
        if (!word_map_get(&present, decoration_key(m, decoration))) return false;
    return true;
}

static bool have_same_shape(Module *m, const Type *a, const Type *b, TypeMatch match) {
    if (a->kind != b->kind || (match == MATCH_DECORATIONS && !has_decorations_of(m, a, b))) return false;
    if (a->kind == KIND_SIZED_ARRAY) return a->words[OpTypeArray_Length] == b->words[OpTypeArray_Length];
    if (a->kind != KIND_STRUCT || a->count != b->count) return false;
    for (uint32_t index = 0; match == MATCH_OFFSETS && index < a->count; index++) {
        uint32_t first = a->members[index].qualifiers.offset, second = b->members[index].qualifiers.offset;
        if (first != second && first != ABSENT && second != ABSENT) return false;
    }
    return true;
}

static const Type *part_of(const Type *type, uint32_t index) {
    return type->kind == KIND_STRUCT ? type->members[index].type : type->element;
}

bool types_match(Module *m, const Type *a, const Type *b, TypeMatch match) {
    if (a->kind != b->kind) return false;
    WordMap *verdicts = &memory_state(m)->type_matches[match];
    ARRAY(TypePair) path = {0};
    for (;;) {
        uint32_t verdict = a == b ? MATCH : word_map_get(verdicts, pair_key(a->id, b->id));
        if (verdict == UNJUDGED) {
            ARRAY_PUSH(m->arena, path, (TypePair){a, b});
            if (!have_same_shape(m, a, b, match)) verdict = MISMATCH;
        }
        for (; path.count; path.count--) {
            const TypePair *top = &path.items[path.count - 1];
            uint32_t part_count = top->a->kind == KIND_STRUCT ? top->a->count : 1;
            if (verdict != MISMATCH && top->next_part < part_count) break;
            *word_map_at(m->arena, verdicts, pair_key(top->a->id, top->b->id)) =
                verdict == MISMATCH ? MISMATCH : MATCH;
        }
        if (!path.count) return verdict != MISMATCH;
        TypePair *top = &path.items[path.count - 1];
        a = part_of(top->a, top->next_part);
        b = part_of(top->b, top->next_part++);
    }
}

bool differ_only_in_last_member(Module *m, const Type *a, const Type *b) {
    if (!have_same_shape(m, a, b, MATCH_OFFSETS)) return false;
    for (uint32_t index = 0; index + 1 < a->count; index++)
        if (!types_match(m, part_of(a, index), part_of(b, index), MATCH_OFFSETS)) return false;
    return true;
}

bool pointers_match_logically(Module *m, const Type *a, const Type *b) {
    return a->kind == KIND_TYPED_POINTER && b->kind == KIND_TYPED_POINTER && has_decorations_of(m, a, b) &&
           types_match(m, a->element, b->element, MATCH_DECORATIONS);
}
