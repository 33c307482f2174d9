// Records operations, each once in its function, and groups them.
#include "shader_val/reflect/collect/collector.h"

#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"

// VkComponentTypeKHR has these numbers, and SPIR-V's ComponentType all but this one.
enum { COMPONENT_BFLOAT16 = 1000141000 };

Operation *begin_operation(Collector *collector, OperationKind kind, const uint32_t *words) {
    collector->draft = (Operation){.opcode = (uint16_t)opcode_of(words), .kind = (uint8_t)kind};
    collector->draft_offset = (uint32_t)(words - collector->m->words);
    return &collector->draft;
}

static void add_amount(Collector *collector, Amount amount, bool is_constant) {
    Operation *draft = &collector->draft;
    draft->constant_arguments |= (uint32_t)is_constant << draft->argument_count;
    draft->is_specialized |= amount.constant != 0;
    collector->arguments[draft->argument_count++] = amount;
}

void add_fixed(Collector *collector, uint32_t value) {
    add_amount(collector, (Amount){.fixed = value}, true);
}

void add_operand(Collector *collector, uint32_t id) {
    const Id *operand = &collector->m->ids[id];
    // At another width, 32 bits would not say what a float is, nor whether a specialized value is negative.
    uint32_t unclear_kinds = operand->type->width == 32 ? 0 : KIND_FLOAT | KIND_SINT;
    uint64_t value;
    if (operand->opcode == SpvOpConstantNull)
        add_fixed(collector, 0);
    else if (!(operand->type->kind & unclear_kinds & KIND_FLOAT) && constant_value(collector->m, id, &value))
        add_fixed(collector, (int64_t)value == (int32_t)value ? (uint32_t)value : saturate(value));
    else if (operand->flags & ID_SPEC_CONSTANT && operand->type->kind & KIND_SCALAR & ~unclear_kinds)
        add_amount(collector, reflect_amount(collector->builder, id), true);
    else
        add_amount(collector, (Amount){0}, false);
}

uint32_t constituent_of(const Module *m, uint32_t id, uint32_t index) {
    const Id *composite = &m->ids[id];
    const uint32_t *words = words_of(m, id);
    switch (composite->opcode) {
    case SpvOpConstantNull: return id;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
    case SpvOpCompositeConstructReplicateEXT: return words[OpCompositeConstructReplicateEXT_Value];
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: {
        uint32_t count = word_count_of(words) - OpCompositeConstruct_Constituents;
        return count == composite->type->count && index < count
                   ? words[OpCompositeConstruct_Constituents + index]
                   : 0;
    }
    default: return 0;
    }
}

void add_components(Collector *collector, uint32_t id, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) add_operand(collector, constituent_of(collector->m, id, i));
}

static uint32_t component_type(const Type *scalar) {
    uint32_t size_class = scalar->width == 64 ? 3 : scalar->width / 16;
    if (scalar->kind == KIND_SINT) return SpvComponentTypeSignedInt8NV + size_class;
    if (scalar->kind == KIND_UINT) return SpvComponentTypeUnsignedInt8NV + size_class;
    switch (scalar->encoding) {
    case SpvFPEncodingBFloat16KHR: return COMPONENT_BFLOAT16;
    case SpvFPEncodingFloat8E4M3EXT: return SpvComponentTypeFloatE4M3NV;
    case SpvFPEncodingFloat8E5M2EXT: return SpvComponentTypeFloatE5M2NV;
    default: return SpvComponentTypeFloat16NV + size_class - 1;
    }
}

void add_component_type(Collector *collector, const Type *type) {
    add_fixed(collector, component_type(type->scalar));
}

void add_matrix(Collector *collector, const Type *type) {
    add_component_type(collector, type);
    for (uint32_t word = OpTypeCooperativeMatrixKHR_Scope; word <= OpTypeCooperativeMatrixKHR_Columns; word++)
        add_operand(collector, type->words[word]);
    if (type->opcode == SpvOpTypeCooperativeMatrixKHR)
        add_operand(collector, type->words[OpTypeCooperativeMatrixKHR_Use]);
    else
        add_fixed(collector, ABSENT);
}

const ShaderVariable *source_variable(Collector *collector, uint32_t id) {
    const Variable *variable = traced_variable(collector->m, id);
    return variable ? reflect_variable(collector->builder, variable->id) : NULL;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t draft_hash(const Collector *collector) {
    const Operation *draft = &collector->draft;
    uint64_t hash = mix(0, pair_key(collector->group, (uint32_t)draft->opcode << 8 | draft->kind));
    hash = mix(mix(mix(hash, draft->constant_arguments), (uintptr_t)draft->type), (uintptr_t)draft->variable);
    EACH (const Amount, argument, collector->arguments, draft->argument_count)
        hash = mix(hash, pair_key(argument->constant, argument->fixed));
    return hash | 1;
}

void keep_operation(Collector *collector) {
    Arena *scratch = collector->m->arena;
    uint32_t *is_kept = word_map_at(scratch, &collector->kept, draft_hash(collector));
    if (*is_kept) return;
    *is_kept = true;
    Operation *draft = &collector->draft;
    draft->arguments = ARENA_COPY(collector->builder->keep, collector->arguments, draft->argument_count);
    draft->origin = reflect_origin(collector->builder, collector->draft_offset);
    ARRAY_PUSH(scratch, collector->operations, *draft);
}

static void collect_used_types(Collector *collector, const Function *function) {
    const Module *m = collector->m;
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        if (!(opcode_info(opcode_of(words))->flags & OPCODE_HAS_TYPE)) continue;
        const Type *type = declared_type(m, words[1]);
        type = (type->kind & KIND_POINTER ? type->element : type)->innermost;
        if (is_device_dependent(type)) collect_type(collector, type);
    }
}

// With one entry point every type is its own. True if types are left for the functions that use them.
static bool collect_types(Collector *collector) {
    ARRAY_EACH (Type *const, type, collector->m->types) {
        if (!is_device_dependent(*type)) continue;
        if (collector->m->entries.count > 1) return true;
        collect_type(collector, *type);
    }
    return false;
}

static void publish(const Collector *collector, const OperationGroup *groups, EntryPoint *entry_points) {
    const Module *m = collector->m;
    Arena *keep = collector->builder->keep;
    uint32_t *callees = ARENA_RAW(keep, uint32_t, m->calls.count);
    for (uint32_t i = 0; i < m->calls.count; i++) callees[i] = m->calls.items[i].callee;
    ModuleOperations operations = {
        .operations = ARENA_COPY(keep, collector->operations.items, collector->operations.count),
        .groups = ARENA_COPY(keep, groups, m->functions.count),
        .callees = callees,
        .operation_count = collector->operations.count,
        .group_count = m->functions.count,
    };
    const ModuleOperations *shared = ARENA_COPY(keep, &operations, 1);
    for (uint32_t i = 0; i < m->entries.count; i++) {
        ShaderOperations own = {shared, (uint32_t)(m->entries.items[i].function - m->functions.items)};
        entry_points[i].operations = ARENA_COPY(keep, &own, 1);
    }
}

void collect_operations(Builder *builder, EntryPoint *entry_points) {
    Module *m = builder->m;
    if (m->is_damaged) return;
    Collector collector = {.builder = builder, .m = m};
    collect_declarations(&collector);
    bool has_types_left = collect_types(&collector);
    OperationGroup *groups = ARENA_RAW(m->arena, OperationGroup, m->functions.count);
    groups[0] = (OperationGroup){.operation_count = collector.operations.count};
    for (collector.group = 1; collector.group < m->functions.count; collector.group++) {
        const Function *function = &m->functions.items[collector.group];
        uint32_t first = collector.operations.count;
        if (has_types_left) collect_used_types(&collector, function);
        collect_instructions(&collector, function->offset, function->end_offset);
        groups[collector.group] = (OperationGroup){.first_operation = first,
                                                   .operation_count = collector.operations.count - first,
                                                   .first_callee = function->first_call,
                                                   .callee_count = function->call_count};
    }
    if (collector.operations.count) publish(&collector, groups, entry_points);
}
