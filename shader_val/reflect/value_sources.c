#include "shader_val/reflect/value_sources.h"

#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/reflection.h"

enum { STEP_LIMIT = 32 };

// In `stored_values`, for a variable that is stored several times or in parts.
#define SEVERAL ABSENT

static void note_store(ValueSources *sources, uint32_t pointer, uint32_t value) {
    if (!(sources->m->ids[pointer].type->kind & KIND_POINTER)) return;
    uint32_t root = sources->m->ids[pointer].root;
    sources->stored_values[root] = sources->stored_values[root] || root != pointer ? SEVERAL : value;
}

static void find_stored_values(ValueSources *sources) {
    Module *m = sources->m;
    sources->stored_values = ARENA_NEW(m->arena, uint32_t, m->bound);
    ARRAY_EACH (const Variable, variable, m->variables)
        sources->stored_values[variable->id] = variable->initializer;
    ARRAY_EACH (const uint32_t, index, m->callees_first) {
        const Function *function = &m->functions.items[*index];
        EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
            uint32_t opcode = opcode_of(words), count = word_count_of(words);
            if (opcode == SpvOpStore) note_store(sources, words[OpStore_Pointer], words[OpStore_Object]);
            if (opcode == SpvOpCopyMemory) note_store(sources, words[OpCopyMemory_Target], SEVERAL);
            if (opcode == SpvOpVariable && count > OpVariable_Initializer)
                note_store(sources, words[2], words[OpVariable_Initializer]);
            for (uint32_t word = OpFunctionCall_Argument0; opcode == SpvOpFunctionCall && word < count;
                 word++)
                note_store(sources, words[word], SEVERAL);
        }
    }
}

// The only value that a private or a function's variable is given, or 0.
static uint32_t only_value(ValueSources *sources, uint32_t pointer) {
    const Module *m = sources->m;
    uint32_t storage_class = m->ids[pointer].type->storage_class, root = m->ids[pointer].root;
    if ((storage_class != SpvStorageClassPrivate && storage_class != SpvStorageClassFunction) ||
        m->ids[root].opcode != SpvOpVariable)
        return 0;
    if (!sources->stored_values) find_stored_values(sources);
    return sources->stored_values[root] == SEVERAL ? 0 : sources->stored_values[root];
}

// Those up to OpTranspose only move components about; the rest convert, calculate and compare.
static bool computes_from_operands(uint32_t opcode) {
    return (opcode >= SpvOpVectorExtractDynamic && opcode <= SpvOpTranspose) ||
           (opcode >= SpvOpConvertFToU && opcode <= SpvOpBitCount);
}

static void add_loaded_member(const Module *m, uint32_t pointer, BlockMembers *found) {
    const Variable *block = root_variable(m, pointer);
    if (!block || block->type->kind != KIND_STRUCT || (found->block && found->block != block) ||
        (block->storage_class != SpvStorageClassPushConstant &&
         block->storage_class != SpvStorageClassUniform))
        return;
    AccessPath path = access_path(m, pointer);
    uint64_t member;
    bool picks_member = path.index_count && constant_value(m, path.indexes[0], &member);
    found->block = block;
    found->members |= picks_member ? part_bit(saturate(member)) : UINT64_MAX;
}

// True if it met only constants.
static bool trace_back(ValueSources *sources, uint32_t id, BlockMembers *found) {
    const Module *m = sources->m;
    uint32_t pending[STEP_LIMIT] = {id}, count = 1;
    bool is_constant = true;
    for (uint32_t next = 0; next < count; next++) {
        if (m->ids[pending[next]].flags & ID_CONSTANT) continue;
        const uint32_t *words = words_of(m, pending[next]), *operands = NULL;
        uint32_t opcode = opcode_of(words), operand_count = 0, stored = 0;
        if (opcode == SpvOpLoad) {
            add_loaded_member(m, words[OpLoad_Pointer], found);
            stored = only_value(sources, words[OpLoad_Pointer]);
            operands = &stored;
            operand_count = stored != 0;
        } else if (computes_from_operands(opcode)) {
            const OpcodeInfo *info = opcode_info(opcode);
            uint32_t end = MIN(word_count_of(words), info->id_end);
            operands = words + info->first_operand;
            operand_count = end - MIN(end, info->first_operand);
        }
        is_constant &= operand_count && operand_count <= STEP_LIMIT - count;
        EACH (const uint32_t, operand, operands, operand_count)
            if (count < STEP_LIMIT) pending[count++] = *operand;
    }
    return is_constant;
}

bool is_made_of_constants(ValueSources *sources, uint32_t id) {
    return trace_back(sources, id, &(BlockMembers){0});
}

void add_uniform_sources(ValueSources *sources, uint32_t id, BlockMembers *found) {
    trace_back(sources, id, found);
}
