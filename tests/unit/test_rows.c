#include "base/rows.h"

#include "unit.h"

static struct rows numbered_rows(int count)
{
    struct rows rows = {0};
    rows_add_column(&rows, "number");
    rows_add_column(&rows, "name");
    for (int i = 0; i < count; i++) {
        char name[] = {(char)('a' + i), '\0'};
        rows_add_row(&rows, (struct value[]){value_integer(i), value_text(name)});
    }
    return rows;
}

TEST(rows_own_their_text)
{
    AUTO(rows) copy = {0};
    struct rows rows = numbered_rows(2);
    rows_append(&copy, &rows);
    rows_append(&copy, &rows);
    rows_free(&rows);
    char name[] = "set!";
    rows_set(&copy, 0, "name", (struct value){VALUE_TEXT, .text = {name, 3}});
    name[0] = 'w';
    assert_int_equal(rows_count(&copy), 4);
    assert_string_equal(rows_string(&copy, 0, "name"), "set");
    assert_string_equal(rows_string(&copy, 3, "name"), "b");
}

TEST(rows_are_cut_from_either_end)
{
    AUTO(rows) rows = numbered_rows(5);
    rows_truncate(&rows, SIZE_MAX);
    rows_keep_last(&rows, 6);
    assert_int_equal(rows_count(&rows), 5);
    rows_keep_last(&rows, 4);
    rows_truncate(&rows, 2);
    rows_drop_last_column(&rows);
    assert_int_equal(rows_count(&rows), 2);
    assert_int_equal(rows_integer(&rows, 0, "number"), 1);
    assert_int_equal(rows_integer(&rows, 1, "number"), 2);
    AUTO(rows) empty = rows_like(&rows);
    assert_int_equal(empty.columns.count, 1);
    assert_int_equal(rows_count(&empty), 0);
}

TEST(rows_convert_only_between_numbers)
{
    assert_int_equal(value_as_integer(value_real(2.5)), 3);
    assert_int_equal(value_as_integer(value_real(-2.5)), -3);
    assert_int_equal(value_as_integer(value_integer(INT64_MAX)), INT64_MAX);
    assert_int_equal(value_as_integer(value_text("7")), 0);
    assert_true(value_as_real(value_integer(-7)) == -7);
    assert_null(value_as_string(value_blob(BYTES("7"))));
    assert_int_equal(value_text(NULL).type, VALUE_NULL);
}
