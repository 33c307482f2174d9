// `tenon reflect`: what a module asks of a pipeline, as tables, as JSON, as a layout file or as a C header.
#include "cli/command.h"
#include "cli/header/header.h"
#include "cli/pipeline/layout_file.h"
#include "cli/pipeline/printing.h"

#include <errno.h>

static void print_modules(const Shaders *shaders, Format format) {
    const char *gap = "";
    ARRAY_EACH (const ShaderFile, file, shaders->files) {
        if (!file->reflection) continue;
        fputs(gap, stdout);
        gap = format == FORMAT_JSON ? "" : "\n";
        (format == FORMAT_JSON ? print_module_as_json : print_module_as_text)(shaders->arena, file);
    }
}

// `text` is NULL after a complaint.
static int write_result(const char *path, const char *text) {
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
    const char *layout_path = NULL, *header_path = NULL;
    const Option options[] = {
        {"format", "FORMAT", set_format, &format, "text (the default) or json"},
        {"write-layout", "FILE", set_string, &layout_path,
         "instead, write the smallest layout that suits all modules; `-` is standard output"},
        {"write-header", "FILE", set_string, &header_path,
         "instead, write their blocks as C structs, and their numbers as constants"},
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
    if (shaders->is_complete) require_choices_used(&shaders->choices);

    output_begin(&findings);
    output_shader_files(&findings, shaders);
    int status = output_end(&findings);
    if (!layout_path && !header_path) {
        print_modules(shaders, format);
        return status;
    }
    if (status != EXIT_VALID || !shaders->is_complete) {
        complain("no %s was written, since a module is invalid or was not checked",
                 layout_path ? "layout" : "header");
        return status == EXIT_VALID ? EXIT_TROUBLE : status;
    }
    if (header_path) write_result(header_path, host_header_for(shaders));
    return layout_path ? write_result(layout_path, layout_file_for(shaders)) : EXIT_VALID;
}
