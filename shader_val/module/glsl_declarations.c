#include "shader_val/module/glsl_declarations.h"

#include "shader_val/module/debug_info.h"

#include <stdlib.h>

// More declarations of one name than this are not told apart, which keeps the work linear.
enum { MOST_NAMESAKES = 32 };

typedef enum Storage { STORAGE_OTHER, STORAGE_IN, STORAGE_OUT, STORAGE_RESOURCE } Storage;

enum { NUMBER_LOCATION, NUMBER_COMPONENT, NUMBER_SET, NUMBER_BINDING, NUMBER_COUNT };

static const char *const number_names[NUMBER_COUNT] = {"location", "component", "set", "binding"};

typedef struct GlslDeclaration {
    SourcePosition position;
    Storage storage;
    uint32_t numbers[NUMBER_COUNT]; // ABSENT unless the layout qualifier has it as a literal
    uint32_t namesake;              // the previous one, counted from 1
} GlslDeclaration;

// A word, a number or one other character. It is empty at the end of the text.
typedef struct Lexeme {
    const char *start;
    uint32_t length, line;
} Lexeme;

typedef struct Scanner {
    const SourceText *source;
    uint32_t line, column;
    bool is_in_comment;
} Scanner;

static bool is_word_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

static bool is_text(Lexeme lexeme, const char *text) {
    return strlen(text) == lexeme.length && memcmp(lexeme.start, text, lexeme.length) == 0;
}

static bool is_one_of(Lexeme lexeme, const char *characters) {
    return lexeme.length == 1 && strchr(characters, *lexeme.start);
}

// Passes over blanks, comments and directives. Empty at the end of the line.
static Lexeme next_in_line(Scanner *scanner) {
    const TextLine *line = &scanner->source->lines.items[scanner->line];
    while (scanner->column < line->length) {
        const char *at = line->start + scanner->column++;
        if (scanner->is_in_comment ? at[0] == '*' && at[1] == '/' : at[0] == '/' && at[1] == '*') {
            scanner->is_in_comment = !scanner->is_in_comment;
            scanner->column++;
        } else if (!scanner->is_in_comment && *at != ' ' && *at != '\t') {
            if (*at == '#' || (at[0] == '/' && at[1] == '/')) break;
            uint32_t length = 1;
            while (is_word_character(*at) && is_word_character(at[length])) length++;
            scanner->column += length - 1;
            return (Lexeme){at, length, scanner->line};
        }
    }
    scanner->line++;
    scanner->column = 0;
    return (Lexeme){.start = ""};
}

static Lexeme next_lexeme(Scanner *scanner) {
    Lexeme lexeme = {.start = ""};
    while (!lexeme.length && scanner->line < scanner->source->lines.count) lexeme = next_in_line(scanner);
    return lexeme;
}

// `recent` ends with what follows a value.
static void note_number(GlslDeclaration *declaration, const Lexeme recent[4]) {
    if (!is_one_of(recent[3], ",)") || !is_text(recent[1], "=") || *recent[2].start < '0' ||
        *recent[2].start > '9')
        return;
    for (uint32_t i = 0; i < NUMBER_COUNT; i++)
        if (is_text(recent[0], number_names[i]))
            declaration->numbers[i] = (uint32_t)strtoul(recent[2].start, NULL, 0);
}

static void note_name(Module *m, GlslDeclarations *declarations, GlslDeclaration declaration, Lexeme name) {
    uint32_t *latest =
        word_map_at(m->arena, &declarations->latest_named, key_of_text(name.start, name.length));
    declaration.namesake = *latest;
    ARRAY_PUSH(m->arena, declarations->list, declaration);
    *latest = declarations->list.count;
}

// From after `layout` to the end of the statement, or to the brace that follows a block's name.
static void scan_declaration(Module *m, GlslDeclarations *declarations, Scanner *scanner) {
    GlslDeclaration declaration = {.numbers = {ABSENT, ABSENT, ABSENT, ABSENT}};
    Lexeme recent[4] = {{.start = ""}, {.start = ""}, {.start = ""}, {.start = ""}};
    for (uint32_t depth = 0;;) {
        memmove(recent, recent + 1, sizeof recent - sizeof *recent);
        Lexeme previous = recent[2], lexeme = recent[3] = next_lexeme(scanner);
        if (depth) note_number(&declaration, recent);
        if (is_text(lexeme, "in")) declaration.storage = STORAGE_IN;
        if (is_text(lexeme, "out")) declaration.storage = STORAGE_OUT;
        if (is_text(lexeme, "uniform") || is_text(lexeme, "buffer")) declaration.storage = STORAGE_RESOURCE;
        if (!depth && is_one_of(lexeme, ";,[{=") && is_word_character(*previous.start)) {
            declaration.position = scanner->source->lines.items[previous.line].position;
            note_name(m, declarations, declaration, previous);
        }
        if (!lexeme.length || is_one_of(lexeme, depth ? ";{" : ";{=")) return;
        depth += is_one_of(lexeme, "([");
        depth -= depth && is_one_of(lexeme, ")]");
    }
}

// GLSL declares what a pipeline sees with a layout qualifier, which starts its line.
static void scan_new_lines(Module *m, const SourceText *source, GlslDeclarations *declarations) {
    Scanner scanner = {.source = source, .line = declarations->scanned_lines};
    while (scanner.line < source->lines.count) {
        const TextLine *line = &source->lines.items[scanner.line];
        bool may_have_comment = memchr(line->start, '*', line->length);
        Lexeme lexeme = next_in_line(&scanner);
        if (is_text(lexeme, "layout"))
            scan_declaration(m, declarations, &scanner);
        else if (lexeme.length && !may_have_comment)
            scanner = (Scanner){.source = source, .line = scanner.line + 1};
    }
    declarations->scanned_lines = source->lines.count;
}

static Storage storage_of(const Variable *variable) {
    switch (variable->storage_class) {
    case SpvStorageClassInput: return STORAGE_IN;
    case SpvStorageClassOutput: return STORAGE_OUT;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return STORAGE_RESOURCE;
    default: return STORAGE_OTHER;
    }
}

static bool agrees(const GlslDeclaration *declaration, const Variable *variable) {
    uint32_t numbers[NUMBER_COUNT] = {[NUMBER_LOCATION] = variable->qualifiers.location,
                                      [NUMBER_COMPONENT] = variable->qualifiers.component,
                                      [NUMBER_SET] = variable->set,
                                      [NUMBER_BINDING] = variable->binding};
    // A block's location may have gone to its members.
    for (uint32_t i = 0; i < NUMBER_COUNT; i++)
        if (declaration->numbers[i] != ABSENT && numbers[i] != ABSENT &&
            declaration->numbers[i] != numbers[i])
            return false;
    return declaration->storage == storage_of(variable);
}

SourcePosition find_glsl_declaration(Module *m, SourceText *source, GlslDeclarations *declarations,
                                     const Variable *variable, SourcePosition recorded) {
    split_source_lines(m, source);
    scan_new_lines(m, source, declarations);
    if (!declarations->list.count) return recorded;
    const Type *inner = variable->type->innermost;
    const char *name =
        debug_name(m, inner->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK) ? inner->id : variable->id);
    uint32_t at = name ? word_map_get(&declarations->latest_named, key_of_text(name, strlen(name))) : 0;
    uint32_t agreeing_count = 0;
    SourcePosition found = {0};
    for (uint32_t left = MOST_NAMESAKES; at && left; left--) {
        const GlslDeclaration *declaration = &declarations->list.items[at - 1];
        at = declaration->namesake;
        if (declaration->position.file == recorded.file && declaration->position.line == recorded.line &&
            recorded.file)
            return recorded;
        if (!agrees(declaration, variable)) continue;
        agreeing_count++;
        found = declaration->position;
    }
    return agreeing_count == 1 && !at && found.file ? found : recorded;
}
