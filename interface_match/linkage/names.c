#include "interface_match/linkage/names.h"

#include <xxhash.h>

// A run of digits, or of letters up to a change from lower to upper case.
typedef struct Word {
    const char *start;
    size_t length;
} Word;

// The application owns the locale, so <ctype.h> would give different findings in different processes.
static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c) {
    return is_upper(c) || (c >= 'a' && c <= 'z') || (c & 0x80);
}

static char lowered(char c) {
    return is_upper(c) ? (char)(c - 'A' + 'a') : c;
}

// Empty at the end of the name.
static Word word_at(const char *text) {
    while (*text && !is_letter(*text) && !is_digit(*text)) text++;
    const char *end = text;
    while (is_digit(*end)) end++;
    if (end == text) {
        while (is_upper(*end)) end++;
        while (is_letter(*end) && !is_upper(*end)) end++;
    }
    return (Word){text, (size_t)(end - text)};
}

static Word word_after(Word word) {
    return word_at(word.start + word.length);
}

static bool same_word(Word a, Word b) {
    if (a.length != b.length) return false;
    for (size_t i = 0; i < a.length; i++)
        if (lowered(a.start[i]) != lowered(b.start[i])) return false;
    return true;
}

// `words` are in lower case, with spaces between.
static bool is_among(Word word, const char *words) {
    if (!word.length) return false;
    char first = lowered(*word.start);
    for (const char *at = strchr(words, first); at; at = strchr(at + 1, first))
        if ((at == words || at[-1] == ' ') && same_word(word, word_at(at))) return true;
    return false;
}

uint64_t name_hash(uint64_t seed, const char *name) {
    return XXH64(name, name ? strlen(name) : 0, seed) | 1;
}

static bool is_affix(Word word) {
    return is_among(word,
                    "in out input output i o v f g m u var varying vary pass vs fs ps gs hs ds tcs tes tc te "
                    "vert vertex frag fragment geom tesc tese ex");
}

// The Tint compiler writes `tint_symbol_1`, but `tint` alone is a colour.
static bool is_numbering(Word word) {
    const char *generic = "m x symbol member field loc location slot inner";
    return is_digit(*word.start) || is_among(is_among(word, "tint") ? word_after(word) : word, generic);
}

bool is_generated_name(const char *name) {
    for (Word word = word_at(name ? name : ""); word.length; word = word_after(word))
        if (!is_numbering(word)) return false;
    // An author writes `x` or `location` too, but with no number or underscore.
    return !name || !*name || strpbrk(name, "_0123456789");
}

const char *name_stem(Arena *arena, const char *name) {
    if (!name) return NULL;
    if (is_letter(name[0]) && !name[1]) return name;
    // Slang and glslang's HLSL front end name a varying by its path, as in `entryPointParam_main.uv`.
    const char *last_dot = strrchr(name, '.');
    char *stem = ARENA_RAW(arena, char, strlen(name) + 1);
    size_t length = 0;
    bool has_meaning = false;
    for (Word word = word_at(last_dot ? last_dot : name); word.length; word = word_after(word)) {
        if (is_affix(word)) continue;
        has_meaning |= !is_numbering(word);
        for (size_t i = 0; i < word.length; i++) stem[length++] = lowered(word.start[i]);
    }
    stem[length] = '\0';
    return has_meaning ? stem : NULL;
}

bool names_padding(const char *name) {
    for (Word word = word_at(name ? name : ""); word.length; word = word_after(word))
        if (is_among(word, "pad padding unused reserved dummy filler skip ignored")) return true;
    return false;
}

bool names_representation(const char *name) {
    const char *forms =
        "as alias view raw packed bits byte bytes word words dword dwords scalar scalars vec vector "
        "vectors uvec ivec half halves float floats double doubles int ints uint uints";
    for (Word word = word_at(name ? name : ""); word.length; word = word_after(word)) {
        if (is_among(word, forms)) return true;
        // As in `u32`, `fp16` and `v4`.
        if (is_among(word, "u i f fp v") && is_digit(word.start[word.length])) return true;
    }
    return false;
}

bool names_are_related(const char *a, const char *b) {
    return a && b && same_word(word_at(a), word_at(b));
}
