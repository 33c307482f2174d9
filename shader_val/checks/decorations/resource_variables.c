// The decorations that buffers, images, push constants and Workgroup blocks need, alone and together.
#include "decorations_hooks.h"
#include "decorations_rules.h"
#include "shader_val/checks/decorations/decorations.h"
#include "shader_val/module/source_language.h"
#include "types_rules.h"

static COLD const char *describe_with_storage(Module *m, const Variable *variable) {
    return arena_printf(m->arena, "%s variable %s", storage_class_name(variable->storage_class),
                        id_name(m, variable->id));
}

static bool is_descriptor_class(uint32_t storage_class) {
    return storage_class == SpvStorageClassUniformConstant || storage_class == SpvStorageClassUniform ||
           storage_class == SpvStorageClassStorageBuffer ||
           storage_class == SpvStorageClassTileAttachmentQCOM;
}

static bool lacks_binding(const Variable *variable) {
    return (variable->set == ABSENT || variable->binding == ABSENT) &&
           is_descriptor_class(variable->storage_class) && !is_descriptor_heap(variable);
}

// The largest set or binding reads as ABSENT, so this looks at the decorations themselves.
static COLD void report_unbound(Module *m, const Variable *variable) {
    bool has_set = find_decoration(m, variable->id, SpvDecorationDescriptorSet);
    bool has_binding = find_decoration(m, variable->id, SpvDecorationBinding);
    if (has_set && has_binding) return;
    const char *fault = has_set       ? "has no Binding"
                        : has_binding ? "has no DescriptorSet"
                                      : "has no DescriptorSet and no Binding";
    uint32_t vuid_number = variable->storage_class == SpvStorageClassTileAttachmentQCOM ? 10695 : 6677;
    report(
        m,
        AT_OFFSET(m->ids[variable->id].offset, &rule_resource_not_bound, .vuid = vuid_number,
                  .help = in_language(m->source_language, "declare it with layout(set = ..., binding = ...)",
                                      "declare it with [[vk::binding(BINDING, SET)]] or a register")),
        "%s %s", describe_with_storage(m, variable), fault);
}

static void check_buffer_block(Module *m, const Variable *variable) {
    const Type *type = without_array(variable->type);
    bool is_uniform = variable->storage_class == SpvStorageClassUniform;
    if (LIKELY(type->flags & QUALIFIER_BLOCK) || type->kind != KIND_STRUCT || (is_uniform && is_block(type)))
        return;
    ModuleFault fault = {.offset = m->ids[variable->id].offset,
                         .rule = &rule_buffer_not_block,
                         .vuid = is_uniform ? 6676 : 6675};
    if (is_block(type) && type->kinds_held & KIND_RUNTIME_ARRAY) {
        fault.rule = &rule_runtime_array_placement;
        fault.vuid = 4680;
    } else if (!is_block(type) && type->holds & HOLDS_BLOCK) {
        fault.rule = &rule_block_not_outermost;
    }
    report(m, &fault, "%s holds struct %s, which is %s", describe_with_storage(m, variable),
           id_name(m, type->id),
           is_block(type) ? "a BufferBlock, but must be a Block" : "not decorated Block");
}

static void check_resource_decoration(Module *m, const Decoration *decoration) {
    bool is_attachment = decoration->kind == SpvDecorationInputAttachmentIndex;
    const Id *target = &m->ids[decoration->target];
    if (target->opcode != SpvOpVariable && target->opcode != SpvOpUntypedVariableKHR) return;
    uint32_t storage_class = target->type->storage_class;
    if (target->flags & ID_POISON || (is_attachment ? storage_class == SpvStorageClassUniformConstant
                                                    : is_descriptor_class(storage_class)))
        return;
    if (decoration->kind == SpvDecorationDescriptorSet &&
        find_decoration(m, decoration->target, SpvDecorationBinding))
        return;
    report(
        m,
        AT_OFFSET(decoration->offset, &rule_resource_decoration_storage, .vuid = is_attachment ? 6678 : 6491),
        "%s variable %s cannot have a%s %s", storage_class_name(storage_class),
        id_name(m, decoration->target), is_attachment ? "n" : "", decoration_name(decoration->kind));
}

static void check_vulkan_resources(Module *m) {
    ARRAY_EACH (const Decoration, decoration, m->decorations)
        if (decoration->kind == SpvDecorationBinding || decoration->kind == SpvDecorationDescriptorSet ||
            decoration->kind == SpvDecorationInputAttachmentIndex)
            check_resource_decoration(m, decoration);

    ARRAY_EACH (const Variable, variable, m->variables) {
        if (m->ids[variable->id].flags & ID_POISON) continue;
        if (UNLIKELY(lacks_binding(variable))) report_unbound(m, variable);
        if (variable->storage_class == SpvStorageClassUniform ||
            variable->storage_class == SpvStorageClassStorageBuffer ||
            variable->storage_class == SpvStorageClassPushConstant)
            check_buffer_block(m, variable);
    }
}

// NULL unless that item of the interface is a sound variable of the storage class.
static const Variable *listed_variable(const Module *m, const Entry *entry, uint32_t item,
                                       uint32_t storage_class) {
    const Variable *variable = global_variable(m, entry->interface_ids[item]);
    return variable && variable->storage_class == storage_class && !(m->ids[variable->id].flags & ID_POISON)
               ? variable
               : NULL;
}

static COLD void report_push_constants(Module *m, const Entry *entry, const Variable *first,
                                       const Variable *second, uint32_t vuid_number) {
    report(m,
           AT_OFFSET(entry->offset, &rule_push_constants_repeated, .vuid = vuid_number,
                     .help = in_language(m->source_language, "merge them into one block",
                                         "merge them into one [[vk::push_constant]] struct")),
           "entry point %s has two push constant variables, %s and %s", entry_name(m, entry),
           id_name(m, first->id), id_name(m, second->id));
}

static void check_push_constants(Module *m, const Entry *entry) {
    const Variable *first = NULL;
    for (uint32_t item = 0; item < entry->interface_count; item++) {
        const Variable *variable = listed_variable(m, entry, item, SpvStorageClassPushConstant);
        if (!variable || variable == first) continue;
        if (first) {
            report_push_constants(m, entry, first, variable, 6673);
            return;
        }
        first = variable;
    }
    first = NULL;
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        if (variable->storage_class != SpvStorageClassPushConstant) continue;
        if (first) {
            report_push_constants(m, entry, first, variable, 6674);
            return;
        }
        first = variable;
    }
}

static bool check_workgroup_variable(Module *m, const Variable *variable) {
    const char *fault = NULL;
    if (!(variable->type->flags & QUALIFIER_BLOCK)) {
        if (m->ids[variable->id].opcode == SpvOpUntypedVariableKHR && m->has_capability[CAP_Shader])
            fault = "is untyped, so it must hold a Block struct";
    } else if (!m->has_capability[CAP_WorkgroupMemoryExplicitLayoutKHR]) {
        // In Vulkan the variable's layout has been reported.
        if (m->is_vulkan) return false;
        fault = "is a block, which needs OpCapability WorkgroupMemoryExplicitLayoutKHR";
    }
    if (fault)
        report(m, AT_OFFSET(m->ids[variable->id].offset, &rule_workgroup_block), "%s %s",
               describe_with_storage(m, variable), fault);
    return !fault;
}

static void check_workgroup_blocks(Module *m, const Entry *entry) {
    const Variable *block = NULL, *plain = NULL, *unaliased = NULL;
    bool has_several = false;
    for (uint32_t item = 0; item < entry->interface_count; item++) {
        const Variable *variable = listed_variable(m, entry, item, SpvStorageClassWorkgroup);
        if (!variable || !check_workgroup_variable(m, variable)) continue;
        if (!(variable->type->flags & QUALIFIER_BLOCK)) {
            plain = variable;
            continue;
        }
        has_several |= block && block != variable;
        block = variable;
        if (!(variable->qualifiers.flags & QUALIFIER_ALIASED)) unaliased = variable;
    }
    // Untyped pointers make all Workgroup variables views of one memory.
    if (m->has_capability[CAP_UntypedPointersKHR]) return;
    if (block && plain)
        report(m, AT_OFFSET(entry->offset, &rule_workgroup_block),
               "entry point %s has the Workgroup block %s, so %s must be a block too", entry_name(m, entry),
               id_name(m, block->id), id_name(m, plain->id));
    else if (has_several && unaliased)
        report(m, AT_OFFSET(entry->offset, &rule_workgroup_block),
               "entry point %s has several Workgroup blocks, so %s must be Aliased", entry_name(m, entry),
               id_name(m, unaliased->id));
}

void check_resource_variables(Module *m) {
    // A decoration may only seem to be missing.
    if (m->is_incomplete) return;
    if (m->is_vulkan) check_vulkan_resources(m);
    uint32_t push_constant_count = 0;
    bool has_workgroup_memory = false;
    ARRAY_EACH (const Variable, variable, m->variables) {
        push_constant_count += variable->storage_class == SpvStorageClassPushConstant;
        has_workgroup_memory |= variable->storage_class == SpvStorageClassWorkgroup;
    }
    ARRAY_EACH (const Entry, entry, m->entries) {
        if (push_constant_count > 1 && m->is_vulkan && !m->has_capability[CAP_PushConstantBanksNV])
            check_push_constants(m, entry);
        if (has_workgroup_memory) check_workgroup_blocks(m, entry);
    }
}
