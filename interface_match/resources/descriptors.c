// A stage's resource variables against the bindings of a layout.
#include "base/word_map.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/mention.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/subjects.h"
#include "resources_rules.h"

#include <stdlib.h>

// One variable that a stage uses, and what the layout has in its place.
typedef struct Demand {
    const Match *match;
    Arena *arena;
    const Stage *stage;
    const PipelineLayout *layout;
    const VariableUse *use;
    const ShaderVariable *variable;
    const LayoutBinding *binding; // may be NULL
} Demand;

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

static EntryArray entries_of_set(const Demand *demand) {
    EntryArray entries = {0};
    const SetLayout *set = set_of(demand->layout, demand->variable->set);
    for (uint32_t i = 0; set && i < set->binding_count; i++)
        ARRAY_PUSH(demand->arena, entries, (Entry){set->bindings[i].binding, &set->bindings[i]});
    EACH (const VariableUse, use, demand->stage->entry->uses, demand->stage->entry->use_count)
        if (uses_descriptor(use) && use->variable->set == demand->variable->set)
            ARRAY_PUSH(demand->arena, entries, (Entry){use->variable->binding, NULL, use->variable});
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

static const char *binding_table(const Demand *demand) {
    // A row takes at most two entries.
    enum { REACH = 2 * (TABLE_CONTEXT_ROWS + 2) };
    Arena *arena = demand->arena;
    EntryArray entries = entries_of_set(demand);
    uint32_t marked = 0;
    while (entries.items[marked].variable != demand->variable) marked++;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "binding", arena_printf(arena, "%s stage", stage_name(demand->stage->kind)),
                  arena_printf(arena, "set %u of the layout", demand->variable->set), "");
    for (uint32_t i = marked - MIN(marked, REACH); i < MIN(entries.count, marked + REACH); i++) {
        const Entry *entry = &entries.items[i];
        if (entry->binding && i + 1 < entries.count && entry[1].number == entry->number) continue;
        table_add_row(&table, arena_printf(arena, "%u", entry->number),
                      entry->variable ? spell_resource(arena, demand->stage, entry->variable) : "-",
                      spell_binding(arena, find_binding_for(demand->layout, demand->variable->set,
                                                            entry->number, demand->stage->kind)),
                      i == marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}

// A binding that would suit the variable and that the stage does not use is likely the one that was meant.
static const char *suggest_spare_binding(const Demand *demand) {
    WordMap taken = {0};
    EACH (const VariableUse, use, demand->stage->entry->uses, demand->stage->entry->use_count)
        if (uses_descriptor(use))
            *word_map_at(demand->arena, &taken, pair_key(use->variable->set + 1, use->variable->binding)) =
                true;
    const LayoutBinding *spare = NULL;
    uint32_t spare_set = 0;
    for (uint32_t number = 0; number < demand->layout->set_count; number++) {
        const SetLayout *set = demand->layout->sets[number];
        if (!set) continue;
        EACH (const LayoutBinding, binding, set->bindings, set->binding_count) {
            if (!binding->count || !(binding->stages & demand->stage->kind) ||
                !descriptor_suits(binding->type, demand->variable) ||
                word_map_get(&taken, pair_key(number + 1, binding->binding)))
                continue;
            if (spare && (spare_set == demand->variable->set || number != demand->variable->set)) continue;
            spare = binding;
            spare_set = number;
        }
    }
    if (!spare) return NULL;
    return arena_printf(demand->arena,
                        "set %u, binding %u of the layout is a %s that this stage does not use", spare_set,
                        spare->binding, descriptor_type_name(spare->type));
}

static COLD const char *describe_use(const Demand *demand) {
    return arena_printf(demand->arena, "the %s stage uses %s", stage_name(demand->stage->kind),
                        describe_resource(demand->arena, demand->stage, demand->variable));
}

#define RESOURCE_FAULT(demand, ...)                                                                          \
    FAULT(__VA_ARGS__, .vuid_of = route_subject((demand)->match->route), .stage = (demand)->stage,           \
          .variable = (demand)->variable, .opening = describe_use(demand), .detail = binding_table(demand))

static uint32_t needed_count(const Demand *demand) {
    return MAX(descriptor_count(&demand->stage->specialization, demand->variable), 1);
}

static void report_missing(const Demand *demand) {
    const ShaderVariable *variable = demand->variable;
    uint32_t set_count = demand->layout->set_count;
    const char *help = suggest_spare_binding(demand);
    if (!help && natural_descriptor_type(variable) != VK_DESCRIPTOR_TYPE_MAX_ENUM)
        help = arena_printf(demand->arena, "add binding %u to set %u, with %u %s for %s", variable->binding,
                            variable->set, needed_count(demand),
                            name_of_VkDescriptorType(natural_descriptor_type(variable)),
                            name_of_VkShaderStageFlagBits(demand->stage->kind));
    if (variable->set >= set_count)
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_missing, .help = help),
                     ", but the layout has %u set%s", set_count, plural(set_count));
    else if (!set_of(demand->layout, variable->set))
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_missing, .help = help),
                     ", but that set of the layout is VK_NULL_HANDLE");
    else
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_missing, .help = help),
                     ", but the layout has no such binding");
}

static void report_wrong_type(const Demand *demand) {
    const char *needed = descriptor_type_name(natural_descriptor_type(demand->variable));
    const char *help = NULL;
    EACH (const VariableUse, use, demand->stage->entry->uses, demand->stage->entry->use_count) {
        const ShaderVariable *other = use->variable;
        if (uses_descriptor(use) && other->set == demand->variable->set &&
            other->binding == demand->variable->binding && descriptor_suits(demand->binding->type, other))
            help = arena_printf(demand->arena, "%s has that binding too; give each its own",
                                describe_resource(demand->arena, demand->stage, other));
    }
    if (!help) help = suggest_spare_binding(demand);
    if (!help)
        help = arena_printf(demand->arena, "make the binding's descriptorType VK_DESCRIPTOR_TYPE_%s", needed);
    report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_type_differs, .help = help),
                 " as %s, but the layout has %s there", needed, descriptor_type_name(demand->binding->type));
}

static void report_short_count(const Demand *demand) {
    const ShaderType *type = demand->variable->type;
    uint32_t needed = needed_count(demand), given = demand->binding->count;
    const char *help = arena_printf(demand->arena, "raise descriptorCount to at least %u", needed);
    if (!type || !is_array_type(type))
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_missing, .help = help),
                     ", but the binding's descriptorCount is 0");
    else if (type->opcode == SpvOpTypeRuntimeArray)
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_count_short, .help = help),
                     ", but the binding's descriptorCount is 0");
    else
        report_fault(demand->match, RESOURCE_FAULT(demand, &rule_descriptor_count_short, .help = help),
                     " as an array of %u%s, but the binding's descriptorCount is %u", needed,
                     type->count.constant ? " after specialization" : "", given);
}

static void check_mutable_types(const Demand *demand) {
    const LayoutBinding *binding = demand->binding;
    if (!binding->mutable_type_count) return;
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count)
        if (descriptor_suits(*type, demand->variable)) return;
    Text listed = {.arena = demand->arena};
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count) {
        text_separate(&listed, ", ");
        text_append(&listed, descriptor_type_name(*type));
    }
    report_fault(demand->match, RESOURCE_FAULT(demand, &rule_mutable_type_unlisted),
                 " as %s, but the mutable binding can only hold %s",
                 descriptor_type_name(natural_descriptor_type(demand->variable)), text_string(&listed));
}

static void check_inline_block(const Demand *demand) {
    const ShaderType *type = demand->variable->type;
    if (type && is_array_type(type)) {
        report_fault(
            demand->match,
            RESOURCE_FAULT(demand, &rule_inline_block_arrayed,
                           .help = "declare one block, or make the binding an array of uniform buffers"),
            " as an array, but the layout has an inline uniform block there");
        return;
    }
    Block block = block_of(demand->stage, demand->use);
    for (uint32_t i = 0; i < block.member_count; i++) {
        ByteRange bytes = member_bytes(&block, i);
        // A shader may declare a long array and index only the part that is there.
        if (is_array_type(block.members[i].type)) bytes.end = bytes.start + 1;
        if (bytes.end <= demand->binding->count || !member_is_used(&block, i)) continue;
        report_fault(demand->match,
                     RESOURCE_FAULT(demand, &rule_inline_block_short,
                                    .help = arena_printf(demand->arena,
                                                         "the whole block needs a descriptorCount of %u",
                                                         saturate(round_up(block_bytes(&block).end, 4)))),
                     " and reads %s at byte %u, but the inline block has %u bytes",
                     describe_member(demand->arena, &block, i), bytes.start, demand->binding->count);
        return;
    }
}

static void check_demand(const Demand *demand) {
    const LayoutBinding *binding = demand->binding;
    if (!binding) {
        report_missing(demand);
        return;
    }
    bool is_inline = binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    // The other members of a binding with no descriptors are ignored.
    if (binding->count && !(binding->stages & demand->stage->kind))
        report_fault(demand->match,
                     RESOURCE_FAULT(demand, &rule_descriptor_stage_missing,
                                    .help = arena_printf(demand->arena, "add %s to the binding's stageFlags",
                                                         name_of_VkShaderStageFlagBits(demand->stage->kind))),
                     ", but the binding's stageFlags has only %s",
                     stage_names(demand->arena, binding->stages));
    else if (binding->count && binding->type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT &&
             !descriptor_suits(binding->type, demand->variable))
        report_wrong_type(demand);
    else if (binding->count && is_inline)
        check_inline_block(demand);
    else if (binding->count < needed_count(demand))
        report_short_count(demand);
    else if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        check_mutable_types(demand);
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
        check_demand(&(Demand){match, match->arena, stage, layout, use, use->variable, binding});
        has_ycbcr |= binding && binding->has_ycbcr_sampler;
    }
    if (has_ycbcr) check_ycbcr_samplers(match, stage, layout);
}
