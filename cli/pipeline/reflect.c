// `tenon reflect`: what a module asks of a pipeline, as tables, as JSON or as a layout file.
#include "base/render.h"
#include "cli/command.h"
#include "cli/pipeline/description.h"
#include "cli/pipeline/layout_file.h"

#include <errno.h>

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

// The columns are the keys of the first row, up to the members of a block.
static void print_table(Arena *arena, const char *title, const Json *rows) {
    if (!json_first(rows)) return;
    Table table = {.arena = arena};
    ARRAY_PUSH(arena, table.cells, "  ");
    JSON_EACH (column, json_first(rows)) {
        ARRAY_PUSH(arena, table.cells, column->key);
        if (strcmp(column->key, "access") == 0) break;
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

static void print_module(Arena *arena, const Json *module) {
    const char *path = member_text(arena, module, "path");
    const Json *entries = json_member(module, "entry_points");
    JSON_EACH (entry, entries) print_entry_point(arena, path, entry);
    if (!json_first(entries)) printf("%s: no entry point\n", path);
    print_table(arena, "unused bindings", json_member(module, "unused_bindings"));
    print_table(arena, "specialization constants", json_member(module, "specialization_constants"));
}

static void print_modules(const Shaders *shaders, Format format) {
    const char *gap = "";
    ARRAY_EACH (const ShaderFile, file, shaders->files) {
        if (!file->reflection) continue;
        const Json *module = describe_module(shaders->arena, file);
        if (format == FORMAT_JSON) {
            puts(json_text(shaders->arena, module));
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
    Output findings = {0};
    add_ignore_option(&line, &findings);
    Shaders *shaders = new_shaders(&line);
    PathArray paths = parse_command_line(&line, argument_count, arguments);
    if (format != FORMAT_TEXT && format != FORMAT_JSON)
        give_up("`tenon reflect` prints `text` or `json`; SARIF and `short` are for findings");
    apply_ignored(&shaders->options.policy, &findings);
    load_shaders(shaders, paths);

    output_begin(&findings);
    output_shader_files(&findings, shaders);
    int status = output_end(&findings);
    if (!layout_path)
        print_modules(shaders, format);
    else if (status == EXIT_VALID && shaders->is_complete)
        status = write_layout(shaders, layout_path);
    else
        complain("no layout was written, since a module is invalid or was not checked");
    if (layout_path && !shaders->is_complete && status == EXIT_VALID) status = EXIT_TROUBLE;
    return status;
}
