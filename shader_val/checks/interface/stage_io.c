// The decorations and types of inputs and outputs, apart from built-ins and the assignment of locations.
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/arrayed_io.h"
#include "shader_val/module/source_language.h"
#include "stage_io_rules.h"

static bool has_locations(uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassTileImageEXT: return true;
    default: return false;
    }
}

static COLD void report_storage_class(Module *m, const Decoration *decoration, uint32_t number,
                                      const char *wanted) {
    report(m, AT_OFFSET(decoration->offset, &rule_interface_decoration_storage, .vuid = number, .once = true),
           "%s is in storage class %s, but %s is for %s", id_name(m, decoration->target),
           enumerant_name(OPERAND_StorageClass, m->ids[decoration->target].type->storage_class),
           enumerant_name(OPERAND_Decoration, decoration->kind), wanted);
    mark_misdeclared(m, decoration->target);
}

static void check_vulkan_storage_class(Module *m, const Decoration *decoration, uint32_t storage_class) {
    switch (decoration->kind) {
    case SpvDecorationLocation:
        if (!has_locations(storage_class))
            report_storage_class(m, decoration, 6672, "inputs, outputs, tile images and ray tracing data");
        break;
    case SpvDecorationIndex:
        if (storage_class != SpvStorageClassOutput) report_storage_class(m, decoration, 0, "outputs");
        break;
    case SpvDecorationPerVertexKHR:
        if (storage_class != SpvStorageClassInput) report_storage_class(m, decoration, 6777, "inputs");
        break;
    default:
        if (!is_input_or_output(storage_class))
            report_storage_class(m, decoration, decoration->kind == SpvDecorationInvariant ? 4677 : 4670,
                                 "inputs and outputs");
    }
}

static void check_component_fits(Module *m, const Decoration *decoration, const Type *declared) {
    const Type *type = declared->innermost;
    uint32_t first = decoration->operands[0], number = 0;
    bool is_wide = type->width == 64;
    const char *fault = "runs past the end of its location";
    if (!(type->kind & KIND_NUMBERS)) {
        report(m, AT_OFFSET(decoration->offset, &rule_component_type, .vuid = 10583, .once = true),
               "a `%s` cannot have a Component: it is not a scalar or vector of numbers", type_name(m, type));
    } else {
        if (first > 3) {
            number = 4920;
            fault = "is outside its location, which has components 0 to 3";
        } else if (is_wide && type->count > 2) {
            number = 7703;
            fault = "takes two locations, so it cannot have a Component";
        } else if (is_wide && first % 2) {
            number = 4923;
            fault = "must start at component 0 or 2";
        } else if (first + (uint64_t)type->count * (is_wide ? 2 : 1) > 4) {
            number = is_wide ? 4922 : 4921;
        } else {
            return;
        }
        report(m, AT_OFFSET(decoration->offset, &rule_component_range, .vuid = number, .once = true),
               "a `%s` at component %u %s", type_name(m, type), first, fault);
    }
    mark_misdeclared(m, decoration->target);
}

static bool is_memory_object(const Id *id) {
    return id->type->kind & KIND_POINTER &&
           (id->opcode == SpvOpVariable || id->opcode == SpvOpUntypedVariableKHR ||
            id->opcode == SpvOpFunctionParameter);
}

// A variable that fails for what it holds can still be judged by its storage class.
static bool has_sound_storage_class(const Module *m, uint32_t id) {
    const Id *target = &m->ids[id];
    if (!(target->flags & ID_POISON)) return target->offset != 0;
    return target->opcode == SpvOpVariable && target->type->kind & KIND_POINTER &&
           !is_poisoned(m, target->type->id) && is_readable_instruction(m, target->offset) &&
           words_of(m, id)[OpVariable_StorageClass] == target->type->storage_class;
}

// The rules for all decorations report targets of the wrong kind.
static void check_component(Module *m, const Decoration *decoration) {
    const Id *target = &m->ids[decoration->target];
    const Type *whole = declared_type(m, decoration->target);
    if (decoration->member != ABSENT) {
        if (m->is_vulkan && whole->kind == KIND_STRUCT && decoration->member < whole->count)
            check_component_fits(m, decoration, whole->members[decoration->member].type);
    } else if (is_memory_object(target)) {
        uint32_t storage_class = target->type->storage_class;
        bool is_parameter = target->opcode == SpvOpFunctionParameter;
        if (!is_input_or_output(storage_class) && (m->is_vulkan || !is_parameter))
            report_storage_class(m, decoration, has_locations(storage_class) ? 0 : 6672,
                                 "inputs and outputs");
        else if (m->is_vulkan && target->type->element != &no_type)
            check_component_fits(m, decoration, target->type->element);
    }
}

static void check_input_attachment(Module *m, const Decoration *decoration) {
    const Variable *variable = global_variable(m, decoration->target);
    if (!variable || variable->storage_class != SpvStorageClassUniformConstant) return;
    const Type *image = variable->type->innermost;
    if (image != &no_type &&
        (image->kind != KIND_IMAGE || image->words[OpTypeImage_Dim] != SpvDimSubpassData))
        report(m, AT_OFFSET(decoration->offset, &rule_input_attachment_index_type, .once = true),
               "%s has an InputAttachmentIndex, but it is a `%s` and no subpass input",
               id_name(m, variable->id), type_name(m, variable->type));
}

// `invariant_structs` has the ids of those with an Invariant member.
static void check_variable_types(Module *m, const WordMap *invariant_structs) {
    ARRAY_EACH (const Variable, variable, m->variables) {
        const Type *type = variable->type;
        if (is_input_or_output(variable->storage_class)) {
            if (LIKELY(!(type->kinds_held & KIND_POINTER)) || type->holds & HOLDS_LOGICAL_POINTER ||
                is_poisoned(m, variable->id))
                continue;
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_interface_pointer, .vuid = 9557,
                             .once = true,
                             .help = in_language(m->source_language,
                                                 "pass the address as a `uvec2` or a 64-bit integer",
                                                 "pass the address as a `uint2` or a `uint64_t`")),
                   "%s holds a PhysicalStorageBuffer pointer", describe_io(m, variable, ABSENT));
            mark_misdeclared(m, variable->id);
        } else if (invariant_structs->count && word_map_get(invariant_structs, type->id) &&
                   !is_poisoned(m, variable->id)) {
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_interface_decoration_storage,
                             .vuid = 4677, .once = true),
                   "%s has an Invariant member, but it is no input or output", id_name(m, variable->id));
        }
    }
}

// Returns whether it is on a member.
static bool note_builtin(Module *m, const Decoration *decoration) {
    const Id *target = &m->ids[decoration->target];
    return target->offset && !(target->flags & ID_POISON) && check_builtin_decoration(m, decoration);
}

void check_interface_decorations(Module *m) {
    WordMap invariant_structs = {0};
    bool has_builtin_struct = false;
    EACH (const Decoration, decoration, m->decorations.items + 1, m->decorations.count - 1) {
        const Id *target = &m->ids[decoration->target];
        switch (decoration->kind) {
        case SpvDecorationBuiltIn: has_builtin_struct |= note_builtin(m, decoration); break;
        case SpvDecorationComponent:
            if (has_sound_storage_class(m, decoration->target)) check_component(m, decoration);
            break;
        case SpvDecorationInputAttachmentIndex:
            if (!(target->flags & ID_POISON)) check_input_attachment(m, decoration);
            break;
        case SpvDecorationLocation:
        case SpvDecorationIndex:
        case SpvDecorationPerVertexKHR:
        case SpvDecorationInvariant:
        case SpvDecorationFlat:
        case SpvDecorationNoPerspective:
        case SpvDecorationCentroid:
        case SpvDecorationSample:
            if (!m->is_vulkan || !has_sound_storage_class(m, decoration->target)) break;
            if (decoration->member == ABSENT) {
                if (is_memory_object(target))
                    check_vulkan_storage_class(m, decoration, target->type->storage_class);
            } else if (decoration->kind == SpvDecorationInvariant) {
                *word_map_at(m->arena, &invariant_structs, decoration->target) = true;
            }
            break;
        default: break;
        }
    }
    if (has_builtin_struct) check_builtin_structs(m);
    if (m->is_vulkan) check_variable_types(m, &invariant_structs);
}

static const char *interpolation_name(uint32_t flags) {
    return flags & QUALIFIER_FLAT             ? "Flat"
           : flags & QUALIFIER_NO_PERSPECTIVE ? "NoPerspective"
           : flags & QUALIFIER_CENTROID       ? "Centroid"
                                              : "Sample";
}

static bool cannot_be_interpolated(const Type *type) {
    return type->innermost->kind != KIND_STRUCT &&
           (type->kinds_held & KIND_INTS || type->holds & HOLDS_FLOAT64);
}

static COLD void report_not_flat(Module *m, const Variable *variable, uint32_t member, const Type *type,
                                 const Rule *rule) {
    report(m,
           AT_OFFSET(
               declaration_offset(m, variable), rule, .vuid = 4744, .once = true,
               .help = in_language(m->source_language, "declare it `flat`", "declare it `nointerpolation`")),
           "fragment %s has type `%s`, which cannot be interpolated, but it is not Flat",
           describe_io(m, variable, member), type_name(m, type));
}

static void check_flat(Module *m, const Variable *variable) {
    enum { UNINTERPOLATED = QUALIFIER_FLAT | QUALIFIER_PER_VERTEX | QUALIFIER_PER_PRIMITIVE };
    const Type *type = variable->type, *block = type->innermost;
    if (!(type->kinds_held & KIND_INTS) && !(type->holds & HOLDS_FLOAT64)) return;
    if (variable->qualifiers.flags & QUALIFIER_FLAT || m->is_incomplete) return;
    if (type->kind & (KIND_INTS | KIND_FLOAT)) {
        report_not_flat(m, variable, ABSENT, type, &rule_flat_missing);
        return;
    }
    if (variable->qualifiers.flags & UNINTERPOLATED || variable->qualifiers.builtin != ABSENT ||
        is_builtin_struct(block) || m->has_extension[EXT_AMD_shader_explicit_vertex_parameter])
        return;
    if (cannot_be_interpolated(type))
        report_not_flat(m, variable, ABSENT, type, &rule_flat_missing_in_composite);
    for (uint32_t index = 0; index < block_member_count(block); index++) {
        const Member *member = &block->members[index];
        if (cannot_be_interpolated(member->type) && !(member->qualifiers.flags & UNINTERPOLATED))
            report_not_flat(m, variable, index, member->type, &rule_flat_missing_in_composite);
    }
}

static void check_vulkan_variable(Module *m, const Entry *entry, const Variable *variable) {
    uint32_t flags = variable->qualifiers.flags, offset = declaration_offset(m, variable);
    bool input = is_input(variable), is_fragment = entry->stage == STAGE_FRAGMENT;
    if (flags & INTERPOLATION_QUALIFIERS && entry->stage == (input ? STAGE_VERTEX : STAGE_FRAGMENT))
        report(m, AT_OFFSET(offset, &rule_interpolation_stage, .vuid = input ? 6202 : 6201, .once = true),
               "%s %s is %s, but nothing interpolates it", input ? "vertex" : "fragment",
               describe_io(m, variable, ABSENT), interpolation_name(flags));
    if (flags & QUALIFIER_PER_VERTEX &&
        (is_fragment ? !(variable->type->kind & KIND_ARRAY) : entry->stage & STAGES_VERTEX_PIPELINE))
        report(m, AT_OFFSET(offset, &rule_per_vertex_input, .vuid = is_fragment ? 6778 : 6777, .once = true),
               "%s is PerVertexKHR, but it is not %s", describe_io(m, variable, ABSENT),
               is_fragment ? "an array" : "a fragment input");
    else if (input && is_fragment)
        check_flat(m, variable);
    if (variable->index != ABSENT && !input && entry->stage & STAGES_VERTEX_PIPELINE)
        report(m,
               AT_OFFSET(offset, &rule_index_stage, .once = true,
                         .is_strict = spirv_val_overlooks_index_of(variable)),
               "%s has an Index, but it belongs to %s", describe_io(m, variable, ABSENT),
               describe_entry(m, entry));
    if (variable->qualifiers.component != ABSENT && variable->type->element->kind & KIND_ARRAY &&
        !(entry->stage & arrayed_stages(variable)))
        report(m, AT_OFFSET(offset, &rule_component_array_depth, .vuid = input ? 10584 : 10585, .once = true),
               "%s has a Component, but it is an array of arrays", describe_io(m, variable, ABSENT));
}

void check_per_primitive_variables(Module *m, const Entry *entry) {
    if (!(entry->stage & (STAGE_MESH_EXT | STAGE_FRAGMENT))) return;
    uint32_t wanted = entry->stage == STAGE_FRAGMENT ? SpvStorageClassInput : SpvStorageClassOutput;
    EACH (const uint32_t, id, entry->interface_ids, entry->interface_count) {
        const Variable *variable = global_variable(m, *id);
        if (!variable || !(variable->qualifiers.flags & QUALIFIER_PER_PRIMITIVE) ||
            variable->storage_class == wanted || is_poisoned(m, *id) || is_misdeclared(m, *id))
            continue;
        report(m,
               AT_OFFSET(declaration_offset(m, variable), &rule_per_primitive_direction,
                         .vuid = is_input(variable) ? 4336 : NO_VUID, .once = true,
                         .is_strict = spirv_val_overlooks_mesh_interface(m, entry)),
               "%s of %s is PerPrimitiveEXT, which is for mesh outputs and fragment inputs",
               describe_io(m, variable, ABSENT), describe_entry(m, entry));
    }
}

void check_interface_variables(Module *m, const Interface *io) {
    const Entry *entry = io->entry;
    ARRAY_EACH (const Variable *const, item, io->variables) {
        const Variable *variable = *item;
        if (is_misdeclared(m, variable->id)) continue;
        if (entry->stage == STAGE_MESH_EXT && !is_input(variable) && !(variable->type->kind & KIND_ARRAY) &&
            variable->qualifiers.builtin == ABSENT)
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_mesh_output_not_array, .once = true,
                             .is_strict = spirv_val_overlooks_mesh_interface(m, entry)),
                   "mesh %s has type `%s`, but must be an array with an element for each "
                   "vertex or primitive",
                   describe_io(m, variable, ABSENT), type_name(m, variable->type));
        if (m->is_vulkan) check_vulkan_variable(m, entry, variable);
    }
}

void check_tile_images(Module *m, const Entry *entry) {
    enum { MORE_THAN_ANY_DEVICE_HAS = 64 };
    uint64_t taken = 0;
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        if (variable->storage_class != SpvStorageClassTileImageEXT || is_poisoned(m, variable->id)) continue;
        uint32_t first = variable->qualifiers.location,
                 count = variable->type->kind & KIND_ARRAY ? variable->type->count : 1;
        uint64_t own = first < MORE_THAN_ANY_DEVICE_HAS && count < MORE_THAN_ANY_DEVICE_HAS
                           ? ((1ull << count) - 1) << first
                           : 0;
        if (first == ABSENT || own & taken)
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_tile_image_declaration, .vuid = 8723,
                             .once = true),
                   "tile image %s %s", id_name(m, variable->id),
                   first == ABSENT ? "has no Location" : "shares a location with another");
        taken |= own;
    }
}
