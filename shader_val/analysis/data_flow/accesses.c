// Lowers loads, stores and atomics: to the contents of slots, or to events.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/module/debug_info.h"

enum { MOST_WITNESS_STEPS = 32 };

static Location location_of(Lowering *l, uint32_t pointer) {
    uint32_t index = is_logical_pointer(l->m->ids[pointer].type) ? value_of(l, pointer) : 1;
    return l->locations.items[index];
}

// 0 if an index has no end to pass.
static uint32_t length_of(Lowering *l, const Location *location, const Type *container) {
    if (container->kind & (KIND_VECTOR | KIND_MATRIX))
        return container->count ? add_constant(l, 32, container->count) : 0;
    if (container->kind != KIND_SIZED_ARRAY) return 0;
    // Old shaders declare one element where they mean an open array.
    bool is_buffer = location->storage_class == SpvStorageClassUniform ||
                     location->storage_class == SpvStorageClassStorageBuffer;
    if (is_buffer && container->count == 1 && container->array_stride != ABSENT) return 0;
    return scalar_of_id(l, container->words[OpTypeArray_Length], 0);
}

static void note_indexes(Lowering *l, const Location *location) {
    for (uint32_t at = location->steps; at; at = l->steps.items[at].previous, l->budget--) {
        IndexStep step = l->steps.items[at];
        if (may_be_undefined(l, step.index)) {
            push_scalar(l, step.index);
            add_uses(l, ACTION_INDEX, location->variable, l->scalars.count - 1, 1);
        }
        if (traits_of(l, step.index) & TRAIT_UNKNOWN || !(l->concerns & CONCERN_INDEXES) ||
            !location->variable)
            continue;
        const Variable *variable = global_variable(l->m, location->variable);
        Site site = {.subject = location->variable};
        uint32_t length = length_of(l, location, step.container);
        if (!length) {
            if (!variable || variable->binding == ABSENT || variable->type != step.container ||
                step.container->kind != KIND_RUNTIME_ARRAY)
                continue;
            site.set = variable->set;
            site.binding = variable->binding;
        }
        add_term(l, TERM_INDEX, add_site(l, site), step.index, length, 0);
    }
}

// A term that the value differs with, so that a run need not compute the value itself. 0 if there is none.
static uint32_t find_witness(const Lowering *l, uint32_t value) {
    for (uint32_t steps = 0; steps < MOST_WITNESS_STEPS; steps++) {
        const Term *term = &l->terms.items[value];
        if (term->traits & TRAIT_FIXED || (term->kind >= TERM_TEXEL && term->kind <= TERM_RELOAD))
            return value;
        if (term->kind == TERM_SKIPPED || term->kind == TERM_REDUCTION ||
            (term->kind == TERM_FOLD && !(term->traits & TRAIT_UNKNOWN)))
            return value;
        if (term->kind == TERM_OPAQUE || term->kind == TERM_ELEMENT || !(term->traits & TRAIT_VARIES))
            return 0;
        const uint32_t *operands = term->kind == TERM_JOIN ? &l->joined.items[term->detail] : term->operands;
        uint32_t latest = 0;
        for (uint32_t i = 0; i < (term->kind == TERM_JOIN ? 2U : 3U); i++)
            if (traits_of(l, operands[i]) & TRAIT_VARIES) latest = MAX(latest, operands[i]);
        value = latest;
    }
    return 0;
}

// A swizzle loads all of a vector, and then picks from it.
static uint32_t picked_components(const Lowering *l) {
    const Module *m = l->m;
    const uint32_t *load = m->words + l->offset, *words = load + word_count_of(load);
    if (opcode_of(load) != SpvOpLoad || !(m->ids[load[2]].type->kind & KIND_VECTOR)) return ABSENT;
    if (opcode_of(words) == SpvOpCompositeExtract && words[OpCompositeExtract_Composite] == load[2] &&
        word_count_of(words) > OpCompositeExtract_Indexes)
        return 1U << (words[OpCompositeExtract_Indexes] & 31);
    if (opcode_of(words) != SpvOpVectorShuffle || words[OpVectorShuffle_Vector1] != load[2]) return ABSENT;
    uint32_t picked = 0;
    for (uint32_t word = OpVectorShuffle_Components; word < word_count_of(words); word++)
        picked |= 1U << (words[word] & 31);
    return picked;
}

static bool is_count(const Lowering *l, const Location *location, uint32_t value) {
    const Term *terms = l->terms.items, *sum = &terms[value], *old = &terms[sum->operands[0]];
    return sum->kind == TERM_FOLD && sum->detail == SpvOpIAdd &&
           terms[sum->operands[1]].kind == TERM_CONSTANT && old->kind == TERM_RELOAD &&
           old->operands[0] == location->key && old->detail == mix_words(location->place, location->part);
}

static void note_shared(Lowering *l, const Location *location, Action action, uint32_t size, uint32_t value) {
    if (!is_shared(location) || !(l->concerns & CONCERN_RACES)) return;
    uint32_t first = MIN(location->part, 31), count = MIN(size, 32 - first), witness = 0;
    // Parts past the mask's last bit cannot be told apart.
    if (location->part > 31) return;
    for (uint32_t i = 0;
         action == ACTION_STORE && i < MIN(size, 4) && !(traits_of(l, witness) & TRAIT_VARIES); i++)
        witness = find_witness(l, l->scalars.items[value + i]);
    Site site = {.subject = location->variable,
                 .action = (uint8_t)action,
                 .index_count = location->index_count,
                 .is_count = action == ACTION_STORE && is_count(l, location, l->scalars.items[value]),
                 .place = location->place,
                 .parts = (uint32_t)(((((uint64_t)1 << count) - 1) &
                                      (action == ACTION_LOAD ? picked_components(l) : ABSENT))
                                     << first)};
    const Type *array = l->m->ids[location->variable].type->element;
    bool has_length = location->index_count == 1 && array->kind == KIND_SIZED_ARRAY;
    uint32_t length = has_length ? length_of(l, location, array) : 0;
    add_term(l, TERM_SHARED, add_site(l, site), location->key, witness, length);
}

// `word` is where the instruction's memory operands would be.
static void note_address(Lowering *l, const uint32_t *words, uint32_t pointer, uint32_t word) {
    const Module *m = l->m;
    add_uses(l, ACTION_INDEX, 0, value_of(l, pointer), 1);
    if (word + 1 >= word_count_of(words) || !(words[word] & SpvMemoryAccessAlignedMask) ||
        words[word + 1] < 2)
        return;
    uint32_t root = m->ids[pointer].root, address = scalar_of_id(l, pointer, 0);
    Site site = {.subject = m->ids[root].type->element->id,
                 .action = opcode_of(words) == SpvOpLoad ? ACTION_LOAD : ACTION_STORE,
                 .alignment = words[word + 1],
                 .holder =
                     m->ids[root].opcode == SpvOpLoad ? m->ids[words_of(m, root)[OpLoad_Pointer]].root : 0};
    if (address) add_term(l, TERM_ADDRESS, add_site(l, site), address, 0, 0);
}

static uint32_t add_shift_test(Lowering *l, const Location *location, uint32_t shift) {
    return location->is_weak ? 0 : add_fold(l, SpvOpIEqual, 1, location->shift, add_constant(l, 32, shift));
}

static bool is_partly_defined(Lowering *l, const Location *location) {
    l->budget -= location->slot_count / 8;
    EACH (const Slot, slot, l->slots.items + location->first_slot, location->slot_count)
        if (!may_be_undefined(l, slot->term)) return true;
    return false;
}

static void note_reads(Lowering *l, const Location *location, uint32_t pointer, uint32_t first,
                       uint32_t size) {
    for (uint32_t i = 0, previous = 0, read = 0; i < size; i++) {
        uint32_t term = l->scalars.items[first + i];
        if (!may_be_undefined(l, term)) continue;
        bool is_part = !location->shifts && is_partly_defined(l, location);
        if (term != previous || is_part) {
            Site site = {.subject = l->m->ids[pointer].root,
                         .scalar = location->scalar + i,
                         .whole = is_part ? location->variable : 0};
            read = add_term(l, TERM_READ, add_site(l, site), term, 0, 0);
        }
        l->scalars.items[first + i] = read;
        previous = term;
    }
}

static uint32_t load_slots(Lowering *l, const Location *location, uint32_t pointer, uint32_t size) {
    uint32_t first = l->scalars.count, slot = location->first_slot + location->scalar;
    for (uint32_t i = 0; i < size; i++) push_scalar(l, l->slots.items[slot + i].term);
    l->budget -= size / 4;
    for (uint32_t shift = 1; shift < 64 && location->shifts >> shift; shift++) {
        if (!(location->shifts >> shift & 1)) continue;
        for (uint32_t i = 0, test = ABSENT; i < size; i++) {
            uint32_t term = l->slots.items[slot + shift + i].term, other = l->scalars.items[first + i];
            if (term == other) continue;
            if (test == ABSENT) test = add_shift_test(l, location, shift);
            l->scalars.items[first + i] = add_term(l, TERM_ELEMENT, 0, test, term, other);
        }
    }
    if (follows_undefined(l)) note_reads(l, location, pointer, first, size);
    return first;
}

static bool is_counting_builtin(const Lowering *l, uint32_t builtin) {
    switch (builtin) {
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInNumSubgroups: return l->entry->stage & STAGES_WORKGROUP;
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInDrawIndex: return !(l->entry->stage & (STAGES_WORKGROUP | STAGE_CONTROL | STAGE_GEOMETRY));
    case SpvBuiltInInvocationId:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:

    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInFragCoord: return true;
    default: return false;
    }
}

static uint32_t load_builtin(Lowering *l, const Location *location, uint32_t builtin, uint32_t size) {
    uint32_t first = l->scalars.count;
    bool is_numbered = l->entry->stage & STAGES_WORKGROUP || builtin == SpvBuiltInInvocationId;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t term = add_term(l, TERM_BUILTIN, builtin * 4 + ((location->part + i) & 3), 0, 0, 0);
        if (!is_numbered) l->terms.items[term].traits = TRAIT_FIXED | TRAIT_VARIES | TRAIT_UNKNOWN;
        push_scalar(l, term);
    }
    return first;
}

static uint32_t load_memory(Lowering *l, TermKind kind, const Type *type, uint32_t place, uint32_t part,
                            uint32_t key) {
    uint32_t first = l->scalars.count;
    bool is_split = type->kinds_held & (KIND_INT | KIND_BOOL | KIND_POINTER);
    for (uint32_t i = 0, term = 0; i < size_of(l, type); i++) {
        if (!i || is_split) term = add_term(l, kind, mix_words(place, part + i), key, 0, 0);
        push_scalar(l, term);
    }
    return first;
}

static uint32_t load(Lowering *l, uint32_t pointer, const Type *type) {
    const Module *m = l->m;
    uint32_t size = size_of(l, type);
    if (is_logical_pointer(type)) return 1;
    if (!is_logical_pointer(m->ids[pointer].type)) {
        uint32_t address = scalar_of_id(l, pointer, 0);
        return address ? load_memory(l, TERM_RELOAD, type, 0, 0, address) : 1;
    }
    Location location = location_of(l, pointer);
    if (location.steps) note_indexes(l, &location);
    if (location.shift && l->concerns & CONCERN_INPUT_ELEMENTS &&
        !(traits_of(l, location.shift) & TRAIT_UNKNOWN))
        add_term(l, TERM_CHOICE, add_site(l, (Site){0}), location.shift, 0, 0);
    if (location.slot_count)
        return location.scalar == ABSENT || location.scalar + size > location.slot_count
                   ? 1
                   : load_slots(l, &location, pointer, size);
    const Variable *variable = global_variable(m, location.variable);
    if (!variable) return 1;
    note_shared(l, &location, ACTION_LOAD, size, 0);
    bool is_constant = variable->qualifiers.flags & QUALIFIER_NON_WRITABLE;
    switch (location.storage_class) {
    case SpvStorageClassInput:
        if (is_counting_builtin(l, variable->qualifiers.builtin))
            return location.key ? 1 : load_builtin(l, &location, variable->qualifiers.builtin, size);
        if (variable->qualifiers.builtin != SpvBuiltInNumWorkgroups &&
            l->entry->stage & (STAGES_WORKGROUP | STAGE_CONTROL | STAGE_GEOMETRY))
            return 1;
        is_constant = true;
        break;
    case SpvStorageClassUniform: is_constant |= variable->type->innermost->flags & QUALIFIER_BLOCK; break;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant: is_constant = true; break;
    default: break;
    }
    return load_memory(l, is_constant ? TERM_LOAD : TERM_RELOAD, type, location.place, location.part,
                       location.key);
}

void lower_load(Lowering *l, const uint32_t *words) {
    uint32_t pointer = words[OpLoad_Pointer];
    if (!is_logical_pointer(l->m->ids[pointer].type)) note_address(l, words, pointer, OpLoad_MemoryAccess);
    l->values[words[2]] = load(l, pointer, declared_type(l->m, words[1]));
}

static Action output_action(const Lowering *l, uint32_t id) {
    const Variable *variable = global_variable(l->m, id);
    bool is_builtin = is_builtin_variable(variable);
    return is_builtin || l->entry->stage == STAGE_FRAGMENT ? ACTION_OUTPUT : ACTION_VARYING;
}

static void note_stored_output(Lowering *l, const Location *location, uint32_t value, uint32_t size) {
    StoredOutput *output = &l->outputs.items[l->output_indexes[l->m->ids[location->variable].index]];
    if (location->scalar == ABSENT || location->scalar + size > 64) {
        output->scalars = UINT64_MAX;
        return;
    }
    for (uint32_t i = 0; i < size; i++) {
        const Term *term = &l->terms.items[original_term(l, l->scalars.items[value + i])];
        if (term->kind != TERM_UNDEFINED)
            output->scalars |= (location->shifts ? location->shifts : 1) << (location->scalar + i);
        else if (l->sites.items[term->detail].subject != location->variable)
            output->origin = l->sites.items[term->detail].subject;
    }
}

static void store_slots(Lowering *l, const Location *location, uint32_t value, uint32_t size) {
    uint32_t slot = location->first_slot + location->scalar, site = 0;
    uint64_t shifts = location->shifts ? location->shifts : 1;
    for (uint32_t shift = 0; shift < 64 && shifts >> shift; shift++) {
        if (!(shifts >> shift & 1)) continue;
        uint32_t test = location->shifts ? add_shift_test(l, location, shift) : 0;
        for (uint32_t i = 0; i < size; i++) {
            uint32_t term = l->scalars.items[value + i], old = l->slots.items[slot + shift + i].term;
            // A store to some components may write the others back.
            if (term == old || (may_be_undefined(l, term) && original_term(l, term) == original_term(l, old)))
                continue;
            if (location->storage_class == SpvStorageClassOutput && may_be_undefined(l, term)) {
                if (!site)
                    site = add_site(l, (Site){.subject = location->variable,
                                              .action = (uint8_t)output_action(l, location->variable)});
                term = add_term(l, TERM_OUTPUT, site, term, 0, 0);
            }
            if (location->shifts || location->is_weak) term = add_term(l, TERM_ELEMENT, 0, test, term, old);
            set_slot(l, slot + shift + i, term);
        }
    }
}

static bool is_padding(const char *name) {
    static const char *const words[] = {"pad",      "Pad",      "unused", "Unused",
                                        "reserved", "Reserved", "dummy",  "Dummy"};
    for (size_t i = 0; name && i < COUNT_OF(words); i++)
        if (strstr(name, words[i])) return true;
    return false;
}

// Nobody sets the members that only fill a struct up.
static void note_stored_value(Lowering *l, Action action, uint32_t subject, const Type *type,
                              uint32_t value) {
    if (!follows_undefined(l)) return;
    // OpenCL C stores three components as four.
    if (type->kind & KIND_VECTOR && size_of(l, type) == 4 && is_blank(l, value + 3, 1)) {
        add_uses(l, action, subject, value, 3);
        return;
    }
    if (type->kind != KIND_STRUCT || l->shapes[type->index].is_collapsed) {
        add_uses(l, action, subject, value, size_of(l, type));
        return;
    }
    for (uint32_t i = 0; i < type->count; value += size_of(l, type->members[i++].type))
        if (!may_be_undefined(l, l->scalars.items[value]) ||
            !is_padding(debug_member_name(l->m, type->id, i)))
            add_uses(l, action, subject, value, size_of(l, type->members[i].type));
}

static bool is_padding_member(Lowering *l, uint32_t pointer) {
    const Module *m = l->m;
    const uint32_t *words = words_of(m, pointer);
    if (opcode_of(words) != SpvOpAccessChain && opcode_of(words) != SpvOpInBoundsAccessChain) return false;
    const Type *type = m->ids[words[OpAccessChain_Base]].type->element;
    for (uint32_t word = OpAccessChain_Indexes; word < word_count_of(words); word++) {
        uint32_t member = type->kind == KIND_STRUCT ? words_of(m, words[word])[OpConstant_Value] : 0;
        if (type->kind == KIND_STRUCT && is_padding(debug_member_name(l->m, type->id, member))) return true;
        type = type_of_part(type, member);
    }
    return false;
}

static void store(Lowering *l, uint32_t pointer, const Type *type, uint32_t value) {
    uint32_t size = size_of(l, type);
    Location location = location_of(l, pointer);
    if (location.steps) note_indexes(l, &location);
    if (location.storage_class == SpvStorageClassOutput) note_stored_output(l, &location, value, size);
    if ((!location.slot_count || location.storage_class == SpvStorageClassOutput) && is_blank(l, value, size))
        return;
    if (location.slot_count) {
        l->sites.items[l->slots.items[location.first_slot].origin].is_never_stored = false;
        if (location.scalar != ABSENT && location.scalar + size <= location.slot_count)
            store_slots(l, &location, value, size);
        else
            lower_unknown_access(l, SpvOpNop, pointer);
        return;
    }
    note_shared(l, &location, ACTION_STORE, size, value);
    uint32_t storage_class = l->m->ids[pointer].type->storage_class;
    bool is_buffer = storage_class == SpvStorageClassUniform ||
                     storage_class == SpvStorageClassStorageBuffer ||
                     storage_class == SpvStorageClassPhysicalStorageBuffer;
    Action action = location.storage_class == SpvStorageClassOutput     ? output_action(l, location.variable)
                    : is_buffer                                         ? ACTION_STORE
                    : is_shared(&location) && type->kind & KIND_SCALARS ? ACTION_SHARE
                                                                        : ACTION_HAND_OVER;
    if (may_be_undefined(l, l->scalars.items[value]) && is_padding_member(l, pointer)) return;
    note_stored_value(l, action, location.variable, type, value);
}

void lower_store(Lowering *l, const uint32_t *words) {
    uint32_t pointer = words[OpStore_Pointer], object = words[OpStore_Object];
    const Type *type = l->m->ids[object].type;
    if (!is_logical_pointer(l->m->ids[pointer].type)) note_address(l, words, pointer, OpStore_MemoryAccess);
    if (is_logical_pointer(type))
        l->has_failed = true;
    else
        store(l, pointer, type, value_of(l, object));
}

void lower_memory_copy(Lowering *l, const uint32_t *words) {
    uint32_t source = words[OpCopyMemory_Source], target = words[OpCopyMemory_Target];
    const Type *type = l->m->ids[source].type->element;
    if (type->kind && !is_logical_pointer(type))
        store(l, target, type, load(l, source, type));
    else
        lower_unknown_access(l, SpvOpNop, target);
}

void lower_atomic(Lowering *l, const uint32_t *words) {
    uint32_t opcode = opcode_of(words), first = opcode_info(opcode)->first_operand;
    Location location = location_of(l, words[first]);
    note_indexes(l, &location);
    // In a loop, these can wait for a lock or a flag, which orders accesses as a barrier does.
    bool may_order = opcode <= SpvOpAtomicCompareExchangeWeak && l->loop_depth;
    if (may_order && is_shared(&location))
        add_term(l, TERM_BARRIER, SpvScopeWorkgroup, 0, 0, 0);
    else
        note_shared(l, &location, ACTION_ATOMIC, 1, 0);
    if (location.slot_count) lower_unknown_access(l, SpvOpNop, words[first]);
    add_uses(l, ACTION_STORE, location.variable, value_of(l, words[word_count_of(words) - 1]), 1);
}

void lower_unknown_access(Lowering *l, uint32_t opcode, uint32_t pointer) {
    Location location = location_of(l, pointer);
    if (opcode == SpvOpImageTexelPointer || opcode == SpvOpArrayLength || opcode == SpvOpExtInst)
        note_indexes(l, &location);
    if (opcode == SpvOpCooperativeMatrixLoadKHR) note_shared(l, &location, ACTION_LOAD, 1, 0);
    if (location.storage_class == SpvStorageClassOutput)
        l->outputs.items[l->output_indexes[l->m->ids[location.variable].index]].scalars = UINT64_MAX;
    if (!location.slot_count) return;
    l->has_failed |= opcode == SpvOpSelect || opcode_info(opcode)->flags & OPCODE_IS_ACCESS_CHAIN ||
                     opcode == SpvOpBitcast;
    l->sites.items[l->slots.items[location.first_slot].origin].is_never_stored = false;
    for (uint32_t i = 0; i < location.slot_count; i++) set_slot(l, location.first_slot + i, 0);
}

static void finish_varying(Lowering *l, StoredOutput *output, const Location *location) {
    for (uint32_t i = 0; i < MIN(location->slot_count, 64); i++) {
        uint32_t term = l->slots.items[location->first_slot + i].term;
        if (!may_be_undefined(l, term))
            output->defined |= (uint64_t)1 << i;
        else if (l->terms.items[term].kind != TERM_UNDEFINED)
            add_term(l, TERM_UNSTORED,
                     add_site(l, (Site){.output = (uint32_t)(output - l->outputs.items), .scalar = i}), term,
                     0, 0);
    }
}

void finish_outputs(Lowering *l) {
    if (!follows_undefined(l)) return;
    l->budget -= l->outputs.count + l->global_slot_count / 8;
    ARRAY_EACH (StoredOutput, output, l->outputs) {
        const Location *location = &l->locations.items[l->values[output->variable]];
        if (l->concerns & CONCERN_PARTIAL_OUTPUTS && output_action(l, output->variable) == ACTION_VARYING)
            finish_varying(l, output, location);
        uint32_t first = l->scalars.count;
        for (uint32_t i = 0; i < location->slot_count; i++) {
            uint32_t term = l->slots.items[location->first_slot + i].term;
            if (l->terms.items[term].kind != TERM_UNDEFINED) push_scalar(l, term);
        }
        add_uses(l, ACTION_FINISH, output->variable, first, l->scalars.count - first);
    }
}
