#include "base/fatal.h"

#include "base/rows.h"
#include "unit.h"

static bool ask_for_a_missing_column(void *rows)
{
    return rows_integer(rows, 0, "nmae");
}

static bool succeed(void *unused)
{
    (void)unused;
    return fatal_is_caught();
}

TEST(a_missing_column_is_fatal_even_without_rows)
{
    AUTO(rows) rows = {0};
    struct error error;
    rows_add_columns(&rows, "id name");
    assert_false(fatal_catch(ask_for_a_missing_column, &rows, &error));
    assert_string_equal(error.cause, "internal error: a result has no column 'nmae'");
    assert_false(fatal_is_caught());
    assert_true(fatal_catch(succeed, NULL, &error));
}
