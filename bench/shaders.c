#include "bench/shaders.h"

// About what glslang makes of the declarations with main, and of one statement.
enum { FIXED_BYTES = 3600, STATEMENT_BYTES = 395, FUNCTION_STATEMENTS = 12 };

static const char declarations[] =
    "struct Light { vec4 position, colour; mat4 shadow; float range; uint kind; };\n"
    "layout(binding = 0) uniform Frame { mat4 view, projection; vec4 eye; float time; uint count; } frame;\n"
    "layout(binding = 1) readonly buffer Lights { Light lights[]; };\n"
    "layout(binding = 2) uniform sampler2D textures[8];\n"
    "layout(push_constant) uniform Draw { mat4 model; vec4 tint; } draw;\n";

#define VARYINGS(direction)                                                                                  \
    "layout(location = 0) " direction " vec4 world;\nlayout(location = 1) " direction " vec3 normal;\n"      \
    "layout(location = 2) " direction " vec2 uv;\nlayout(location = 3) " direction " vec4 shade;\n"          \
    "layout(location = 4) flat " direction " uint material;\n"

typedef struct StageText {
    const char *name, *declarations;
    const char *opening, *closing; // of main; they set and use a, b and i
} StageText;

static const StageText compute_text = {
    "comp",
    "layout(local_size_x_id = 0) in;\n"
    "layout(constant_id = 1) const uint TAPS = 4;\n"
    "layout(constant_id = 2) const bool IS_PRECISE = false;\n"
    "layout(binding = 3) buffer Results { uint written; vec4 results[]; };\n"
    "shared vec4 tile[gl_WorkGroupSize.x];\n",
    "uint i = gl_GlobalInvocationID.x; vec4 a = results[i], b = draw.tint;\n",
    "tile[gl_LocalInvocationIndex] = a; barrier();\n"
    "for (uint tap = 0; tap < TAPS * 2; tap++) a += tile[tap % gl_WorkGroupSize.x];\n"
    "results[atomicAdd(written, 1)] = IS_PRECISE ? a : b;\n",
};

static const StageText vertex_text = {
    "vert",
    "layout(location = 0) in vec4 position;\nlayout(location = 1) in vec4 direction;\n"
    "layout(location = 2) in vec4 coordinates;\nlayout(location = 3) in vec4 colour;\n" VARYINGS("out"),
    "uint i = gl_InstanceIndex; vec4 a = position, b = colour;\n",
    "world = draw.model * a; normal = direction.xyz; uv = coordinates.xy; shade = b; material = i;\n"
    "gl_Position = frame.projection * frame.view * world;\n",
};

static const StageText fragment_text = {
    "frag",
    VARYINGS("in") "layout(location = 0) out vec4 colour;\n",
    "uint i = material; vec4 a = texture(textures[0], uv) * shade, b = world + vec4(normal, "
    "gl_FragCoord.z);\n",
    "colour = a * draw.tint + b * frame.time;\n",
};

// @ is a vector variable, # a float literal and $ a digit below 8.
static const char *const statements[] = {
    "@ = @ * # + @;",
    "@ = mix(@, @, clamp(dot(@.xyz, @.xyz), 0.0, 1.0));",
    "@.xyz = normalize(cross(@.xyz, frame.eye.xyz - @.xyz));",
    "@ = frame.view * draw.model * vec4(@.xyz, 1.0);",
    "@ += textureLod(textures[$], @.xy * # + @.zw, #);",
    "if (@.x > # && i < frame.count) { @ = sqrt(abs(@)); } else { @.w -= frame.time; }",
    "for (uint k = 0; k < frame.count; k++) { float r = distance(lights[k].position, @);"
    " if (r > lights[k].range) continue; @ += lights[k].colour / (r * r + #); }",
    "i = (i ^ (i >> 1$)) * 74779640$u + floatBitsToUint(@.y);",
    "switch (lights[i].kind) { case 0: @ *= #; break; case 1: @ = lights[i].shadow * @; break; default: i++; "
    "}",
    "@ = vec4(pow(max(@.x, #), #), sin(@.y), fract(@.zw * #));",
    "@ = @.w < # ? @.wzyx : vec4(ivec4(@) & 1$);",
};

static uint32_t pick(uint32_t *state, uint32_t count) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % count;
}

static void write_statement(Text *source, uint32_t *random) {
    for (const char *at = statements[pick(random, COUNT_OF(statements))]; *at; at++) switch (*at) {
        case '@': text_append_bytes(source, &"abcd"[pick(random, 4)], 1); break;
        case '#': text_printf(source, "%.2f", 0.05 * (pick(random, 60) + 1)); break;
        case '$': text_printf(source, "%u", pick(random, TEXTURE_COUNT)); break;
        default: text_append_bytes(source, at, 1);
        }
    text_append(source, "\n");
}

static Code generate(Arena *arena, const StageText *stage, uint32_t bytes, uint32_t *random) {
    Text source = {.arena = arena}, calls = {.arena = arena};
    text_printf(&source, "%s%s", declarations, stage->declarations);
    uint32_t count = MAX(bytes, FIXED_BYTES + STATEMENT_BYTES) - FIXED_BYTES;
    count /= STATEMENT_BYTES;
    for (uint32_t done = 0; done < count; done += FUNCTION_STATEMENTS) {
        text_printf(&source, "vec4 effect%u(vec4 a, vec4 b, uint i) {\nvec4 c = a - b, d = a * b;\n", done);
        for (uint32_t i = done; i < MIN(count, done + FUNCTION_STATEMENTS); i++)
            write_statement(&source, random);
        text_append(&source, "return a + b * c - d;\n}\n");
        text_printf(&calls, "%c = effect%u(a, b, i);\n", "ab"[pick(random, 2)], done);
    }
    text_printf(&source, "void main() {\n%s%s%s}\n", stage->opening, text_string(&calls), stage->closing);
    return compile_glsl(stage->name, text_string(&source), (GlslOptions){0});
}

// Their sizes rise evenly from the first to the last.
static CodeArray generate_series(Bench *bench, const StageText *stage, uint32_t count, uint32_t first_bytes,
                                 uint32_t last_bytes) {
    CodeArray series = {0};
    uint32_t random = count;
    for (uint32_t i = 0; i < scaled(bench, count); i++) {
        uint32_t bytes = first_bytes + (last_bytes - first_bytes) * i / (count - 1);
        ARRAY_PUSH(bench->arena, series, generate(bench->arena, stage, bytes, &random));
    }
    return series;
}

void generate_shaders(Bench *bench) {
    bench->compute = generate_series(bench, &compute_text, 40, 5000, 100000);
    bench->vertex = generate_series(bench, &vertex_text, 16, 4000, 10000);
    bench->fragment = generate_series(bench, &fragment_text, 32, 4000, 30000);
}
