// Follows what is loaded from the push constants through casts, copies, variables and calls, to where it is
// used as a pointer to a struct.
#include "shader_val/reflect/pushed_structs.h"

#include "shader_val/analysis/data_flow/shapes.h"
#include "shader_val/checks/bugs/bugs.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"

// Far more than the addresses that fit in push constants.
enum { MOST_STRUCTS = 64 };

typedef struct Follower {
    Builder *builder;
    // By id: the offset, plus 1, of the pushed bytes that a value is or that a variable holds; or 0.
    uint32_t *offsets;
    ARRAY(VariableUse) structs;
} Follower;

// Adds where a part lies. Returns its type, or &no_type if that is not known.
static const Type *step_into(const Type *type, uint64_t index, uint64_t *offset) {
    if (type->kind == KIND_STRUCT && index < type->count)
        *offset += type->members[index].qualifiers.offset;
    else if (type->kind == KIND_SIZED_ARRAY && index < type->count)
        *offset += index * type->array_stride;
    else
        return &no_type;
    return type_of_part(type, (uint32_t)index);
}

static uint32_t loaded_offset(const Follower *follower, uint32_t pointer) {
    const Module *m = follower->builder->m;
    uint32_t root = m->ids[pointer].root, storage_class = m->ids[pointer].type->storage_class;
    uint64_t offset = storage_class == SpvStorageClassPushConstant && global_variable(m, root)
                          ? 1
                          : follower->offsets[root];
    if (!offset || storage_class == SpvStorageClassPhysicalStorageBuffer) return 0;
    AccessPath path = access_path(m, pointer);
    const Type *type = path.is_exact ? m->ids[root].type->element : &no_type;
    for (uint32_t i = 0; i < path.index_count; i++) {
        uint64_t index;
        type = constant_value(m, path.indexes[i], &index) ? step_into(type, index, &offset) : &no_type;
    }
    return type->kind && offset < ABSENT ? (uint32_t)offset : 0;
}

static uint32_t extracted_offset(const Follower *follower, const uint32_t *words) {
    uint64_t offset = follower->offsets[words[OpCompositeExtract_Composite]];
    const Type *type =
        offset ? follower->builder->m->ids[words[OpCompositeExtract_Composite]].type : &no_type;
    for (uint32_t word = OpCompositeExtract_Indexes; word < word_count_of(words); word++)
        type = step_into(type, words[word], &offset);
    return type->kind && offset < ABSENT ? (uint32_t)offset : 0;
}

// `member` is the id of its number, or 0 for the whole struct.
static void note_use(Follower *follower, uint32_t pointer, uint32_t member) {
    Builder *builder = follower->builder;
    const Id *id = &builder->m->ids[pointer];
    if (!follower->offsets[pointer] || id->type->storage_class != SpvStorageClassPhysicalStorageBuffer ||
        id->type->element->kind != KIND_STRUCT)
        return;
    uint64_t index = 0, members = member && constant_value(builder->m, member, &index)
                                      ? part_bit(saturate(index))
                                      : UINT64_MAX;
    const ShaderType *type = reflect_type(builder, id->type->element);
    ARRAY_EACH (VariableUse, use, follower->structs) {
        if (use->variable->type != type || use->variable->qualifiers.offset != follower->offsets[pointer] - 1)
            continue;
        use->members_read |= members;
        return;
    }
    if (follower->structs.count == MOST_STRUCTS) return;
    ShaderVariable variable = {.type = type,
                               .storage_class = SpvStorageClassPhysicalStorageBuffer,
                               .qualifiers = {.offset = follower->offsets[pointer] - 1},
                               .origin = reflect_origin(builder, id->offset)};
    ARRAY_PUSH(builder->m->arena, follower->structs,
               (VariableUse){.variable = ARENA_COPY(builder->keep, &variable, 1),
                             .access = ACCESS_USED | ACCESS_READ,
                             .members_read = members});
}

static void pass_arguments(Follower *follower, const uint32_t *words) {
    const Module *m = follower->builder->m;
    const Function *callee = function_named(m, words[OpFunctionCall_Function]);
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (parameter, m, callee->offset,
                      callee->block_count ? m->blocks.items[callee->first_block].offset : 0)
        if (opcode_of(parameter) == SpvOpFunctionParameter && word < word_count_of(words))
            follower->offsets[parameter[2]] = follower->offsets[words[word++]];
}

// GLSL steps a reference as a number. If it keeps its type, that type is what lies behind the first address.
static uint32_t unstepped_address(const Module *m, const uint32_t *conversion) {
    uint32_t number = conversion[OpConvertUToPtr_IntegerValue];
    if (m->ids[number].opcode != SpvOpIAdd) return number;
    const uint32_t *base = words_of(m, words_of(m, number)[OpIAdd_Operand1]);
    bool keeps_type = opcode_of(base) == SpvOpConvertPtrToU &&
                      m->ids[base[OpConvertPtrToU_Pointer]].type == m->ids[conversion[2]].type;
    return keeps_type ? base[OpConvertPtrToU_Pointer] : number;
}

static void follow_function(Follower *follower, const Function *function) {
    const Module *m = follower->builder->m;
    uint32_t *offsets = follower->offsets;
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        uint32_t count = word_count_of(words);
        switch (opcode_of(words)) {
        case SpvOpLoad:
            note_use(follower, words[OpLoad_Pointer], 0);
            offsets[words[2]] = loaded_offset(follower, words[OpLoad_Pointer]);
            break;
        case SpvOpStore:
            if (m->ids[words[OpStore_Pointer]].opcode == SpvOpVariable)
                offsets[words[OpStore_Pointer]] = offsets[words[OpStore_Object]];
            break;
        case SpvOpCompositeExtract: offsets[words[2]] = extracted_offset(follower, words); break;
        case SpvOpConvertUToPtr: offsets[words[2]] = offsets[unstepped_address(m, words)]; break;
        case SpvOpBitcast:
        case SpvOpConvertPtrToU:
        case SpvOpCopyObject: offsets[words[2]] = offsets[words[OpCopyObject_Operand]]; break;
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
            if (count > OpAccessChain_Indexes)
                note_use(follower, words[OpAccessChain_Base], words[OpAccessChain_Indexes]);
            break;
        case SpvOpPtrAccessChain:
            if (count > OpPtrAccessChain_Indexes)
                note_use(follower, words[OpPtrAccessChain_Base], words[OpPtrAccessChain_Indexes]);
            else
                offsets[words[2]] = offsets[words[OpPtrAccessChain_Base]];
            break;
        case SpvOpFunctionCall: pass_arguments(follower, words); break;
        default: break;
        }
    }
}

void reflect_pushed_structs(Builder *builder, EntryPoint *entry_points) {
    Module *m = builder->m;
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64 ||
        m->entry_stages == STAGE_COMPUTE || !can_search_for_bugs(m))
        return;
    Follower follower = {.builder = builder, .offsets = ARENA_NEW(m->arena, uint32_t, m->bound)};
    for (uint32_t i = 0; i < m->entries.count; i++) {
        follower.structs.count = 0;
        // Each function comes after its first caller.
        ARRAY_EACH (const uint32_t, index, m->entries.items[i].functions)
            follow_function(&follower, &m->functions.items[*index]);
        entry_points[i].pushed_structs =
            ARENA_COPY(builder->keep, follower.structs.items, follower.structs.count);
        entry_points[i].pushed_struct_count = follower.structs.count;
    }
}
