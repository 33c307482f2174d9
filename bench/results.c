#include "bench/results.h"

#include "base/render.h"

void add_result(Results *results, const char *work, const char *target, bool is_met, const char *format,
                ...) {
    Text measured = {.arena = results->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&measured, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(results->arena, results->rows, (Result){work, text_string(&measured), target, is_met});
}

void add_race(Results *results, Race race, uint32_t factor, const char *detail) {
    double measured = race.peer_seconds / race.own_seconds;
    add_result(results, race.work, arena_printf(results->arena, "≥ %u× %s", factor, race.peer),
               measured >= factor, "%.0f× as fast as %s: %s", measured, race.peer, detail);
    ARRAY_PUSH(results->arena, results->races, race);
}

const char *spell_seconds(Arena *arena, double seconds) {
    return seconds >= 1 ? arena_printf(arena, "%.2f s", seconds)
                        : arena_printf(arena, "%.1f ms", seconds * 1e3);
}

const char *spell_bytes(Arena *arena, double bytes) {
    return bytes >= 5e5 ? arena_printf(arena, "%.1f MB", bytes / 1e6)
                        : arena_printf(arena, "%.0f KB", bytes / 1e3);
}

const char *results_as_text(const Results *results) {
    Table table = {.arena = results->arena, .columns = 4};
    table_add_row(&table, "Work", "Measured", "Target", "Reached");
    ARRAY_EACH (const Result, row, results->rows)
        table_add_row(&table, row->work, row->measured, row->target, row->is_met ? "yes" : "no");
    return arena_printf(results->arena, "%s\n\n%s", results->setting, table_render(&table));
}

const char *results_as_markdown(const Results *results) {
    Text text = {.arena = results->arena};
    text_printf(&text, "%s\n\n| Work | Measured |\n| --- | --- |\n", results->setting);
    ARRAY_EACH (const Result, row, results->rows)
        text_printf(&text, "| %s | %s |\n", row->work, row->measured);
    return text_string(&text);
}
