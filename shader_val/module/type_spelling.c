#include "shader_val/module/type_spelling.h"

#include "shader_val/module/source_language.h"

// A struct without a name is shown by its first members.
enum { SPELLED_MEMBERS = 4 };

typedef struct Speller {
    Text text;
    const Dialect *dialect;
    bool is_hlsl;
    bool is_in_struct;
} Speller;

static void spell(Speller *speller, const ShaderType *type, const char *name);

static const char *name_or_null(const char *name) {
    return name && *name ? name : NULL;
}

const char *struct_name(const ShaderType *type) {
    return name_or_null(type->name);
}

// Such as float16, uint or bool, and the short form that starts a GLSL vector: f16, u or b.
typedef struct ScalarName {
    const char *stem, *prefix;
    bool is_sized;
} ScalarName;

static ScalarName scalar_name(Arena *arena, const ShaderType *scalar) {
    if (scalar->opcode == SpvOpTypeBool) return (ScalarName){"bool", "b"};
    ScalarName name = scalar->is_signed ? (ScalarName){"int", "i"} : (ScalarName){"uint", "u"};
    if (scalar->opcode == SpvOpTypeFloat) {
        if (scalar->width == 32) return (ScalarName){"float", ""};
        if (scalar->width == 64) return (ScalarName){"double", "d"};
        switch (scalar->encoding) {
        case SpvFPEncodingBFloat16KHR: return (ScalarName){"bfloat16", "bf16", true};
        case SpvFPEncodingFloat8E4M3EXT: return (ScalarName){"floate4m3", "fe4m3", true};
        case SpvFPEncodingFloat8E5M2EXT: return (ScalarName){"floate5m2", "fe5m2", true};
        default: name = (ScalarName){"float", "f"};
        }
    }
    if (scalar->width == 32) return name;
    return (ScalarName){arena_printf(arena, "%s%u", name.stem, scalar->width),
                        arena_printf(arena, "%s%u", name.prefix, scalar->width), true};
}

static void spell_count(Speller *speller, Amount count) {
    if (count.constant)
        speller->dialect->spell_length(speller->dialect->context, &speller->text, count);
    else
        text_printf(&speller->text, "%u", count.fixed);
}

static void spell_numeric(Speller *speller, const ShaderType *type) {
    Text *text = &speller->text;
    ScalarName name = scalar_name(text->arena, scalar_of(type));
    bool is_matrix = type->opcode == SpvOpTypeMatrix;
    if (speller->is_hlsl || is_scalar_type(type))
        text_printf(text, "%s%s", name.stem, name.is_sized ? "_t" : "");
    else
        text_printf(text, "%s%s", name.prefix, is_matrix ? "mat" : "vec");
    if (is_scalar_type(type)) return;
    spell_count(speller, type->count);
    // A column in SPIR-V is a row in HLSL, so both languages put the same number first.
    if (is_matrix && (speller->is_hlsl || type->count.fixed != type->element->count.fixed)) {
        text_append(text, "x");
        spell_count(speller, type->element->count);
    }
}

static void spell_image_shape(Text *text, ImageTraits image) {
    static const char *const dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    text_printf(text, "%s%s%s", image.dim < COUNT_OF(dimensions) ? dimensions[image.dim] : "",
                image.multisampled ? "MS" : "", image.arrayed ? "Array" : "");
}

static void spell_glsl_image(Speller *speller, const ShaderType *type, bool has_sampler) {
    Text *text = &speller->text;
    ImageTraits image = type->image;
    if (type->element && is_scalar_type(type->element))
        text_append(text, scalar_name(text->arena, type->element).prefix);
    if (image.dim == SpvDimSubpassData)
        text_append(text, "subpassInput");
    else if (image.dim == SpvDimTileImageDataEXT)
        text_append(text, "attachmentEXT");
    else
        text_append(text, has_sampler ? "sampler" : image.sampled == 2 ? "image" : "texture");
    spell_image_shape(text, image);
    if (has_sampler && image.depth == 1) text_append(text, "Shadow");
}

static void spell_hlsl_image(Speller *speller, const ShaderType *type, bool has_sampler) {
    Text *text = &speller->text;
    ImageTraits image = type->image;
    if (image.dim == SpvDimSubpassData) {
        text_append(text, "SubpassInput");
    } else {
        if (image.sampled == 2) text_append(text, "RW");
        if (image.dim != SpvDimBuffer) text_append(text, has_sampler ? "Sampler" : "Texture");
    }
    spell_image_shape(text, image);
    if (type->element && type->element->opcode == SpvOpTypeInt) {
        text_append(text, "<");
        spell_numeric(speller, type->element);
        text_append(text, ">");
    }
}

static void spell_struct(Speller *speller, const ShaderType *type) {
    Text *text = &speller->text;
    if (struct_name(type) || speller->is_in_struct || !type->count.fixed) {
        text_append(text, struct_name(type) ? struct_name(type) : "struct");
        return;
    }
    speller->is_in_struct = true;
    text_append(text, "struct { ");
    EACH (const ShaderMember, member, type->members, MIN(type->count.fixed, SPELLED_MEMBERS)) {
        spell(speller, member->type, member->name);
        text_append(text, "; ");
    }
    text_append(text, type->count.fixed > SPELLED_MEMBERS ? "... }" : "}");
    speller->is_in_struct = false;
}

static const char *opaque_name(const ShaderType *type, bool is_hlsl) {
    static const struct {
        uint32_t opcode;
        const char *glsl, *hlsl;
    } names[] = {
        {SpvOpTypeVoid, "void", "void"},
        {SpvOpTypeSampler, "sampler", "SamplerState"},
        {SpvOpTypeAccelerationStructureKHR, "accelerationStructureEXT", "RaytracingAccelerationStructure"},
        {SpvOpTypeRayQueryKHR, "rayQueryEXT", "RayQuery"},
        {SpvOpTypeHitObjectNV, "hitObjectNV", "HitObject"},
        {SpvOpTypeHitObjectEXT, "hitObjectEXT", "HitObject"},
        {SpvOpTypeCooperativeMatrixKHR, "coopmat", "CoopMat"},
        {SpvOpTypeCooperativeMatrixNV, "coopmatNV", "CoopMat"},
        {SpvOpTypeTensorARM, "tensorARM", "tensor"},
    };
    if (struct_name(type)) return struct_name(type);
    if (is_pointer_type(type))
        return is_hlsl || type->storage_class != SpvStorageClassPhysicalStorageBuffer ? "pointer"
                                                                                      : "buffer reference";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].opcode == type->opcode) return is_hlsl ? names[i].hlsl : names[i].glsl;
    return "opaque type";
}

// GLSL calls a buffer reference by the name of its block.
static bool spell_address(Speller *speller, const ShaderType *pointee) {
    if (struct_name(pointee))
        text_append(&speller->text, struct_name(pointee));
    else if (speller->is_hlsl && !is_array_type(pointee) && is_scalar_type(scalar_of(pointee)))
        spell_numeric(speller, pointee);
    else
        return false;
    if (speller->is_hlsl) text_append(&speller->text, "*");
    return true;
}

static void spell_element(Speller *speller, const ShaderType *type) {
    if (type->pointee && spell_address(speller, type->pointee)) return;
    bool has_sampler = type->opcode == SpvOpTypeSampledImage && type->element;
    const ShaderType *image = has_sampler ? type->element : type;
    if (is_scalar_type(scalar_of(type)))
        spell_numeric(speller, type);
    else if (image->opcode == SpvOpTypeImage)
        (speller->is_hlsl ? spell_hlsl_image : spell_glsl_image)(speller, image, has_sampler);
    else if (type->opcode == SpvOpTypeStruct)
        spell_struct(speller, type);
    else
        text_append(&speller->text, opaque_name(type, speller->is_hlsl));
}

static void spell(Speller *speller, const ShaderType *type, const char *name) {
    if (without_arrays(type))
        spell_element(speller, without_arrays(type));
    else
        text_append(&speller->text, "untyped variable");
    if (name_or_null(name)) text_printf(&speller->text, " %s", name);
    for (; type && is_array_type(type); type = type->element) {
        text_append(&speller->text, "[");
        if (type->opcode == SpvOpTypeArray) spell_count(speller, type->count);
        text_append(&speller->text, "]");
    }
}

const char *spell_in_dialect(Arena *arena, const Dialect *dialect, const ShaderType *type, const char *name) {
    Speller speller = {
        .text.arena = arena, .dialect = dialect, .is_hlsl = speaks_hlsl(dialect->source_language)};
    spell(&speller, type, name);
    return text_string(&speller.text);
}
