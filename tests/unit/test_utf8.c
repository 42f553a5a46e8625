#include "base/utf8.h"

#include "unit.h"

TEST(utf8_reads_back_every_character)
{
    AUTO(buffer) buffer = {0};
    for (uint32_t c = 0; c <= 0x10FFFF; c++) {
        buffer.size = 0;
        utf8_add(&buffer, c);
        struct text text = buffer_text(&buffer);
        assert_int_equal(utf8_take(&text), c >= 0xD800 && c <= 0xDFFF ? 0xFFFD : c);
        assert_int_equal(text.size, 0);
    }
}

TEST(utf8_writes_only_valid_text)
{
    assert_adds(utf8_add, 0x10FFFF, "\xF4\x8F\xBF\xBF");
    assert_adds(utf8_add, 0x110000, "\uFFFD");
    assert_adds(utf8_add, UINT32_MAX, "\uFFFD");
}

TEST(utf8_takes_malformed_text_a_byte_at_a_time)
{
    /* A lone continuation, two overlong forms, a surrogate, one past the last, and one cut short.
     */
    const char *const malformed[] = {"\x80",         "\xC0\x80",         "\xE0\x9F\xBF",
                                     "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xF0\x9F\x98"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        struct text text = text_of(malformed[i]);
        assert_false(utf8_is_valid(text));
        assert_int_equal(utf8_length(text), text.size);
    }
    assert_false(utf8_is_valid((struct text){"é", 1}));
    assert_true(utf8_is_valid(BYTES("a\0é")));
}

TEST(utf8_escapes_what_cannot_be_shown)
{
    assert_adds(utf8_add_valid, BYTES("a\t\xFFé"), "a\t\\xFFé");
    assert_adds(utf8_add_printable, BYTES("~\x7F\x1B\0é\xC2\x9B"), "~\\x7F\\x1B\\x00é\\u009B");
    assert_adds(utf8_add_printable, BYTES("\u202E\u202C\u2066\u2069"),
                "\\u202E\\u202C\\u2066\\u2069");
}

TEST(utf8_width_counts_columns)
{
    assert_int_equal(utf8_width(BYTES("a日本")), 5);
    assert_int_equal(utf8_width(BYTES("e\u0301")), 1);
    assert_int_equal(utf8_width(BYTES("\xFF")), 1);
}
