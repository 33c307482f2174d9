#include "interface_match/draw/wording.h"

#include "interface_match/device/device.h"
#include "interface_match/resources/resource_kind.h"
#include "shader_val/specialize/spelling.h"
#include "shader_val/specialize/terms.h"

enum { LISTED_MEMBER_LIMIT = 4 };

const char *describe_object(Arena *arena, const char *noun, const char *name) {
    return name ? arena_printf(arena, "%s \"%s\"", noun, printable(arena, name))
                : arena_printf(arena, "the %s", noun);
}

const char *describe_block_member(Arena *arena, const Block *block, uint32_t member) {
    const ShaderVariable *variable = block->use->variable;
    const char *whole = describe_variable(arena, &block->stage->specialization, variable);
    if (member >= block->member_count) return whole;
    const char *name = block->members[member].name;
    if (!name || !*name) return arena_printf(arena, "member %u of %s", member, whole);
    return variable->name && *variable->name ? arena_printf(arena, "`%s.%s`", variable->name, name)
                                             : arena_printf(arena, "`%s`", name);
}

uint64_t push_words_of_member(const Block *block, uint32_t member) {
    ByteRange bytes = member_bytes(block, member);
    return push_word_mask(bytes.start, bytes.end - bytes.start);
}

const char *describe_push_words(Arena *arena, const Stage *stage, uint64_t words) {
    const VariableUse *use = push_block_of(stage);
    Block block = use ? block_of(stage, use) : (Block){0};
    uint32_t total = 0, listed = 0;
    for (uint32_t i = 0; i < block.member_count; i++) total += (push_words_of_member(&block, i) & words) != 0;
    if (!total) return arena_printf(arena, "bytes %s", spell_push_bytes(arena, words));
    Text list = {.arena = arena};
    for (uint32_t i = 0; i < block.member_count && listed < LISTED_MEMBER_LIMIT; i++) {
        if (!(push_words_of_member(&block, i) & words)) continue;
        text_separate(&list, ++listed == total ? " and " : ", ");
        text_append(&list, describe_block_member(arena, &block, i));
    }
    if (listed < total) text_printf(&list, " and %u more", total - listed);
    return text_string(&list);
}

const char *spell_push_bytes(Arena *arena, uint64_t words) {
    Text list = {.arena = arena};
    for (uint32_t first = 0, end; first < PUSH_WORD_LIMIT; first = end + 1) {
        for (end = first; end < PUSH_WORD_LIMIT && words >> end & 1;) end++;
        if (end == first) continue;
        text_separate(&list, end < PUSH_WORD_LIMIT && words >> end ? ", " : " and ");
        text_append(&list, spell_bytes(arena, (ByteRange){first * 4, end * 4}));
    }
    return text_string(&list);
}

const char *short_format_name(VkFormat format) {
    static const char prefix[] = "VK_FORMAT_";
    const char *name = name_of_VkFormat(format);
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}
