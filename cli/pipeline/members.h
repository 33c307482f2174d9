// The members of blocks and structs as JSON.
#pragma once

#include "base/json/json.h"
#include "interface_match/resources/block_layout.h"

// The structs of a module that the host lays out: those in its blocks and behind its device addresses.
typedef struct StructTable {
    const Specialization *specialization;
    const uint32_t *positions; // by type index; ABSENT for other types
    uint64_t budget;           // of members that may still be repeated in place
} StructTable;

StructTable new_struct_table(Arena *arena, const Specialization *specialization);
// Each struct once, after its parts.
Json *structs_json(Arena *arena, const StructTable *table);
// Puts `struct`, the position in that list, if the type is one or an array of one.
void put_struct(Arena *arena, const StructTable *table, const ShaderType *type, Json *object);
// Puts that, and `members` with the nested ones for as long as the output stays linear.
void put_block_members(Arena *arena, StructTable *table, const Block *block, Json *object);

static inline const char *name_or_null(const char *name) {
    return name && *name ? name : NULL;
}
