// Built-ins as they are declared and listed, whether or not anything uses them.
#include "builtins_rules.h"
#include "shader_val/checks/interface/builtin_table.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/source_language.h"

static bool allows_storage_class(const BuiltIn *builtin, uint32_t storage_class) {
    return (storage_class == SpvStorageClassInput && builtin->input_stages) ||
           (storage_class == SpvStorageClassOutput && builtin->output_stages);
}

// `id` is the variable or the struct.
static COLD void report_storage_class(Module *m, uint32_t offset, uint32_t id, const BuiltIn *builtin,
                                      uint32_t storage_class) {
    bool is_strict = builtin->flags & BUILTIN_STRICT;
    report(m,
           AT_OFFSET(offset, is_strict ? &rule_extension_builtin_storage_class : &rule_builtin_storage_class,
                     .vuid = builtin->vuids.storage, .once = true),
           "%s puts built-in %s in storage class %s, but it must be %s", id_name(m, id),
           builtin_name(builtin->value), enumerant_name(OPERAND_StorageClass, storage_class),
           !builtin->output_stages ? "Input"
           : builtin->input_stages ? "Input or Output"
                                   : "Output");
    if (!is_strict) mark_misdeclared(m, id);
}

static const char *describe_target(Module *m, const Decoration *decoration) {
    const char *name = id_name(m, decoration->target);
    if (decoration->member == ABSENT) return name;
    return arena_printf(m->arena, "%s of %s",
                        member_name(m, declared_type(m, decoration->target), decoration->member), name);
}

static const char *shape_name(Module *m, const BuiltInShape *shape) {
    const char *vector = speaks_hlsl(m->source_language) ? strstr(shape->name, "`vec") : NULL;
    return vector ? arena_printf(m->arena, "%.*s`float%s", (int)(vector - shape->name), shape->name,
                                 vector + strlen("`vec"))
                  : shape->name;
}

void report_builtin_type(Module *m, uint32_t id, const char *subject, const Type *type,
                         const BuiltIn *builtin, uint32_t number, bool is_arrayed) {
    bool is_strict = builtin->flags & BUILTIN_STRICT;
    report(m,
           AT_OFFSET(m->ids[id].offset, is_strict ? &rule_extension_builtin_type : &rule_builtin_type,
                     .vuid = number, .once = true),
           "%s has type `%s`, but built-in %s is %s%s", subject, type_name(m, type),
           builtin_name(builtin->value), shape_name(m, builtin->shape),
           is_arrayed ? ", in an array with one for each primitive" : "");
    if (!is_strict) mark_misdeclared(m, id);
}

static bool is_heap(uint32_t builtin) {
    return builtin == SpvBuiltInSamplerHeapEXT || builtin == SpvBuiltInResourceHeapEXT;
}

static bool check_target(Module *m, const Decoration *decoration) {
    uint32_t value = decoration->operands[0], flags = m->ids[decoration->target].flags;
    const Id *target = &m->ids[decoration->target];
    bool is_size = value == SpvBuiltInWorkgroupSize;
    bool wants_constant = is_size && m->has_capability[CAP_Shader];
    const char *wanted = wants_constant ? "a constant" : "a variable";
    if (decoration->member != ABSENT) {
        const BuiltIn *builtin = m->is_vulkan ? builtin_facts(value) : NULL;
        if (!is_heap(value) && (!builtin || (!is_size && !(builtin->flags & BUILTIN_NOT_MEMBER))))
            return true;
    } else if (wants_constant
                   ? flags & ID_CONSTANT
                   : target->opcode == SpvOpVariable || target->opcode == SpvOpUntypedVariableKHR) {
        return true;
    }
    report(m,
           AT_OFFSET(decoration->offset, &rule_builtin_target, .vuid = is_size ? 4426 : NO_VUID, .once = true,
                     .is_strict = decoration->member != ABSENT && spirv_val_overlooks_outside_vulkan(m)),
           "built-in %s must be %s, which %s is not", builtin_name(value), wanted,
           describe_target(m, decoration));
    mark_misdeclared(m, decoration->target);
    // What it was meant for now seems to lack a Location.
    m->is_incomplete |= decoration->member == ABSENT;
    return false;
}

static void check_vulkan_builtin(Module *m, const Decoration *decoration, const Type *type,
                                 const Qualifiers *qualifiers) {
    uint32_t value = decoration->operands[0], id = decoration->target;
    if (value == SpvBuiltInVertexId)
        report(m,
               AT_OFFSET(decoration->offset, &rule_builtin_not_in_vulkan, .vuid = 4668, .once = true,
                         .help = "use VertexIndex"),
               "Vulkan has no built-in VertexId");
    uint32_t storage_class = m->ids[id].type->storage_class;
    if (is_heap(value) && storage_class != SpvStorageClassUniformConstant)
        report(m,
               AT_OFFSET(m->ids[id].offset, &rule_builtin_storage_class,
                         .vuid = value == SpvBuiltInSamplerHeapEXT ? 11239 : 11241, .once = true,
                         .is_strict = spirv_val_overlooks_class_of_heap(&m->ids[id])),
               "%s is built-in %s, so it must be in storage class UniformConstant", id_name(m, id),
               builtin_name(value));
    const BuiltIn *builtin = builtin_facts(value);
    if (!builtin) return;
    if (storage_class != ABSENT && !allows_storage_class(builtin, storage_class))
        report_storage_class(m, m->ids[id].offset, id, builtin, storage_class);
    if (!(builtin->flags & BUILTIN_TYPED_ON_USE) && !has_shape(type, builtin->shape))
        report_builtin_type(m, id, describe_target(m, decoration), type, builtin, builtin->vuids.type, false);
    if (!qualifiers || is_misdeclared(m, id)) return;
    if ((value == SpvBuiltInTessLevelOuter || value == SpvBuiltInTessLevelInner) &&
        !(qualifiers->flags & QUALIFIER_PATCH))
        report(m,
               AT_OFFSET(decoration->offset, &rule_builtin_decoration_missing, .vuid = 10880, .once = true),
               "%s is built-in %s, so it must be decorated Patch", describe_target(m, decoration),
               builtin_name(value));
    if (decoration->member != ABSENT && (qualifiers->location != ABSENT || qualifiers->component != ABSENT))
        report(m, AT_OFFSET(decoration->offset, &rule_builtin_member_location, .vuid = 4915, .once = true),
               "%s is a built-in, so it cannot have a Location or Component", describe_target(m, decoration));
}

static COLD void report_grouped_builtin(Module *m, const Decoration *decoration) {
    const BuiltIn *builtin = builtin_facts(decoration->operands[0]);
    if (!m->is_vulkan || !builtin) return;
    report(m,
           AT_OFFSET(decoration->offset, &rule_builtin_target, .vuid = NO_VUID, .once = true,
                     .is_strict = builtin->flags & (BUILTIN_TYPED_ON_USE | BUILTIN_STRICT)),
           "built-in %s is on a decoration group, but belongs on the variable or member itself",
           builtin_name(builtin->value));
}

bool check_builtin_decoration(Module *m, const Decoration *decoration) {
    if (m->ids[decoration->target].opcode == SpvOpDecorationGroup) {
        report_grouped_builtin(m, decoration);
        return false;
    }
    const Type *whole = declared_type(m, decoration->target);
    bool is_member = decoration->member != ABSENT;
    // The rules for all decorations report a member that is not there.
    if (is_member && (whole->kind != KIND_STRUCT || decoration->member >= whole->count)) return false;
    if (!check_target(m, decoration) || !m->is_vulkan) return is_member;
    const Variable *variable = global_variable(m, decoration->target);
    const Type *type = m->ids[decoration->target].type;
    if (is_member)
        check_vulkan_builtin(m, decoration, whole->members[decoration->member].type,
                             &whole->members[decoration->member].qualifiers);
    else if (variable)
        check_vulkan_builtin(m, decoration, variable->type, &variable->qualifiers);
    else
        check_vulkan_builtin(m, decoration, type->kind & KIND_POINTER ? type->element : type, NULL);
    return is_member;
}

static void check_struct(Module *m, const Type *type, bool *has_builtin_member) {
    uint32_t plain = ABSENT;
    for (uint32_t member = 0; member < type->count; member++) {
        const Type *part = type->members[member].type;
        if (type->members[member].qualifiers.builtin != ABSENT)
            has_builtin_member[type->index] = true;
        else if (plain == ABSENT)
            plain = member;
        if (has_builtin_member[part->index] && part->kind == KIND_STRUCT)
            report(m, AT_OFFSET(m->ids[type->id].offset, &rule_builtin_struct_nested, .once = true),
                   "%s of %s is %s, a struct of built-ins", member_name(m, type, member),
                   id_name(m, type->id), id_name(m, part->id));
    }
    if (has_builtin_member[type->index] && plain != ABSENT && !m->is_incomplete)
        report(m, AT_OFFSET(m->ids[type->id].offset, &rule_builtin_struct_mixed, .once = true),
               "%s of %s is not a built-in, but other members are", member_name(m, type, plain),
               id_name(m, type->id));
}

static void check_pointer(Module *m, const Type *pointer) {
    const Type *block = pointer->element->innermost;
    for (uint32_t member = 0; member < block_member_count(block) && !is_misdeclared(m, block->id); member++) {
        const BuiltIn *builtin = builtin_facts(block->members[member].qualifiers.builtin);
        if (builtin && !allows_storage_class(builtin, pointer->storage_class))
            report_storage_class(m, m->ids[pointer->id].offset, block->id, builtin, pointer->storage_class);
    }
}

void check_builtin_structs(Module *m) {
    bool *has_builtin_member = ARENA_NEW(m->arena, bool, m->types.count);
    ARRAY_EACH (Type *const, item, m->types) {
        const Type *type = *item;
        if (!((type->holds | type->element->holds) & HOLDS_BUILTIN) || is_poisoned(m, type->id)) continue;
        if (type->kind == KIND_STRUCT)
            check_struct(m, type, has_builtin_member);
        else if (type->kind == KIND_TYPED_POINTER && m->is_vulkan)
            check_pointer(m, type);
    }
}

// The built-ins that an entry point lists in one direction.
typedef struct Listing {
    const Variable *block;
    uint32_t count;
    struct Listed {
        uint32_t builtin, member;
        const Variable *variable;
    } items[160]; // more than there are built-ins
} Listing;

static void list_builtin(Module *m, const Entry *entry, Listing *listing, struct Listed added) {
    EACH (const struct Listed, earlier, listing->items, listing->count) {
        if (earlier->builtin != added.builtin) continue;
        uint32_t number = is_input(added.variable)                      ? 9658
                          : added.builtin == SpvBuiltInCullPrimitiveEXT ? 10591
                                                                        : 9659;
        report(m,
               AT_OFFSET(declaration_offset(m, added.variable), &rule_builtin_repeated, .vuid = number,
                         .once = true),
               "%s has built-in %s as both %s and %s", describe_entry(m, entry), builtin_name(added.builtin),
               describe_io(m, earlier->variable, earlier->member),
               describe_io(m, added.variable, added.member));
        return;
    }
    if (added.builtin != ABSENT && listing->count < COUNT_OF(listing->items))
        listing->items[listing->count++] = added;
}

void report_builtin_listed_twice(Module *m, const Entry *entry, const Variable *variable) {
    report(m,
           AT_OFFSET(entry->offset, &rule_builtin_repeated, .vuid = is_input(variable) ? 9658 : 9659,
                     .once = true),
           "%s lists built-in %s twice", describe_entry(m, entry),
           builtin_name(variable->qualifiers.builtin));
}

// False if the block is one too many.
static bool list_block(Module *m, const Entry *entry, Listing *listing, const Variable *variable) {
    if (!(variable->type->flags & QUALIFIER_BLOCK) && !m->is_incomplete)
        report(m,
               AT_OFFSET(m->ids[variable->type->id].offset, &rule_builtin_struct_not_block, .vuid = 4919,
                         .once = true),
               "%s is a struct of built-ins, so its type must be decorated Block",
               describe_io(m, variable, ABSENT));
    if (listing->block)
        report(m, AT_OFFSET(declaration_offset(m, variable), &rule_builtin_block_repeated, .once = true),
               "%s has two blocks of built-ins: %s and %s", describe_entry(m, entry),
               describe_io(m, listing->block, ABSENT), describe_io(m, variable, ABSENT));
    else
        listing->block = variable;
    return listing->block == variable;
}

void check_builtin_listing(Module *m, const Interface *io) {
    Listing listings[2];
    listings[0].block = listings[1].block = NULL;
    listings[0].count = listings[1].count = 0;
    ARRAY_EACH (const Variable *const, item, io->variables) {
        const Variable *variable = *item;
        const Qualifiers *own = &variable->qualifiers;
        if (!is_builtin_variable(variable)) continue;
        Listing *listing = &listings[is_input(variable)];
        bool is_block = is_builtin_struct(variable->type);
        if ((is_block && !list_block(m, io->entry, listing, variable)) || !m->is_vulkan) continue;
        if ((is_block || own->builtin != ABSENT) && (own->location != ABSENT || own->component != ABSENT))
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_builtin_location, .vuid = 4915,
                             .once = true),
                   "%s is built in, so it cannot have a %s", describe_io(m, variable, ABSENT),
                   own->location != ABSENT ? "Location" : "Component");
        list_builtin(m, io->entry, listing, (struct Listed){own->builtin, ABSENT, variable});
        const Type *block = variable->type->innermost;
        for (uint32_t member = 0; member < block_member_count(block); member++)
            list_builtin(m, io->entry, listing,
                         (struct Listed){block->members[member].qualifiers.builtin, member, variable});
    }
}
