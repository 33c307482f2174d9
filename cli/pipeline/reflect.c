// `tenon reflect`: what a module asks of a pipeline, as tables, as JSON or as a layout file.
#include "base/render.h"
#include "cli/command.h"
#include "cli/pipeline/description.h"
#include "cli/pipeline/layout_file.h"

#include <errno.h>

// Enough for any float, and few enough that a short decimal stays short.
#define NUMBER_FORMAT JSON_REAL_PRECISION(15)

static const char *scalar_text(Arena *arena, const json_t *value) {
    if (!value || json_is_null(value)) return "-";
    if (json_is_string(value)) return printable(arena, json_string_value(value));
    return json_dumps(value, JSON_ENCODE_ANY | NUMBER_FORMAT);
}

static const char *value_text(Arena *arena, const json_t *value) {
    if (!json_is_array(value)) return scalar_text(arena, value);
    Text list = {.arena = arena};
    for (size_t i = 0; i < json_array_size(value); i++) {
        text_separate(&list, ", ");
        text_append(&list, scalar_text(arena, json_array_get(value, i)));
    }
    return text_string(&list);
}

static const char *member_text(Arena *arena, const json_t *object, const char *key) {
    return value_text(arena, json_object_get(object, key));
}

// The columns are the keys of the first row, up to the members of a block.
static void print_table(Arena *arena, const char *title, const json_t *rows) {
    if (!json_array_size(rows)) return;
    Table table = {.arena = arena};
    ARRAY_PUSH(arena, table.cells, "  ");
    const char *key;
    json_t *value;
    json_object_foreach(json_array_get(rows, 0), key, value) {
        ARRAY_PUSH(arena, table.cells, key);
        if (strcmp(key, "access") == 0) break;
    }
    table.columns = table.cells.count;
    for (size_t row = 0; row < json_array_size(rows); row++) {
        ARRAY_PUSH(arena, table.cells, "");
        for (uint32_t column = 1; column < table.columns; column++)
            ARRAY_PUSH(arena, table.cells,
                       member_text(arena, json_array_get(rows, row), table.cells.items[column]));
    }
    printf("  %s\n%s", title, table_render(&table));
}

static void print_list(Arena *arena, const char *title, const json_t *items) {
    if (json_array_size(items)) printf("  %s: %s\n", title, value_text(arena, items));
}

static void print_entry_point(Arena *arena, const char *path, const json_t *entry) {
    printf("%s: %s entry point `%s`\n", path, member_text(arena, entry, "stage"),
           member_text(arena, entry, "name"));
    print_list(arena, "workgroup size", json_object_get(entry, "workgroup_size"));
    print_table(arena, "bindings", json_object_get(entry, "bindings"));
    const json_t *push = json_object_get(entry, "push_constants");
    print_table(arena,
                arena_printf(arena, "push constants: offset %s, size %s", member_text(arena, push, "offset"),
                             member_text(arena, push, "size")),
                json_object_get(push, "members"));
    print_table(arena, "inputs", json_object_get(entry, "inputs"));
    print_list(arena, "built-in inputs", json_object_get(entry, "builtin_inputs"));
    print_table(arena, "outputs", json_object_get(entry, "outputs"));
    print_list(arena, "built-in outputs", json_object_get(entry, "builtin_outputs"));
}

static void print_module(Arena *arena, const json_t *module) {
    const char *path = member_text(arena, module, "path");
    const json_t *entries = json_object_get(module, "entry_points");
    for (size_t i = 0; i < json_array_size(entries); i++)
        print_entry_point(arena, path, json_array_get(entries, i));
    if (!json_array_size(entries)) printf("%s: no entry point\n", path);
    print_table(arena, "unused bindings", json_object_get(module, "unused_bindings"));
    print_table(arena, "specialization constants", json_object_get(module, "specialization_constants"));
}

static void print_modules(const Shaders *shaders, Format format) {
    const char *gap = "";
    ARRAY_EACH (const ShaderFile, file, shaders->files) {
        if (!file->reflection) continue;
        const json_t *module = describe_module(shaders->arena, file);
        if (format == FORMAT_JSON) {
            puts(json_dumps(module, NUMBER_FORMAT));
            continue;
        }
        fputs(gap, stdout);
        gap = "\n";
        print_module(shaders->arena, module);
    }
}

static int write_layout(const Shaders *shaders, const char *path) {
    const char *text = layout_file_for(shaders);
    if (!text) return EXIT_FINDINGS;
    if (strcmp(path, "-") == 0)
        fputs(text, stdout);
    else if (!os_write_file(path, text, strlen(text)))
        give_up("cannot write `%s`: %s", path, strerror(errno));
    return EXIT_VALID;
}

int reflect_command(Arena *arena, int argument_count, char **arguments) {
    CommandLine line = {
        .arena = arena,
        .usage =
            "reflect [OPTIONS] MODULE...\n\n"
            "Prints the bindings, push constants, inputs, outputs and specialization constants of modules.",
    };
    Format format = FORMAT_TEXT;
    const char *layout_path = NULL;
    const Option options[] = {
        {"format", "FORMAT", set_format, &format, "text (the default) or json"},
        {"write-layout", "FILE", set_string, &layout_path,
         "instead, write the smallest layout that suits all modules; `-` is standard output"},
    };
    add_options(&line, options, COUNT_OF(options));
    Shaders *shaders = new_shaders(&line);
    PathArray paths = parse_command_line(&line, argument_count, arguments);
    if (format == FORMAT_SARIF) give_up("`tenon reflect` prints `text` or `json`; SARIF is for findings");
    load_shaders(shaders, paths);

    Output findings = {0};
    output_begin(&findings);
    output_shader_files(&findings, shaders);
    int status = output_end(&findings);
    if (!layout_path)
        print_modules(shaders, format);
    else if (status == EXIT_VALID)
        status = write_layout(shaders, layout_path);
    else
        complain("no layout was written, since a module is unreadable or invalid");
    return status;
}
