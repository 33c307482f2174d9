// The operations that come from a module's types, variables and decorations.
#include "shader_val/module/decorations.h"
#include "shader_val/reflect/collect/collector.h"

enum {
    HOLDS_16_BITS = HOLDS_INT16 | HOLDS_FLOAT16 | HOLDS_BFLOAT16,
    HOLDS_NARROW = HOLDS_INT8 | HOLDS_FLOAT8 | HOLDS_16_BITS,
    CAPTURED_MEMBER_LIMIT = 4096, // far more than any device has room for
};

bool is_device_dependent(const Type *type) {
    return type->kind & (KIND_COOP_MATRIX | KIND_TENSOR) || type->opcode == SpvOpTypeVectorIdEXT ||
           (type->kind & KIND_VECTOR && type->count > 4);
}

void collect_type(Collector *collector, const Type *type) {
    if (type->kind & KIND_COOP_MATRIX) {
        begin_operation(collector, OPERATION_MATRIX_TYPE, type->words);
        add_matrix(collector, type);
    } else if (type->kind & KIND_TENSOR) {
        begin_operation(collector, OPERATION_TENSOR_TYPE, type->words);
        add_fixed(collector, word_count_of(type->words) > 3);
        add_fixed(collector, word_count_of(type->words) > 4);
    } else {
        begin_operation(collector, OPERATION_VECTOR_TYPE, type->words);
        if (type->kind & KIND_NUMBER_VECTOR)
            add_component_type(collector, type);
        else
            add_fixed(collector, ABSENT);
        if (type->opcode == SpvOpTypeVector)
            add_fixed(collector, type->count);
        else
            add_operand(collector, type->words[OpTypeVectorIdEXT_ComponentCount]);
    }
    keep_operation(collector);
}

// `id` is a variable, or the type of a buffer reference.
static void collect_narrow_storage(Collector *collector, uint32_t id, uint32_t storage_class,
                                   const Type *type) {
    bool is_interface = storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput;
    bool needs_block = storage_class == SpvStorageClassUniform || storage_class == SpvStorageClassWorkgroup;
    if (storage_class == SpvStorageClassPrivate ||
        (needs_block && !(type->innermost->flags & QUALIFIER_BLOCK)))
        return;
    for (uint32_t width = 8; width <= 16; width += 8) {
        if (!(type->holds & (width == 16 ? HOLDS_16_BITS : HOLDS_INT8 | (is_interface ? HOLDS_FLOAT8 : 0))))
            continue;
        const ShaderVariable *variable = source_variable(collector, id);
        begin_operation(collector, OPERATION_NARROW_STORAGE, words_of(collector->m, id))->variable = variable;
        add_fixed(collector, storage_class);
        add_fixed(collector, width);
        keep_operation(collector);
    }
}

static void collect_all_narrow_storage(Collector *collector) {
    const Module *m = collector->m;
    ARRAY_EACH (const Variable, variable, m->variables)
        if (variable->type->holds & HOLDS_NARROW)
            collect_narrow_storage(collector, variable->id, variable->storage_class, variable->type);
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64) return;
    ARRAY_EACH (Type *const, type, m->types)
        if ((*type)->storage_class == SpvStorageClassPhysicalStorageBuffer &&
            (*type)->element->holds & HOLDS_NARROW)
            collect_narrow_storage(collector, (*type)->id, (*type)->storage_class, (*type)->element);
}

typedef struct Capture {
    uint32_t buffer, stride, stream;
} Capture;

// False if the decoration is about something else.
static bool apply_capture(Capture *capture, const Decoration *decoration) {
    switch (decoration->kind) {
    case SpvDecorationXfbBuffer: capture->buffer = decoration->operands[0]; return true;
    case SpvDecorationXfbStride: capture->stride = decoration->operands[0]; return true;
    case SpvDecorationStream: capture->stream = decoration->operands[0]; return true;
    default: return decoration->kind == SpvDecorationOffset;
    }
}

static void keep_capture(Collector *collector, const Variable *output, uint32_t member, Capture capture) {
    const ShaderVariable *variable = source_variable(collector, output->id);
    if (!variable) return;
    begin_operation(collector, OPERATION_CAPTURED_OUTPUT, words_of(collector->m, output->id))->variable =
        variable;
    add_fixed(collector, member);
    add_fixed(collector, capture.buffer);
    add_fixed(collector, capture.stride);
    add_fixed(collector, capture.stream);
    keep_operation(collector);
}

// Members inherit what their variable has. Either all of them are kept, or the variable as a whole.
static void collect_capture(Collector *collector, const Variable *output, uint32_t member_count) {
    Module *m = collector->m;
    Capture whole = {.buffer = ABSENT, .stride = ABSENT};
    bool is_decorated = false, is_by_member = false;
    EACH_DECORATION (decoration, m, output->id) is_decorated |= apply_capture(&whole, decoration);
    Capture *members = ARENA_RAW(m->arena, Capture, member_count);
    EACH (Capture, member, members, member_count) *member = whole;
    EACH_DECORATION (decoration, m, member_count ? output->type->innermost->id : 0)
        if (decoration->member < member_count)
            is_by_member |= apply_capture(&members[decoration->member], decoration);
    for (uint32_t i = 0; is_by_member && i < member_count; i++)
        keep_capture(collector, output, i, members[i]);
    if (is_decorated && !is_by_member) keep_capture(collector, output, ABSENT, whole);
}

static void collect_captures(Collector *collector) {
    uint32_t total = 0;
    ARRAY_EACH (const Variable, variable, collector->m->variables) {
        if (variable->storage_class != SpvStorageClassOutput) continue;
        const Type *type = variable->type->innermost;
        uint32_t member_count = type->kind == KIND_STRUCT ? type->count : 0;
        total += member_count;
        if (total > CAPTURED_MEMBER_LIMIT) return;
        collect_capture(collector, variable, member_count);
    }
}

// Operands matter where the result is no float, as in a comparison or a conversion.
static void collect_fast_math(Collector *collector, const Decoration *decoration) {
    const Module *m = collector->m;
    Instruction target = definition_of(m, decoration->target);
    if (target.type == &no_type) return;
    const OpcodeInfo *info = opcode_info(target.opcode);
    bool has_operand = target.count > info->first_operand && info->id_end > info->first_operand;
    const Type *types[] = {target.type,
                           has_operand ? operand_type(m, &target, info->first_operand) : &no_type};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i]->scalar->kind != KIND_FLOAT || types[i]->encoding != ABSENT) continue;
        begin_operation(collector, OPERATION_FAST_MATH, target.words)->opcode = SpvOpDecorate;
        add_fixed(collector, types[i]->width);
        add_fixed(collector, decoration->operands[0]);
        keep_operation(collector);
    }
}

static void collect_descriptor_member(Collector *collector, const Decoration *decoration) {
    const Module *m = collector->m;
    const Type *holder = declared_type(m, decoration->target);
    if (holder->kind != KIND_STRUCT || decoration->member >= holder->count) return;
    const Type *type = holder->members[decoration->member].type->innermost;
    if (!(type->kind & (KIND_SAMPLER | KIND_IMAGE | KIND_ACCELERATION_STRUCTURE | KIND_TENSOR)) &&
        type->opcode != SpvOpTypeBufferEXT)
        return;
    begin_operation(collector, OPERATION_DESCRIPTOR_MEMBER, m->words + decoration->offset)->opcode =
        type->opcode;
    if (decoration->kind == SpvDecorationOffset)
        add_fixed(collector, decoration->operands[0]);
    else
        add_operand(collector, decoration->operands[0]);
    keep_operation(collector);
}

static void collect_decorations(Collector *collector) {
    const Module *m = collector->m;
    for (uint32_t i = 1; i < m->decorations.count; i++) {
        const Decoration *decoration = &m->decorations.items[i];
        if (decoration->kind == SpvDecorationFPFastMathMode)
            collect_fast_math(collector, decoration);
        else if (decoration->kind == SpvDecorationOffset || decoration->kind == SpvDecorationOffsetIdEXT)
            collect_descriptor_member(collector, decoration);
    }
}

void collect_declarations(Collector *collector) {
    const Module *m = collector->m;
    collect_all_narrow_storage(collector);
    if (m->has_capability[CAP_TransformFeedback] || m->has_capability[CAP_GeometryStreams])
        collect_captures(collector);
    // Few modules have any of these, and the rest are spared a walk.
    bool has_decorations = m->has_capability[CAP_FloatControls2] || m->has_capability[CAP_DescriptorHeapEXT];
    if (has_decorations) collect_decorations(collector);
    if (m->entries.count && (has_decorations || m->has_extension[EXT_KHR_relaxed_extended_instruction]))
        collect_instructions(collector, m->entries.items[0].offset, m->functions_offset);
}
