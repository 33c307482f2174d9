#include "cli/pipeline/printing.h"

#include "base/render.h"
#include "cli/pipeline/description.h"

#include <stdio.h>

static const char *scalar_text(Arena *arena, const Json *value) {
    if (!value || value->kind == JSON_NULL) return "-";
    if (value->kind == JSON_STRING) return printable(arena, value->string);
    return json_text(arena, value);
}

static const char *value_text(Arena *arena, const Json *value) {
    if (!json_is(value, JSON_ARRAY)) return scalar_text(arena, value);
    Text list = {.arena = arena};
    JSON_EACH (item, value) {
        text_separate(&list, ", ");
        text_append(&list, scalar_text(arena, item));
    }
    return text_string(&list);
}

static const char *member_text(Arena *arena, const Json *object, const char *key) {
    return value_text(arena, json_member(object, key));
}

// The columns are the keys of the first row, up to those that only blocks have.
static void print_table(Arena *arena, const char *title, const Json *rows) {
    if (!json_first(rows)) return;
    Table table = {.arena = arena};
    ARRAY_PUSH(arena, table.cells, "  ");
    JSON_EACH (column, json_first(rows)) {
        if (strcmp(column->key, "struct") == 0) break;
        ARRAY_PUSH(arena, table.cells, column->key);
        if (strcmp(column->key, "access") == 0 || strcmp(column->key, "used") == 0) break;
    }
    table.columns = table.cells.count;
    JSON_EACH (row, rows) {
        ARRAY_PUSH(arena, table.cells, "");
        for (uint32_t column = 1; column < table.columns; column++)
            ARRAY_PUSH(arena, table.cells, member_text(arena, row, table.cells.items[column]));
    }
    printf("  %s\n%s", title, table_render(&table));
}

static void print_list(Arena *arena, const char *title, const Json *items) {
    if (json_first(items)) printf("  %s: %s\n", title, value_text(arena, items));
}

static void print_entry_point(Arena *arena, const char *path, const Json *entry) {
    printf("%s: %s entry point `%s`\n", path, member_text(arena, entry, "stage"),
           member_text(arena, entry, "name"));
    print_list(arena, "workgroup size", json_member(entry, "workgroup_size"));
    if (json_unsigned_or(json_member(entry, "shared_memory_size"), 0))
        printf("  shared memory: %s bytes\n", member_text(arena, entry, "shared_memory_size"));
    print_table(arena, "bindings", json_member(entry, "bindings"));
    const Json *push = json_member(entry, "push_constants");
    print_table(arena,
                arena_printf(arena, "push constants: offset %s, size %s", member_text(arena, push, "offset"),
                             member_text(arena, push, "size")),
                json_member(push, "members"));
    print_table(arena, "inputs", json_member(entry, "inputs"));
    print_list(arena, "built-in inputs", json_member(entry, "builtin_inputs"));
    print_table(arena, "outputs", json_member(entry, "outputs"));
    print_list(arena, "built-in outputs", json_member(entry, "builtin_outputs"));
}

// What a member has beyond its offset and size.
static const char *layout_text(Arena *arena, const Json *member) {
    Text text = {.arena = arena};
    const Json *pointee = json_member(member, "points_to");
    if (json_member(member, "array_strides"))
        text_printf(&text, "array stride %s", member_text(arena, member, "array_strides"));
    if (json_member(member, "matrix_stride")) {
        text_separate(&text, "; ");
        text_printf(&text, "matrix stride %s%s", member_text(arena, member, "matrix_stride"),
                    json_member(member, "row_major")->boolean ? ", RowMajor" : "");
    }
    if (json_member(member, "struct") || pointee) text_separate(&text, "; ");
    if (pointee) text_append(&text, json_member(pointee, "struct") ? "address of " : "address");
    const Json *position = json_member(pointee ? pointee : member, "struct");
    if (position) text_printf(&text, "struct %s", scalar_text(arena, position));
    return text_string(&text);
}

static void print_structs(Arena *arena, const Json *structs) {
    uint32_t position = 0;
    JSON_EACH (type, structs) {
        Table table = {.arena = arena, .columns = 6};
        table_add_row(&table, "  ", "offset", "size", "type", "name", "layout");
        JSON_EACH (member, json_member(type, "members"))
            table_add_row(&table, "", member_text(arena, member, "offset"),
                          member_text(arena, member, "size"), member_text(arena, member, "type"),
                          member_text(arena, member, "name"), layout_text(arena, member));
        printf("  struct %u: %s, size %s\n%s", position++, member_text(arena, type, "name"),
               member_text(arena, type, "size"), table_render(&table));
    }
}

static void print_needs(Arena *arena, const Json *needs) {
    Table table = {.arena = arena, .columns = 3};
    JSON_EACH (need, needs) {
        Text choices = {.arena = arena};
        JSON_EACH (kind, need) {
            JSON_EACH (name, kind) {
                text_separate(&choices, " or ");
                text_append(&choices, name->string);
            }
        }
        table_add_row(&table, "  ", text_string(&choices),
                      arena_printf(arena, "for %s", member_text(arena, need, "reason")));
    }
    if (json_first(needs)) printf("  needs\n%s", table_render(&table));
}

void print_module_as_text(Arena *arena, const ShaderFile *file) {
    Specialization specialization = file_specialization(arena, file);
    StructTable structs = new_struct_table(arena, &specialization);
    const char *path = printable(arena, file->path);
    Arena scratch = {.parent = arena};
    uint32_t count = 0;
    ARRAY_EACH (const Stage, stage, file->stages) {
        if (!stage->entry) continue;
        print_entry_point(&scratch, path, describe_entry_point(&scratch, &structs, stage));
        arena_reset(&scratch);
        count++;
    }
    if (!count) printf("%s: no entry point\n", path);
    const Json *rest = describe_rest_of_module(&scratch, &structs, file);
    print_table(&scratch, "unused bindings", json_member(rest, "unused_bindings"));
    print_table(&scratch, "specialization constants", json_member(rest, "specialization_constants"));
    print_structs(&scratch, json_member(rest, "structs"));
    print_needs(&scratch, json_member(rest, "needs"));
    arena_free(&scratch);
}

void print_module_as_json(Arena *arena, const ShaderFile *file) {
    Specialization specialization = file_specialization(arena, file);
    StructTable structs = new_struct_table(arena, &specialization);
    Arena scratch = {.parent = arena};
    printf("{\"path\": %s, \"entry_points\": [", json_text(arena, json_new_string(arena, file->path)));
    uint32_t count = 0;
    ARRAY_EACH (const Stage, stage, file->stages) {
        if (!stage->entry) continue;
        printf("%s%s", count++ ? ", " : "",
               json_text(&scratch, describe_entry_point(&scratch, &structs, stage)));
        arena_reset(&scratch);
    }
    printf("], %s\n", json_text(&scratch, describe_rest_of_module(&scratch, &structs, file)) + strlen("{"));
    arena_free(&scratch);
}
