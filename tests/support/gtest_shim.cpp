// Runs the C tests under GoogleTest, for its filters, XML output and reporting.
#include "tests/support/test.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <gtest/gtest.h>

namespace {

char **arguments;

class CTest : public testing::Test {
  public:
    CTest(TestFunction *its_function, const void *its_data) : function(its_function), data(its_data) {}

    void TestBody() override {
        function(data);
        test_release_arena();
    }

  private:
    TestFunction *function;
    const void *data;
};

} // namespace

void test_register(const char *suite, const char *name, const char *file, int line, TestFunction *function,
                   const void *data) {
    testing::RegisterTest(suite, name, nullptr, nullptr, file, line,
                          [=]() -> CTest * { return new CTest(function, data); });
}

void test_fail(const char *file, int line, const char *format, ...) {
    char message[8192];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    ADD_FAILURE_AT(file, line) << message;
}

void test_skip(const char *reason) {
    GTEST_SKIP() << reason;
}

const char *test_option(const char *name) {
    size_t length = strlen(name);
    for (char **argument = arguments + 1; *argument; argument++) {
        if (strncmp(*argument, "--", 2) != 0 || strncmp(*argument + 2, name, length) != 0) continue;
        const char *rest = *argument + 2 + length;
        if (*rest == '=') return rest + 1;
        if (!*rest) return argument[1] && argument[1][0] != '-' ? argument[1] : "";
    }
    return nullptr;
}

const char *test_program(void) {
    return arguments[0];
}

bool test_has_failed(void) {
    return testing::Test::HasFailure();
}

bool test_is_skipped(void) {
    return testing::Test::IsSkipped();
}

int main(int count, char **values) {
    testing::InitGoogleTest(&count, values);
    arguments = values;
    return RUN_ALL_TESTS();
}
