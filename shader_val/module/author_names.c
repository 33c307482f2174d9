#include "shader_val/module/author_names.h"

// NULL unless the name starts so, and goes on.
static const char *after(const char *name, const char *start) {
    size_t length = strlen(start);
    return strncmp(name, start, length) == 0 && name[length] ? name + length : NULL;
}

static const char *after_any(const char *name, const char *const *starts, size_t count) {
    EACH (const char *const, start, starts, count)
        if (after(name, *start)) return after(name, *start);
    return NULL;
}

// The length without the ending; 0 unless the name has it.
static int before(const char *name, const char *ending) {
    size_t length = strlen(name), ending_length = strlen(ending);
    return length > ending_length && strcmp(name + length - ending_length, ending) == 0
               ? (int)(length - ending_length)
               : 0;
}

static bool is_dimension(char c) {
    return c >= '2' && c <= '4';
}

// DXC writes float4 as v4float, and float3x4 as mat3v4float.
static const char *dxc_element(Arena *arena, const char *name) {
    static const char *const scalars[] = {"float",  "int",   "uint",   "bool", "half",
                                          "double", "short", "ushort", "long", "ulong"};
    bool is_matrix = after(name, "mat") && is_dimension(name[3]);
    const char *vector = is_matrix ? name + 4 : name;
    if (vector[0] != 'v' || !is_dimension(vector[1])) return name;
    EACH (const char *const, scalar, scalars, COUNT_OF(scalars))
        if (strcmp(vector + 2, *scalar) == 0)
            return is_matrix ? arena_printf(arena, "%s%cx%c", *scalar, name[3], vector[1])
                             : arena_printf(arena, "%s%c", *scalar, vector[1]);
    return name;
}

// What follows `type.`, as in Camera, ConstantBuffer.Camera or RWStructuredBuffer.v4float.
static const char *dxc_type(Arena *arena, const char *name) {
    static const char *const holders[] = {"ConstantBuffer.",        "TextureBuffer.",
                                          "PushConstant.",          "ShaderRecordBufferEXT.",
                                          "ShaderRecordBufferKHR.", "ShaderRecordBufferNV."};
    const char *held = after_any(name, holders, COUNT_OF(holders)),
               *element = strstr(name, "StructuredBuffer.");
    if (held || !element) return held ? held : strcmp(name, "ACSBuffer.counter") == 0 ? "counter" : name;
    element = strchr(element, '.') + 1;
    return arena_printf(arena, "%.*s<%s>", (int)(element - 1 - name), name, dxc_element(arena, element));
}

// Slang makes a copy of a struct for each layout.
static const char *const slang_layouts[] = {"_std140",  "_std430",  "_natural", "_scalar",
                                            "_default", "_logical", "_c"};

static const char *without_layout(Arena *arena, const char *name) {
    EACH (const char *const, layout, slang_layouts, COUNT_OF(slang_layouts))
        if (before(name, *layout)) return arena_printf(arena, "%.*s", before(name, *layout), name);
    return name;
}

// It also wraps matrices and arrays, as in _MatrixStorage_float4x4_ColMajorstd140 and _Array_std140_Light4.
static const char *slang_struct(Arena *arena, const Type *type, const char *name) {
    const char *matrix = after(name, "_MatrixStorage_"), *array = after(name, "_Array_");
    if (matrix && strchr(matrix, 'x'))
        return arena_printf(arena, "%.*s", (int)(strchr(matrix, 'x') - matrix) + 2, matrix);
    const char *element = array && type->count == 1 ? strchr(array, '_') : NULL;
    if (element) {
        const char *count = arena_printf(arena, "%u", type->members->type->count);
        if (before(element + 1, count))
            return arena_printf(arena, "%.*s[%s]", before(element + 1, count), element + 1, count);
    }
    const char *buffer = after(name, "SLANG_ParameterGroup_");
    return without_layout(arena, buffer ? buffer : name);
}

const char *author_member_name(const char *name) {
    return after(name, "@") ? name + 1 : name;
}

const char *author_name(Module *m, uint32_t id, const char *name) {
    static const char *const starts[] = {"in.var.", "out.var.",           "param.var.",           "temp.var.",
                                         "src.",    "@entryPointOutput.", "@patchConstantOutput."};
    Arena *arena = m->arena;
    const char *rest = after_any(name, starts, COUNT_OF(starts));
    if (rest) return rest;
    if ((rest = after(name, "type."))) return dxc_type(arena, rest);
    if ((rest = after(name, "counter.var."))) return arena_printf(arena, "%s.counter", rest);
    if (before(name, "@count")) return arena_printf(arena, "%.*s.counter", before(name, "@count"), name);
    if (strcmp(name, "@entryPointOutput") == 0) return "return value";
    // The entry point's name, then the path into what it returns.
    if ((rest = after(name, "entryPointParam_")))
        return strchr(rest, '.') && strchr(rest, '.')[1] ? strchr(rest, '.') + 1 : rest;
    if (m->source_language == SpvSourceLanguageSlang && m->ids[id].flags & ID_TYPE &&
        declared_type(m, id)->kind == KIND_STRUCT)
        return slang_struct(arena, declared_type(m, id), name);
    // glslang puts a function's parameter types after its name.
    name = author_member_name(name);
    size_t length = strcspn(name, "(");
    return length && name[length] ? arena_printf(arena, "%.*s", (int)length, name) : name;
}
