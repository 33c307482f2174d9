// A command's options as a table, from which both the parsing and --help come.
#pragma once

#include "base/os.h"

typedef struct Option Option;

// Stores the value in option->target, or gives up. The value is NULL for a flag.
typedef void OptionSetter(Arena *arena, const Option *option, const char *value);

struct Option {
    const char *name;       // without its dashes
    const char *value_name; // NULL for a flag
    OptionSetter *set;
    void *target;
    const char *help;
    char letter;   // of the short form, if there is one
    bool is_early; // applied before the others, wherever it stands
};

// For a bool, a const char * and a uint32_t.
OptionSetter set_flag, set_string, set_number;
// For a const char * that gathers all values, with commas between.
OptionSetter append_to_list;
// For a PathArray.
OptionSetter append_to_array;

// Start one as `CommandLine line = {.arena = arena, .usage = "..."};`.
typedef struct CommandLine {
    Arena *arena;
    const char *program;       // NULL for tenon
    const char *usage;         // follows the program's name; a description may follow on further lines
    bool operands_end_options; // all that follows the first operand is an operand
    ARRAY(Option) options;
} CommandLine;

void add_options(CommandLine *line, const Option *options, size_t count);
// Returns the operands, with a NULL behind the last. Exits after --help, --version or a mistake.
PathArray parse_command_line(CommandLine *line, int argument_count, char **arguments);
