// The walk over instructions: most cost one look-up in a table.
#include "shader_val/module/constants.h"
#include "shader_val/reflect/collect/collector.h"

static const Type *type_at(const Collector *collector, const uint32_t *words, uint32_t word) {
    return collector->m->ids[words[word]].type;
}

// An operation whose arguments are `count` scalar operands, from word `first` on.
static void collect_operands(Collector *collector, OperationKind kind, const uint32_t *words, uint32_t first,
                             uint32_t count) {
    begin_operation(collector, kind, words);
    for (uint32_t i = 0; i < count; i++) add_operand(collector, words[first + i]);
    keep_operation(collector);
}

static void collect_plain(Collector *collector, const uint32_t *words) {
    collect_operands(collector, OPERATION_PLAIN, words, 0, 0);
}

static void collect_memory_scope(Collector *collector, const uint32_t *words, uint32_t word) {
    uint64_t scope;
    if (constant_value(collector->m, words[word], &scope) && scope != SpvScopeDevice &&
        scope != SpvScopeQueueFamily)
        return;
    begin_operation(collector, OPERATION_MEMORY_SCOPE, words)->opcode = SpvOpMemoryBarrier;
    add_operand(collector, words[word]);
    keep_operation(collector);
}

static void collect_atomic(Collector *collector, const uint32_t *words) {
    bool is_store = opcode_of(words) == SpvOpAtomicStore;
    uint32_t pointer = is_store ? 1 : 3;
    collect_memory_scope(collector, words, pointer + 1);
    const Type *type = type_at(collector, words, is_store ? 4 : 2);
    if (type->kind & KIND_INT && type->width == 32 && !collector->m->has_capability[CAP_TileShadingQCOM])
        return;
    Operation *atomic = begin_operation(collector, OPERATION_ATOMIC, words);
    atomic->type = reflect_type(collector->builder, type);
    atomic->variable = source_variable(collector, words[pointer]);
    add_fixed(collector, type_at(collector, words, pointer)->storage_class);
    keep_operation(collector);
}

static void collect_group(Collector *collector, const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    uint32_t typed_word = opcode == SpvOpGroupNonUniformAllEqual       ? 4
                          : opcode == SpvOpGroupNonUniformPartitionEXT ? 3
                                                                       : 2;
    const Type *type = opcode == SpvOpControlBarrier ? &no_type : type_at(collector, words, typed_word);
    bool broadcasts = opcode == SpvOpGroupNonUniformBroadcast || opcode == SpvOpGroupNonUniformQuadBroadcast;
    Operation *operation = begin_operation(collector, OPERATION_GROUP, words);
    if (type->kind & KIND_NUMBERS && type->width != 32)
        operation->type = reflect_type(collector->builder, type);
    add_fixed(collector, opcode == SpvOpGroupNonUniformRotateKHR &&
                             word_count_of(words) > OpGroupNonUniformRotateKHR_ClusterSize);
    add_fixed(collector,
              broadcasts &&
                  !(collector->m->ids[words[OpGroupNonUniformQuadBroadcast_Index]].flags & ID_CONSTANT));
    keep_operation(collector);
}

static void collect_barrier(Collector *collector, const uint32_t *words) {
    bool is_control = opcode_of(words) == SpvOpControlBarrier;
    collect_memory_scope(collector, words, 1 + is_control);
    uint64_t scope;
    if (is_control && constant_value(collector->m, words[1], &scope) && scope == SpvScopeSubgroup)
        collect_group(collector, words);
}

static void collect_wide_index(Collector *collector, const uint32_t *words, uint32_t word) {
    if (type_at(collector, words, word)->width == 64)
        collect_operands(collector, OPERATION_WIDE_INDEX, words, 0, 0);
}

static void collect_ray(Collector *collector, const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    uint32_t flags = opcode == SpvOpTraceRayKHR || opcode == SpvOpTraceRayMotionNV ? 2 : 3;
    uint32_t origin = flags + (opcode == SpvOpRayQueryInitializeKHR ? 2 : 5);
    begin_operation(collector, OPERATION_RAY, words);
    add_operand(collector, words[flags]);
    add_operand(collector, words[origin + 1]);
    add_operand(collector, words[origin + 3]);
    add_components(collector, words[origin], 3);
    add_components(collector, words[origin + 2], 3);
    if (opcode == SpvOpTraceRayMotionNV || opcode == SpvOpHitObjectTraceRayMotionNV ||
        opcode == SpvOpHitObjectTraceRayMotionEXT || opcode == SpvOpHitObjectTraceMotionReorderExecuteEXT)
        add_operand(collector, words[origin + 4]);
    keep_operation(collector);
}

static void collect_matrix_product(Collector *collector, const uint32_t *words) {
    static const uint8_t side_words[] = {OpCooperativeMatrixMulAddKHR_A, OpCooperativeMatrixMulAddKHR_B,
                                         OpCooperativeMatrixMulAddKHR_C, RESULT_WORD};
    begin_operation(collector, OPERATION_MATRIX_PRODUCT, words);
    EACH (const uint8_t, word, side_words, COUNT_OF(side_words)) {
        if (!(type_at(collector, words, *word)->kind & KIND_COOP_MATRIX)) return;
        add_matrix(collector, type_at(collector, words, *word));
    }
    uint32_t mask_word = OpCooperativeMatrixMulAddKHR_CooperativeMatrixOperands;
    add_fixed(collector, word_count_of(words) > mask_word ? words[mask_word] : 0);
    keep_operation(collector);
}

// `layout` is 0 for all but a stride.
static void collect_vector_offset(Collector *collector, const uint32_t *words, uint32_t word, OffsetRole role,
                                  uint32_t layout) {
    if (role != ROLE_STRIDE) collect_wide_index(collector, words, word);
    if (!(collector->m->ids[words[word]].flags & ID_CONSTANT)) return;
    begin_operation(collector, OPERATION_VECTOR_OFFSET, words);
    add_fixed(collector, role);
    add_operand(collector, words[word]);
    if (layout) add_operand(collector, layout);
    keep_operation(collector);
}

static void collect_vector_product(Collector *collector, const uint32_t *words) {
    bool has_bias = opcode_of(words) == SpvOpCooperativeVectorMatrixMulAddNV;
    uint32_t layout = has_bias ? OpCooperativeVectorMatrixMulAddNV_MemoryLayout
                               : OpCooperativeVectorMatrixMulNV_MemoryLayout;
    collect_vector_offset(collector, words, OpCooperativeVectorMatrixMulNV_MatrixOffset, ROLE_MATRIX, 0);
    if (has_bias)
        collect_vector_offset(collector, words, OpCooperativeVectorMatrixMulAddNV_BiasOffset, ROLE_BIAS, 0);
    if (word_count_of(words) > layout + 2)
        collect_vector_offset(collector, words, layout + 2, ROLE_STRIDE, words[layout]);
    begin_operation(collector, OPERATION_VECTOR_PRODUCT, words);
    add_component_type(collector, type_at(collector, words, OpCooperativeVectorMatrixMulNV_Input));
    add_operand(collector, words[OpCooperativeVectorMatrixMulNV_InputInterpretation]);
    add_operand(collector, words[OpCooperativeVectorMatrixMulNV_MatrixInterpretation]);
    add_component_type(collector, type_at(collector, words, 2));
    add_operand(collector, words[layout]);
    add_operand(collector, words[layout + 1]);
    if (has_bias) add_operand(collector, words[OpCooperativeVectorMatrixMulAddNV_BiasInterpretation]);
    keep_operation(collector);
}

static void collect_vector_training(Collector *collector, const uint32_t *words) {
    bool is_outer = opcode_of(words) == SpvOpCooperativeVectorOuterProductAccumulateNV;
    collect_vector_offset(collector, words, 2, is_outer ? ROLE_OUTER_PRODUCT : ROLE_SUM, 0);
    begin_operation(collector, OPERATION_VECTOR_TRAINING, words);
    add_fixed(collector, type_at(collector, words, 1)->storage_class);
    add_component_type(collector, type_at(collector, words, OpCooperativeVectorReduceSumAccumulateNV_V));
    if (is_outer) {
        add_operand(collector, words[OpCooperativeVectorOuterProductAccumulateNV_MemoryLayout]);
        add_operand(collector, words[OpCooperativeVectorOuterProductAccumulateNV_MatrixInterpretation]);
    }
    keep_operation(collector);
}

static void collect_tensor_access(Collector *collector, const uint32_t *words) {
    const Type *type = type_at(
        collector, words, opcode_of(words) == SpvOpTensorReadARM ? RESULT_WORD : OpTensorWriteARM_Object);
    begin_operation(collector, OPERATION_TENSOR_ACCESS, words);
    if (type->kind == KIND_SIZED_ARRAY)
        add_operand(collector, type->words[OpTypeArray_Length]);
    else
        add_fixed(collector, 1);
    add_fixed(collector, MAX(type->innermost->width / 8, 1));
    keep_operation(collector);
}

static void collect_sized_copy(Collector *collector, const uint32_t *words) {
    begin_operation(collector, OPERATION_SIZED_COPY, words);
    add_operand(collector, words[OpCopyMemorySized_Size]);
    add_fixed(collector, type_at(collector, words, 1)->storage_class);
    add_fixed(collector, type_at(collector, words, 2)->storage_class);
    keep_operation(collector);
}

static void collect_fast_math_default(Collector *collector, const uint32_t *words) {
    if (words[2] != SpvExecutionModeFPFastMathDefault) return;
    const Type *type = declared_type(collector->m, words[ModeFPFastMathDefault_TargetType]);
    if (type->encoding != ABSENT) return;
    begin_operation(collector, OPERATION_FAST_MATH, words);
    add_fixed(collector, type->width);
    add_operand(collector, words[ModeFPFastMathDefault_FastMathMode]);
    keep_operation(collector);
}

static void collect_fma(Collector *collector, const uint32_t *words) {
    const Type *scalar = type_at(collector, words, 2)->scalar;
    if (scalar->kind != KIND_FLOAT) return;
    begin_operation(collector, OPERATION_FMA, words)->type = reflect_type(collector->builder, scalar);
    keep_operation(collector);
}

typedef void Action(Collector *collector, const uint32_t *words);

enum {
    IGNORED,
    PLAIN,
    ATOMIC,
    BARRIER,
    GROUP,
    SAMPLING,
    IMAGE_USE,
    IMAGE_WRITE,
    IMAGE_FILTER,
    EXTENDED,
    RAY,
    MATRIX_PRODUCT,
    VECTOR_PRODUCT,
    VECTOR_TRAINING,
    TENSOR_ACCESS,
    SIZED_COPY,
    MODE,
    FMA,
    SIMPLE,
};

static void collect_simple(Collector *collector, const uint32_t *words) {
    switch (opcode_of(words)) {
    case SpvOpReadClockKHR: collect_operands(collector, OPERATION_CLOCK, words, 3, 1); break;
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive: collect_operands(collector, OPERATION_STREAM, words, 1, 1); break;
    case SpvOpEmitMeshTasksEXT: collect_operands(collector, OPERATION_MESH_COUNTS, words, 1, 3); break;
    case SpvOpSetMeshOutputsEXT: collect_operands(collector, OPERATION_MESH_COUNTS, words, 1, 2); break;
    case SpvOpReportIntersectionKHR: collect_operands(collector, OPERATION_RAY_INDEX, words, 4, 1); break;
    case SpvOpHitObjectSetShaderBindingTableRecordIndexEXT:
        collect_operands(collector, OPERATION_RAY_INDEX, words, 2, 1);
        break;
    case SpvOpExtInstWithForwardRefsKHR:
        collect_operands(collector, OPERATION_FORWARD_REFERENCE, words, 0, 0);
        break;
    case SpvOpCooperativeVectorLoadNV: collect_vector_offset(collector, words, 4, ROLE_VECTOR, 0); break;
    case SpvOpCooperativeVectorStoreNV: collect_vector_offset(collector, words, 2, ROLE_VECTOR, 0); break;
    // The result of a length or a size.
    default: collect_wide_index(collector, words, 2);
    }
}

static Action *const actions[] = {
    [PLAIN] = collect_plain,
    [ATOMIC] = collect_atomic,
    [BARRIER] = collect_barrier,
    [GROUP] = collect_group,
    [SAMPLING] = collect_sampling,
    [IMAGE_USE] = collect_image_use,
    [IMAGE_WRITE] = collect_image_write,
    [IMAGE_FILTER] = collect_image_filter,
    [EXTENDED] = collect_interpolation,
    [RAY] = collect_ray,
    [MATRIX_PRODUCT] = collect_matrix_product,
    [VECTOR_PRODUCT] = collect_vector_product,
    [VECTOR_TRAINING] = collect_vector_training,
    [TENSOR_ACCESS] = collect_tensor_access,
    [SIZED_COPY] = collect_sized_copy,
    [MODE] = collect_fast_math_default,
    [FMA] = collect_fma,
    [SIMPLE] = collect_simple,
};

static const uint8_t action_of_opcode[OPCODE_LIMIT] = {
    [SpvOpColorAttachmentReadEXT] = PLAIN,
    [SpvOpDepthAttachmentReadEXT] = PLAIN,
    [SpvOpStencilAttachmentReadEXT] = PLAIN,
    [SpvOpExecuteCallableKHR] = PLAIN,
    [SpvOpReorderThreadWithHintNV] = PLAIN,
    [SpvOpReorderThreadWithHitObjectNV] = PLAIN,
    [SpvOpReorderThreadWithHintEXT] = PLAIN,
    [SpvOpReorderThreadWithHitObjectEXT] = PLAIN,
    [SpvOpHitObjectReorderExecuteShaderEXT] = PLAIN,
    [SpvOpAtomicLoad] = ATOMIC,
    [SpvOpAtomicStore] = ATOMIC,
    [SpvOpAtomicExchange] = ATOMIC,
    [SpvOpAtomicCompareExchange] = ATOMIC,
    [SpvOpAtomicCompareExchangeWeak] = ATOMIC,
    [SpvOpAtomicIIncrement] = ATOMIC,
    [SpvOpAtomicIDecrement] = ATOMIC,
    [SpvOpAtomicIAdd] = ATOMIC,
    [SpvOpAtomicISub] = ATOMIC,
    [SpvOpAtomicSMin] = ATOMIC,
    [SpvOpAtomicUMin] = ATOMIC,
    [SpvOpAtomicSMax] = ATOMIC,
    [SpvOpAtomicUMax] = ATOMIC,
    [SpvOpAtomicAnd] = ATOMIC,
    [SpvOpAtomicOr] = ATOMIC,
    [SpvOpAtomicXor] = ATOMIC,
    [SpvOpAtomicFMinEXT] = ATOMIC,
    [SpvOpAtomicFMaxEXT] = ATOMIC,
    [SpvOpAtomicFAddEXT] = ATOMIC,
    [SpvOpControlBarrier] = BARRIER,
    [SpvOpMemoryBarrier] = BARRIER,
    [SpvOpGroupNonUniformElect] = GROUP,
    [SpvOpGroupNonUniformAll] = GROUP,
    [SpvOpGroupNonUniformAny] = GROUP,
    [SpvOpGroupNonUniformAllEqual] = GROUP,
    [SpvOpGroupNonUniformBroadcast] = GROUP,
    [SpvOpGroupNonUniformBroadcastFirst] = GROUP,
    [SpvOpGroupNonUniformBallot] = GROUP,
    [SpvOpGroupNonUniformInverseBallot] = GROUP,
    [SpvOpGroupNonUniformBallotBitExtract] = GROUP,
    [SpvOpGroupNonUniformBallotBitCount] = GROUP,
    [SpvOpGroupNonUniformBallotFindLSB] = GROUP,
    [SpvOpGroupNonUniformBallotFindMSB] = GROUP,
    [SpvOpGroupNonUniformShuffle] = GROUP,
    [SpvOpGroupNonUniformShuffleXor] = GROUP,
    [SpvOpGroupNonUniformShuffleUp] = GROUP,
    [SpvOpGroupNonUniformShuffleDown] = GROUP,
    [SpvOpGroupNonUniformIAdd] = GROUP,
    [SpvOpGroupNonUniformFAdd] = GROUP,
    [SpvOpGroupNonUniformIMul] = GROUP,
    [SpvOpGroupNonUniformFMul] = GROUP,
    [SpvOpGroupNonUniformSMin] = GROUP,
    [SpvOpGroupNonUniformUMin] = GROUP,
    [SpvOpGroupNonUniformFMin] = GROUP,
    [SpvOpGroupNonUniformSMax] = GROUP,
    [SpvOpGroupNonUniformUMax] = GROUP,
    [SpvOpGroupNonUniformFMax] = GROUP,
    [SpvOpGroupNonUniformBitwiseAnd] = GROUP,
    [SpvOpGroupNonUniformBitwiseOr] = GROUP,
    [SpvOpGroupNonUniformBitwiseXor] = GROUP,
    [SpvOpGroupNonUniformLogicalAnd] = GROUP,
    [SpvOpGroupNonUniformLogicalOr] = GROUP,
    [SpvOpGroupNonUniformLogicalXor] = GROUP,
    [SpvOpGroupNonUniformQuadBroadcast] = GROUP,
    [SpvOpGroupNonUniformQuadSwap] = GROUP,
    [SpvOpGroupNonUniformQuadAllKHR] = GROUP,
    [SpvOpGroupNonUniformQuadAnyKHR] = GROUP,
    [SpvOpGroupNonUniformRotateKHR] = GROUP,
    [SpvOpGroupNonUniformPartitionEXT] = GROUP,
    [SpvOpImageSampleImplicitLod] = SAMPLING,
    [SpvOpImageSampleExplicitLod] = SAMPLING,
    [SpvOpImageSampleDrefImplicitLod] = SAMPLING,
    [SpvOpImageSampleDrefExplicitLod] = SAMPLING,
    [SpvOpImageSampleProjImplicitLod] = SAMPLING,
    [SpvOpImageSampleProjExplicitLod] = SAMPLING,
    [SpvOpImageSampleProjDrefImplicitLod] = SAMPLING,
    [SpvOpImageSampleProjDrefExplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleImplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleExplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleDrefImplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleDrefExplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleProjImplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleProjExplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleProjDrefImplicitLod] = SAMPLING,
    [SpvOpImageSparseSampleProjDrefExplicitLod] = SAMPLING,
    [SpvOpImageFetch] = IMAGE_USE,
    [SpvOpImageGather] = IMAGE_USE,
    [SpvOpImageDrefGather] = IMAGE_USE,
    [SpvOpImageSparseFetch] = IMAGE_USE,
    [SpvOpImageSparseGather] = IMAGE_USE,
    [SpvOpImageSparseDrefGather] = IMAGE_USE,
    [SpvOpImageQueryLod] = IMAGE_USE,
    [SpvOpImageWrite] = IMAGE_WRITE,
    [SpvOpImageSampleWeightedQCOM] = IMAGE_FILTER,
    [SpvOpImageBoxFilterQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchSSDQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchSADQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchWindowSSDQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchWindowSADQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchGatherSSDQCOM] = IMAGE_FILTER,
    [SpvOpImageBlockMatchGatherSADQCOM] = IMAGE_FILTER,
    [SpvOpExtInst] = EXTENDED,
    [SpvOpTraceRayKHR] = RAY,
    [SpvOpTraceRayMotionNV] = RAY,
    [SpvOpRayQueryInitializeKHR] = RAY,
    [SpvOpHitObjectTraceRayNV] = RAY,
    [SpvOpHitObjectTraceRayMotionNV] = RAY,
    [SpvOpHitObjectTraceRayEXT] = RAY,
    [SpvOpHitObjectTraceRayMotionEXT] = RAY,
    [SpvOpHitObjectTraceReorderExecuteEXT] = RAY,
    [SpvOpHitObjectTraceMotionReorderExecuteEXT] = RAY,
    [SpvOpCooperativeMatrixMulAddKHR] = MATRIX_PRODUCT,
    [SpvOpCooperativeMatrixMulAddNV] = MATRIX_PRODUCT,
    [SpvOpCooperativeVectorMatrixMulNV] = VECTOR_PRODUCT,
    [SpvOpCooperativeVectorMatrixMulAddNV] = VECTOR_PRODUCT,
    [SpvOpCooperativeVectorOuterProductAccumulateNV] = VECTOR_TRAINING,
    [SpvOpCooperativeVectorReduceSumAccumulateNV] = VECTOR_TRAINING,
    [SpvOpTensorReadARM] = TENSOR_ACCESS,
    [SpvOpTensorWriteARM] = TENSOR_ACCESS,
    [SpvOpCopyMemorySized] = SIZED_COPY,
    [SpvOpExecutionModeId] = MODE,
    [SpvOpFmaKHR] = FMA,
    [SpvOpReadClockKHR] = SIMPLE,
    [SpvOpEmitVertex] = PLAIN,
    [SpvOpEmitStreamVertex] = SIMPLE,
    [SpvOpEndStreamPrimitive] = SIMPLE,
    [SpvOpEmitMeshTasksEXT] = SIMPLE,
    [SpvOpSetMeshOutputsEXT] = SIMPLE,
    [SpvOpReportIntersectionKHR] = SIMPLE,
    [SpvOpHitObjectSetShaderBindingTableRecordIndexEXT] = SIMPLE,
    [SpvOpExtInstWithForwardRefsKHR] = SIMPLE,
    [SpvOpCooperativeVectorLoadNV] = SIMPLE,
    [SpvOpCooperativeVectorStoreNV] = SIMPLE,
    [SpvOpArrayLength] = SIMPLE,
    [SpvOpUntypedArrayLengthKHR] = SIMPLE,
    [SpvOpConstantSizeOfEXT] = SIMPLE,
};

// A module without errors has no opcode past the grammar's.
void collect_instructions(Collector *collector, uint32_t first_offset, uint32_t end_offset) {
    const uint32_t *end = collector->m->words + end_offset;
    for (const uint32_t *words = collector->m->words + first_offset; words < end;
         words += word_count_of(words)) {
        uint32_t action = action_of_opcode[opcode_of(words)];
        if (UNLIKELY(action != IGNORED)) actions[action](collector, words);
    }
}
