// Tests are C functions; gtest_shim.cpp hands them to GoogleTest.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void TestFunction(const void *data);

// For tables of cases: call it from a TEST_REGISTRATION block. The names are copied.
void test_register(const char *suite, const char *name, const char *file, int line, TestFunction *function,
                   const void *data);
// The test goes on after either.
void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void test_skip(const char *reason);
// The value of --name=VALUE or --name VALUE on the command line, "" for a bare --name, or NULL.
const char *test_option(const char *name);
// As it was started.
const char *test_program(void);
bool test_has_failed(void);
bool test_is_skipped(void);

// Emptied after each test.
struct Arena *test_arena(void);
void test_release_arena(void);
// Tells scripts/check_rules_tested.py that a test asserted this rule under this id.
void test_note_fired(const char *rule_name, const char *id);

bool test_check(bool passed, const char *file, int line, const char *expression);
bool test_check_equal(uint64_t actual, uint64_t expected, const char *file, int line, const char *expression);
bool test_check_text(const char *actual, const char *expected, bool whole, const char *file, int line);

#ifdef __cplusplus
}
#endif

#define TEST_JOIN_EXPANDED(a, b) a##b
#define TEST_JOIN(a, b) TEST_JOIN_EXPANDED(a, b)

// Starts a block that runs before main.
#define TEST_REGISTRATION __attribute__((constructor)) static void TEST_JOIN(register_, __COUNTER__)(void)

#define TEST(suite, name)                                                                                    \
    static void suite##_##name(const void *data);                                                            \
    TEST_REGISTRATION {                                                                                      \
        test_register(#suite, #name, __FILE__, __LINE__, suite##_##name, 0);                                 \
    }                                                                                                        \
    static void suite##_##name(__attribute__((unused)) const void *data)

#define CHECK(condition) test_check(condition, __FILE__, __LINE__, #condition)
#define CHECK_EQUAL(actual, expected) test_check_equal(actual, expected, __FILE__, __LINE__, #actual)
#define CHECK_TEXT(actual, expected) test_check_text(actual, expected, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) test_check_text(actual, part, false, __FILE__, __LINE__)
#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!CHECK(condition)) return;                                                                       \
    } while (0)
