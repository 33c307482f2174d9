#include "cli/options.h"

#include "base/render.h"
#include "cli/command.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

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

void append_to_array(Arena *arena, const Option *option, const char *value) {
    ARRAY_PUSH(arena, *(PathArray *)option->target, value);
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
    printf("usage: %s %s\n\n%s", line->program ? line->program : "tenon", line->usage, table_render(&table));
    exit(EXIT_VALID);
}

static void show_version(Arena *arena, const Option *option, const char *value) {
    (void)arena, (void)option, (void)value;
    exit_with_version();
}

void add_options(CommandLine *line, const Option *options, size_t count) {
    EACH (const Option, option, options, count) ARRAY_PUSH(line->arena, line->options, *option);
}

typedef struct Parser {
    const CommandLine *line;
    const char *command;
    char **next, **end;
    GivenOptions given;
} Parser;

static _Noreturn void refuse(const Parser *parser, const char *word) {
    give_up("unsupported option `%s`; `%s --help` lists the options", word, parser->command);
}

// `attached` is the value that the word itself holds, or NULL.
static void take_option(Parser *parser, const Option *option, const char *word, const char *attached) {
    if (attached && !option->value_name) refuse(parser, word);
    if (!attached && option->value_name) {
        if (parser->next == parser->end) give_up("`%s` needs a value", word);
        attached = *parser->next++;
    }
    ARRAY_PUSH(parser->line->arena, parser->given, (GivenOption){.option = option, .value = attached});
}

// No abbreviations, which a later option could make ambiguous.
static void read_long_option(Parser *parser, const char *word) {
    const char *name = word + strlen("--");
    size_t length = strcspn(name, "=");
    ARRAY_EACH (const Option, option, parser->line->options) {
        if (strncmp(option->name, name, length) != 0 || option->name[length]) continue;
        take_option(parser, option, word, name[length] ? name + length + 1 : NULL);
        return;
    }
    refuse(parser, word);
}

static void read_short_option(Parser *parser, const char *word) {
    ARRAY_EACH (const Option, option, parser->line->options) {
        if (option->letter != word[1]) continue;
        take_option(parser, option, word, word[2] ? word + 2 : NULL);
        return;
    }
    refuse(parser, word);
}

static PathArray read_arguments(Parser *parser) {
    PathArray operands = {0};
    for (bool takes_options = true; parser->next != parser->end;) {
        const char *word = *parser->next++;
        if (!takes_options || word[0] != '-' || !word[1]) {
            ARRAY_PUSH(parser->line->arena, operands, word);
            if (parser->line->operands_end_options) takes_options = false;
        } else if (strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (word[1] == '-') {
            read_long_option(parser, word);
        } else {
            read_short_option(parser, word);
        }
    }
    ARRAY_PUSH(parser->line->arena, operands, NULL);
    operands.count--;
    return operands;
}

PathArray parse_command_line(CommandLine *line, int argument_count, char **arguments) {
    const Option common[] = {
        {"help", NULL, show_help, line, "print this help", .letter = 'h', .is_early = true},
        {"version", NULL, show_version, NULL, "print the version", .is_early = true},
    };
    add_options(line, common, COUNT_OF(common));
    Parser parser = {.line = line,
                     .command =
                         line->program ? line->program : arena_printf(line->arena, "tenon %s", arguments[0]),
                     .next = arguments + 1,
                     .end = arguments + argument_count};
    PathArray operands = read_arguments(&parser);
    ARRAY_EACH (const GivenOption, item, parser.given)
        if (item->option->is_early) item->option->set(line->arena, item->option, item->value);
    ARRAY_EACH (const GivenOption, item, parser.given)
        if (!item->option->is_early) item->option->set(line->arena, item->option, item->value);
    return operands;
}
