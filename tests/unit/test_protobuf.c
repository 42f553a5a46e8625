#include "base/protobuf.h"

#include "unit.h"

TEST(protobuf_integers_take_seven_bits_a_byte)
{
    assert_adds(protobuf_add_packed, 127, "\x7F");
    assert_adds(protobuf_add_packed, 128, "\x80\x01");
    AUTO(buffer) packed = {0};
    for (int shift = 0; shift < 64; shift++)
        protobuf_add_packed(&packed, UINT64_MAX >> shift);
    struct text text = buffer_text(&packed);
    for (int shift = 0; shift < 64; shift++) {
        uint64_t integer;
        assert_true(protobuf_take_integer(&text, &integer));
        assert_int_equal(integer, UINT64_MAX >> shift);
    }
    assert_int_equal(text.size, 0);
}

TEST(protobuf_nests_messages)
{
    AUTO(buffer) outer = {0};
    AUTO(buffer) inner = {0};
    protobuf_add_integer(&inner, 1, 150);
    protobuf_move_message(&outer, 16, &inner);
    assert_int_equal(inner.size, 0);
    struct text message = buffer_text(&outer);
    assert_text(message, "\x82\x01\x03\x08\x96\x01");
    struct protobuf_field field;
    assert_true(protobuf_take_field(&message, &field) && field.is_bytes && field.number == 16);
    assert_text(field.bytes, "\x08\x96\x01");
}

TEST(protobuf_passes_over_fields_that_are_not_wanted)
{
    uint64_t integers[3] = {0};
    struct text message = BYTES("\x21stuffing\x25skip\x08\x05\x0A\x01x\x10\x07");
    assert_true(protobuf_read_integers(message, integers, 2));
    assert_int_equal(integers[1], 5);
    assert_int_equal(integers[2], 0);
}

TEST(protobuf_leaves_a_damaged_field_alone)
{
    const char *const damaged[] = {
        "\x08",                                             /* no value */
        "\x08\x80",                                         /* half a value */
        "\x0A\x02x",                                        /* fewer bytes than it says */
        "\x09seven!!",                                      /* fewer than 64 bits */
        "\x0B\x01",                                         /* a group */
        "\x02\x01x",                                        /* field 0 */
        "\x0A\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01",     /* a size that wraps around */
        "\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", /* eleven bytes */
        "\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02",     /* 2^64 */
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        struct text message = text_of(damaged[i]);
        assert_false(protobuf_take_field(&message, &(struct protobuf_field){0}));
        assert_same_text(message, text_of(damaged[i]));
        assert_false(protobuf_read_integers(message, NULL, 0));
    }
}
