#include "base/text.h"

#include "unit.h"

TEST(text_takes_numbers_up_to_their_limit)
{
    uint64_t number;
    struct text text = BYTES("fFffffffffffffffg");
    assert_true(text_take_digits(&text, 16, &number));
    assert_int_equal(number, UINT64_MAX);
    assert_text(text, "g");
    assert_false(text_take_digits(&text, 16, &number));
    text = BYTES("18446744073709551616");
    assert_false(text_take_digits(&text, 10, &number));
    assert_false(text_take_digits(&text, 16, &number));
    assert_text(text, "18446744073709551616");

    int64_t count;
    assert_true(text_to_count(BYTES("009223372036854775807"), &count));
    assert_int_equal(count, INT64_MAX);
    const char *const refused[] = {"9223372036854775808", "", "-1", "+1", " 1", "1 ", "1a", "1.0"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(text_to_count(text_of(refused[i]), &count));
}

TEST(text_knows_the_digit_value_of_every_byte)
{
    for (int byte = 0; byte < 256; byte++) {
        char string[] = {(char)byte, '\0'}, *end;
        unsigned long value = strtoul(string, &end, 16);
        assert_int_equal(digit_value(string[0]), end > string ? value : 16);
    }
}

TEST(text_is_searched_only_within_its_bounds)
{
    struct text text = text_after((struct text){"ababab", 5}, 1);
    assert_ptr_equal(text_find(text, "ba"), text.data);
    assert_ptr_equal(text_find_last(text, "ba"), text.data + 2);
    assert_ptr_equal(text_find_last(text, "ab"), text.data + 1);
    assert_ptr_equal(text_find_last(text, "baba"), text.data);
    assert_null(text_find(text, "abab"));
    assert_null(text_find_last(text, "ababa"));
    assert_false(text_skip(&text, "babab") || text_drop(&text, "ababa"));
    assert_true(text_skip(&text, "b") && text_drop(&text, "a"));
    assert_text(text, "ab");
}

TEST(text_treats_nul_as_an_ordinary_byte)
{
    struct text text = BYTES("12\0x\0"
                             "34");
    assert_false(text_is(text, "12"));
    assert_text(text_take_while(&text, DIGITS), "12");
    assert_text(text_drop_while(&text, DIGITS), "34");
    assert_text(text, "\0x\0");
    assert_false(text_only(text, "x") || text_only(BYTES(""), "x"));
    assert_true(text_only(BYTES("xx"), "x"));
}

TEST(text_splits_into_words_and_fields)
{
    struct text text = BYTES(" \tone  a::::b two\r\n");
    assert_text(text_take_word(&text), "one");
    assert_text(text_drop_word(&text), "two");
    assert_text(text_take_until(&text, "::"), "a");
    assert_text(text_take_until(&text, "::"), "");
    assert_text(text_take_until(&text, "::"), "b");
    assert_text(text_take_word(&text), "");
    assert_text(text_drop_word(&text), "");
    assert_text(text_trim(BYTES(" \r\n\t")), "");
}

TEST(text_tells_null_from_empty)
{
    assert_true(same_string(NULL, NULL));
    assert_false(same_string(NULL, "") || same_string("", NULL));
    assert_text(text_of(NULL), "");
}

TEST(text_digest_never_changes)
{
    assert_int_equal(text_digest(BYTES("")), 0x2D06800538D394C2);
    assert_int_equal(text_digest(BYTES("abc")), 0x78AF5F94892F3950);
}
