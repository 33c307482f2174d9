#include "base/render.h"

const char *severity_name(Severity severity) {
    static const char *const names[] = {"info", "performance", "warning", "error"};
    return names[severity];
}

static void render_headline(Text *out, const Finding *finding, const RenderContext *context) {
    static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;33m", "\033[1;31m"};
    text_printf(out, "%s%s[%s]%s: %s%s\n", context->colour ? colours[finding->severity] : "",
                severity_name(finding->severity), finding_id(finding, context->umbrella),
                context->colour ? "\033[0;1m" : "", finding->message, context->colour ? "\033[0m" : "");
}

static void render_indented(Text *out, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        text_printf(out, "     %.*s\n", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

void render_finding(Text *out, const Finding *finding, const RenderContext *context) {
    render_headline(out, finding, context);
    if (context->place) text_printf(out, "  in %s\n", context->place);
    const SourceLine *source = &finding->source;
    if (source->file) text_printf(out, "  --> %s:%u\n", source->file, source->line);
    if (source->text) text_printf(out, "%4u | %s\n", source->line, source->text);
    if (finding->instruction)
        text_printf(out, "  at word %u: %s\n", finding->word_offset, finding->instruction);
    if (finding->detail) {
        text_append(out, "\n");
        render_indented(out, finding->detail);
    }
    if (finding->help) text_printf(out, "  help: %s\n", finding->help);
    if (finding_id(finding, context->umbrella) != finding->rule->own_id)
        text_printf(out, "  rule: %s\n", finding->rule->name);
}

static void add_string_member(Text *out, const char *key, const char *value) {
    if (!value) return;
    text_printf(out, ", \"%s\": ", key);
    text_append_json_string(out, value);
}

void render_finding_json(Text *out, const Finding *finding, const char *umbrella) {
    text_printf(out, "\"id\": \"%s\"", finding_id(finding, umbrella));
    add_string_member(out, "rule", finding->rule->name);
    add_string_member(out, "severity", severity_name(finding->severity));
    add_string_member(out, "message", finding->message);
    if (finding->word_offset == ABSENT)
        text_append(out, ", \"word_offset\": null");
    else
        text_printf(out, ", \"word_offset\": %u", finding->word_offset);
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
        ARRAY_PUSH(table->arena, table->cells, va_arg(cells, const char *));
    va_end(cells);
}

const char *table_render(const Table *table) {
    size_t *widths = ARENA_NEW(table->arena, size_t, table->columns);
    for (uint32_t i = 0; i < table->cells.count; i++)
        widths[i % table->columns] = MAX(widths[i % table->columns], display_width(table->cells.items[i]));
    Text out = {.arena = table->arena};
    size_t padding = 0;
    for (uint32_t i = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if (*cell) {
            text_printf(&out, "%*s%s", (int)padding, "", cell);
            padding = 0;
        }
        padding += widths[i % table->columns] - display_width(cell) + 2;
        if ((i + 1) % table->columns == 0) {
            text_append(&out, "\n");
            padding = 0;
        }
    }
    return text_string(&out);
}
