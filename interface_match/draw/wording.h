// The parts of a message that findings about a draw share.
#pragma once

#include "interface_match/resources/block_layout.h"

// Such as `view "albedo"`, or "the view" if `name` is NULL. The name need not be printable.
const char *describe_object(Arena *arena, const char *noun, const char *name);
// Such as "`scene.gamma`"; for ABSENT, the block.
const char *describe_block_member(Arena *arena, const Block *block, uint32_t member);
// Of those that a member's bytes lie in; see PUSH_WORD_LIMIT.
uint64_t push_words_of_member(const Block *block, uint32_t member);
// Such as "`pc.tint` and `pc.index`": the members of the stage's push constant block that have these words.
const char *describe_push_words(Arena *arena, const Stage *stage, uint64_t words);
// Such as "16 to 31 and 48 to 51".
const char *spell_push_bytes(Arena *arena, uint64_t words);
// Without VK_FORMAT_.
const char *short_format_name(VkFormat format);
