// compile.h and oracle.h, by way of the host. See tool_protocol.h.
#include "tests/cross/tool_protocol.h"
#include "tests/support/oracle.h"
#include "tests/support/seeds.h"
#include "tests/support/test.h"

#include <stdlib.h>

// Returns the objection, if any.
static const char *ask_host(ToolRequest request, const void *input, size_t size, Code *code) {
    static OsFile requests = OS_NO_FILE, answers = OS_NO_FILE;
    if (requests == OS_NO_FILE && os_environment("TENON_TOOL_REQUESTS")) {
        requests = os_open_for_append(os_environment("TENON_TOOL_REQUESTS"));
        answers = os_open_for_reading(os_environment("TENON_TOOL_ANSWERS"));
    }
    request.size = (uint32_t)size;
    ToolAnswer answer;
    bool is_answered = os_write(requests, &request, sizeof request) && os_write(requests, input, size) &&
                       read_exactly(answers, &answer, sizeof answer);
    void *output = is_answered ? arena_zeroed(test_arena(), answer.size) : NULL;
    if (!output || !read_exactly(answers, output, answer.size)) {
        fputs("tool_server does not answer; start this test with tests/emulate\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (answer.has_objection) return output;
    *code = (Code){.words = output, .size = answer.size};
    return NULL;
}

static Code translate(ToolRequest request, const char *text) {
    Code code = {0};
    const char *objection = ask_host(request, text, strlen(text) + 1, &code);
    if (objection) test_fail(__FILE__, __LINE__, "%s", objection);
    return code;
}

Code compile_glsl(const char *stage, const char *source, GlslOptions options) {
    ToolRequest request = {.task = TASK_COMPILE, .glsl = options};
    snprintf(request.stage, sizeof request.stage, "%s", stage);
    return save_seed(translate(request, source));
}

Code assemble(const char *text, uint32_t spirv_version) {
    return save_seed(translate((ToolRequest){.task = TASK_ASSEMBLE, .spirv_version = spirv_version}, text));
}

const char *oracle_objection(Code code, const ValidatorOptions *options) {
    ToolRequest request = {.task = TASK_VALIDATE, .validator = *options};
    return ask_host(request, code.words, code.size, &(Code){0});
}

struct spv_validator_options_t {
    ValidatorOptions ours;
};

Oracle oracle_open(const ValidatorOptions *options) {
    Oracle oracle = {.options = os_allocate(sizeof *oracle.options)};
    oracle.options->ours = *options;
    return oracle;
}

void oracle_close(Oracle oracle) {
    free(oracle.options);
}

const char *oracle_ask(Oracle oracle, Code code) {
    return oracle_objection(code, &oracle.options->ours);
}
