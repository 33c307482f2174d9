// Text that grows in an arena, and the escaping that keeps users' text harmless.
#pragma once

#include "base/arena.h"

#include <stdarg.h>

// Start one as `Text text = {.arena = arena};`.
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);
// Starts the next item of a list: appends `separator` unless the text is empty.
void text_separate(Text *text, const char *separator);
// Control characters, direction overrides and invalid UTF-8 become \xNN; a tab becomes a space.
void text_append_printable(Text *text, const char *bytes, size_t length);
// With its quotes. Invalid UTF-8 becomes U+FFFD.
void text_append_json_string(Text *text, const char *string);

static inline const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
// A copy of a user's string that is safe in a message. Every name passes through this once.
const char *printable(Arena *arena, const char *string);
// In bytes, for one line of a finding.
enum { LONGEST_LINE = 1000 };
// The string itself if it has at most `limit` bytes; otherwise its start and its end, with "..." between.
const char *shortened(Arena *arena, const char *string, size_t limit);
void text_append_shortened(Text *text, const char *bytes, size_t length, size_t limit);
// Characters, not bytes, for lining up columns.
size_t display_width(const char *string);
