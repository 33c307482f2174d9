// One sweep over each function: its accesses and calls, how its local variables are stored to, and where the
// invocation may end.
#include "shader_val/reflect/resources/walk.h"

#include <spirv/unified1/GLSL.std.450.h>

bool is_memory_resource(const Type *pointer) {
    uint32_t storage = pointer->storage_class;
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant || storage == SpvStorageClassPhysicalStorageBuffer;
}

static void note_other_write(Walk *walk, uint32_t pointer) {
    walk->ids[walk->m->ids[pointer].root].second_store = WRITTEN_OFTEN;
}

static void note_store(Walk *walk, uint32_t pointer, Site store) {
    const Id *id = &walk->m->ids[pointer];
    IdNote *note = &walk->ids[pointer];
    if (id->type->storage_class != SpvStorageClassFunction &&
        id->type->storage_class != SpvStorageClassPrivate)
        return;
    if (id->root != pointer || note->second_store || walk->stores.count == WRITTEN_OFTEN) {
        note_other_write(walk, pointer);
        return;
    }
    *(note->first_store ? &note->second_store : &note->first_store) = (uint16_t)walk->stores.count;
    ARRAY_PUSH(walk->m->arena, walk->stores, store);
}

static bool note_call(Walk *walk, const uint32_t *words, BlockNote *block) {
    const Module *m = walk->m;
    const Function *callee = function_named(m, words[OpFunctionCall_Function]);
    if (!callee) return false;
    const FunctionNote *note = &walk->functions[callee - m->functions.items];
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (parameter, m, callee->offset, callee->end_offset) {
        if (word == word_count_of(words) || opcode_of(parameter) == SpvOpLabel) break;
        if (opcode_of(parameter) != SpvOpFunctionParameter) continue;
        const IdNote *own = &walk->ids[parameter[2]];
        if (own->first_store || own->second_store) note_other_write(walk, words[word]);
        word++;
    }
    block->may_end |= note->may_end;
    return note->site_count || note->may_end;
}

// Whether the instruction is a site.
static bool note_instruction(Walk *walk, const uint32_t *words, BlockNote *block) {
    const Module *m = walk->m;
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpLoad) return is_memory_resource(m->ids[words[OpLoad_Pointer]].type);
    // Most of the rest compute, or branch.
    if ((opcode > SpvOpImageQuerySamples && opcode < SpvOpAtomicLoad) ||
        (opcode > SpvOpAtomicXor && opcode < SpvOpKill) ||
        (opcode > SpvOpCopyMemorySized && opcode < SpvOpImageSampleImplicitLod))
        return false;
    switch (opcode) {
    case SpvOpStore:
        note_store(walk, words[OpStore_Pointer],
                   (Site){(uint32_t)(words - m->words), (uint32_t)(block - walk->blocks)});
        return is_memory_resource(m->ids[words[OpStore_Pointer]].type);
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        note_other_write(walk, words[OpCopyMemory_Target]);
        return opcode == SpvOpCopyMemory;
    case SpvOpExtInst:
        if (extended_set(m, words) == SET_GLSL && (words[OpExtInst_Instruction] == GLSLstd450Modf ||
                                                   words[OpExtInst_Instruction] == GLSLstd450Frexp))
            note_other_write(walk, words[word_count_of(words) - 1]);
        return false;
    case SpvOpFunctionCall: return note_call(walk, words, block);
    case SpvOpDemoteToHelperInvocation: return block->may_end = true;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT: block->may_end = true; return false;
    case SpvOpImage:
    case SpvOpImageSparseTexelsResident: return false;
    case SpvOpImageSparseRead:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
    case SpvOpAtomicFAddEXT: return true;
    default:
        return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageQuerySamples) ||
               (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) ||
               (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather);
    }
}

static void sweep_function(Walk *walk, const Function *function, FunctionNote *note) {
    const Module *m = walk->m;
    uint16_t position = 0;
    EACH_INSTRUCTION (words, m, function->offset, m->blocks.items[function->first_block].offset)
        if (opcode_of(words) == SpvOpFunctionParameter) walk->ids[words[2]].parameter = position++;
    note->first_site = walk->sites.count;
    for (uint32_t index = function->first_block; index < function->first_block + function->block_count;
         index++) {
        const Block *block = &m->blocks.items[index];
        if (!is_reachable(block)) continue;
        EACH_INSTRUCTION (words, m, block->offset, block->terminator_offset + 1)
            if (note_instruction(walk, words, &walk->blocks[index]))
                ARRAY_PUSH(m->arena, walk->sites, (Site){(uint32_t)(words - m->words), index});
        note->may_end |= walk->blocks[index].may_end;
    }
    note->site_count = walk->sites.count - note->first_site;
}

bool find_sites(Walk *walk) {
    const Module *m = walk->m;
    ARRAY_PUSH(m->arena, walk->stores, (Site){0});
    ARRAY_EACH (const uint32_t, index, m->callees_first) {
        const Function *function = &m->functions.items[*index];
        if (!function->has_flow_graph) return false;
        sweep_function(walk, function, &walk->functions[*index]);
    }
    return walk->sites.count;
}
