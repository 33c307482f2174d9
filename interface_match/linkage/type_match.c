#include "interface_match/linkage/type_match.h"

#include "base/word_map.h"

typedef struct TypeComparison {
    Arena *arena;
    const Specialization *first, *second;
    WordMap equal_structs; // without which a DAG of structs takes exponential time
} TypeComparison;

bool same_representation(const ShaderType *a, const ShaderType *b) {
    return a->opcode == b->opcode && a->width == b->width &&
           (a->opcode != SpvOpTypeFloat || a->encoding == b->encoding);
}

static bool types_agree(TypeComparison *comparison, const ShaderType *a, const ShaderType *b,
                        bool allows_wider);

static bool members_agree(TypeComparison *comparison, const ShaderType *a, const ShaderType *b,
                          bool allows_wider) {
    if (a->count.fixed != b->count.fixed) return false;
    uint64_t key = pair_key(a->index + 1, b->index * 2 + allows_wider);
    if (word_map_get(&comparison->equal_structs, key)) return true;
    for (uint32_t i = 0; i < a->count.fixed; i++)
        if (!types_agree(comparison, a->members[i].type, b->members[i].type, allows_wider)) return false;
    *word_map_at(comparison->arena, &comparison->equal_structs, key) = true;
    return true;
}

// Recurses at most TYPE_DEPTH_LIMIT deep.
static bool types_agree(TypeComparison *comparison, const ShaderType *a, const ShaderType *b,
                        bool allows_wider) {
    if (!a || !b) return true;
    if (is_scalar_type(a)) return same_representation(a, b) && a->is_signed == b->is_signed;
    if (a->opcode != b->opcode && !(is_vector_type(a) && is_vector_type(b))) return false;
    if (a->opcode == SpvOpTypeStruct) return members_agree(comparison, a, b, allows_wider);
    if (amount_is_known(comparison->first, a->count) && amount_is_known(comparison->second, b->count)) {
        uint32_t count_a = amount_of(comparison->first, a->count);
        uint32_t count_b = amount_of(comparison->second, b->count);
        if (allows_wider && is_vector_type(a) ? count_a < count_b : count_a != count_b) return false;
    }
    return types_agree(comparison, a->element, b->element, false);
}

bool same_type(Arena *arena, SpecializedType a, SpecializedType b) {
    TypeComparison comparison = {.arena = arena, .first = a.specialization, .second = b.specialization};
    return types_agree(&comparison, a.type, b.type, false);
}

bool type_feeds(Arena *arena, SpecializedType output, SpecializedType input) {
    TypeComparison comparison = {
        .arena = arena, .first = output.specialization, .second = input.specialization};
    return types_agree(&comparison, output.type, input.type, true);
}
