// "Push Constant Updates".
#include "interface_match/draw/pushed_words.h"

#include "draw_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/draw/wording.h"
#include "interface_match/fault.h"
#include "interface_match/layout/compatibility.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/resource_kind.h"

void change_push_layout(PushedWords *pushed, uint64_t key, const PipelineLayout *layout) {
    for (uint64_t words = pushed->words; words; words &= words - 1)
        pushed->earlier_keys[lowest_set_bit(words)] = pushed->key;
    pushed->earlier_words |= pushed->words;
    pushed->words = 0;
    pushed->key = key;
    pushed->layout = layout;
}

// `invocation` is NULL for every access.
static uint64_t words_read(const Stage *stage, const Invocation *invocation) {
    const ResourceAccesses *accesses = stage->entry ? stage->entry->resource_accesses : NULL;
    uint64_t words = accesses && (!invocation || invocation->runs) ? accesses->push_words : 0;
    EACH (const ResourceAccess, access, accesses ? accesses->items : NULL, accesses->count)
        if (access->variable && access->variable->storage_class == SpvStorageClassPushConstant &&
            (!invocation || certainty_of_access(stage, access, invocation) != NEVER_RUNS))
            words |= access->push_words;
    return words;
}

uint64_t missing_push_words(const PushedWords *pushed, const DrawNeeds *needs, const Invocation *invocation) {
    uint64_t missing =
        needs->push_words & ~(!pushed->key || pushed->key == needs->push_key ? pushed->words : 0);
    for (uint64_t words = missing & pushed->earlier_words & ~pushed->words; words; words &= words - 1) {
        uint64_t key = pushed->earlier_keys[lowest_set_bit(words)];
        if (!key || key == needs->push_key) missing &= ~((uint64_t)1 << lowest_set_bit(words));
    }
    if (!missing) return 0;
    uint64_t read = 0;
    EACH (const Stage, stage, needs->program->stages, needs->program->stage_count)
        read |= words_read(stage, invocation);
    return missing & read;
}

static const char *member_table(Arena *arena, const Block *block, uint64_t pushed, uint64_t missing) {
    if (!block->member_count) return NULL;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "bytes", "member", "pushed", "");
    for (uint32_t i = 0; i < block->member_count; i++) {
        uint64_t words = push_words_of_member(block, i);
        table_add_row(&table, spell_bytes(arena, member_bytes(block, i)), spell_member(arena, block, i),
                      !(words & ~pushed) ? "yes"
                      : words & pushed   ? "in part"
                                         : "no",
                      words & missing ? HERE : "");
    }
    return table_render_near_mark(&table);
}

static const char *push_help(Arena *arena, const Block *block, const char *command, uint64_t pushed,
                             uint64_t missing) {
    uint32_t packed = c_struct_size(&block->stage->specialization, block->type),
             size = block_bytes(block).end;
    if (packed && packed < size && pushed == push_word_mask(0, packed))
        return arena_printf(
            arena, "%u bytes is this block packed as a C struct; as the shader lays it out it takes %u",
            packed, size);
    return arena_printf(arena, "push bytes %s with %s, in this command buffer",
                        spell_push_bytes(arena, missing), command);
}

static void report_in_stage(const Match *match, const PushedWords *pushed, const DrawNeeds *needs,
                            const Stage *stage, uint64_t missing) {
    Arena *arena = match->arena;
    Block block = block_of(stage, push_block_of(stage));
    uint64_t any = pushed->words | pushed->earlier_words;
    bool uses_heaps = needs->push_key == PUSH_DATA_KEY;
    Fault fault = {.stage = stage,
                   .variable = block.use->variable,
                   .opening = arena_printf(arena, "the %s stage reads %s, but ", stage_name(stage->kind),
                                           describe_push_words(arena, stage, missing))};
    if (missing & any && !uses_heaps) {
        const char *difference =
            missing & pushed->words && pushed->layout
                ? push_range_difference(arena, (NamedLayout){"the shaders' layout", needs->program->layout},
                                        (NamedLayout){"the layout of the push", pushed->layout})
                : NULL;
        fault.rule = &rule_push_layout_incompatible;
        fault.help = "push them again, with a layout that has the shaders' push constant ranges";
        report_fault(match, &fault, "bytes %s were pushed with an incompatible layout%s%s",
                     spell_push_bytes(arena, missing & any), difference ? ": " : "",
                     difference ? difference : "");
        return;
    }
    if (uses_heaps) any &= ~missing;
    // maintenance4 says that "push constants do not have to be initialized".
    fault.rule = !uses_heaps && match->device->features.maintenance4 ? &rule_push_constant_undefined
                                                                     : &rule_push_constant_not_set;
    if (fault.rule == &rule_push_constant_not_set) fault.vuid = uses_heaps ? 11376 : 8602;
    fault.detail = any ? member_table(arena, &block, any, missing) : NULL;
    fault.help =
        push_help(arena, &block, uses_heaps ? "vkCmdPushDataEXT" : "vkCmdPushConstants", any, missing);
    if (any)
        report_fault(match, &fault, "only bytes %s were pushed", spell_push_bytes(arena, any));
    else
        report_fault(match, &fault, "nothing was pushed%s", uses_heaps ? " as data" : "");
}

void report_missing_push_words(const Match *match, const PushedWords *pushed, const DrawNeeds *needs,
                               uint64_t missing) {
    EACH (const Stage, stage, needs->program->stages, needs->program->stage_count) {
        uint64_t own = missing & words_read(stage, NULL);
        if (!own || !push_block_of(stage)) continue;
        report_in_stage(match, pushed, needs, stage, own);
        return;
    }
}
