#include "cli/header/identifiers.h"

#include <ctype.h>
#include <xxhash.h>

enum { LONGEST_NAME = 96 };

// Keywords, and what the included headers, the compilers and the usual system headers define.
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if"
    " inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
    " public register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof"
    " typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " NULL NDEBUG EOF assert offsetof unreachable max_align_t nullptr_t ptrdiff_t size_t std main defined "
    "errno"
    " stdin stdout stderr complex imaginary linux unix i386 WIN32 WIN64 WINNT near far small interface ";

static bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

// C, "Future library directions": all that <stdint.h> may define.
static bool belongs_to_stdint(const char *name) {
    static const char *const starts[] = {"INT",   "UINT",   "PTRDIFF_", "SIG_ATOMIC_",
                                         "SIZE_", "WCHAR_", "WINT_"};
    const char *ending = strrchr(name, '_');
    if (!ending) return false;
    if (strcmp(ending, "_t") == 0) return starts_with(name, "int") || starts_with(name, "uint");
    bool is_limit = !strcmp(ending, "_MAX") || !strcmp(ending, "_MIN") || !strcmp(ending, "_WIDTH") ||
                    !strcmp(ending, "_C");
    EACH (const char *const, start, starts, COUNT_OF(starts))
        if (is_limit && starts_with(name, *start)) return true;
    return false;
}

const char *safe_identifier(Arena *arena, const char *name, const char *fallback) {
    char kept[LONGEST_NAME + 2] = {0};
    size_t length = 0;
    for (const char *at = name ? name : ""; *at && length < LONGEST_NAME; at++) {
        if (!(*at & 0x80) && isalnum(*at))
            kept[length++] = *at;
        else if (length && kept[length - 1] != '_')
            kept[length++] = '_';
    }
    if (!length) return fallback;
    if (kept[length - 1] == '_' && name[strlen(name) - 1] != '_') kept[length - 1] = '\0';
    bool is_reserved = strstr(reserved_words, arena_printf(arena, " %s ", kept)) || belongs_to_stdint(kept);
    return arena_printf(arena, "%s%s%s", isdigit(*kept) ? "n" : "", kept, is_reserved ? "_" : "");
}

const char *safe_member_identifier(Arena *arena, const char *name, const char *fallback) {
    const char *safe = safe_identifier(arena, name, fallback);
    return name && *name == '_' && name[1] >= 'a' && name[1] <= 'z' ? arena_printf(arena, "_%s", safe) : safe;
}

const char *macro_case(Arena *arena, const char *identifier) {
    Text text = {.arena = arena};
    for (const char *at = identifier; *at; at++) {
        if (at != identifier && isupper(*at) && islower(at[-1])) text_append(&text, "_");
        if (*at != '_' || at[1]) text_printf(&text, "%c", toupper(*at));
    }
    return text_string(&text);
}

uint64_t text_key(const char *text) {
    return XXH3_64bits(text, strlen(text)) | 1;
}

static bool is_taken(const Identifiers *scope, const char *identifier) {
    return scope && (word_map_get(&scope->taken, text_key(identifier)) || is_taken(scope->outer, identifier));
}

const char *take_identifier(Arena *arena, Identifiers *scope, const char *identifier) {
    const char *chosen = identifier, *gap = identifier[strlen(identifier) - 1] == '_' ? "" : "_";
    while (is_taken(scope, chosen)) {
        uint32_t *number = word_map_at(arena, &scope->taken, text_key(identifier));
        *number = MAX(*number, 1) + 1;
        chosen = arena_printf(arena, "%s%s%u", identifier, gap, *number);
    }
    *word_map_at(arena, &scope->taken, text_key(chosen)) = 1;
    return chosen;
}

const char *safe_comment(Arena *arena, const char *text) {
    char *kept = arena_string(arena, arena_printf(arena, "%.*s", LONGEST_NAME, text));
    for (char *at = kept; *at; at++)
        if (*at & 0x80 || !(isalnum(*at) || strchr(" _[]<>{};,.*", *at))) *at = '_';
    return kept;
}
