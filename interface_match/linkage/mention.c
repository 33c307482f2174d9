#include "interface_match/linkage/mention.h"

Finding *finding_at(Finding *finding, const Stage *stage, const ShaderVariable *variable) {
    finding->stages |= stage->kind;
    return finding_locate(finding, variable->origin);
}

void finding_add_other_side(Arena *arena, Finding *finding, const Stage *stage,
                            const ShaderVariable *variable) {
    finding->stages |= stage->kind;
    const SourceLine *source = variable ? variable->origin.source : NULL;
    if (!source || !source->file) return;
    Text detail = {.arena = arena};
    if (finding->detail) text_append(&detail, finding->detail);
    text_printf(&detail, "%s side: %s:%u", stage_name(stage->kind), source->file, source->line);
    if (source->text) text_printf(&detail, " | %s", source->text + strspn(source->text, " "));
    text_append(&detail, "\n");
    finding->detail = text_string(&detail);
}

const char *table_render_near_mark(const Table *table) {
    uint32_t row_count = table->cells.count / table->columns, marked = 1;
    for (uint32_t row = row_count; row-- > 1;)
        if (strcmp(table->cells.items[(row + 1) * table->columns - 1], HERE) == 0) marked = row;
    Table near = {.arena = table->arena, .columns = table->columns};
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t distance = row == 0 ? 0 : MAX(row, marked) - MIN(row, marked);
        if (distance > TABLE_CONTEXT_ROWS + 1) continue;
        for (uint32_t column = 0; column < table->columns; column++) {
            const char *cell = table->cells.items[row * table->columns + column];
            if (distance > TABLE_CONTEXT_ROWS) cell = column == 0 ? "..." : "";
            ARRAY_PUSH(table->arena, near.cells, cell);
        }
    }
    return table_render(&near);
}
