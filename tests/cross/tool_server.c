// Answers the requests on standard input. See tool_protocol.h.
#include "base/text.h"
#include "tests/cross/tool_protocol.h"
#include "tests/support/oracle.h"
#include "tests/support/test.h"

static const char *objection;

// Stands in for the test framework, to which the compilers report.
void test_fail(const char *file, int line, const char *format, ...) {
    (void)file, (void)line;
    Text text = {.arena = test_arena()};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    objection = text_string(&text);
}

static bool answer(const ToolRequest *request, void *input) {
    Code code = {0};
    objection = NULL;
    if (request->task == TASK_COMPILE)
        code = compile_glsl(request->stage, input, request->glsl);
    else if (request->task == TASK_ASSEMBLE)
        code = assemble(input, request->spirv_version);
    else
        objection = oracle_objection((Code){.words = input, .size = request->size}, &request->validator);
    ToolAnswer head = {.has_objection = objection != NULL,
                       .size = (uint32_t)(objection ? strlen(objection) + 1 : code.size)};
    return os_write(OS_STDOUT, &head, sizeof head) &&
           os_write(OS_STDOUT, objection ? objection : (const char *)code.words, head.size);
}

int main(void) {
    OsFile requests = os_open_for_reading(NULL);
    for (ToolRequest request; read_exactly(requests, &request, sizeof request); test_release_arena()) {
        void *input = arena_zeroed(test_arena(), request.size);
        if (!read_exactly(requests, input, request.size) || !answer(&request, input)) return 1;
    }
    return 0;
}
