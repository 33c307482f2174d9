#include "interface_match/resources/block_layout.h"

#include "shader_val/specialize/spelling.h"

Block block_of(const Stage *stage, const VariableUse *use) {
    Block block = {.stage = stage, .use = use, .type = without_arrays(use->variable->type)};
    if (block.type && block.type->opcode == SpvOpTypeStruct) {
        block.members = block.type->members;
        block.member_count = block.type->count.fixed;
    }
    return block;
}

ByteRange member_bytes(const Block *block, uint32_t index) {
    const ShaderMember *member = &block->members[index];
    uint32_t start = member->qualifiers.offset == ABSENT ? 0 : member->qualifiers.offset;
    return (ByteRange){start, saturate((uint64_t)start + member_size(&block->stage->specialization, member))};
}

ByteRange block_bytes(const Block *block) {
    ByteRange all = {block->member_count ? UINT32_MAX : 0, 0};
    for (uint32_t i = 0; i < block->member_count; i++) {
        ByteRange bytes = member_bytes(block, i);
        all = (ByteRange){MIN(all.start, bytes.start), MAX(all.end, bytes.end)};
    }
    return all;
}

ByteRange push_range_bytes(const Block *block) {
    ByteRange bytes = block_bytes(block);
    uint32_t start = bytes.start / 4 * 4;
    return (ByteRange){start, saturate(round_up(MAX(bytes.end, (uint64_t)start + 1), 4))};
}

uint32_t c_struct_size(const Specialization *specialization, const ShaderType *type) {
    TypeMeasure measure = type ? measure_type(specialization, type) : (TypeMeasure){0};
    return saturate(round_up(measure.captured_size, measure.has_wide_scalar ? 8 : 1));
}

bool member_is_used(const Block *block, uint32_t index) {
    return use_reads(block->use, index) || use_writes(block->use, index);
}

const char *describe_member(Arena *arena, const Block *block, uint32_t index) {
    const char *name = block->members[index].name;
    return name && *name ? arena_printf(arena, "`%s`", name) : arena_printf(arena, "member %u", index);
}

const char *spell_member(Arena *arena, const Block *block, uint32_t index) {
    const ShaderMember *member = &block->members[index];
    return spell_declaration(arena, &block->stage->specialization, member->type, member->name);
}

const char *spell_bytes(Arena *arena, ByteRange bytes) {
    if (bytes.end <= bytes.start) return arena_printf(arena, "%u on", bytes.start);
    return arena_printf(arena, "%u to %u", bytes.start, bytes.end - 1);
}
