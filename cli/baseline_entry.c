#include "cli/baseline_entry.h"

#include "base/render.h"
#include "cli/paths.h"

#include <ctype.h>

#define DIGITS "0123456789"

// Such as %12, _12, _e12 or _S12, which change with any edit above them.
static bool is_numbered_by_compiler(const char *name, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if (name[at] != '%' && (name[at] != '_' || at)) continue;
        const char *number = name + at + 1 + (name[at] == '_' && isalpha((unsigned char)name[at + 1]));
        size_t digits = strspn(number, DIGITS);
        if (digits && (name[at] == '%' || number + digits == name + length)) return true;
    }
    return false;
}

// Messages put names between backticks. True if there is any, be it only the subject.
static bool append_quoted_names(Text *names, const char *message, const char *subject) {
    bool has_name = false;
    for (const char *name, *end; (name = strchr(message, '`')) && (end = strchr(++name, '`'));
         message = end + 1) {
        size_t length = (size_t)(end - name);
        if (is_numbered_by_compiler(name, length)) continue;
        has_name = true;
        if (strncmp(subject, name, length) == 0 && !subject[length]) continue;
        text_separate(names, ", ");
        text_append_bytes(names, name, length);
    }
    return has_name;
}

// In a stripped module, things are known by where they are.
static void append_places(Text *names, const char *message) {
    static const char *const words[] = {"set ", "binding ", "location ", "component ", "member "};
    for (const char *at = message; *at; at++) {
        if (at != message && isalpha((unsigned char)at[-1])) continue;
        EACH (const char *const, word, words, COUNT_OF(words)) {
            size_t length = strlen(*word),
                   digits = strncmp(at, *word, length) == 0 ? strspn(at + length, DIGITS) : 0;
            if (!digits) continue;
            text_separate(names, ", ");
            text_append_bytes(names, at, length + digits);
        }
    }
}

static const char *code_of_line(Arena *arena, const char *line) {
    line += strspn(line, " ");
    const char *comment = strstr(line, "//");
    size_t length = comment ? (size_t)(comment - line) : strlen(line);
    while (length && line[length - 1] == ' ') length--;
    return arena_printf(arena, "%.*s", (int)length, line);
}

static const char *opcode_of(Arena *arena, const char *instruction) {
    const char *equals = *instruction == '%' ? strstr(instruction, " = ") : NULL;
    const char *opcode = equals ? equals + strlen(" = ") : instruction;
    return arena_printf(arena, "%.*s", (int)strcspn(opcode, " "), opcode);
}

BaselineEntry entry_of_finding(Arena *arena, const char *shader, const Finding *finding) {
    const char *subject = finding->subject;
    subject =
        subject && !is_numbered_by_compiler(subject, strlen(subject)) ? arena_string(arena, subject) : "";
    Text names = {.arena = arena};
    if (!append_quoted_names(&names, finding->message, subject) || !*subject)
        append_places(&names, finding->message);
    return (BaselineEntry){
        .shader = shader,
        .rule = finding->rule->name,
        .severity = severity_name(finding->severity),
        .subject = subject,
        .names = text_string(&names),
        .linked_with = finding->linked_with ? arena_string(arena, file_name_of(finding->linked_with)) : "",
        .opcode = finding->instruction ? opcode_of(arena, finding->instruction) : "",
        .source = finding->source.text ? code_of_line(arena, finding->source.text) : "",
        .count = 1};
}

bool is_same_source(const char *left, const char *right) {
    for (;; left++, right++) {
        left += strspn(left, " ");
        right += strspn(right, " ");
        if (*left != *right || !*left) return *left == *right;
    }
}
