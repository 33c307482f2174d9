// Findings as text and as JSON, the same for the layer and the command line.
#pragma once

#include "base/findings.h"

typedef struct RenderContext {
    const char *place; // printable; follows "in", as in `vkCreateShaderModule` or a path. May be NULL.
    bool colour;
} RenderContext;

const char *severity_name(Severity severity);

// Several lines, each ending in a newline.
void render_finding(Text *out, const Finding *finding, const RenderContext *context);
// One line as compilers write it, `file:line:column: severity: text [id]`. The place stands in for a source.
void render_finding_short(Text *out, const Finding *finding, const RenderContext *context);
// The members of a JSON object, without its braces, so that the caller can add its own.
void render_finding_json(Text *out, const Finding *finding);

// Cells in rows, for a finding's detail. Start one as `Table table = {.arena = arena, .columns = 3};`.
typedef struct Table {
    Arena *arena;
    uint32_t columns;
    ARRAY(const char *) cells;
} Table;

// Takes `columns` printable strings.
void table_add_row(Table *table, ...);
// A row of three columns for one step of an explanation: where it is, what happens, and the source there.
void table_add_step(Table *table, SourceLine source, uint32_t word_offset, const char *text);
const char *table_render(const Table *table);
