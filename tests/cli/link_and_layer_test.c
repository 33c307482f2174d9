// `tenon link` and the layer say the same of the same pipeline.
#include "base/json/json.h"
#include "base/os.h"
#include "tests/conformance/harness/case.h"

#include <stdio.h>

static const Shader vertex =
    GLSL_FOR(vert, 1.3, non_semantic,
             "layout(binding = 0) uniform Camera { mat4 view; } camera;\n"
             "layout(push_constant) uniform Model { mat4 model; };\n"
             "layout(location = 0) out vec2 uv;\n"
             "layout(location = 2) out float fogDepth;\n"
             "void main() { gl_Position = camera.view * model[0]; fogDepth = 1; }\n");
static const Shader fragment =
    GLSL_FOR(frag, 1.3, non_semantic,
             "layout(constant_id = 0) const int COUNT = 1;\n"
             "layout(binding = 0) uniform Surface { uint flags; } surface;\n"
             "layout(binding = 1) uniform sampler2D maps[COUNT];\n"
             "layout(push_constant) uniform Paint { uint slot; };\n"
             "layout(location = 0) in vec2 uv;\n"
             "layout(location = 1) in float fogDepth;\n"
             "layout(location = 0) out vec4 color;\n"
             "void main() { color = texture(maps[slot], uv) * fogDepth * surface.flags; }\n");
static const char layout_file[] =
    "{\"version\": 1, \"push_constants\": [{\"size\": 48, \"stages\": [\"all_graphics\"]}], \"bindings\": ["
    "{\"set\": 0, \"binding\": 0, \"type\": \"uniform_buffer\", \"stages\": [\"all_graphics\"]},"
    "{\"set\": 0, \"binding\": 1, \"type\": \"combined_image_sampler\", \"count\": 2, \"stages\": "
    "[\"frag\"]}]}";

static const char *temporary_file(const void *bytes, size_t size) {
    const char *path = os_make_temporary_file(test_arena());
    CHECK(path && os_write_file(path, bytes, size));
    return path;
}

static const char *module_file(Shader shader) {
    Code code = shader_code(shader);
    return temporary_file(code.words, code.size);
}

// The diagnostics of all modules.
static Json *run_link(void) {
    const char *paths[] = {module_file(fragment), module_file(vertex),
                           temporary_file(layout_file, strlen(layout_file)), temporary_file("", 0)};
    const char *script =
        "\"$0\" link \"$1\" \"$2\" --layout \"$3\" --spec frag:COUNT=3 --format json > \"$4\"";
    const char *arguments[] = {"sh",     "-c",     script,   TENON_PROGRAM, paths[0],
                               paths[1], paths[2], paths[3], NULL};
    ProgramEnd end = {0};
    CHECK(os_run_program((char *const *)arguments, &end));
    CHECK_EQUAL(end.status, 1);
    Json *diagnostics = json_new(test_arena(), JSON_ARRAY);
    FileContents output = {.bytes = ""};
    CHECK(os_read_file(test_arena(), paths[3], 1 << 20, &output));
    for (const char *line = output.bytes, *line_end; (line_end = strchr(line, '\n')); line = line_end + 1)
        JSON_EACH (diagnostic,
                   json_member(json_parse(test_arena(), line, line_end - line, NULL, NULL), "diagnostics"))
            json_append(diagnostics, ARENA_COPY(test_arena(), diagnostic, 1))->next = NULL;
    EACH (const char *, path, paths, COUNT_OF(paths)) remove(*path);
    return diagnostics;
}

// Each of its lines, since the layer indents a table.
static bool has_lines(const char *text, const Json *diagnostic, const char *key) {
    const char *lines = json_string_or(json_member(diagnostic, key), NULL);
    while (lines && *lines) {
        size_t length = strcspn(lines, "\n");
        if (!strstr(text, arena_printf(test_arena(), "%.*s", (int)length, lines))) return false;
        lines += length + (lines[length] != '\0');
    }
    return true;
}

static bool layer_said(const Json *diagnostic) {
    MessageArray messages = asserted_messages();
    ARRAY_EACH (const Message, message, messages)
        if (strcmp(message->id, json_string_or(json_member(diagnostic, "id"), "")) == 0 &&
            has_lines(message->text, diagnostic, "message") &&
            has_lines(message->text, diagnostic, "source") &&
            has_lines(message->text, diagnostic, "detail") && has_lines(message->text, diagnostic, "help"))
            return true;
    return false;
}

CASE(link, gives_the_findings_of_the_layer, "") {
    Graphics *graphics = GRAPHICS(vk, vertex, fragment);
    graphics->stages[1].pSpecializationInfo = SPECIALIZATION(vk, 3);
    VkDescriptorSetLayout set = SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, ALL_GRAPHICS),
                                           BINDING(1, COMBINED_IMAGE_SAMPLER, 2, FRAGMENT_BIT));
    graphics->info.layout =
        make_layout(vk, 0, 1, &set, LIST(VkPushConstantRange, PUSH_RANGE(ALL_GRAPHICS, 0, 48)));
    create_graphics(vk, graphics);
    EXPECT_MESSAGES(vk,
                    "descriptor-count-short push-block-outside-range binding-collision push-constant-clash "
                    "input-without-output input-never-written");

    uint32_t count = 0;
    JSON_EACH (diagnostic, run_link()) {
        count++;
        if (!layer_said(diagnostic))
            test_fail(__FILE__, __LINE__, "only `tenon link` says: %s", json_text(test_arena(), diagnostic));
    }
    CHECK_EQUAL(count, asserted_messages().count);
}
