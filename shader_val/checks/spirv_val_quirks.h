// Where spirv-val 2026.3 departs from the specifications. Tenon gives its verdicts, so a fault that it
// overlooks is of kind strict. Each policy here picks such a corner out of a rule that spirv-val otherwise
// enforces; whole rules and signature rows are marked `strict` in their tables.
#pragma once

#include "shader_val/module/module.h"

// It applies some rules of extensions under Vulkan alone.
static inline bool spirv_val_overlooks_outside_vulkan(const Module *m) {
    return !m->is_vulkan;
}

// It allows any capability in the environment vulkan1.1spv1.4.
static inline bool spirv_val_overlooks_capabilities(const ValidatorOptions *options) {
    return options->vulkan == VULKAN_1_1 && options->spirv_version == SPIRV_VERSION(1, 4);
}

// Control flow

static inline bool spirv_val_overlooks_merge_to_header(const Block *header, bool is_reached) {
    return header->merge != header->continue_target && !is_reached;
}

// It takes any block that an earlier branch leads to for a merge block.
static inline bool spirv_val_takes_for_merge(bool is_branch_target, bool is_case) {
    return is_branch_target || is_case;
}

// Types and constants

static inline bool spirv_val_overlooks_signedness(uint32_t width) {
    return width != 32;
}

// `kinds` are the opaque ones in a struct's member.
static inline bool spirv_val_counts_as_opaque(uint32_t kinds) {
    return kinds & (KIND_IMAGE | KIND_SAMPLER | KIND_SAMPLED_IMAGE);
}

// It checks nothing else of an array whose length can be specialized.
static inline bool spirv_val_overlooks_array(const Type *type) {
    return type->kind == KIND_SIZED_ARRAY && !type->count;
}

// Values

// Whether a float operand may hold integers. It compares only the shapes of these vectors.
static inline bool spirv_val_overlooks_float_components(const Instruction *instruction) {
    return instruction->type->opcode == SpvOpTypeVectorIdEXT && instruction->opcode != SpvOpVectorTimesScalar;
}

// The same for an integer operand that holds floats.
static inline bool spirv_val_overlooks_integer_components(const Type *result, const Type *operand) {
    return operand->opcode == result->opcode &&
           (result->opcode == SpvOpTypeVectorIdEXT || result->opcode == SpvOpTypeCooperativeMatrixNV);
}

static inline bool spirv_val_overlooks_integer_width(const Type *result) {
    return result->kind & KIND_COOP_MATRIX;
}

static inline bool spirv_val_overlooks_component_index(const Type *composite) {
    return composite->opcode == SpvOpTypeVectorIdEXT;
}

// It is content if one vector of a mixed dot product has the right length.
static inline bool spirv_val_overlooks_dot_length(bool first_fits, bool second_fits) {
    return first_fits != second_fits;
}

// It takes a composite of integers for the index of OpExtractSubArrayQCOM.
static inline bool spirv_val_takes_for_index(const Type *type) {
    return type->kind & (KIND_VECTOR | KIND_ARRAY | KIND_STRUCT) && type->kinds_held & KIND_INTS;
}

// It takes a composite of elements for the value that a tensor has out of bounds.
static inline bool spirv_val_takes_for_element(const Type *type, const Type *element) {
    return type->innermost->scalar == element;
}

// It does not count the operands that are passed on to a function of each element.
static inline bool spirv_val_overlooks_extra_parameters(uint32_t opcode) {
    return opcode == SpvOpCooperativeMatrixPerElementOpNV;
}

static inline bool spirv_val_overlooks_ray_flags(uint32_t opcode) {
    return opcode != SpvOpTraceRayKHR && opcode != SpvOpRayQueryInitializeKHR;
}

// Images

// For SignExtend and ZeroExtend it looks at the result type alone, so it misses writes and sparse
// instructions.
static inline bool spirv_val_overlooks_texel(const Instruction *instruction, const Type *texel) {
    return texel != instruction->type;
}

// It finds a tile attachment only where the image is loaded straight from its variable.
static inline bool spirv_val_overlooks_tile_attachment(const Id *pointer) {
    return pointer->opcode != SpvOpVariable;
}

// Memory

static inline bool spirv_val_overlooks_bool_in(const Instruction *variable) {
    return variable->opcode == SpvOpUntypedVariableKHR &&
           variable->words[OpVariable_StorageClass] == SpvStorageClassWorkgroup;
}

static inline bool spirv_val_overlooks_step(uint32_t opcode) {
    return opcode == SpvOpInBoundsPtrAccessChain;
}

static inline bool spirv_val_overlooks_class_of_heap(const Id *variable) {
    return variable->opcode == SpvOpVariable;
}

// Decorations

// It hardly looks at a decoration that reaches its target through a group.
static inline bool spirv_val_overlooks_grouped(const Module *m, const Decoration *decoration) {
    return m->words[decoration->offset + OpDecorate_Target] != decoration->target;
}

// Even so, it checks the targets of these. `is_for_values` says that the decoration cannot be on a type.
static inline bool spirv_val_checks_grouped_target(const Decoration *decoration, bool is_for_values) {
    return decoration->member == ABSENT && (is_for_values || decoration->kind == SpvDecorationBlock ||
                                            decoration->kind == SpvDecorationBufferBlock);
}

// Explicit layouts

static inline bool spirv_val_overlooks_layout_in(uint32_t storage_class) {
    return storage_class == SpvStorageClassShaderRecordBufferKHR;
}

// Of a buffer that is reached from that root of an access chain.
static inline bool spirv_val_overlooks_layout_from(const Id *root) {
    return root->opcode == SpvOpBufferPointerEXT;
}

// It asks for the decorations of a matrix only where nothing but structs lie between it and its variable.
static inline bool spirv_val_seeks_matrices_in(const Type *type) {
    return type->kind == KIND_STRUCT;
}

static inline bool spirv_val_overlooks_straddling(const Type *vector) {
    return vector->opcode != SpvOpTypeVector;
}

// It counts the padding after the last column.
static inline uint64_t spirv_val_matrix_size(const Member *member, uint64_t size, uint64_t padded_size) {
    return member->qualifiers.flags & QUALIFIER_ROW_MAJOR ? size : padded_size;
}

// The kinds of member whose padding it keeps clear of the next. The specification has matrices too.
enum { SPIRV_VAL_PADDED_KINDS = KIND_ARRAY | KIND_STRUCT };

// It gives no size to a matrix that ends a struct. `last_start` is that of an array's last element.
static inline uint64_t spirv_val_size_of_last_member(const Type *type, uint64_t size, uint64_t last_start) {
    return type->innermost->kind == KIND_MATRIX ? last_start : size;
}

// Nor to an array of no known length, of which it places one element.
static inline bool spirv_val_gives_no_size(const Type *array) {
    return !array->count;
}

// Where only the decorations are checked, it misses the stride of a runtime array, and of an inner one.
static inline bool spirv_val_overlooks_stride_decoration(const Type *array, bool is_in_variable,
                                                         bool has_outer_stride) {
    return array->kind == KIND_RUNTIME_ARRAY || !is_in_variable || has_outer_stride;
}

// Elsewhere it misses that of a runtime array unless it finds that the elements overlap.
static inline bool spirv_val_overlooks_stride(const Member *array, bool has_empty_elements) {
    return array->type->kind == KIND_RUNTIME_ARRAY &&
           (array->qualifiers.offset == ABSENT || has_empty_elements);
}

// Stage interfaces

// It checks those of mesh shaders only in a module of one stage that declares MeshShadingEXT.
static inline bool spirv_val_overlooks_mesh_interface(const Module *m, const Entry *entry) {
    return m->entry_stages != entry->stage || !m->has_capability[CAP_MeshShadingEXT];
}

static inline bool spirv_val_overlooks_index_of(const Variable *variable) {
    return variable->qualifiers.builtin != ABSENT;
}

static inline bool spirv_val_overlooks_builtin_stage(uint32_t builtin, uint32_t stage) {
    return builtin == SpvBuiltInViewIndex && stage != STAGE_COMPUTE;
}

static inline bool spirv_val_overlooks_builtin_direction(uint32_t builtin, uint32_t stage, bool is_member) {
    return stage & STAGES_MESH && (builtin == SpvBuiltInPointSize || (builtin == SpvBuiltInPrimitiveId &&
                                                                      (is_member || stage == STAGE_MESH_NV)));
}

// It is content if any member of a block of built-ins is PerPrimitiveEXT.
static inline bool spirv_val_takes_for_per_primitive(const Type *block) {
    EACH (const Member, member, block->members, block->kind == KIND_STRUCT ? block->count : 0)
        if (member->qualifiers.flags & QUALIFIER_PER_PRIMITIVE) return true;
    return false;
}

// Of a run of locations, it sees the first `seen` of each `stride`.
typedef struct SeenLocations {
    uint32_t seen, stride;
} SeenLocations;

typedef struct LocationRun {
    const Type *type;
    uint32_t count, element_count; // of locations
    bool is_member;
    bool has_patch_members; // in a tessellation stage; spirv-val sees Patch only on a variable
} LocationRun;

static inline SeenLocations spirv_val_seen_locations(LocationRun run) {
    const Type *leaf = run.type->innermost;
    if (run.has_patch_members && run.type->kind & KIND_ARRAY)
        return (SeenLocations){run.element_count, run.count};
    if (!(leaf->kind & KIND_SCALARS)) return (SeenLocations){1, 1};
    if (!run.is_member)
        return (SeenLocations){1, run.type->element->kind & KIND_ARRAY ? run.element_count : 1};
    uint32_t words = MIN(leaf->count, 4) * (leaf->width == 64 ? 2 : 1);
    return words >= 4 ? (SeenLocations){(words + 3) / 4, run.count} : (SeenLocations){1, 1};
}
