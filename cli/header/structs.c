#include "cli/header/structs.h"

#include "shader_val/specialize/memory.h"
#include "shader_val/specialize/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

// An array past this is written with one element, since no compiler need accept a larger object.
static const uint64_t largest_array = INT32_MAX / 2;

typedef struct HostStruct {
    bool is_wanted;
    const char *holder;    // the name of a variable or member of this type, for want of its own
    uint64_t room;         // the most bytes that it may take, wherever it is used
    uint64_t array_stride; // the smallest of any array of it; 0 if there is none
    const char *name;      // once it is written
    uint64_t size, alignment;
} HostStruct;

typedef struct Writer {
    Arena *arena;
    HostHeader *header;
    const Specialization *specialization;
    HostStruct *structs; // by type index
} Writer;

// A declaration is `before`, the name, then `after`. A size of zero means that C cannot express the type.
typedef struct HostType {
    const char *before, *after;
    uint64_t size, alignment;
} HostType;

typedef struct Placed {
    const ShaderMember *member;
    uint64_t offset, room; // the last member's room is UINT64_MAX
} Placed;

const char *name_once(HostHeader *header, Identifiers *scope, const char *wanted, const char *meaning,
                      bool *is_new) {
    Arena *arena = header->text.arena;
    uint32_t *position =
        word_map_at(arena, &header->written, (text_key(wanted) * 31 + text_key(meaning)) | 1);
    *is_new = !*position;
    if (*is_new) {
        ARRAY_PUSH(arena, header->names, take_identifier(arena, scope, wanted));
        *position = header->names.count;
    }
    return header->names.items[*position - 1];
}

static int compare_placed(const void *left, const void *right) {
    const Placed *a = left, *b = right;
    return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1)
                                  : (a->member > b->member) - (a->member < b->member);
}

static const Placed *members_by_offset(Arena *arena, const ShaderType *type) {
    uint32_t count = type->count.fixed;
    Placed *placed = ARENA_NEW(arena, Placed, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = type->members[i].qualifiers.offset;
        placed[i] = (Placed){.member = &type->members[i], .offset = offset == ABSENT ? 0 : offset};
    }
    qsort(placed, count, sizeof *placed, compare_placed);
    for (uint32_t i = 0; i < count; i++)
        placed[i].room = i + 1 < count ? placed[i + 1].offset - placed[i].offset : UINT64_MAX;
    return placed;
}

static void want(Writer *writer, const ShaderType *type, const char *holder, uint64_t room, uint64_t stride) {
    for (; type && is_array_type(type); type = type->element)
        if (type->array_stride) room = stride = type->array_stride;
    if (!type || type->opcode != SpvOpTypeStruct) return;
    HostStruct *host = &writer->structs[type->index];
    if (!host->is_wanted) *host = (HostStruct){.is_wanted = true, .holder = holder, .room = room};
    host->room = MIN(host->room, room);
    if (stride && (!host->array_stride || stride < host->array_stride)) host->array_stride = stride;
}

// A struct comes after its parts in the reflection, so going backwards meets all its uses first.
static void plan_structs(Writer *writer) {
    const Reflection *reflection = writer->specialization->reflection;
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count)
        if (is_host_visible(variable))
            want(writer, without_arrays(variable->type), variable->name, UINT64_MAX, 0);
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count)
        want(writer, (*type)->pointee, NULL, (*type)->pointee_stride ? (*type)->pointee_stride : UINT64_MAX,
             (*type)->pointee_stride);
    for (uint32_t index = reflection->type_count; index-- > 0;) {
        const ShaderType *type = reflection->types[index];
        uint64_t room = writer->structs[index].room;
        if (!writer->structs[index].is_wanted) continue;
        EACH (const Placed, placed, members_by_offset(writer->arena, type), type->count.fixed)
            want(writer, placed->member->type, placed->member->name,
                 MIN(placed->room, room - MIN(room, placed->offset)), 0);
    }
}

// C has no narrow floats, so those are their bits.
static HostType host_scalar(Arena *arena, const ShaderType *type) {
    uint32_t width = type->opcode == SpvOpTypeBool ? 32 : type->width;
    if (width < 8 || width > 64 || !is_power_of_two(width)) return (HostType){0};
    const char *name = type->opcode == SpvOpTypeFloat && width >= 32
                           ? (width == 32 ? "float" : "double")
                           : arena_printf(arena, "%sint%u_t", type->is_signed ? "" : "u", width);
    return (HostType){.before = name, .after = "", .size = width / 8, .alignment = width / 8};
}

static HostType repeated(Arena *arena, HostType element, uint64_t count) {
    if (!count || element.size * count > largest_array) count = 1;
    if (element.size) element.after = arena_printf(arena, "[%" PRIu64 "]%s", count, element.after);
    element.size *= count;
    return element;
}

static HostType padded_to(Arena *arena, HostType element, uint64_t stride) {
    if (!element.size || !stride || stride == element.size) return element;
    if (stride < element.size || stride % element.alignment) return (HostType){0};
    const char *wrapper = arena_printf(arena, "struct { %s value%s; uint8_t padding[%" PRIu64 "]; }",
                                       element.before, element.after, stride - element.size);
    return (HostType){.before = wrapper, .after = "", .size = stride, .alignment = element.alignment};
}

// Each column, or row, runs on to the matrix stride.
static HostType host_matrix(Arena *arena, const ShaderType *type, const ShaderMember *member) {
    HostType scalar = host_scalar(arena, scalar_of(type));
    if (!scalar.size || !member->matrix_stride || member->matrix_stride % scalar.size) return (HostType){0};
    bool is_row_major = member->qualifiers.flags & QUALIFIER_ROW_MAJOR;
    return repeated(arena, repeated(arena, scalar, member->matrix_stride / scalar.size),
                    is_row_major ? type->element->count.fixed : type->count.fixed);
}

static HostType host_type(const Writer *writer, const ShaderType *type, const ShaderMember *member) {
    Arena *arena = writer->arena;
    const HostStruct *host = &writer->structs[type->index];
    if (is_scalar_type(type)) return host_scalar(arena, type);
    if (type->opcode == SpvOpTypeMatrix) return host_matrix(arena, type, member);
    if (is_pointer_type(type))
        return (HostType){.before = "uint64_t", .after = "", .size = 8, .alignment = 8};
    // With `struct`, a member may have its type's name in C++ too.
    if (host->name)
        return (HostType){.before = arena_printf(arena, "struct %s", host->name),
                          .after = "",
                          .size = host->size,
                          .alignment = host->alignment};
    if (!is_array_type(type) && !is_vector_type(type)) return (HostType){0};
    HostType element = host_type(writer, type->element, member);
    return repeated(arena, is_array_type(type) ? padded_to(arena, element, type->array_stride) : element,
                    amount_of(writer->specialization, type->count));
}

// HLSL packs a member into the padding after an array's last element, which leaves only the scalars or bytes.
static HostType flattened(const Writer *writer, const ShaderMember *member, uint64_t room) {
    const ShaderType *scalar = scalar_of(member->type);
    HostType unit = is_scalar_type(scalar) ? host_scalar(writer->arena, scalar) : (HostType){0};
    uint64_t size = MIN(member_size(writer->specialization, member), room);
    if (!unit.size || size < unit.size)
        unit = (HostType){.before = "uint8_t", .after = "", .size = 1, .alignment = 1};
    return repeated(writer->arena, unit, size / unit.size);
}

static const char *member_comment(const Writer *writer, const ShaderMember *member, bool is_flattened) {
    Arena *arena = writer->arena;
    const ShaderType *type = member->type;
    bool is_plain = type->opcode == SpvOpTypeStruct || (is_scalar_type(type) && type->width >= 32);
    if (is_plain && !is_flattened) return "";
    return arena_printf(arena, " // %s%s%s",
                        safe_comment(arena, spell_type(arena, writer->specialization, type)),
                        is_flattened ? ", flattened" : "",
                        type->opcode == SpvOpTypeRuntimeArray         ? ", of any length"
                        : is_array_type(type) && type->count.constant ? ", unless specialized"
                                                                      : "");
}

typedef struct Check {
    const char *member;
    uint64_t offset;
} Check;

typedef struct Body {
    Text text;
    Identifiers scope;
    ARRAY(Check) checks;
    uint64_t size, alignment;
    bool is_packed;
} Body;

static void pad_to(Body *body, uint64_t offset) {
    if (offset <= body->size) return;
    Arena *arena = body->text.arena;
    text_printf(&body->text, "    uint8_t %s[%" PRIu64 "];\n",
                take_identifier(arena, &body->scope, arena_printf(arena, "padding_at_%" PRIu64, body->size)),
                offset - body->size);
    body->size = offset;
}

static void add_member(const Writer *writer, Body *body, const Placed *placed, const char *name,
                       uint64_t room) {
    const ShaderMember *member = placed->member;
    if (!room) {
        text_printf(&body->text, "    // %s has no bytes of its own\n", name);
        return;
    }
    HostType type = host_type(writer, member->type, member);
    bool is_flattened = !type.size || type.size > room;
    if (is_flattened) type = flattened(writer, member, room);
    pad_to(body, placed->offset);
    text_printf(&body->text, "    %s %s%s;%s\n", type.before, name, type.after,
                member_comment(writer, member, is_flattened));
    ARRAY_PUSH(writer->arena, body->checks, (Check){.member = name, .offset = placed->offset});
    body->size += type.size;
    body->alignment = MAX(body->alignment, type.alignment);
    body->is_packed |= placed->offset % type.alignment != 0;
}

static Body lay_out(const Writer *writer, const ShaderType *type) {
    Arena *arena = writer->arena;
    const HostStruct *host = &writer->structs[type->index];
    Body body = {.text.arena = arena, .scope.outer = &writer->header->macros, .alignment = 1};
    // Before any padding is named, so that the author's names win.
    const char **names = ARENA_NEW(arena, const char *, type->count.fixed);
    for (uint32_t i = 0; i < type->count.fixed; i++) {
        const char *fallback = type->count.fixed == 1 ? "data" : arena_printf(arena, "member%u", i);
        names[i] = take_identifier(arena, &body.scope,
                                   safe_member_identifier(arena, type->members[i].name, fallback));
    }
    EACH (const Placed, placed, members_by_offset(arena, type), type->count.fixed)
        add_member(writer, &body, placed, names[placed->member - type->members],
                   MIN(placed->room, host->room - MIN(host->room, placed->offset)));
    // Padded to its stride where that fits, so that arrays of it need no wrapper.
    uint64_t size = host->array_stride && host->array_stride == host->room
                        ? host->room
                        : round_up(body.size, body.alignment);
    size = MAX(MIN(size, host->room), 1);
    body.is_packed |= size % body.alignment != 0;
    pad_to(&body, size);
    return body;
}

// The guard lets headers that agree on a struct be included together.
static void print_struct(Text *out, const char *name, const Body *body) {
    const char *guard = arena_printf(out->arena, "TENON_%s_%08x", macro_case(out->arena, name),
                                     (uint32_t)((text_key(text_string(&body->text)) + text_key(name)) >> 32));
    text_printf(out, "\n#ifndef %s\n#define %s\n%s", guard, guard,
                body->is_packed ? "#pragma pack(push, 1)\n" : "");
    text_printf(out, "typedef struct %s {\n%s} %s;\n%s", name, text_string(&body->text), name,
                body->is_packed ? "#pragma pack(pop)\n" : "");
    ARRAY_EACH (const Check, check, body->checks)
        text_printf(out, "static_assert(offsetof(%s, %s) == %" PRIu64 ", \"%s\");\n", name, check->member,
                    check->offset, check->member);
    text_printf(out, "static_assert(sizeof(%s) == %" PRIu64 ", \"size\");\n#endif\n", name, body->size);
}

static void write_struct(Writer *writer, const ShaderType *type) {
    Arena *arena = writer->arena;
    HostStruct *host = &writer->structs[type->index];
    Body body = lay_out(writer, type);
    const char *holder = safe_identifier(arena, host->holder, NULL);
    const char *wanted = safe_identifier(
        arena, type->name,
        holder ? safe_identifier(arena, arena_printf(arena, "%s_type", holder), NULL) : "Unnamed");
    bool is_new;
    host->name = name_once(writer->header, &writer->header->types, wanted, text_string(&body.text), &is_new);
    host->size = body.size;
    host->alignment = body.is_packed ? 1 : body.alignment;
    if (is_new) print_struct(&writer->header->text, host->name, &body);
}

void write_structs(HostHeader *header, const Specialization *specialization) {
    Arena *arena = header->text.arena;
    const Reflection *reflection = specialization->reflection;
    Writer writer = {.arena = arena,
                     .header = header,
                     .specialization = specialization,
                     .structs = ARENA_NEW(arena, HostStruct, reflection->type_count)};
    plan_structs(&writer);
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count)
        if (writer.structs[(*type)->index].is_wanted) write_struct(&writer, *type);
}
