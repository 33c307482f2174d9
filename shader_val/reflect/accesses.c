#include "shader_val/reflect/accesses.h"

#include "shader_val/module/constants.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { ALL_MEMBERS = UINT8_MAX, BOTH = ACCESS_READ | ACCESS_WRITTEN };
enum {
    KIND_HANDLE = KIND_IMAGE | KIND_SAMPLER | KIND_SAMPLED_IMAGE | KIND_ACCELERATION_STRUCTURE | KIND_TENSOR
};

typedef enum Depth { AT_ROOT, IN_ARRAYS, IN_MEMBER } Depth;

// Where a pointer, or a descriptor that was loaded, leads.
typedef struct Path {
    uint32_t source; // 0 if it leads nowhere of interest; otherwise in Tracer.sources, counted from 1
    uint8_t depth, member;
} Path;

typedef struct Argument {
    Path path;
    uint32_t next; // for the same parameter, counted from 1
} Argument;

typedef struct Tracer {
    Module *m;
    Path *paths; // by id
    // Those of Module.global_uses, then every function's parameters.
    VariableUse *sources;
    uint32_t *first_parameters; // by function, in `sources`
    uint32_t *latest_arguments; // by source
    ARRAY(Argument) arguments;
} Tracer;

// The ACCESS_ bits of an instruction on the pointer, image or tensor in that word.
static uint32_t access_of_operand(const Module *m, const uint32_t *words, uint32_t word) {
    uint32_t opcode = opcode_of(words);
    if (opcode_info(opcode)->flags & OPCODE_IS_ATOMIC)
        return ACCESS_ATOMIC | (opcode == SpvOpAtomicLoad    ? ACCESS_READ
                                : opcode == SpvOpAtomicStore ? ACCESS_WRITTEN
                                                             : BOTH);
    if (opcode >= SpvOpImageQueryFormat && opcode <= SpvOpImageQuerySamples) return 0;
    switch (opcode) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
    case SpvOpImageWrite:
    case SpvOpTensorWriteARM:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpCooperativeMatrixStoreNV:
    case SpvOpCooperativeMatrixStoreTensorNV:
    case SpvOpCooperativeVectorStoreNV:
        if (word == 1) return ACCESS_WRITTEN;
        if (opcode != SpvOpStore) return ACCESS_READ;
        break;
    case SpvOpLoad:
    case SpvOpEmitMeshTasksEXT:
    case SpvOpCooperativeMatrixLoadKHR:
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixLoadTensorNV:
    case SpvOpCooperativeVectorLoadNV:
    case SpvOpCooperativeVectorMatrixMulNV:
    case SpvOpCooperativeVectorMatrixMulAddNV: return ACCESS_READ;
    case SpvOpArrayLength:
    case SpvOpUntypedArrayLengthKHR: return ACCESS_LENGTH;
    case SpvOpTensorQuerySizeARM:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff: return 0;
    case SpvOpExtInst:
        return extended_set(m, words) == SET_GLSL && (words[OpExtInst_Instruction] == GLSLstd450Modf ||
                                                      words[OpExtInst_Instruction] == GLSLstd450Frexp)
                   ? ACCESS_WRITTEN
                   : ACCESS_READ;
    default: break;
    }
    // A pointer that is selected, stored or handed to another stage may be used in any way.
    const Type *type = m->ids[words[word]].type;
    bool is_constant =
        type->storage_class == SpvStorageClassUniformConstant || type->storage_class == SpvStorageClassInput;
    return type->kind & KIND_POINTER && !is_constant ? BOTH : ACCESS_READ;
}

static void note_access(Tracer *tracer, Path path, uint32_t access) {
    VariableUse *use = &tracer->sources[path.source - 1];
    uint64_t members = path.member == ALL_MEMBERS ? UINT64_MAX : part_bit(path.member);
    use->access |= path.depth == AT_ROOT ? access : access & ~ACCESS_DYNAMIC_INDEX;
    if (path.depth == AT_ROOT) use->elements_used = UINT64_MAX;
    if (access & ACCESS_READ) use->members_read |= members;
    if (access & ACCESS_WRITTEN) use->members_written |= members;
}

static Path follow_chain(Tracer *tracer, const uint32_t *words, uint32_t base_word, Path path) {
    const Module *m = tracer->m;
    VariableUse *use = &tracer->sources[path.source - 1];
    uint32_t opcode = opcode_of(words), word = base_word + 1, count = word_count_of(words);
    // Untyped chains, and those that step the pointer itself, may lead anywhere.
    const Type *type = opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain
                           ? m->ids[words[base_word]].type->element
                           : &no_type;
    for (; word < count && path.depth != IN_MEMBER; word++, type = type->element) {
        uint64_t index = 0;
        bool is_fixed = constant_value(m, words[word], &index), is_array = type->kind & KIND_ARRAY;
        if (path.depth == AT_ROOT) {
            use->elements_used |= is_array && is_fixed ? part_bit(saturate(index)) : UINT64_MAX;
            if (is_array && !(m->ids[words[word]].flags & ID_CONSTANT)) use->access |= ACCESS_DYNAMIC_INDEX;
        }
        if (type->kind == KIND_STRUCT && is_fixed) path.member = (uint8_t)MIN(index, 63);
        path.depth = is_array ? IN_ARRAYS : IN_MEMBER;
    }
    return path;
}

static void note_argument(Tracer *tracer, const uint32_t *words, uint32_t word, Path path) {
    const Function *callee = function_named(tracer->m, words[OpFunctionCall_Function]);
    if (!callee || !callee->block_count || word - 4 >= callee->parameter_count) {
        note_access(tracer, path, BOTH);
        return;
    }
    uint32_t *latest =
        &tracer->latest_arguments[tracer->first_parameters[callee - tracer->m->functions.items] + word - 4];
    note_access(tracer, path, 0);
    ARRAY_PUSH(tracer->m->arena, tracer->arguments, (Argument){path, *latest});
    *latest = tracer->arguments.count;
}

static void trace_operand(Tracer *tracer, const uint32_t *words, uint32_t word, Path path) {
    const Module *m = tracer->m;
    uint32_t opcode = opcode_of(words);
    if (opcode_info(opcode)->flags & OPCODE_IS_ACCESS_CHAIN) {
        if (word == access_chain_base_word(m, words))
            tracer->paths[words[2]] = follow_chain(tracer, words, word, path);
    } else if (opcode == SpvOpFunctionCall) {
        note_argument(tracer, words, word, path);
    } else if (word == 3 &&
               (opcode == SpvOpCopyObject || opcode == SpvOpImageTexelPointer || opcode == SpvOpImage ||
                opcode == SpvOpSampledImage || opcode == SpvOpCompositeExtract ||
                (opcode == SpvOpLoad && declared_type(m, words[1])->innermost->kind & KIND_HANDLE))) {
        if (opcode != SpvOpCopyObject) note_access(tracer, path, 0);
        tracer->paths[words[2]] = path;
    } else {
        note_access(tracer, path, access_of_operand(m, words, word));
    }
}

// A quick test of the commonest instructions, for a valid module.
static ALWAYS_INLINE bool takes_nothing_traced(const Path *paths, const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpLoad || opcode == SpvOpAccessChain) return !paths[words[OpLoad_Pointer]].source;
    if (opcode == SpvOpStore)
        return !(paths[words[OpStore_Pointer]].source | paths[words[OpStore_Object]].source);
    return (opcode >= SpvOpSNegate && opcode <= SpvOpFwidthCoarse && opcode != SpvOpSelect) ||
           (opcode >= SpvOpLoopMerge && opcode <= SpvOpReturn) || opcode == SpvOpVectorShuffle ||
           (opcode == SpvOpVariable && word_count_of(words) == OpVariable_Initializer);
}

static void trace_function(Tracer *tracer, const Function *function, uint32_t next_parameter) {
    const Module *m = tracer->m;
    for (uint32_t use = function->first_use; use < function->first_use + function->use_count; use++) {
        const Variable *variable = &m->variables.items[m->global_uses.items[use].index];
        if (variable->storage_class != SpvStorageClassPrivate)
            tracer->paths[variable->id] = (Path){use + 1, AT_ROOT, ALL_MEMBERS};
    }
    uint32_t parameters_end = next_parameter + function->parameter_count;
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        if (UNLIKELY(m->has_error) ? !is_readable_instruction(m, (uint32_t)(words - m->words))
                                   : takes_nothing_traced(tracer->paths, words))
            continue;
        const OpcodeInfo *info = opcode_info(opcode_of(words));
        uint32_t word = info->first_operand, end = MIN(word_count_of(words), info->id_end);
        if (opcode_of(words) == SpvOpExtInst) {
            word = OpExtInst_Operand1;
            end = extended_set(m, words) < SET_DEBUG_INFO ? word_count_of(words) : 0;
        } else if (opcode_of(words) == SpvOpPhi) {
            end = word_count_of(words);
        } else if (opcode_of(words) == SpvOpFunctionParameter && next_parameter < parameters_end) {
            next_parameter++;
            const Type *type = declared_type(m, words[1]);
            if (type->kinds_held & (KIND_POINTER | KIND_HANDLE) &&
                type->storage_class != SpvStorageClassFunction)
                tracer->paths[words[2]] = (Path){next_parameter, AT_ROOT, ALL_MEMBERS};
        }
        for (; word < end; word++)
            if (tracer->paths[words[word]].source)
                trace_operand(tracer, words, word, tracer->paths[words[word]]);
    }
}

// A parameter is queued again only when it gains an access bit, so this is linear.
static void pass_accesses_to_callers(Tracer *tracer, uint32_t source_count) {
    WordArray pending = {0};
    for (uint32_t source = tracer->m->global_uses.count; source < source_count; source++)
        if (tracer->latest_arguments[source]) ARRAY_PUSH(tracer->m->arena, pending, source);
    while (pending.count) {
        uint32_t parameter = pending.items[--pending.count];
        for (uint32_t at = tracer->latest_arguments[parameter]; at;
             at = tracer->arguments.items[at - 1].next) {
            Path path = tracer->arguments.items[at - 1].path;
            uint32_t before = tracer->sources[path.source - 1].access;
            note_access(tracer, path, tracer->sources[parameter].access);
            if (tracer->sources[path.source - 1].access != before)
                ARRAY_PUSH(tracer->m->arena, pending, path.source - 1);
        }
    }
}

const VariableUse *find_accesses(Module *m) {
    Tracer tracer = {m, ARENA_NEW(m->arena, Path, m->bound),
                     .first_parameters = ARENA_RAW(m->arena, uint32_t, m->functions.count)};
    uint32_t source_count = m->global_uses.count;
    for (uint32_t i = 0; i < m->functions.count; i++) {
        tracer.first_parameters[i] = source_count;
        source_count += m->functions.items[i].parameter_count;
    }
    tracer.sources = ARENA_NEW(m->arena, VariableUse, source_count);
    tracer.latest_arguments = ARENA_NEW(m->arena, uint32_t, source_count);
    for (uint32_t i = 1; i < m->functions.count; i++) {
        const Function *function = &m->functions.items[i];
        if (function->use_count || function->parameter_count)
            trace_function(&tracer, function, tracer.first_parameters[i]);
    }
    pass_accesses_to_callers(&tracer, source_count);
    return tracer.sources;
}
