#include "interface_match/linkage/wording.h"

const char *table_render_near_mark(const Table *table) {
    uint32_t row_count = table->cells.count / table->columns, marked = 1;
    for (uint32_t row = row_count; row-- > 1;)
        if (strcmp(table->cells.items[(row + 1) * table->columns - 1], HERE) == 0) marked = row;
    Table excerpt = {.arena = table->arena, .columns = table->columns};
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t distance = row == 0 ? 0 : MAX(row, marked) - MIN(row, marked);
        if (distance > TABLE_CONTEXT_ROWS + 1) continue;
        for (uint32_t column = 0; column < table->columns; column++) {
            const char *cell = table->cells.items[row * table->columns + column];
            if (distance > TABLE_CONTEXT_ROWS) cell = column == 0 ? "..." : "";
            ARRAY_PUSH(table->arena, excerpt.cells, cell);
        }
    }
    return table_render(&excerpt);
}
