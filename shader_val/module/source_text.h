// The source text that a module carries, by file and line. A file is the id of its name's OpString.
#pragma once

#include "shader_val/module/module.h"

typedef struct SourcePosition {
    uint32_t file, line; // the file is 0 if it is not known
} SourcePosition;

typedef struct TextLine {
    const char *start;
    uint32_t length;
    SourcePosition position;
} TextLine;

typedef struct FileText {
    uint32_t file;
    Text text;
} FileText;

// Zero is an empty one.
typedef struct SourceText {
    ARRAY(FileText) files;
    uint32_t split_files; // how many of them are in `lines`
    ARRAY(TextLine) lines;
    WordMap line_at;    // from a position, counted from 1; ABSENT if two lines of code claim it
    WordMap file_named; // from the hash of a name
    WordMap file_of_id; // from an OpString
} SourceText;

// Never 0.
uint64_t key_of_text(const char *text, size_t length);
// NULL unless the id is an OpString.
const char *string_named(const Module *m, uint32_t id);
// Compilers repeat a file's name in several strings; the first stands for them all. 0 if the id is no string.
uint32_t file_of_string(Module *m, SourceText *source, uint32_t id);

// `text` may be NULL.
void add_file_text(Module *m, SourceText *source, uint32_t name, const char *text);
void continue_file_text(SourceText *source, const char *text);
// Brings `lines` up to date.
void split_source_lines(Module *m, SourceText *source);
// NULL if the text is not there, or if it cannot be told which line has that number.
const TextLine *text_line_at(Module *m, SourceText *source, SourcePosition position);
