// What the checks of entry points and their interfaces share.
#pragma once

#include "shader_val/checks/checks.h"

enum {
    STAGES_VERTEX_PIPELINE = STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY,
    INTERPOLATION_QUALIFIERS =
        QUALIFIER_FLAT | QUALIFIER_NO_PERSPECTIVE | QUALIFIER_CENTROID | QUALIFIER_SAMPLE,
    // More members than a block of inputs or outputs has room for on any device. Looking no further keeps
    // the work linear when many variables share a struct.
    BLOCK_MEMBER_LIMIT = 512,
};

// Execution modes of which an entry point has at most one.
typedef enum ModeGroup {
    MODE_UNGROUPED,
    MODE_ORIGIN,
    MODE_DEPTH_BOUND,
    MODE_DEPTH_REPLACING,
    MODE_STENCIL_FRONT,
    MODE_STENCIL_BACK,
    MODE_INTERLOCK,
    MODE_SPACING,
    MODE_VERTEX_ORDER,
    MODE_INPUT_PRIMITIVE,
    MODE_OUTPUT_PRIMITIVE,
    MODE_OUTPUT_VERTICES,
    MODE_OUTPUT_PRIMITIVES,
    MODE_XFB,
    MODE_LOCAL_SIZE,
    MODE_LOCAL_SIZE_ID,
    MODE_TILE_RATE,
    MODE_QUAD_DERIVATIVES,
    MODE_LINEAR_DERIVATIVES,
    MODE_FAST_MATH_DEFAULT, // one for each type
    MODE_EXACT_MATH,        // one for each width
    MODE_GROUP_COUNT,
} ModeGroup;

// An entry point while it is checked.
typedef struct Interface {
    const Entry *entry;
    uint32_t modes[MODE_GROUP_COUNT];  // the offset of the first of each group, or 0
    ARRAY(const Variable *) variables; // the inputs and outputs that it lists, each once
} Interface;

typedef struct InterfaceState {
    WordMap misdeclared;    // variables and structs whose other faults would only follow from one reported
    WordMap functions_read; // by check_builtin_stores
    uint32_t *listings;     // for each variable, the last entry point that listed it, counted from 1
    bool has_stray_mode; // one that is for no entry point, and so may be missed by the one it was meant for
} InterfaceState;

void mark_misdeclared(Module *m, uint32_t id) COLD;

static inline bool is_misdeclared(const Module *m, uint32_t id) {
    return m->interfaces->misdeclared.count && word_map_get(&m->interfaces->misdeclared, id);
}

static inline bool is_poisoned(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_POISON;
}

static inline uint32_t declaration_offset(const Module *m, const Variable *variable) {
    return m->ids[variable->id].offset;
}

static inline bool is_input(const Variable *variable) {
    return variable->storage_class == SpvStorageClassInput;
}

static inline bool is_input_or_output(uint32_t storage_class) {
    return storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput;
}

static inline uint32_t block_member_count(const Type *type) {
    return type->kind == KIND_STRUCT ? MIN(type->count, BLOCK_MEMBER_LIMIT) : 0;
}

static inline bool is_builtin_struct(const Type *type) {
    return type->kind == KIND_STRUCT && type->holds & HOLDS_BUILTIN;
}

// The first operand of the entry point's mode of that group, or ABSENT.
static inline uint32_t mode_operand(const Module *m, const Interface *io, ModeGroup group) {
    return io->modes[group] ? m->words[io->modes[group] + 3] : ABSENT;
}

static inline uint32_t mode_of_group(const Module *m, const Interface *io, ModeGroup group) {
    return io->modes[group] ? m->words[io->modes[group] + 2] : ABSENT;
}

// Such as "Fragment entry point `main`".
const char *describe_entry(Module *m, const Entry *entry);
// Such as "input `color`" or "member `uv` of output `block`". `member` may be ABSENT.
const char *describe_io(Module *m, const Variable *variable, uint32_t member);

// Of the module as a whole.
void check_entry_point_set(Module *m);
void check_mode_targets(Module *m);
void check_interface_decorations(Module *m);
// Returns whether it is on a member.
bool check_builtin_decoration(Module *m, const Decoration *decoration);
void check_builtin_structs(Module *m);
void check_fast_math_decorations(Module *m, const bool *has_default);
void check_mesh_code(Module *m);
void check_volatile_builtins(Module *m);
void check_workgroup_size_uses(Module *m);

// Of one entry point. The first two fill in `io`.
void check_interface_list(Module *m, Interface *io);
void check_execution_modes(Module *m, Interface *io);
void check_workgroup_size(Module *m, const Interface *io);
void check_builtin_uses(Module *m, const Interface *io);
void report_builtin_listed_twice(Module *m, const Entry *entry, const Variable *variable) COLD;
void check_builtin_stores(Module *m, const Interface *io);
void check_builtin_listing(Module *m, const Interface *io);
void check_storage_class_stages(Module *m, const Entry *entry);
void check_tile_images(Module *m, const Entry *entry);
void check_per_primitive_variables(Module *m, const Entry *entry);
void check_interface_variables(Module *m, const Interface *io);
void check_location_claims(Module *m, const Interface *io);
void check_captured_outputs(Module *m, const Interface *io);
