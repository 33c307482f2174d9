// Compares arrays and structs part by part. Each pair of types is judged once for the module.
#include "shader_val/checks/memory/state.h"

enum { UNJUDGED, MATCH, MISMATCH };

typedef struct TypePair {
    const Type *a, *b;
    uint32_t next_part;
} TypePair;

static bool have_same_shape(const Type *a, const Type *b, bool with_offsets) {
    if (a->kind != b->kind) return false;
    if (a->kind == KIND_SIZED_ARRAY) return a->words[3] == b->words[3];
    if (a->kind != KIND_STRUCT || a->count != b->count) return false;
    for (uint32_t index = 0; with_offsets && index < a->count; index++) {
        uint32_t first = a->members[index].qualifiers.offset, second = b->members[index].qualifiers.offset;
        if (first != second && first != ABSENT && second != ABSENT) return false;
    }
    return true;
}

static const Type *part_of(const Type *type, uint32_t index) {
    return type->kind == KIND_STRUCT ? type->members[index].type : type->element;
}

static bool match(Module *m, const Type *a, const Type *b, bool with_offsets) {
    WordMap *verdicts = &memory_state(m)->type_matches[with_offsets];
    ARRAY(TypePair) path = {0};
    for (;;) {
        uint32_t verdict = a == b ? MATCH : word_map_get(verdicts, pair_key(a->id, b->id));
        if (verdict == UNJUDGED) {
            ARRAY_PUSH(m->arena, path, (TypePair){a, b});
            if (!have_same_shape(a, b, with_offsets)) verdict = MISMATCH;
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

bool types_match_logically(Module *m, const Type *a, const Type *b) {
    return a == b || (a->kind == b->kind && match(m, a, b, false));
}

bool types_share_layout(Module *m, const Type *a, const Type *b) {
    return a == b || (a->kind == b->kind && match(m, a, b, true));
}
