/* Runs the test that is named on the command line. It may write files in the current folder. */
#include "unit.h"

extern const struct CMUnitTest *const first_test[] __asm__("__start_unit_tests");
extern const struct CMUnitTest *const end_of_tests[] __asm__("__stop_unit_tests");

void check_text(struct text actual, struct text expected, const char *file, int line)
{
    if (text_equal(actual, expected))
        return;
    print_error("\"%.*s\" (%zu bytes) is not \"%.*s\" (%zu bytes)\n", TEXT_BRIEF(actual),
                actual.size, TEXT_BRIEF(expected), expected.size);
    _fail(file, line);
}

void check_near(double actual, double expected, double within, const char *file, int line)
{
    if (actual >= expected - within && actual <= expected + within)
        return;
    print_error("%g is not within %g of %g\n", actual, within, expected);
    _fail(file, line);
}

void check_file(const char *path, struct text expected, const char *file, int line)
{
    FILE *stream = fopen(path, "re");
    _assert_true(stream != NULL, path, file, line);
    AUTO_FREE char *bytes = allocate(expected.size + 1, 1);
    size_t size = fread(bytes, 1, expected.size + 1, stream);
    fclose(stream);
    check_text((struct text){bytes, size}, expected, file, line);
}

void write_file(const char *path, struct text content)
{
    FILE *stream = fopen(path, "we");
    assert_non_null(stream);
    assert_int_equal(fwrite(content.data, 1, content.size, stream), content.size);
    assert_int_equal(fclose(stream), 0);
}

void add_noise(struct buffer *buffer, size_t size)
{
    unsigned short seed[3] = {1, 2, 3};
    while (size--)
        buffer_add_byte(buffer, (char)(nrand48(seed) >> 16));
}

int main(int count, char **arguments)
{
    int found = 0, failed = 0;
    for (const struct CMUnitTest *const *test = first_test; test < end_of_tests; test++) {
        if (count != 2 || !same_string((*test)->name, arguments[1]))
            continue;
        const struct CMUnitTest chosen[] = {**test};
        failed += cmocka_run_group_tests(chosen, NULL, NULL);
        found++;
    }
    if (!found)
        fputs("Name one test. Its file must be listed in tests/unit/meson.build.\n", stderr);
    return !found || failed;
}
