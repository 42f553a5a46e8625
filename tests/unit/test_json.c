#include "base/json.h"

#include "unit.h"

#include <math.h>

TEST(json_strings_are_valid_whatever_the_bytes)
{
    assert_adds(json_add_string, BYTES(""), "\"\"");
    assert_adds(json_add_string, BYTES("\"\\\n\0é"), "\"\\\"\\\\\\n\\u0000é\"");
    assert_adds(json_add_string, BYTES("\xFF\xC3"), "\"\\\\xFF\\\\xC3\"");
}

TEST(json_strings_cannot_end_a_script_or_steer_a_terminal)
{
    assert_adds(json_add_string, BYTES("</a<!--<b<"), "\"\\u003c/a\\u003c!--<b<\"");
    assert_adds(json_add_string, BYTES("\x1B\x7F\xC2\x9B\u2028"),
                "\"\\u001b\\u007f\\u009b\\u2028\"");
    assert_adds(json_add_string, BYTES("\u202E\u202C"), "\"\\u202e\\u202c\"");
    assert_adds(json_add_string, BYTES("\u2067\u2069"), "\"\\u2067\\u2069\"");
}

TEST(json_numbers_keep_their_value_and_type)
{
    assert_adds(json_add_value, value_integer(INT64_MIN), "-9223372036854775808");
    assert_adds(json_add_value, value_real(-3), "-3.0");
    assert_adds(json_add_value, value_real(0.1), "0.1");
    assert_adds(json_add_value, value_real(0.1 + 0.2), "0.30000000000000004");
    assert_adds(json_add_value, value_real(1e300), "1e+300");
    assert_adds(json_add_value, value_real(-INFINITY), "null");
    assert_adds(json_add_value, value_real(NAN), "null");
    assert_adds(value_add_plain, value_null(), "");
}

TEST(json_row_is_an_object)
{
    AUTO(rows) rows = {0};
    rows_add_column(&rows, "a\"");
    rows_add_column(&rows, "b");
    rows_add_row(&rows, (struct value[]){value_integer(1), value_integer(2)});
    rows_add_row(&rows, (struct value[]){value_null(), value_blob(BYTES("\0\x0A\xF0"))});
    AUTO(buffer) json = {0};
    json_put_row(&json, NULL, &rows, 1);
    assert_text(buffer_text(&json), "{\"a\\\"\": null, \"b\": \"000af0\"}");
}
