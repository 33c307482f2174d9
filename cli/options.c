#include "cli/options.h"

#include "base/render.h"
#include "cli/command.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

// What getopt_long returns for an operand, and for the first long option.
enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

typedef struct GivenOption {
    const Option *option;
    const char *value;
} GivenOption;

typedef ARRAY(GivenOption) GivenOptions;

void set_flag(Arena *arena, const Option *option, const char *value) {
    (void)arena, (void)value;
    *(bool *)option->target = true;
}

void set_string(Arena *arena, const Option *option, const char *value) {
    (void)arena;
    *(const char **)option->target = value;
}

void set_number(Arena *arena, const Option *option, const char *value) {
    (void)arena;
    char *end;
    unsigned long long number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || number > UINT32_MAX)
        give_up("--%s takes a number from 0 to %u, not `%s`", option->name, UINT32_MAX, value);
    *(uint32_t *)option->target = (uint32_t)number;
}

void append_to_list(Arena *arena, const Option *option, const char *value) {
    const char **list = option->target;
    *list = *list ? arena_printf(arena, "%s,%s", *list, value) : value;
}

static void show_help(Arena *arena, const Option *request, const char *value) {
    (void)value;
    const CommandLine *line = request->target;
    Table table = {.arena = arena, .columns = 2};
    ARRAY_EACH (const Option, option, line->options) {
        Text form = {.arena = arena};
        text_append(&form, "  ");
        if (option->letter) text_printf(&form, "-%c, ", option->letter);
        text_printf(&form, "--%s %s", option->name, option->value_name ? option->value_name : "");
        table_add_row(&table, text_string(&form), option->help);
    }
    printf("usage: tenon %s\n\n%s", line->usage, table_render(&table));
    exit(EXIT_VALID);
}

static void show_version(Arena *arena, const Option *option, const char *value) {
    (void)arena, (void)option, (void)value;
    exit_with_version();
}

void add_options(CommandLine *line, const Option *options, size_t count) {
    EACH (const Option, option, options, count) ARRAY_PUSH(line->arena, line->options, *option);
}

// getopt_long takes abbreviations, which a later option could make ambiguous, so Tenon refuses them.
static const Option *option_for(const CommandLine *line, int code, const char *word) {
    if (code >= FIRST_LONG_OPTION) {
        const Option *option = &line->options.items[code - FIRST_LONG_OPTION];
        return strcspn(word, "=") == strlen("--") + strlen(option->name) ? option : NULL;
    }
    ARRAY_EACH (const Option, option, line->options)
        if (option->letter == code) return option;
    return NULL;
}

static PathArray read_arguments(const CommandLine *line, int count, char **arguments, GivenOptions *given) {
    struct option *long_options = ARENA_NEW(line->arena, struct option, line->options.count + 1);
    Text letters = {.arena = line->arena};
    text_append(&letters, line->operands_end_options ? "+:" : "-:");
    for (uint32_t i = 0; i < line->options.count; i++) {
        const Option *option = &line->options.items[i];
        long_options[i] = (struct option){option->name, option->value_name ? required_argument : no_argument,
                                          NULL, FIRST_LONG_OPTION + (int)i};
        if (option->letter) text_printf(&letters, "%c%s", option->letter, option->value_name ? ":" : "");
    }
    PathArray operands = {0};
    for (;;) {
        const char *word = arguments[optind];
        int code = getopt_long(count, arguments, text_string(&letters), long_options, NULL);
        if (code == -1) break;
        if (code == ':') give_up("`%s` needs a value", word);
        const Option *option = option_for(line, code, word);
        if (code == OPERAND)
            ARRAY_PUSH(line->arena, operands, optarg);
        else if (option)
            ARRAY_PUSH(line->arena, *given, (GivenOption){option, optarg});
        else
            give_up("unsupported option `%s`; `tenon %s --help` lists the options", word, arguments[0]);
    }
    for (int i = optind; i <= count; i++) ARRAY_PUSH(line->arena, operands, arguments[i]);
    operands.count--;
    return operands;
}

PathArray parse_command_line(CommandLine *line, int argument_count, char **arguments) {
    const Option common[] = {
        {"help", NULL, show_help, line, "print this help", .letter = 'h', .is_early = true},
        {"version", NULL, show_version, NULL, "print the version", .is_early = true},
    };
    add_options(line, common, COUNT_OF(common));
    GivenOptions given = {0};
    PathArray operands = read_arguments(line, argument_count, arguments, &given);
    ARRAY_EACH (const GivenOption, item, given)
        if (item->option->is_early) item->option->set(line->arena, item->option, item->value);
    ARRAY_EACH (const GivenOption, item, given)
        if (!item->option->is_early) item->option->set(line->arena, item->option, item->value);
    return operands;
}
