#include "base/letter_case.h"
#include "base/os.h"
#include "cli/command.h"
#include "cli/paths.h"

#include <errno.h>
#include <stdio.h>

static const struct {
    const char *name;
    Command *run;
    const char *summary;
} commands[] = {
    {"validate", validate_command, "check SPIR-V modules against the specifications"},
    {"run", run_command, "run an application under the layer, and sum up what it finds"},
    {"explain", explain_command, "say what a VUID or a rule means"},
    {"link", link_command, "check a pipeline's stages against each other and a layout"},
    {"reflect", reflect_command, "print a module's bindings, inputs and outputs, or write its layout"},
};

typedef struct Invocation {
    Arena arena;
    int argument_count;
    char **arguments;
    int status;
} Invocation;

static void print_usage(FILE *stream) {
    fputs("usage: tenon COMMAND [OPTIONS]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n`tenon COMMAND --help` lists a command's options; `tenon --version` prints the version.\n"
          "Exit status: 0 no errors found, 1 errors found, 2 wrong usage or something not checked.\n",
          stream);
}

static void expand_wildcards(Invocation *invocation) {
    PathArray expanded = {0};
    EACH (char *const, argument, invocation->arguments, invocation->argument_count)
        os_expand_wildcards(&invocation->arena, *argument, &expanded);
    invocation->argument_count = (int)expanded.count;
    ARRAY_PUSH(&invocation->arena, expanded, NULL);
    invocation->arguments = (char **)expanded.items;
}

static void dispatch(void *context) {
    Invocation *invocation = context;
    const char *name = invocation->arguments[0];
    if (strcmp(name, "--version") == 0) exit_with_version();
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) != 0) continue;
        // An application's arguments are its own.
        if (commands[i].run != run_command) expand_wildcards(invocation);
        invocation->status =
            commands[i].run(&invocation->arena, invocation->argument_count, invocation->arguments);
        return;
    }
    give_up("unknown command `%s`; `tenon --help` lists the commands", name);
}

// A prefix or a version may be part of the name, as in aarch64-linux-gnu-spirv-val or spirv-val.exe.
static bool is_called_spirv_val(const char *program) {
    for (const char *at = file_name_of(program); *at; at++)
        if (compare_start_ignoring_case(at, "spirv-val", strlen("spirv-val")) == 0) return true;
    return false;
}

static void stand_in_for_spirv_val(void *context) {
    Invocation *invocation = context;
    invocation->status =
        spirv_val_command(&invocation->arena, invocation->argument_count, invocation->arguments);
}

int main(int argc, char **argv) {
    if (!os_enter_program(&argc, &argv)) give_up("out of memory");
    bool is_spirv_val = argc && is_called_spirv_val(argv[0]);
    if (argc < 2 && !is_spirv_val) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    Invocation invocation = {.argument_count = argc - !is_spirv_val, .arguments = argv + !is_spirv_val};
    if (!arena_try(&invocation.arena, is_spirv_val ? stand_in_for_spirv_val : dispatch, &invocation))
        give_up("out of memory");
    arena_free(&invocation.arena);
    if (fflush(stdout) != 0 || ferror(stdout)) give_up("cannot write the output: %s", strerror(errno));
    return invocation.status;
}
