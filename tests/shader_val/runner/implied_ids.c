#include "tests/shader_val/runner/implied_ids.h"

#include "base/text.h"
#include "shader_val/grammar/grammar.h"
#include "tests/support/test.h"

#include <ctype.h>
#include <stdlib.h>

#define DEFINED_AS(...) ((ImpliedId){arena_printf(test_arena(), __VA_ARGS__)})

static const char *prefix_of(const char *name, const char *end) {
    return arena_printf(test_arena(), "%.*s", (int)(end - name), name);
}

static bool is_storage_class(const char *name) {
    const OperandKindInfo *classes = &operand_kinds[OPERAND_StorageClass];
    EACH (const Token, token, classes->tokens, classes->count)
        if (strcmp(token->name, name) == 0) return true;
    return false;
}

// The "x3" that ends the name of a vector or matrix, or NULL.
static const char *last_dimension(const char *name) {
    const char *cross = strrchr(name, 'x');
    return cross && cross != name && isdigit(cross[1]) && !strchr(name, '_') ? cross : NULL;
}

static ImpliedId implied_number_type(const char *name) {
    const char *dimension = last_dimension(name);
    if (dimension) {
        const char *part = prefix_of(name, dimension);
        if (!implied_id(part).definition) return (ImpliedId){0};
        return DEFINED_AS("OpType%s %%%s %s", last_dimension(part) ? "Matrix" : "Vector", part,
                          dimension + 1);
    }
    char *end;
    unsigned long width = strtoul(name + 1, &end, 10);
    if (!strchr("uif", *name) || *end || width < 8 || width > 64 || !is_power_of_two(width))
        return (ImpliedId){0};
    ImpliedId id = *name == 'f' ? DEFINED_AS("OpTypeFloat %lu", width)
                                : DEFINED_AS("OpTypeInt %lu %d", width, *name == 'i');
    if (width != 32)
        id.capability = arena_printf(test_arena(), "%s%lu", *name == 'f' ? "Float" : "Int", width);
    return id;
}

static ImpliedId implied_constant(const char *type, const char *value) {
    bool is_specializable = strcmp(value, "spec") == 0;
    const char *spec = is_specializable ? "Spec" : "", *dimension = last_dimension(type);
    const char *array = strrchr(type, '_');
    if (array && strncmp(array, "_arr", 4) != 0 && strcmp(array, "_struct") != 0) array = NULL;
    if (strcmp(type, "bool") == 0)
        return DEFINED_AS("Op%sConstant%s %%bool", spec, *value == '0' ? "False" : "True");
    if (!dimension && !array)
        return DEFINED_AS("Op%sConstant %%%s %s", spec, type, is_specializable ? "1" : value);
    const char *end = dimension ? dimension : array;
    Text text = {.arena = test_arena()};
    text_printf(&text, "Op%sConstantComposite %%%s", spec, type);
    for (long count = MAX(1, strtol(end + strcspn(end, "0123456789"), NULL, 10)); count; count--)
        text_printf(&text, " %%%s_%s", prefix_of(type, end), value);
    return (ImpliedId){text_string(&text)};
}

static ImpliedId implied_by_suffix(const char *base, const char *suffix) {
    static const char *const patterns[][2] = {{"rt", "OpTypeRuntimeArray"},
                                              {"struct", "OpTypeStruct"},
                                              {"fn", "OpTypeFunction"},
                                              {"null", "OpConstantNull"},
                                              {"undef", "OpUndef"}};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (strcmp(suffix, patterns[i][0]) == 0) return DEFINED_AS("%s %%%s", patterns[i][1], base);
    if (strncmp(suffix, "arr", 3) == 0 && isdigit(suffix[3]))
        return DEFINED_AS("OpTypeArray %%%s %%u32_%s", base, suffix + 3);
    if (strcmp(suffix, "var") == 0 && strchr(base, '_'))
        return DEFINED_AS("OpVariable %%%s %s", base, strrchr(base, '_') + 1);
    if (is_storage_class(suffix)) return DEFINED_AS("OpTypePointer %s %%%s", suffix, base);
    return isdigit(*suffix) || strcmp(suffix, "spec") == 0 ? implied_constant(base, suffix) : (ImpliedId){0};
}

ImpliedId implied_id(const char *name) {
    static const char *const plain[][2] = {
        {"void", "OpTypeVoid"},           {"bool", "OpTypeBool"},
        {"true", "OpConstantTrue %bool"}, {"false", "OpConstantFalse %bool"},
        {"sampler", "OpTypeSampler"},     {"glsl", "OpExtInstImport \"GLSL.std.450\""}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (strcmp(name, plain[i][0]) == 0) return (ImpliedId){plain[i][1]};
    const char *last = strrchr(name, '_');
    return last ? implied_by_suffix(prefix_of(name, last), last + 1) : implied_number_type(name);
}
