// What the readers of each form of settings share with the table of keys.
#pragma once

#include "layer/settings.h"

#define BLANKS " \t\r\n\v\f"

typedef struct Span {
    const char *start;
    size_t length;
} Span;

Span span_of(const char *string);
Span span_trimmed(Span span);
// In any letter case.
bool span_is(Span span, const char *word);
const char *span_printable(Arena *arena, Span span);

typedef struct Reading {
    Settings *settings;
    Findings *problems;
    const char *source; // printable
} Reading;

// Reports an unknown key or a bad value, and then changes nothing.
void set_setting(const Reading *reading, Span name, Span value);
bool is_path_setting(Span name);
