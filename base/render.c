#include "base/render.h"

const char *severity_name(Severity severity) {
    static const char *const names[] = {"info", "performance", "warning", "error"};
    return names[severity];
}

static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;33m", "\033[1;31m"};

static void render_headline(Text *out, const Finding *finding, const RenderContext *context) {
    text_printf(out, "%s%s[%s]%s: %s%s\n", context->colour ? colours[finding->severity] : "",
                severity_name(finding->severity), finding->id, context->colour ? "\033[0;1m" : "",
                finding->message, context->colour ? "\033[0m" : "");
}

static void render_indented(Text *out, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        text_printf(out, "     %.*s\n", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

// Without a source line, the variable or function is what leads the user to the place.
static bool lacks_name(const Finding *finding) {
    if (finding->source.file || !finding->subject) return false;
    size_t length = strlen(finding->subject);
    for (const char *quote = finding->message; (quote = strchr(quote, '`')); quote++)
        if (strncmp(quote + 1, finding->subject, length) == 0 && quote[1 + length] == '`') return false;
    return true;
}

void render_finding(Text *out, const Finding *finding, const RenderContext *context) {
    render_headline(out, finding, context);
    if (context->place)
        text_printf(out, "  in %s%s%s\n", context->place, finding->linked_with ? ", linked with " : "",
                    finding->linked_with ? finding->linked_with : "");
    const SourceLine *source = &finding->source;
    if (source->file) text_printf(out, "  --> %s:%u\n", source->file, source->line);
    if (source->text) text_printf(out, "%4u | %s\n", source->line, source->text);
    if (lacks_name(finding)) text_printf(out, "  --> `%s`\n", finding->subject);
    if (finding->instruction)
        text_printf(out, "  at word %u: %s\n", finding->word_offset, finding->instruction);
    if (finding->detail) {
        text_append(out, "\n");
        render_indented(out, finding->detail);
    }
    if (finding->help) text_printf(out, "  help: %s\n", finding->help);
    if (strcmp(finding->id, finding->rule->own_id) != 0)
        text_printf(out, "  rule: %s\n", finding->rule->name);
}

void render_finding_short(Text *out, const Finding *finding, const RenderContext *context) {
    const SourceLine *source = &finding->source;
    bool has_source = source->file && *source->file;
    // Editors know no other severities, and need a position.
    text_printf(out, "%s:%u:%u: %s%s%s: %s", has_source ? source->file : context->place,
                has_source ? MAX(source->line, 1) : 1,
                source->text ? saturate(strspn(source->text, " ") + 1) : 1,
                context->colour ? colours[finding->severity] : "",
                finding->severity < SEVERITY_WARNING ? "note" : severity_name(finding->severity),
                context->colour ? "\033[0m" : "", finding->message);
    if (has_source) text_printf(out, " (in %s)", context->place);
    if (lacks_name(finding)) text_printf(out, " (at `%s`)", finding->subject);
    if (finding->linked_with) text_printf(out, " (linked with %s)", finding->linked_with);
    text_printf(out, " [%s]\n", finding->id);
}

static void add_string_member(Text *out, const char *key, const char *value) {
    if (!value) return;
    text_printf(out, ", \"%s\": ", key);
    text_append_json_string(out, value);
}

void render_finding_json(Text *out, const Finding *finding) {
    text_printf(out, "\"id\": \"%s\"", finding->id);
    add_string_member(out, "rule", finding->rule->name);
    add_string_member(out, "severity", severity_name(finding->severity));
    add_string_member(out, "message", finding->message);
    if (finding->word_offset == ABSENT)
        text_append(out, ", \"word_offset\": null");
    else
        text_printf(out, ", \"word_offset\": %u", finding->word_offset);
    add_string_member(out, "subject", finding->subject);
    add_string_member(out, "linked_with", finding->linked_with);
    add_string_member(out, "instruction", finding->instruction);
    add_string_member(out, "file", finding->source.file);
    if (finding->source.file) text_printf(out, ", \"line\": %u", finding->source.line);
    add_string_member(out, "source", finding->source.text);
    add_string_member(out, "detail", finding->detail);
    add_string_member(out, "help", finding->help);
}

void table_add_row(Table *table, ...) {
    va_list cells;
    va_start(cells, table);
    for (uint32_t column = 0; column < table->columns; column++)
        ARRAY_PUSH(table->arena, table->cells,
                   shortened(table->arena, va_arg(cells, const char *), LONGEST_LINE));
    va_end(cells);
}

// A wider cell pushes the rest of its own row aside, and does not pad every other row.
static size_t cell_width(const char *cell) {
    enum { WIDEST_COLUMN = 120 };
    size_t width = display_width(cell);
    return MIN(width, WIDEST_COLUMN);
}

void table_add_step(Table *table, SourceLine source, uint32_t word_offset, const char *text) {
    table_add_row(table,
                  source.file ? arena_printf(table->arena, "%s:%u", source.file, source.line)
                              : arena_printf(table->arena, "word %u", word_offset),
                  text, source.text ? source.text + strspn(source.text, " ") : "");
}

const char *table_render(const Table *table) {
    size_t *widths = ARENA_NEW(table->arena, size_t, table->columns);
    for (uint32_t i = 0; i < table->cells.count; i++)
        widths[i % table->columns] = MAX(widths[i % table->columns], cell_width(table->cells.items[i]));
    Text out = {.arena = table->arena};
    size_t padding = 0;
    for (uint32_t i = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if (*cell) {
            text_printf(&out, "%*s%s", (int)padding, "", cell);
            padding = 0;
        }
        padding += widths[i % table->columns] - cell_width(cell) + 2;
        if ((i + 1) % table->columns == 0) {
            text_append(&out, "\n");
            padding = 0;
        }
    }
    return text_string(&out);
}
