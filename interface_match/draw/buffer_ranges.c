// A buffer's bound range against the part of its block that is accessed.
#include "draw_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/draw/descriptor_report.h"
#include "interface_match/draw/wording.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/resource_kind.h"
#include "shader_val/module/source_language.h"

static const VariableUse *use_of(const Stage *stage, const ShaderVariable *variable) {
    const VariableUse *use = stage->entry->uses;
    while (use->variable != variable) use++;
    return use;
}

static const char *member_table(Arena *arena, const Block *block, const DescriptorFault *fault,
                                uint32_t range) {
    if (!block->member_count) return NULL;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(
        &table, "offset", "member",
        arena_printf(arena, "%s, range %u", describe_object(arena, "buffer", fault->resource_name), range),
        "");
    for (uint32_t i = 0; i < block->member_count; i++) {
        ByteRange bytes = member_bytes(block, i);
        bool is_marked = i == fault->use.need->access->member;
        const char *verdict = bytes.start >= range             ? "outside"
                              : bytes.end > range || is_marked ? "partly outside"
                                                               : "inside";
        table_add_row(&table, arena_printf(arena, "%u", bytes.start), spell_member(arena, block, i), verdict,
                      is_marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}

static const char *range_help(Arena *arena, const Block *block, const DescriptorFault *fault,
                              uint32_t range) {
    const DescriptorNeed *need = fault->use.need;
    uint32_t size = block_bytes(block).end, language = need->stage->reflection->source_language;
    bool is_uniform = natural_descriptor_type(need->variable) == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (range < size && range == c_struct_size(&need->stage->specialization, block->type))
        return arena_printf(arena, "%u bytes is this block packed as a C struct; under %s it takes %u", range,
                            is_uniform ? in_language(language, "std140", "a constant buffer's packing")
                                       : in_language(language, "std430", "a structured buffer's packing"),
                            size);
    if (need->offset.term != TERM_UNKNOWN) return "use a lower index, or bind a larger range";
    return arena_printf(arena, "bind a range of at least %u bytes, of a buffer that has them",
                        MAX(size, fault->use.bytes));
}

void report_short_range(const Match *match, const DescriptorFault *fault, const Descriptor *descriptor) {
    Arena *arena = match->arena;
    const DescriptorNeed *need = fault->use.need;
    const Stage *stage = need->stage;
    Block block = block_of(stage, use_of(stage, need->variable));
    bool is_uniform = natural_descriptor_type(need->variable) == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    bool is_robust = match->device->features.robustBufferAccess ||
                     (is_uniform ? stage->has_robust_uniform_buffers : stage->has_robust_storage_buffers);
    bool is_object = need->needs->program->kind == PROGRAM_SHADER_OBJECT;
    const char *help = range_help(arena, &block, fault, descriptor->range);
    Fault site =
        is_robust || fault->certainty != SURELY_RUNS || !(fault->misfits & MISFIT_RANGE)
            ? descriptor_site(fault, &rule_buffer_range_short, 0, help)
            : descriptor_site(fault, &rule_buffer_access_outside_range,
                              is_object ? (is_uniform ? 8612 : 8613) : (is_uniform ? 6935 : 6936), help);
    site.detail = member_table(arena, &block, fault, descriptor->range);
    uint32_t member = need->access->member;
    const char *accessed = describe_block_member(arena, &block, member);
    const char *place = arena_printf(arena, "set %u, binding %u", need->set, need->variable->binding);
    if (is_array_type(need->variable->type))
        place = arena_printf(arena, "%s, element %u", place, fault->use.element);
    if (need->offset.term != TERM_UNKNOWN)
        report_fault(match, &site, "%s is accessed by an index%s, outside the %u bytes that are bound to %s",
                     accessed, describe_formula(arena, &need->offset, stage), descriptor->range, place);
    else
        report_fault(match, &site, "%s lies %soutside the range that is bound to %s", accessed,
                     member >= block.member_count || member_bytes(&block, member).start < descriptor->range
                         ? "partly "
                         : "",
                     place);
}
