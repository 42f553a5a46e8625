#include "base/name_counts.h"

#include "unit.h"

TEST(name_counts_go_by_all_the_bytes_of_a_name)
{
    AUTO(name_counts) counts = {0};
    *name_count(&counts, BYTES("a")) += 2;
    *name_count(&counts, BYTES("")) += 5;
    assert_int_equal(*name_count(&counts, (struct text){"ab", 1}), 2);
    assert_int_equal(*name_count(&counts, BYTES("a\0")), 0);
    assert_int_equal(*name_count(&counts, BYTES("")), 5);
}
