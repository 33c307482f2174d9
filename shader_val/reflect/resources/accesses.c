// Turns the sites that an entry point reaches into its resource accesses.
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/resources/walk.h"

#include <xxhash.h>

enum { ACCESS_LIMIT = 2048, VISIT_LIMIT = 8, STEPS_FOR_A_WORD = 4, LEAST_STEPS = 4096 };

// Its origin is an offset alone until the walk is over.
static void add_access(Walk *walk, const ResourceAccess *access) {
    if (walk->accesses.count == ACCESS_LIMIT) return;
    bool is_image = access->variable && access->variable->storage_class == SpvStorageClassUniformConstant;
    uint64_t key = XXH3_64bits(access, offsetof(ResourceAccess, alignment_log2)) +
                   (is_image ? 2 * (uintptr_t)access->sampler : 0);
    uint32_t *index = word_map_at(walk->m->arena, &walk->access_indexes, key | 1);
    if (!*index) {
        *index = walk->accesses.count + 1;
        ARRAY_PUSH(walk->m->arena, walk->accesses, *access);
        return;
    }
    if (is_image) return;
    ResourceAccess *merged = &walk->accesses.items[*index - 1];
    if (access->variable && access->variable->storage_class == SpvStorageClassPushConstant) {
        merged->push_words |= access->push_words;
        return;
    }
    merged->start = MIN(merged->start, access->start);
    if (access->end > merged->end) {
        merged->end = access->end;
        merged->member = access->member;
        merged->origin = access->origin;
    }
    if (access->alignment_log2 > merged->alignment_log2) {
        merged->alignment_log2 = access->alignment_log2;
        merged->aligned_at = access->aligned_at;
    }
}

// False if the pointer or descriptor cannot be followed.
static bool aim(Walk *walk, const Frame *frame, uint32_t id, ResourceAccess *access, Reach *reach) {
    if (!follow_pointer(walk, frame, id, reach) || reach->is_at_array) return false;
    access->variable = reach->variable ? reflect_variable(walk->builder, reach->variable->id) : NULL;
    access->element = (uint16_t)reach->element;
    access->base = (uint16_t)reach->base;
    return access->variable || !reach->variable;
}

// `operands` is the word of the memory operands, or 0.
static void add_memory_access(Walk *walk, const Frame *frame, const Instruction *instruction,
                              uint32_t pointer, uint32_t operands, ResourceAccess access) {
    const Type *pointer_type = walk->m->ids[pointer].type;
    Reach reach;
    if (!is_memory_resource(pointer_type) || !aim(walk, frame, pointer, &access, &reach)) return;
    const Type *type = instruction->opcode == SpvOpLoad ? instruction->type : pointer_type->element;
    if (pointer_type->storage_class == SpvStorageClassPushConstant) {
        // Of an array whose index is no constant, the first element stands for the one that is read.
        access.base = TERM_ZERO;
        access.push_words = push_words_reached(walk, reach, type);
        if (walk->terms.items[access.runs].dependences & (DEPENDS_ON_PUSH | DEPENDS_ON_SPECIALIZATION))
            add_access(walk, &access);
        else
            walk->push_words |= access.push_words;
        return;
    }
    uint64_t end = bytes_reached(walk, reach, type);
    if (end >= UINT32_MAX) return;
    if (reach.open_strides) access.usage |= USAGE_OPEN_INDEX;
    access.start = access.aligned_at = (uint32_t)reach.offset;
    access.end = (uint32_t)end;
    access.member = reach.member;
    if (operands && operands + 1 < instruction->count &&
        instruction->words[operands] & SpvMemoryAccessAlignedMask) {
        uint32_t alignments = instruction->words[operands + 1] | reach.open_strides;
        access.alignment_log2 = (uint8_t)(alignments ? lowest_set_bit(alignments) : 0);
    }
    add_access(walk, &access);
}

static uint32_t usage_of_image_opcode(uint32_t opcode) {
    const uint32_t filters = USAGE_READS | USAGE_SAMPLES | USAGE_FILTERS;
    // The sparse forms come in the same order.
    if (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather)
        opcode -= SpvOpImageSparseSampleImplicitLod - SpvOpImageSampleImplicitLod;
    switch (opcode) {
    case SpvOpImageSampleExplicitLod: return filters;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: return filters | USAGE_IMPLICIT_LOD;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod: return filters | USAGE_IMPLICIT_LOD | USAGE_COMPARES;
    case SpvOpImageGather: return USAGE_READS | USAGE_SAMPLES;
    case SpvOpImageDrefGather: return USAGE_READS | USAGE_SAMPLES | USAGE_COMPARES;
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseRead: return USAGE_READS;
    case SpvOpImageWrite: return USAGE_WRITES;
    default: return 0; // a query
    }
}

static uint32_t usage_of_image_instruction(const Instruction *instruction) {
    const uint32_t offsets = SpvImageOperandsBiasMask | SpvImageOperandsConstOffsetMask |
                             SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask;
    uint32_t usage = usage_of_image_opcode(instruction->opcode),
             word = opcode_info(instruction->opcode)->id_end;
    uint32_t operands = usage && word < instruction->count ? instruction->words[word] : 0;
    return usage | (usage & USAGE_FILTERS && operands & offsets ? USAGE_OFFSETS : 0) |
           (operands & SpvImageOperandsSignExtendMask ? USAGE_SIGN_EXTENDS : 0) |
           (operands & SpvImageOperandsZeroExtendMask ? USAGE_ZERO_EXTENDS : 0);
}

// A combined image sampler has no OpSampledImage on its trail. An untraceable sampler samples nothing.
static void find_sampler(Walk *walk, const Frame *frame, uint32_t sampled_image, ResourceAccess *access) {
    const uint32_t of_samplers = USAGE_SAMPLES | USAGE_FILTERS | USAGE_IMPLICIT_LOD | USAGE_OFFSETS;
    EACH_TRAIL_STEP (step, walk->m, sampled_image) {
        if (walk->m->ids[step].opcode != SpvOpSampledImage) continue;
        Reach reach;
        if (follow_pointer(walk, frame, words_of(walk->m, step)[OpSampledImage_Sampler], &reach) &&
            reach.variable && !reach.is_at_array) {
            access->sampler = reflect_variable(walk->builder, reach.variable->id);
            access->sampler_element = (uint16_t)reach.element;
        }
        if (!access->sampler) access->usage &= (uint16_t)~of_samplers;
        return;
    }
}

static void add_image_access(Walk *walk, const Frame *frame, const Instruction *instruction, uint32_t image,
                             ResourceAccess access) {
    Reach reach;
    if (!aim(walk, frame, image, &access, &reach) || !access.variable ||
        access.variable->storage_class != SpvStorageClassUniformConstant)
        return;
    if (access.usage & USAGE_SAMPLES) find_sampler(walk, frame, image, &access);
    if (instruction->opcode == SpvOpImageWrite)
        access.texel_components =
            (uint8_t)MIN(operand_type(walk->m, instruction, OpImageWrite_Texel)->count, 4);
    add_access(walk, &access);
}

static void add_accesses(Walk *walk, const Frame *frame, const Site *site, uint32_t runs) {
    Instruction instruction = instruction_at(walk->m, site->offset);
    const OpcodeInfo *info = opcode_info(instruction.opcode);
    uint32_t target = instruction.words[info->first_operand];
    ResourceAccess access = {.runs = (uint16_t)runs, .origin = {.word_offset = site->offset}};
    switch (instruction.opcode) {
    case SpvOpLoad:
        access.usage = USAGE_READS;
        add_memory_access(walk, frame, &instruction, target, OpLoad_MemoryAccess, access);
        return;
    case SpvOpStore:
        access.usage = USAGE_WRITES;
        add_memory_access(walk, frame, &instruction, target, OpStore_MemoryAccess, access);
        return;
    case SpvOpCopyMemory:
        access.usage = USAGE_WRITES;
        add_memory_access(walk, frame, &instruction, target, 0, access);
        access.usage = USAGE_READS;
        add_memory_access(walk, frame, &instruction, instruction.words[OpCopyMemory_Source], 0, access);
        return;
    default: break;
    }
    access.usage =
        (uint16_t)(info->flags & OPCODE_IS_ATOMIC ? USAGE_ATOMIC : usage_of_image_instruction(&instruction));
    if (is_memory_resource(walk->m->ids[target].type))
        add_memory_access(walk, frame, &instruction, target, 0, access);
    else
        add_image_access(walk, frame, &instruction, target, access);
}

static void visit(Walk *walk, Frame frame, const Function *function, uint32_t entered, uint32_t depth) {
    const Module *m = walk->m;
    FunctionNote *note = &walk->functions[function - m->functions.items];
    if (!note->site_count || note->visit_count == VISIT_LIMIT || depth == WALK_DEPTH_LIMIT) return;
    note->visit_count++;
    frame.number = ++walk->frame_count;
    find_conditions(walk, &frame, function, entered);
    uint32_t block = 0, runs = TERM_UNKNOWN;
    EACH (const Site, site, walk->sites.items + note->first_site, note->site_count) {
        if (--walk->steps_left < 0) return;
        if (site->block != block) runs = walk->blocks[site->block].runs;
        frame.block = block = site->block;
        if (runs == TERM_FALSE) continue;
        const uint32_t *words = m->words + site->offset;
        bool may_end = opcode_of(words) == SpvOpDemoteToHelperInvocation;
        if (opcode_of(words) == SpvOpFunctionCall) {
            const Function *callee = function_named(m, words[OpFunctionCall_Function]);
            visit(walk, (Frame){.caller = &frame, .call = words}, callee, runs, depth + 1);
            may_end = walk->functions[callee - m->functions.items].may_end;
        } else if (!may_end) {
            add_accesses(walk, &frame, site, runs);
        }
        if (may_end) runs = binary_term(walk, SpvOpLogicalAnd, 1, runs, TERM_UNKNOWN);
    }
}

static const ResourceAccesses *reflect_entry(Walk *walk, const Entry *entry) {
    Builder *builder = walk->builder;
    walk->terms.count = FIXED_TERM_COUNT;
    walk->accesses.count = 0;
    walk->push_words = 0;
    walk->term_indexes = walk->access_indexes = (WordMap){0};
    ARRAY_EACH (const uint32_t, index, entry->functions) walk->functions[*index].visit_count = 0;
    visit(walk, (Frame){0}, entry->function, TERM_TRUE, 0);
    if (!walk->accesses.count && !walk->push_words) return NULL;
    const Term *terms = keep_terms(walk);
    size_t size = walk->accesses.count * sizeof(ResourceAccess);
    ResourceAccesses *accesses = arena_uninitialized(builder->keep, sizeof *accesses + size);
    *accesses =
        (ResourceAccesses){.terms = terms, .push_words = walk->push_words, .count = walk->accesses.count};
    ARRAY_EACH (ResourceAccess, access, walk->accesses)
        access->origin = reflect_origin(builder, access->origin.word_offset);
    if (size) memcpy(accesses->items, walk->accesses.items, size);
    return accesses;
}

void reflect_resource_accesses(Builder *builder, EntryPoint *entry_points) {
    Module *m = builder->m;
    Walk walk = {.builder = builder,
                 .m = m,
                 .ids = ARENA_NEW(m->arena, IdNote, m->bound),
                 .blocks = ARENA_NEW(m->arena, BlockNote, m->blocks.count),
                 .functions = ARENA_NEW(m->arena, FunctionNote, m->functions.count),
                 .steps_left = LEAST_STEPS + (int64_t)STEPS_FOR_A_WORD * m->word_count};
    if (!find_sites(&walk)) return;
    start_terms(&walk);
    for (uint32_t i = 0; i < m->entries.count && walk.steps_left > 0; i++)
        entry_points[i].resource_accesses = reflect_entry(&walk, &m->entries.items[i]);
}
