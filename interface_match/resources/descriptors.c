// A stage's resource variables against the bindings of a layout.
#include "base/word_map.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/parts.h"
#include "interface_match/resources/registers.h"
#include "resources_rules.h"

#include <stdlib.h>

// One variable that a stage uses, and what the layout has in its place.
typedef struct UsedResource {
    const Match *match;
    Arena *arena;
    const Stage *stage;
    const PipelineLayout *layout;
    const VariableUse *use;
    const ShaderVariable *variable;
    const LayoutBinding *binding; // may be NULL
} UsedResource;

// A binding of the layout or a variable of the shader; the other is NULL.
typedef struct Entry {
    uint32_t number;
    const LayoutBinding *binding;
    const ShaderVariable *variable;
} Entry;

typedef ARRAY(Entry) EntryArray;

static const SetLayout *set_of(const PipelineLayout *layout, uint32_t set) {
    return set < layout->set_count ? layout->sets[set] : NULL;
}

// By number; at one number, the layout's binding and then the variables as declared.
static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    if (!a->variable || !b->variable) return !b->variable - !a->variable;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

static EntryArray entries_of_set(const UsedResource *resource) {
    EntryArray entries = {0};
    const SetLayout *set = set_of(resource->layout, resource->variable->set);
    for (uint32_t i = 0; set && i < set->binding_count; i++)
        ARRAY_PUSH(resource->arena, entries, (Entry){set->bindings[i].binding, &set->bindings[i]});
    EACH (const VariableUse, use, resource->stage->entry->uses, resource->stage->entry->use_count)
        if (uses_descriptor(use) && use->variable->set == resource->variable->set)
            ARRAY_PUSH(resource->arena, entries, (Entry){use->variable->binding, NULL, use->variable});
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    return entries;
}

static const char *spell_binding(Arena *arena, const LayoutBinding *binding) {
    if (!binding) return "-";
    const char *count = "";
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        count = arena_printf(arena, " of %u bytes", binding->count);
    else if (binding->count != 1)
        count = arena_printf(arena, "[%u]", binding->count);
    return arena_printf(arena, "%s%s for %s", descriptor_type_name(binding->type), count,
                        stage_names(arena, binding->stages));
}

static const char *binding_table(const UsedResource *resource) {
    // A row takes at most two entries.
    enum { REACH = 2 * (TABLE_CONTEXT_ROWS + 2) };
    Arena *arena = resource->arena;
    EntryArray entries = entries_of_set(resource);
    uint32_t marked = 0;
    while (entries.items[marked].variable != resource->variable) marked++;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "binding", arena_printf(arena, "%s stage", stage_name(resource->stage->kind)),
                  arena_printf(arena, "set %u of the layout", resource->variable->set), "");
    for (uint32_t i = marked - MIN(marked, REACH); i < MIN(entries.count, marked + REACH); i++) {
        const Entry *entry = &entries.items[i];
        if (entry->binding && i + 1 < entries.count && entry[1].number == entry->number) continue;
        table_add_row(&table, arena_printf(arena, "%u", entry->number),
                      entry->variable ? spell_resource(arena, resource->stage, entry->variable) : "-",
                      spell_binding(arena, find_binding_for(resource->layout, resource->variable->set,
                                                            entry->number, resource->stage->kind)),
                      i == marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}

// A binding that would suit the variable and that the stage does not use is likely the one that was meant.
static const char *suggest_spare_binding(const UsedResource *resource) {
    WordMap taken = {0};
    EACH (const VariableUse, use, resource->stage->entry->uses, resource->stage->entry->use_count)
        if (uses_descriptor(use))
            *word_map_at(resource->arena, &taken, pair_key(use->variable->set + 1, use->variable->binding)) =
                true;
    const LayoutBinding *spare = NULL;
    uint32_t spare_set = 0;
    for (uint32_t number = 0; number < resource->layout->set_count; number++) {
        const SetLayout *set = resource->layout->sets[number];
        if (!set) continue;
        EACH (const LayoutBinding, binding, set->bindings, set->binding_count) {
            if (!binding->count || !(binding->stages & resource->stage->kind) ||
                !descriptor_suits(binding->type, resource->variable) ||
                word_map_get(&taken, pair_key(number + 1, binding->binding)))
                continue;
            if (spare && (spare_set == resource->variable->set || number != resource->variable->set))
                continue;
            spare = binding;
            spare_set = number;
        }
    }
    if (!spare) return NULL;
    return arena_printf(resource->arena,
                        "set %u, binding %u of the layout is a %s that this stage does not use", spare_set,
                        spare->binding, descriptor_type_name(spare->type));
}

static COLD const char *describe_use(const UsedResource *resource) {
    return arena_printf(resource->arena, "the %s stage uses %s", stage_name(resource->stage->kind),
                        describe_resource(resource->arena, resource->stage, resource->variable));
}

#define RESOURCE_FAULT(resource, ...)                                                                        \
    FAULT(__VA_ARGS__, .vuid_of = create_info_name((resource)->match->kind), .stage = (resource)->stage,     \
          .variable = (resource)->variable, .opening = describe_use(resource),                               \
          .detail = binding_table(resource))

static uint32_t needed_count(const UsedResource *resource) {
    return MAX(descriptor_count(&resource->stage->specialization, resource->variable), 1);
}

static void report_missing(const UsedResource *resource) {
    const ShaderVariable *variable = resource->variable;
    uint32_t set_count = resource->layout->set_count;
    const char *help = suggest_spare_binding(resource);
    if (!help && natural_descriptor_type(variable) != VK_DESCRIPTOR_TYPE_MAX_ENUM)
        help = arena_printf(resource->arena, "add binding %u to set %u, with %u %s for %s", variable->binding,
                            variable->set, needed_count(resource),
                            name_of_VkDescriptorType(natural_descriptor_type(variable)),
                            name_of_VkShaderStageFlagBits(resource->stage->kind));
    if (variable->set >= set_count)
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_missing, .help = help),
                     ", but the layout has %u set%s", set_count, plural(set_count));
    else if (!set_of(resource->layout, variable->set))
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_missing, .help = help),
                     ", but that set of the layout is VK_NULL_HANDLE");
    else
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_missing, .help = help),
                     ", but the layout has no such binding");
}

static void report_wrong_type(const UsedResource *resource) {
    const char *needed = descriptor_type_name(natural_descriptor_type(resource->variable));
    const char *help = NULL;
    EACH (const VariableUse, use, resource->stage->entry->uses, resource->stage->entry->use_count) {
        const ShaderVariable *other = use->variable;
        if (!uses_descriptor(use) || other->set != resource->variable->set ||
            other->binding != resource->variable->binding ||
            !descriptor_suits(resource->binding->type, other))
            continue;
        StageResource fitting = {.stage = resource->stage, .variable = other},
                      own = {.stage = resource->stage, .variable = resource->variable};
        help = arena_printf(resource->arena, "%s has that binding too; %s",
                            describe_resource(resource->arena, resource->stage, other),
                            register_classes_differ(fitting, own)
                                ? register_shift_help(resource->arena, fitting, own)
                                : "give each its own");
    }
    if (!help) help = suggest_spare_binding(resource);
    if (!help)
        help =
            arena_printf(resource->arena, "make the binding's descriptorType VK_DESCRIPTOR_TYPE_%s", needed);
    report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_type_differs, .help = help),
                 " as %s, but the layout has %s there", needed,
                 descriptor_type_name(resource->binding->type));
}

static void report_short_count(const UsedResource *resource) {
    const ShaderType *type = resource->variable->type;
    uint32_t needed = needed_count(resource), given = resource->binding->count;
    const char *help = arena_printf(resource->arena, "raise descriptorCount to at least %u", needed);
    if (!type || !is_array_type(type))
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_missing, .help = help),
                     ", but the binding's descriptorCount is 0");
    else if (type->opcode == SpvOpTypeRuntimeArray)
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_count_short, .help = help),
                     ", but the binding's descriptorCount is 0");
    else
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_descriptor_count_short, .help = help),
                     " as an array of %u%s, but the binding's descriptorCount is %u", needed,
                     type->count.constant ? " after specialization" : "", given);
}

static void check_mutable_types(const UsedResource *resource) {
    const LayoutBinding *binding = resource->binding;
    if (!binding->mutable_type_count) return;
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count)
        if (descriptor_suits(*type, resource->variable)) return;
    Text listed = {.arena = resource->arena};
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count) {
        text_separate(&listed, ", ");
        text_append(&listed, descriptor_type_name(*type));
    }
    report_fault(resource->match, RESOURCE_FAULT(resource, &rule_mutable_type_unlisted),
                 " as %s, but the mutable binding can only hold %s",
                 descriptor_type_name(natural_descriptor_type(resource->variable)), text_string(&listed));
}

static void check_inline_block(const UsedResource *resource) {
    const ShaderType *type = resource->variable->type;
    if (type && is_array_type(type)) {
        report_fault(
            resource->match,
            RESOURCE_FAULT(resource, &rule_inline_block_arrayed,
                           .help = "declare one block, or make the binding an array of uniform buffers"),
            " as an array, but the layout has an inline uniform block there");
        return;
    }
    Block block = block_of(resource->stage, resource->use);
    for (uint32_t i = 0; i < block.member_count; i++) {
        ByteRange bytes = member_bytes(&block, i);
        // A shader may declare a long array and index only the part that is there.
        if (is_array_type(block.members[i].type)) bytes.end = bytes.start + 1;
        if (bytes.end <= resource->binding->count || !member_is_used(&block, i)) continue;
        report_fault(resource->match,
                     RESOURCE_FAULT(resource, &rule_inline_block_short,
                                    .help = arena_printf(resource->arena,
                                                         "the whole block needs a descriptorCount of %u",
                                                         saturate(round_up(block_bytes(&block).end, 4)))),
                     " and reads %s at byte %u, but the inline block has %u bytes",
                     describe_member(resource->arena, &block, i), bytes.start, resource->binding->count);
        return;
    }
}

static void check_resource(const UsedResource *resource) {
    const LayoutBinding *binding = resource->binding;
    if (!binding) {
        report_missing(resource);
        return;
    }
    bool is_inline = binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    // The other members of a binding with no descriptors are ignored.
    if (binding->count && !(binding->stages & resource->stage->kind))
        report_fault(
            resource->match,
            RESOURCE_FAULT(resource, &rule_descriptor_stage_missing,
                           .help = arena_printf(resource->arena, "add %s to the binding's stageFlags",
                                                name_of_VkShaderStageFlagBits(resource->stage->kind))),
            ", but the binding's stageFlags has only %s", stage_names(resource->arena, binding->stages));
    else if (binding->count && binding->type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT &&
             !descriptor_suits(binding->type, resource->variable))
        report_wrong_type(resource);
    else if (binding->count && is_inline)
        check_inline_block(resource);
    else if (binding->count < needed_count(resource))
        report_short_count(resource);
    else if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        check_mutable_types(resource);
}

void check_descriptors(const Match *match, const Stage *stage, const PipelineLayout *layout) {
    // Each finding walks the stage's variables for its table, so their number is bounded.
    enum { FINDINGS_PER_STAGE = 64 };
    const uint32_t limit = match->findings->list.count + FINDINGS_PER_STAGE;
    bool has_ycbcr = false;
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        if (!uses_descriptor(use)) continue;
        if (match->findings->list.count >= limit ||
            findings_would_drop(match->findings, &rule_descriptor_missing))
            break;
        const LayoutBinding *binding =
            find_binding_for(layout, use->variable->set, use->variable->binding, stage->kind);
        check_resource(&(UsedResource){match, match->arena, stage, layout, use, use->variable, binding});
        has_ycbcr |= binding && binding->has_ycbcr_sampler;
    }
    if (has_ycbcr) check_ycbcr_samplers(match, stage, layout);
}
