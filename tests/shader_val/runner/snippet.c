#include "tests/shader_val/runner/snippet.h"

#include "shader_val/grammar/grammar.h"
#include "tests/shader_val/runner/implied_ids.h"
#include "tests/support/test.h"

#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// These follow the sections of the grammar.
enum { PROTOTYPES = SECTION_GLOBAL + 1, MAIN_START, LOCALS, BODY, FUNCTIONS, PLACE_COUNT };

typedef struct Line {
    const char *text;
    const Token *opcode;
    uint32_t place;
} Line;

typedef struct Draft {
    const SnippetOptions *options;
    ARRAY(Line) lines;
    Text places[PLACE_COUNT];
    Text defined; // each name between spaces
    Text interface;
} Draft;

static Line read_line(const char *text) {
    const char *name = strstr(text, *text == '%' ? " Op" : "Op");
    name = name ? name + (*name == ' ') : "";
    size_t length = strcspn(name, " ");
    const Token *opcode = opcode_tokens;
    EACH (const Token, token, opcode_tokens + 1, OPCODE_COUNT - 1)
        if (strncmp(token->name, name, length) == 0 && !token->name[length]) opcode = token;
    Line line = {text, opcode, opcode_infos[opcode - opcode_tokens].section};
    if (opcode->value == SpvOpVariable || opcode->value == SpvOpUntypedVariableKHR)
        line.place = strstr(text, " Function") ? LOCALS : SECTION_GLOBAL;
    else if (line.place > SECTION_GLOBAL)
        line.place = BODY;
    return line;
}

static bool define(Draft *draft, const char *name, size_t length) {
    const char *key = arena_printf(test_arena(), " %.*s ", (int)length, name);
    if (strstr(text_string(&draft->defined), key)) return false;
    text_append(&draft->defined, key);
    return true;
}

static void read_lines(Draft *draft, const char *snippet) {
    uint32_t function_start = ABSENT;
    for (char *text = strtok(arena_string(test_arena(), snippet), "\n"); text; text = strtok(NULL, "\n")) {
        text += strspn(text, " ");
        if (!*text || *text == ';') continue;
        uint32_t forced = strncmp(text, "global:", 7) == 0 ? SECTION_GLOBAL
                          : strncmp(text, "body:", 5) == 0 ? BODY
                                                           : 0;
        if (forced) text = strchr(text, ':') + 1;
        Line line = read_line(text + strspn(text, " "));
        if (*line.text == '%') define(draft, line.text + 1, strspn(line.text + 1, ID_CHARACTERS));
        if (line.opcode->value == SpvOpFunction && !forced) function_start = draft->lines.count;
        if (function_start != ABSENT && line.place > SECTION_GLOBAL) line.place = PROTOTYPES;
        if (forced) line.place = forced;
        ARRAY_PUSH(test_arena(), draft->lines, line);
        if (line.opcode->value != SpvOpFunctionEnd || function_start == ABSENT) continue;
        bool has_body = false;
        EACH (Line, part, draft->lines.items + function_start, draft->lines.count - function_start)
            has_body |= part->opcode->value == SpvOpLabel;
        EACH (Line, part, draft->lines.items + function_start, draft->lines.count - function_start)
            if (has_body && part->place == PROTOTYPES) part->place = FUNCTIONS;
        function_start = ABSENT;
    }
}

// Adds the line, after the declarations that it implies.
static void add_line(Draft *draft, Line line) {
    for (const char *id = strchr(line.text, '%'); id; id = strchr(id + 1, '%')) {
        const char *name = arena_printf(test_arena(), "%.*s", (int)strspn(id + 1, ID_CHARACTERS), id + 1);
        ImpliedId implied = implied_id(name);
        if (!implied.definition || !define(draft, name, strlen(name))) continue;
        if (implied.capability)
            text_printf(&draft->places[SECTION_CAPABILITY], "OpCapability %s\n", implied.capability);
        Line added = read_line(arena_printf(test_arena(), "%%%s = %s", name, implied.definition));
        if (added.place == BODY) added.place = SECTION_GLOBAL;
        add_line(draft, added);
    }
    text_printf(&draft->places[line.place], "%s\n", line.text);
    bool is_variable = line.opcode->value == SpvOpVariable || line.opcode->value == SpvOpUntypedVariableKHR;
    if (is_variable && line.place == SECTION_GLOBAL &&
        (draft->options->validator.spirv_version >= SPIRV_VERSION(1, 4) || strstr(line.text, " Input") ||
         strstr(line.text, " Output")))
        text_printf(&draft->interface, " %.*s", (int)strcspn(line.text, " "), line.text);
}

static void add_main(Draft *draft) {
    if (!define(draft, "main", 4)) return;
    add_line(draft,
             (Line){"%main = OpFunction %void None %void_fn\n%entry = OpLabel", opcode_tokens, MAIN_START});
    bool is_ended = false;
    ARRAY_EACH (const Line, line, draft->lines)
        if (line->place == BODY) is_ended = opcode_info(line->opcode->value)->section == SECTION_TERMINATOR;
    text_append(&draft->places[BODY], is_ended ? "OpFunctionEnd\n" : "OpReturn\nOpFunctionEnd\n");
}

static void add_entry_point(Draft *draft) {
    const struct SnippetStage *stage = draft->options->stage;
    Text *entries = &draft->places[SECTION_ENTRY_POINT];
    if (!strstr(text_string(entries), " %main "))
        text_printf(entries, "OpEntryPoint %s %%main \"main\"%s\n", stage->model,
                    text_string(&draft->interface));
    for (const char *mode = stage->modes; *mode && !draft->options->has_no_modes;
         mode = strchr(mode, '\n') + 1)
        text_printf(&draft->places[SECTION_EXECUTION_MODE], "OpExecutionMode %%main %.*s\n",
                    (int)strcspn(mode, "\n"), mode);
}

const char *complete_snippet(const char *snippet, const SnippetOptions *options) {
    if (options->is_raw) return snippet;
    Draft draft = {options, .defined.arena = test_arena(), .interface.arena = test_arena()};
    EACH (Text, place, draft.places, PLACE_COUNT) place->arena = test_arena();
    read_lines(&draft,
               arena_printf(test_arena(), "OpCapability Shader\n%s%s", options->stage->preamble, snippet));
    // Globals go first, so that an implied id follows the snippet's own types.
    ARRAY_EACH (const Line, line, draft.lines)
        if (line->place == SECTION_GLOBAL) add_line(&draft, *line);
    ARRAY_EACH (const Line, line, draft.lines)
        if (line->place != SECTION_GLOBAL) add_line(&draft, *line);
    if (!draft.places[SECTION_MEMORY_MODEL].length)
        text_append(&draft.places[SECTION_MEMORY_MODEL], "OpMemoryModel Logical GLSL450\n");
    add_main(&draft);
    add_entry_point(&draft);
    Text module = {.arena = test_arena()};
    EACH (const Text, place, draft.places, PLACE_COUNT) text_append(&module, text_string(place));
    return text_string(&module);
}
