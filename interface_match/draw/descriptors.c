// "Descriptor Set Binding", on validity: a descriptor that is used exists, is written, and its object lives.
#include "draw_rules.h"
#include "interface_match/draw/access_traits.h"
#include "interface_match/draw/descriptor_report.h"
#include "interface_match/draw/wording.h"
#include "interface_match/passed_checks.h"
#include "interface_match/resources/resource_kind.h"

Misfits misfits_that_count(const DescriptorNeed *need, Misfits misfits, Certainty certainty) {
    if (certainty == SURELY_RUNS) return misfits;
    Misfits counted = need->flags & NEED_IS_STATIC ? MISFITS_OF_VALIDITY : 0;
    if (certainty == MAY_RUN && !(need->flags & NEED_ONLY_IF_SURE)) counted = ~MISFIT_PAST_COUNT;
    return misfits & counted;
}

uint64_t descriptor_fault_key(const DescriptorFault *fault) {
    const DescriptorNeed *need = fault->use.need;
    const Descriptor *descriptor = descriptor_at(fault->set, need, fault->use.element);
    bool is_short = fault->misfits & (MISFIT_RANGE | MISFIT_PACKED);
    uint64_t parts[] = {(uint64_t)need->set << 32 | need->first, is_short ? MISFIT_RANGE : fault->misfits,
                        need->element.constant, 0};
    if (!is_short && !(fault->misfits & (MISFITS_OF_VALIDITY | MISFIT_PAST_COUNT)) &&
        need->flags & NEED_RESOURCE)
        parts[3] = descriptor->resource->facts.format;
    return key_with_bytes(1, parts, sizeof parts);
}

const char *describe_descriptor(Arena *arena, const DescriptorFault *fault) {
    const DescriptorNeed *need = fault->use.need;
    const char *resource = describe_resource(arena, need->stage, need->variable);
    if (!is_array_type(need->variable->type) || need->flags & NEED_ANY_ELEMENT) return resource;
    return arena_printf(arena, "element %u of %s", fault->use.element, resource);
}

Fault descriptor_site(const DescriptorFault *fault, const Rule *rule, uint32_t vuid, const char *help) {
    const DescriptorNeed *need = fault->use.need;
    Fault site = {.rule = rule, .vuid = vuid, .stage = need->stage, .variable = need->variable, .help = help};
    if (need->access && need->access->origin.source &&
        (need->depends_on_push || !need->variable->origin.source))
        site.origin = need->access->origin;
    return site;
}

static void report_past_count(const Match *match, const DescriptorFault *fault) {
    Arena *arena = match->arena;
    const DescriptorNeed *need = fault->use.need;
    uint32_t count =
        MIN(need->count, fault->set->descriptor_count - MIN(need->first, fault->set->descriptor_count));
    bool is_marker = fault->use.element > INT32_MAX;
    Fault site =
        descriptor_site(fault, &rule_descriptor_index_past_count, 0,
                        is_marker ? "if this value stands for no descriptor, test for it before the access"
                        : count < need->count
                            ? "allocate the set with a larger variable descriptor count, or use a lower index"
                            : "use a lower index, or give the binding more descriptors");
    report_fault(match, &site, "the %s stage indexes %s with %s%s, but %s has %u descriptor%s there",
                 stage_name(need->stage->kind), describe_resource(arena, need->stage, need->variable),
                 is_marker ? arena_printf(arena, "%d", (int32_t)fault->use.element)
                           : arena_printf(arena, "%u", fault->use.element),
                 describe_formula(arena, &need->element, need->stage),
                 describe_object(arena, "set", fault->set_name), count, plural(count));
}

// Such as "the fragment stage uses `albedo` (set 0, binding 1)".
static const char *describe_use(Arena *arena, const DescriptorFault *fault) {
    const DescriptorNeed *need = fault->use.need;
    const char *choice =
        need->element.term == TERM_UNKNOWN
            ? ""
            : arena_printf(
                  arena, ", chosen by the pushed %s",
                  describe_push_words(arena, need->stage, pushed_words_of(need->stage, &need->element)));
    return arena_printf(arena, "the %s stage uses %s%s", stage_name(need->stage->kind),
                        describe_descriptor(arena, fault), choice);
}

static void report_unwritten(const Match *match, const DescriptorFault *fault) {
    Arena *arena = match->arena;
    const DescriptorNeed *need = fault->use.need;
    bool is_pushed = fault->set->layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT;
    const char *help = arena_printf(arena, "%s a %s to dstBinding %u, dstArrayElement %u before the %s",
                                    is_pushed ? "push" : "write",
                                    descriptor_type_name(need->binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT
                                                             ? natural_descriptor_type(need->variable)
                                                             : need->binding->type),
                                    need->variable->binding, fault->use.element,
                                    is_pushed                          ? "command"
                                    : need->flags & NEED_AT_SUBMISSION ? "command buffer is submitted"
                                                                       : "set is bound");
    Fault site = descriptor_site(fault, &rule_descriptor_not_written, 0, help);
    report_fault(match, &site, "%s, but %s %s", describe_use(arena, fault),
                 need->flags & NEED_ANY_ELEMENT ? "no descriptor of that binding was ever"
                                                : "that descriptor was never",
                 is_pushed
                     ? "pushed"
                     : arena_printf(arena, "written in %s", describe_object(arena, "set", fault->set_name)));
}

static void report_active_type(const Match *match, const DescriptorFault *fault,
                               const Descriptor *descriptor) {
    Arena *arena = match->arena;
    const char *wanted = descriptor_type_name(natural_descriptor_type(fault->use.need->variable));
    bool is_core = descriptor->type <= descriptor_type_code(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
    Fault site = descriptor_site(fault, &rule_descriptor_active_type_differs, 0,
                                 arena_printf(arena, "write a %s there", wanted));
    report_fault(match, &site, "%s as a %s, but the mutable descriptor holds %s %s",
                 describe_use(arena, fault), wanted, is_core ? "a" : "another",
                 is_core ? descriptor_type_name((VkDescriptorType)(descriptor->type - 1)) : "type");
}

static void report_destroyed(const Match *match, const DescriptorFault *fault) {
    Arena *arena = match->arena;
    const ShaderType *image = image_type_of(fault->use.need->variable);
    const char *object = describe_object(arena, image ? "view" : "buffer", fault->resource_name);
    if (fault->misfits & MISFIT_SAMPLER_DESTROYED)
        object = describe_object(arena, "sampler", fault->sampler_name);
    if (fault->misfits & MISFIT_PARENT_DESTROYED)
        object = arena_printf(arena, "%s of %s",
                              describe_object(arena,
                                              image && image->image.dim == SpvDimBuffer ? "buffer" : "image",
                                              fault->parent_name),
                              object);
    Fault site = descriptor_site(fault, &rule_descriptor_object_destroyed, 0,
                                 "write the descriptor again whenever its object is replaced");
    report_fault(match, &site, "%s, but %s has been destroyed", describe_use(arena, fault), object);
}

void report_descriptor_fault(const Match *match, const DescriptorFault *fault) {
    const Descriptor *descriptor = descriptor_at(fault->set, fault->use.need, fault->use.element);
    if (fault->misfits & MISFIT_PAST_COUNT)
        report_past_count(match, fault);
    else if (fault->misfits & MISFIT_UNWRITTEN)
        report_unwritten(match, fault);
    else if (fault->misfits & MISFIT_TYPE)
        report_active_type(match, fault, descriptor);
    else if (fault->misfits & MISFITS_OF_VALIDITY)
        report_destroyed(match, fault);
    else if (fault->misfits & (MISFIT_RANGE | MISFIT_PACKED))
        report_short_range(match, fault, descriptor);
    else
        report_image_misfits(match, fault, descriptor);
}
