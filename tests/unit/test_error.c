#include "base/error.h"

#include "unit.h"

#include <errno.h>

TEST(error_names_the_first_file_and_is_replaced_whole)
{
    struct error error = {.path = "old", .line = 7, .cause = "old"};
    assert_false(fail(&error, "%d%%", 5));
    assert_int_equal(error.line, 0);
    assert_false(fail_in(&error, "%s inner") || fail_in(&error, "outer") || fail_more(&error, "!"));
    assert_string_equal(error.path, "%s inner");
    assert_string_equal(error.cause, "5%!");
    errno = ENOENT;
    assert_false(fail_errno(&error, "other"));
    assert_string_equal(error.path, "other");
    assert_string_equal(error.cause, strerror(ENOENT));
}

TEST(error_cuts_a_message_that_is_too_long)
{
    struct error error;
    AUTO(buffer) name = {0};
    buffer_printf(&name, "%10000d", 1);
    fail_for(&error, buffer_string(&name), "%10000d", 2);
    fail_more(&error, "more");
    assert_int_equal(strlen(error.path), sizeof error.path - 1);
    assert_int_equal(strlen(error.cause), sizeof error.cause - 1);
}
