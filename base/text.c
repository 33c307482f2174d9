#include "base/text.h"

#include <stdio.h>

static void reserve(Text *text, size_t extra) {
    if (text->length + extra < text->capacity) return;
    size_t capacity = MAX(text->capacity * 2, text->length + extra + 64);
    char *bytes = arena_uninitialized(text->arena, capacity);
    memcpy(bytes, text_string(text), text->length + 1);
    text->bytes = bytes;
    text->capacity = capacity;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    reserve(text, length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0) return;
    reserve(text, (size_t)length);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_separate(Text *text, const char *separator) {
    if (text->length) text_append(text, separator);
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

// Returns the length of the UTF-8 sequence at `bytes`, or 0 if it is invalid. mbrtowc would depend on
// the locale of the application that the layer is loaded into.
static size_t decode_utf8(const char *bytes, size_t available, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)bytes[0];
    size_t length = lead < 0x80   ? 1
                    : lead < 0xC0 ? 0
                    : lead < 0xE0 ? 2
                    : lead < 0xF0 ? 3
                    : lead < 0xF8 ? 4
                                  : 0;
    if (!length || length > available) return 0;
    uint32_t value = length == 1 ? lead : lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    *code_point = value;
    return value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000) ? 0 : length;
}

static bool is_control(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
}

void text_append_printable(Text *text, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0;
        size_t step = decode_utf8(bytes + at, length - at, &code_point);
        if (step && !is_control(code_point)) {
            text_append_bytes(text, bytes + at, step);
            at += step;
        } else if (bytes[at++] == '\t') {
            text_append(text, " ");
        } else {
            text_printf(text, "\\x%02x", (uint8_t)bytes[at - 1]);
        }
    }
}

void text_append_json_string(Text *text, const char *string) {
    text_append(text, "\"");
    for (size_t at = 0, length = strlen(string); at < length;) {
        uint32_t code_point = 0;
        size_t step = decode_utf8(string + at, length - at, &code_point);
        if (!step)
            text_append(text, "\\ufffd");
        else if (code_point == '"' || code_point == '\\')
            text_printf(text, "\\%c", (char)code_point);
        else if (code_point == '\n')
            text_append(text, "\\n");
        else if (is_control(code_point))
            text_printf(text, "\\u%04x", code_point);
        else
            text_append_bytes(text, string + at, step);
        at += MAX(step, 1);
    }
    text_append(text, "\"");
}

const char *printable(Arena *arena, const char *string) {
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~') plain++;
    if (!string[plain]) return arena_copy(arena, string, plain + 1);
    Text text = {.arena = arena};
    text_append_printable(&text, string, strlen(string));
    return text_string(&text);
}

void text_append_shortened(Text *text, const char *bytes, size_t length, size_t limit) {
    if (length <= limit) {
        text_append_bytes(text, bytes, length);
        return;
    }
    size_t head = (limit - strlen("...")) / 2, tail = length - head;
    // Between characters.
    while (head && (bytes[head] & 0xC0) == 0x80) head--;
    while (tail < length && (bytes[tail] & 0xC0) == 0x80) tail++;
    text_append_bytes(text, bytes, head);
    text_append(text, "...");
    text_append_bytes(text, bytes + tail, length - tail);
}

const char *shortened(Arena *arena, const char *string, size_t limit) {
    size_t length = strlen(string);
    if (length <= limit) return string;
    Text text = {.arena = arena};
    text_append_shortened(&text, string, length, limit);
    return text.bytes;
}

size_t display_width(const char *string) {
    size_t width = 0;
    for (; *string; string++) width += (*string & 0xC0) != 0x80;
    return width;
}
