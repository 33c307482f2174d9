#include "interface_match/resources/block_difference.h"

#include "base/word_map.h"
#include "interface_match/linkage/names.h"
#include "interface_match/linkage/type_match.h"
#include "interface_match/linkage/wording.h"
#include "shader_val/specialize/spelling.h"

#include <stdlib.h>

// Two arrays that disagree do so within their first elements. The budget counts the fields of one block.
enum { COMPARED_ELEMENTS = 8, FIELD_BUDGET = 2048 };

// The scalars, vectors and matrices of a block, by offset. Pointers are left out: they match any integers.
typedef struct Leaves {
    Arena *arena;
    const Block *block;
    ARRAY(const Field *) fields;
    uint32_t budget;
} Leaves;

static void add_field(Leaves *leaves, Field field);

static void add_members(Leaves *leaves, const Field *parent, const ShaderType *type) {
    for (uint32_t i = 0; i < type->count.fixed && leaves->budget; i++) {
        const ShaderMember *member = &type->members[i];
        if (member->qualifiers.offset == ABSENT || names_padding(member->name)) continue;
        bool has_path = (!parent || parent->path_hash) && !is_generated_name(member->name);
        add_field(leaves,
                  (Field){
                      .parent = parent,
                      .type = member->type,
                      .name = member->name && *member->name ? member->name : NULL,
                      .index = i,
                      .member = parent ? parent->member : i,
                      .bytes.start =
                          saturate((uint64_t)(parent ? parent->bytes.start : 0) + member->qualifiers.offset),
                      .matrix_stride = member->matrix_stride,
                      .is_row_major = member->qualifiers.flags & QUALIFIER_ROW_MAJOR,
                      .path_hash = has_path ? name_hash(parent ? parent->path_hash : 0, member->name) : 0,
                  });
    }
}

static void add_elements(Leaves *leaves, const Field *array) {
    const ShaderType *type = array->type;
    uint32_t count =
        type->opcode == SpvOpTypeRuntimeArray
            ? COMPARED_ELEMENTS
            : MIN(amount_of(&leaves->block->stage->specialization, type->count), COMPARED_ELEMENTS);
    for (uint32_t i = 0; i < count && type->array_stride && leaves->budget; i++) {
        Field element = *array;
        element.parent = array;
        element.type = type->element;
        element.name = NULL;
        element.index = i;
        element.is_element = true;
        element.bytes.start = saturate(array->bytes.start + (uint64_t)i * type->array_stride);
        element.path_hash = array->path_hash ? name_hash(array->path_hash + i, NULL) : 0;
        add_field(leaves, element);
    }
}

// Recurses at most TYPE_DEPTH_LIMIT deep.
static void add_field(Leaves *leaves, Field field) {
    leaves->budget--;
    Field *kept = ARENA_COPY(leaves->arena, &field, 1);
    if (field.type->opcode == SpvOpTypeStruct) {
        add_members(leaves, kept, field.type);
    } else if (is_array_type(field.type)) {
        add_elements(leaves, kept);
    } else if (is_scalar_type(scalar_of(field.type))) {
        ShaderMember alone = {.type = field.type,
                              .qualifiers.flags = field.is_row_major ? QUALIFIER_ROW_MAJOR : 0,
                              .matrix_stride = field.matrix_stride};
        kept->bytes.end = saturate((uint64_t)field.bytes.start +
                                   member_size(&leaves->block->stage->specialization, &alone));
        ARRAY_PUSH(leaves->arena, leaves->fields, kept);
    }
}

static int compare_starts(const void *left, const void *right) {
    const Field *a = *(const Field *const *)left, *b = *(const Field *const *)right;
    if (a->bytes.start != b->bytes.start) return a->bytes.start < b->bytes.start ? -1 : 1;
    if (a->bytes.end != b->bytes.end) return a->bytes.end < b->bytes.end ? -1 : 1;
    return (a->path_hash > b->path_hash) - (a->path_hash < b->path_hash);
}

static Leaves leaves_of(Arena *arena, const Block *block) {
    Leaves leaves = {.arena = arena, .block = block, .budget = FIELD_BUDGET};
    if (block->member_count) add_members(&leaves, NULL, block->type);
    if (leaves.fields.count)
        qsort(leaves.fields.items, leaves.fields.count, sizeof *leaves.fields.items, compare_starts);
    return leaves;
}

static bool is_matrix(const Field *field) {
    return field->type->opcode == SpvOpTypeMatrix;
}

static bool have_one_name(const Field *a, const Field *b) {
    return a->path_hash && a->path_hash == b->path_hash;
}

static bool have_same_scalars(const Field *a, const Field *b) {
    const ShaderType *scalar_a = scalar_of(a->type), *scalar_b = scalar_of(b->type);
    return same_representation(scalar_a, scalar_b) && scalar_a->is_signed == scalar_b->is_signed;
}

static bool have_same_shape(Arena *arena, const Block blocks[2], const Field *a, const Field *b) {
    const Stage *first = blocks[0].stage, *second = blocks[1].stage;
    if (!same_type(arena, (SpecializedType){&first->specialization, a->type},
                   (SpecializedType){&second->specialization, b->type}))
        return false;
    if (!is_matrix(a)) return a->bytes.start == b->bytes.start;
    // HLSL's rows are SPIR-V's columns, so equal matrices have opposite majorness in the two languages.
    bool is_transposed = a->is_row_major != b->is_row_major &&
                         first->reflection->source_language == second->reflection->source_language;
    return same_bytes(a->bytes, b->bytes) && !is_transposed;
}

// For fields that share bytes.
static bool fields_clash(Arena *arena, const Block blocks[2], const Field *a, const Field *b,
                         bool is_one_block) {
    bool first_uses = member_is_used(&blocks[0], a->member),
         second_uses = member_is_used(&blocks[1], b->member);
    bool is_push = blocks[0].use->variable->storage_class == SpvStorageClassPushConstant;
    if (!first_uses && !second_uses) return false;
    // A stage skips the push constants of another by declaring anything of that size.
    if (is_push && !(first_uses && second_uses) && !have_one_name(a, b)) return false;
    if (!have_same_scalars(a, b)) return true;
    if (have_same_shape(arena, blocks, a, b)) return false;
    if (is_matrix(a) && is_matrix(b)) return true;
    // Members that cover the same bytes with the same scalars are two spellings, as mat4 and vec4[4] are.
    if (same_bytes(member_bytes(&blocks[0], a->member), member_bytes(&blocks[1], b->member))) return false;
    // So is a vector that one stage declares without its last components.
    if (have_one_name(a, b) && a->bytes.start == b->bytes.start && !is_matrix(a) && !is_matrix(b))
        return false;
    return !is_one_block || (first_uses && second_uses);
}

static bool covers(const Leaves *leaves, ByteRange bytes) {
    uint32_t low = 0, high = leaves->fields.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (leaves->fields.items[middle]->bytes.start < bytes.end)
            low = middle + 1;
        else
            high = middle;
    }
    return low && leaves->fields.items[low - 1]->bytes.end > bytes.start;
}

// Two stages may each have a push constant of one name, as long as they keep out of each other's bytes.
static bool move_matters(const Leaves leaves[2], const Field *a, const Field *b) {
    bool first_uses = member_is_used(leaves[0].block, a->member);
    bool second_uses = member_is_used(leaves[1].block, b->member);
    if (leaves[0].block->use->variable->storage_class != SpvStorageClassPushConstant)
        return first_uses || second_uses;
    return (first_uses && covers(&leaves[1], a->bytes)) || (second_uses && covers(&leaves[0], b->bytes));
}

// Also tells whether the blocks are one: they have one name, or share half of the smaller one's fields.
static BlockDifference compare_by_name(Arena *arena, const Leaves leaves[2]) {
    WordMap by_path = {0};
    for (uint32_t i = 0; i < leaves[0].fields.count; i++)
        if (leaves[0].fields.items[i]->path_hash)
            *word_map_at(arena, &by_path, leaves[0].fields.items[i]->path_hash) = i + 1;
    BlockDifference difference = {0};
    uint32_t shared = 0;
    ARRAY_EACH (const Field *const, b, leaves[1].fields) {
        uint32_t found = (*b)->path_hash ? word_map_get(&by_path, (*b)->path_hash) : 0;
        if (!found) continue;
        shared++;
        const Field *a = leaves[0].fields.items[found - 1];
        if (!difference.kind && a->bytes.start != (*b)->bytes.start && move_matters(leaves, a, *b))
            difference = (BlockDifference){DIFFERENCE_PLACE, {a, *b}};
    }
    const char *name_a = leaves[0].block->type->name, *name_b = leaves[1].block->type->name;
    bool has_one_name = name_a && name_b && strcmp(name_a, name_b) == 0;
    difference.is_one_block =
        shared && (has_one_name || 2 * shared >= MIN(leaves[0].fields.count, leaves[1].fields.count));
    return difference;
}

static bool have_same_declaration(const ShaderMember *a, const ShaderMember *b) {
    return a->qualifiers.offset == b->qualifiers.offset && a->matrix_stride == b->matrix_stride &&
           !((a->qualifiers.flags ^ b->qualifiers.flags) & QUALIFIER_ROW_MAJOR) &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
}

// The usual case, of one declaration that both stages include. Recurses at most TYPE_DEPTH_LIMIT deep.
static bool are_identical(const ShaderType *a, const ShaderType *b, uint32_t *budget) {
    if (!a || !b) return a == b;
    if (!*budget || !same_representation(a, b) || a->is_signed != b->is_signed) return false;
    --*budget;
    if (a->count.fixed != b->count.fixed || a->count.constant || b->count.constant) return false;
    if (is_array_type(a) && a->array_stride != b->array_stride) return false;
    if (a->opcode != SpvOpTypeStruct) return are_identical(a->element, b->element, budget);
    for (uint32_t i = 0; i < a->count.fixed; i++)
        if (!have_same_declaration(&a->members[i], &b->members[i]) ||
            !are_identical(a->members[i].type, b->members[i].type, budget))
            return false;
    return true;
}

// Zero if there is none.
static uint64_t type_key(const Block *block) {
    for (const BlockKey *listed = interface_keys_of(block->stage).blocks; listed && listed->type; listed++)
        if (listed->type == block->type) return listed->key;
    return 0;
}

BlockDifference compare_blocks(Arena *arena, const Block blocks[2], uint32_t *budget) {
    if (!*budget || !blocks[0].member_count || !blocks[1].member_count) return (BlockDifference){0};
    if (type_key(&blocks[0]) && type_key(&blocks[0]) == type_key(&blocks[1])) return (BlockDifference){0};
    uint32_t unspent = FIELD_BUDGET;
    bool is_identical = are_identical(blocks[0].type, blocks[1].type, &unspent);
    *budget -= MIN(*budget, FIELD_BUDGET - unspent);
    if (is_identical) return (BlockDifference){0};
    Leaves leaves[2] = {leaves_of(arena, &blocks[0]), leaves_of(arena, &blocks[1])};
    *budget -= MIN(*budget, 2 * FIELD_BUDGET - leaves[0].budget - leaves[1].budget);
    BlockDifference moved = compare_by_name(arena, leaves);
    for (uint32_t i = 0, j = 0; i < leaves[0].fields.count && j < leaves[1].fields.count;) {
        const Field *a = leaves[0].fields.items[i], *b = leaves[1].fields.items[j];
        bool overlap = a->bytes.start < b->bytes.end && b->bytes.start < a->bytes.end;
        // A retyped member moves those behind it, so it is the better explanation.
        bool explains = !moved.kind || !moved.is_one_block || have_one_name(a, b);
        if (overlap && explains && fields_clash(arena, blocks, a, b, moved.is_one_block) &&
            !(moved.kind && have_one_name(a, b) && a->bytes.start != b->bytes.start))
            return (BlockDifference){DIFFERENCE_TYPE, {a, b}, moved.is_one_block};
        if (a->bytes.end <= b->bytes.end)
            i++;
        else
            j++;
    }
    return moved;
}

static bool append_path(Text *path, const Field *field) {
    if (field->parent && !append_path(path, field->parent)) return false;
    if (field->is_element)
        text_printf(path, "[%u]", field->index);
    else if (field->name)
        text_printf(path, "%s%s", field->parent ? "." : "", field->name);
    return field->is_element || field->name;
}

const char *describe_field(Arena *arena, const Block *block, const Field *field) {
    Text path = {.arena = arena};
    return append_path(&path, field) ? arena_printf(arena, "`%s`", text_string(&path))
                                     : describe_member(arena, block, field->member);
}

const char *spell_field_type(Arena *arena, const Block *block, const Field *field, const Field *other) {
    const char *type = spell_type(arena, &block->stage->specialization, field->type);
    if (!is_matrix(field) || !is_matrix(other)) return type;
    if (field->is_row_major != other->is_row_major)
        return arena_printf(arena, "%s %s", field->is_row_major ? "RowMajor" : "ColMajor", type);
    if (field->matrix_stride != other->matrix_stride)
        return arena_printf(arena, "%s with stride %u", type, field->matrix_stride);
    return type;
}

typedef struct Row {
    uint32_t offset, side, member;
} Row;

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    return a->side != b->side ? (int)a->side - (int)b->side
                              : (a->member > b->member) - (a->member < b->member);
}

const char *difference_table(Arena *arena, const Block blocks[2], const char *const headings[2],
                             const BlockDifference *difference) {
    ARRAY(Row) rows = {0};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t marked = difference->fields[side]->member, reach = TABLE_CONTEXT_ROWS + 1;
        for (uint32_t i = marked - MIN(marked, reach); i < MIN(blocks[side].member_count, marked + reach + 1);
             i++)
            ARRAY_PUSH(arena, rows, (Row){member_bytes(&blocks[side], i).start, side, i});
    }
    if (rows.count) qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "offset", headings[0], headings[1], "");
    for (uint32_t i = 0; i < rows.count;) {
        uint32_t offset = rows.items[i].offset;
        const char *cells[2] = {"-", "-"};
        bool is_marked = false;
        for (uint32_t side = 0; side < 2; side++) {
            if (i == rows.count || rows.items[i].offset != offset || rows.items[i].side != side) continue;
            cells[side] = spell_member(arena, &blocks[side], rows.items[i].member);
            is_marked |= rows.items[i++].member == difference->fields[side]->member;
        }
        table_add_row(&table, arena_printf(arena, "%u", offset), cells[0], cells[1], is_marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}
