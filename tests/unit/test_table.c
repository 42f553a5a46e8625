#include "base/table.h"

#include "unit.h"

struct pair {
    struct {
        uint32_t from, to;
    } key;
    uint32_t value;
};

TEST(table_keeps_ids_and_first_values_as_it_grows)
{
    enum { COUNT = 300000 }; /* enough that some 32-bit hashes collide */
    TABLE(struct pair) table = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(table_intern_id(&table, (struct pair){{i % 7, i * 40503}, i}), i);
    for (uint32_t i = COUNT; i--;) {
        struct pair again = {{i % 7, i * 40503}, COUNT}, absent = {{7, i}};
        assert_int_equal(table_intern(&table, again)->value, i);
        assert_ptr_equal(table_find(&table, again.key), &table.items[i]);
        assert_null(table_find(&table, absent.key));
    }
    assert_int_equal(table.count, COUNT);
    table_free(&table);
}

TEST(table_is_empty_when_zeroed_or_cleared)
{
    TABLE(struct pair) table = {0};
    struct pair zero = {{0, 0}}, other = {{0, 1}};
    assert_null(table_find(&table, zero.key));
    table_clear(&table);
    table_intern(&table, zero);
    table_intern(&table, other);
    table_intern(&table, zero); /* now `other` is the expected item */
    table_clear(&table);
    assert_null(table_find(&table, zero.key));
    assert_int_equal(table_intern_id(&table, other), 0);
    assert_int_equal(table.count, 1);
    table_free(&table);
}
