/*
 * Tests of single C modules. To add some, write TEST(name) { ... } in a file of this folder, and
 * list the file in meson.build. tests/test_units.py runs each in a process and folder of its own.
 */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

#include <setjmp.h>

#include <cmocka.h>
#undef fail /* cmocka's macro hides the function of base/error.h */

/* The linker gathers these into one array, so there is no list of tests to keep. */
#define TEST(name)                                                                                 \
    static void test_##name(void **state);                                                         \
    __attribute__((used,                                                                           \
                   section("unit_tests"))) static const struct CMUnitTest *const entry_##name =    \
        &(const struct CMUnitTest){#name, test_##name};                                            \
    static void test_##name(__attribute__((unused)) void **state)

/* A string literal as text, with any NULs in it. */
#define BYTES(literal) ((struct text){"" literal, sizeof(literal) - 1})

#define assert_text(actual, literal) assert_same_text(actual, BYTES(literal))
#define assert_same_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define assert_near(actual, expected, within)                                                      \
    check_near(actual, expected, within, __FILE__, __LINE__)
#define assert_contains(string, part) assert_non_null(strstr(string, part))

/* Checks what `add(buffer, argument)` adds to an empty buffer. */
#define assert_adds(add, argument, literal)                                                        \
    do {                                                                                           \
        AUTO(buffer) added = {0};                                                                  \
        add(&added, argument);                                                                     \
        assert_text(buffer_text(&added), literal);                                                 \
    } while (0)

#define assert_file_holds(path, expected) check_file(path, expected, __FILE__, __LINE__)

void check_text(struct text actual, struct text expected, const char *file, int line);
void check_near(double actual, double expected, double within, const char *file, int line);
void check_file(const char *path, struct text expected, const char *file, int line);
void write_file(const char *path, struct text content);
/* Adds bytes that do not compress, the same ones each time. */
void add_noise(struct buffer *buffer, size_t size);
