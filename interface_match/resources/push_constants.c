// A stage's push constant block against the ranges of a layout.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/parts.h"
#include "resources_rules.h"
#include "shader_val/specialize/spelling.h"

static ByteRange range_bytes(const VkPushConstantRange *range) {
    return (ByteRange){range->offset, saturate((uint64_t)range->offset + range->size)};
}

static bool is_inside(ByteRange inner, ByteRange outer) {
    return inner.start == inner.end || (inner.start >= outer.start && inner.end <= outer.end);
}

static const char *range_that_fits(Arena *arena, const Block *block) {
    ByteRange bytes = push_range_bytes(block);
    return arena_printf(arena, "a range with offset %u and size %u", bytes.start, bytes.end - bytes.start);
}

static const char *describe_block(Arena *arena, const Block *block) {
    const char *name = variable_name(block->use->variable);
    return name ? arena_printf(arena, "push constant block `%s`", name) : "push constant block";
}

#define BLOCK_FAULT(match, block, ...)                                                                       \
    FAULT(__VA_ARGS__, .vuid_of = create_info_name((match)->kind), .stage = (block)->stage,                  \
          .variable = (block)->use->variable)

static void report_missing_range(const Match *match, const Block *block, const PipelineLayout *layout) {
    Arena *arena = match->arena;

    Table table = {.arena = arena, .columns = 2};
    table_add_row(&table, "bytes", "stages of the layout's range");
    const char *flag = name_of_VkShaderStageFlagBits(block->stage->kind);
    const char *help = arena_printf(arena, "add %s for %s", range_that_fits(arena, block), flag);
    EACH (const VkPushConstantRange, range, layout->push_ranges, MIN(layout->push_range_count, 32)) {
        table_add_row(&table, spell_bytes(arena, range_bytes(range)), stage_names(arena, range->stageFlags));
        if (is_inside(block_bytes(block), range_bytes(range)))
            help = arena_printf(arena, "add %s to the stageFlags of the range at offset %u", flag,
                                range->offset);
    }
    const char *ranges = layout->push_range_count ? table_render(&table) : NULL;
    report_fault(match, BLOCK_FAULT(match, block, &rule_push_range_missing, .detail = ranges, .help = help),
                 "the %s stage uses its %s, but the layout has %s", stage_name(block->stage->kind),
                 describe_block(arena, block), ranges ? "no range for that stage" : "no push constant range");
}

static const char *member_table(Arena *arena, const Block *block, ByteRange range, uint32_t marked) {
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "bytes", "member", arena_printf(arena, "range %s", spell_bytes(arena, range)), "");
    for (uint32_t i = 0; i < block->member_count; i++) {
        ByteRange bytes = member_bytes(block, i);
        const char *verdict = is_inside(bytes, range)    ? "inside"
                              : member_is_used(block, i) ? "outside"
                                                         : "outside, unused";
        table_add_row(&table, spell_bytes(arena, bytes), spell_member(arena, block, i), verdict,
                      i == marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}

// The first used member that lies outside, or else the first unused one; ABSENT if all are inside.
static uint32_t member_outside(const Block *block, ByteRange range) {
    uint32_t found = ABSENT;
    for (uint32_t i = 0; i < block->member_count; i++) {
        if (is_inside(member_bytes(block, i), range)) continue;
        if (member_is_used(block, i)) return i;
        found = MIN(found, i);
    }
    return found;
}

static void check_inside_range(const Match *match, const Block *block, ByteRange range) {
    Arena *arena = match->arena;
    uint32_t member = member_outside(block, range);
    if (member == ABSENT) return;
    bool is_used = member_is_used(block, member);
    const char *help =
        arena_printf(arena, "the block needs %s%s", range_that_fits(arena, block),
                     is_used ? "" : "; or declare only the used members, with explicit offsets");
    report_fault(match,
                 BLOCK_FAULT(match, block, &rule_push_block_outside_range,
                             .detail = member_table(arena, block, range, member), .help = help),
                 "%s of the %s stage's %s takes bytes %s, but the stage's range covers bytes %s%s",
                 describe_member(arena, block, member), stage_name(block->stage->kind),
                 describe_block(arena, block), spell_bytes(arena, member_bytes(block, member)),
                 spell_bytes(arena, range),
                 is_used ? "" : "; what lies outside is unused, but the whole block must fit");
}

void check_push_constants(const Match *match, const Stage *stage, const PipelineLayout *layout) {
    const VariableUse *use = push_block_of(stage);
    if (!use) return;
    Block block = block_of(stage, use);
    // Several ranges for one stage are the layout's fault, and are reported with it.
    ByteRange covered = {UINT32_MAX, 0};
    EACH (const VkPushConstantRange, range, layout->push_ranges, layout->push_range_count)
        if (range->stageFlags & stage->kind)
            covered =
                (ByteRange){MIN(covered.start, range->offset), MAX(covered.end, range_bytes(range).end)};
    if (covered.start > covered.end)
        report_missing_range(match, &block, layout);
    else if (!declares_capability(stage->reflection, SpvCapabilityPushConstantBanksNV)) // which moves blocks
        check_inside_range(match, &block, covered);
}
