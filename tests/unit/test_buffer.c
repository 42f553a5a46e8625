#include "base/buffer.h"

#include "unit.h"

TEST(buffer_is_an_empty_string_when_zeroed)
{
    AUTO(buffer) buffer = {0};
    assert_non_null(buffer_text(&buffer).data);
    assert_string_equal(buffer_string(&buffer), "");
}

TEST(buffer_always_has_room_for_a_nul)
{
    AUTO(buffer) buffer = {0};
    for (size_t size = 1; size < 1000; size++) {
        buffer_add_byte(&buffer, 'x');
        assert_true(buffer.capacity > size);
        assert_int_equal(strlen(buffer_string(&buffer)), size);
    }
    buffer_printf(&buffer, "%100000d", 7);
    assert_int_equal(buffer.size, 100999);
    assert_true(text_ends(buffer_text(&buffer), " 7"));
}

TEST(buffer_writes_numbers_as_printf_does)
{
    assert_adds(buffer_add_decimal, 0, "0");
    assert_adds(buffer_add_decimal, 9, "9");
    assert_adds(buffer_add_decimal, 10, "10");
    assert_adds(buffer_add_decimal, UINT64_MAX, "18446744073709551615");
    assert_adds(buffer_add_hex, 16, "10");
    assert_adds(buffer_add_hex, 0xFEDCBA9876543210, "fedcba9876543210");
    assert_adds(buffer_add_upper_hex, 0xFEDCBA9876543210, "FEDCBA9876543210");
}

TEST(buffer_flushes_early_only_when_large)
{
    AUTO(buffer) buffer = {0};
    FILE *stream = fopen("out", "we");
    buffer_add(&buffer, "few");
    buffer_flush_if_full(&buffer, stream);
    assert_int_equal(ftell(stream), 0);
    add_noise(&buffer, 1000000);
    buffer_flush_if_full(&buffer, stream);
    buffer_add_byte(&buffer, '\0');
    buffer_flush(&buffer, stream);
    assert_int_equal(ftell(stream), 1000004);
    fclose(stream);
}
