// embed_shaders OUTPUT.c OBJECT...: compiles the marked shaders of object files into a table for shader_code.
#include "base/os.h"
#include "tests/conformance/harness/shaders.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

static const char *current_object;

// Stands in for the test framework, to which the compilers report.
void test_fail(const char *file, int line, const char *format, ...) {
    (void)file, (void)line;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "error in a shader of %s:\n", current_object);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

static Code compile(Shader shader) {
    static const char *const forms[] = {"names", "stripped", "lines", "non_semantic"};
    char stage[8], minor, form[16];
    if (sscanf(shader + strlen(SHADER_MARK), "%7s 1.%c %15s", stage, &minor, form) == 3) {
        const char *source = strchr(shader, '\n') + 1;
        if (strcmp(form, "assembly") == 0) return assemble(source, SPIRV_VERSION(1, minor - '0'));
        for (DebugInfo debug = 0; debug < COUNT_OF(forms); debug++)
            if (strcmp(form, forms[debug]) == 0)
                return compile_glsl(stage, source, (GlslOptions){VULKAN_1_0 + (minor - '0'), debug});
    }
    test_fail(__FILE__, __LINE__, "unknown version or debug form: %s", shader);
    return (Code){0};
}

static void embed(Text *out, Shader shader) {
    Code code = compile(shader);
    text_append(out, "{\"");
    for (const char *at = shader; *at; at++) text_printf(out, "\\%o", (unsigned char)*at);
    text_append(out, "\",\n(const uint32_t[]){");
    EACH (uint32_t, word, code.words, code.size / sizeof *word) text_printf(out, "%u,", *word);
    text_printf(out, "}, %zu},\n", code.size);
}

int main(int count, char **arguments) {
    Text out = {.arena = test_arena()};
    text_append(&out, "#include \"tests/conformance/harness/shaders.h\"\n"
                      "const EmbeddedShader embedded_shaders[] = {\n");
    for (int i = 2; i < count; i++) {
        FileContents object = {0};
        current_object = arguments[i];
        if (!os_read_file(test_arena(), current_object, ARENA_LIMIT, &object))
            test_fail(__FILE__, __LINE__, "cannot read the file");
        for (const char *at = object.bytes; at < object.bytes + object.size; at += strlen(at) + 1) {
            Shader shader = strstr(at, SHADER_MARK);
            if (shader && strchr(shader, '\n')) embed(&out, shader);
        }
    }
    text_append(&out, "{0}};\n");
    return count > 1 && os_write_file(arguments[1], out.bytes, out.length) ? 0 : 1;
}
