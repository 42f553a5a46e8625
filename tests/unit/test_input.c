#include "base/input.h"

#include "unit.h"

#include "base/bounds.h"

#include <unistd.h>
#include <zstd.h>

static bool open_holding(struct input *input, struct text content, struct receipt *receipt)
{
    write_file("in", content);
    return input_open(input, "in", receipt);
}

TEST(input_gives_lines_without_the_mark_or_the_newline)
{
    struct receipt receipt = {0};
    AUTO(input) input = {0};
    struct text line;
    assert_true(open_holding(&input, BYTES("\uFEFFx\0y\r\n\nlast"), &receipt));
    assert_true(input_line(&input, &line));
    input_unread_line(&input, line);
    assert_true(input_line(&input, &line));
    assert_text(line, "x\0y\r");
    assert_true(input_line(&input, &line) && !line.size && !input.unterminated);
    assert_true(input_line(&input, &line) && input.unterminated);
    assert_text(line, "last");
    assert_false(input_line(&input, &line) || input.failed);
    assert_int_equal(input.line, 3);
}

TEST(input_splits_only_between_lines)
{
    AUTO(buffer) content = {0};
    for (int i = 0; i < 40; i++)
        buffer_printf(&content, "%*d\n", i * i * 100, i); /* the last outgrow a read */
    buffer_add(&content, "end");
    struct receipt receipt = {0};
    AUTO(input) input = {0};
    AUTO(input) piece = {0};
    AUTO(buffer) joined = {0};
    assert_true(open_holding(&input, buffer_text(&content), &receipt));
    while (!input_at_end(&input)) {
        input_split(&input, 1000, &piece);
        assert_true(piece.buffer.size < content.size);
        assert_true(text_ends(buffer_text(&piece.buffer), input_at_end(&input) ? "end" : "\n"));
        buffer_add_text(&joined, buffer_text(&piece.buffer));
    }
    assert_same_text(buffer_text(&joined), buffer_text(&content));
}

TEST(input_takes_a_line_up_to_the_limit)
{
    for (size_t excess = 0; excess < 2; excess++) {
        write_file("in", BYTES("one\n"));
        assert_int_equal(truncate("in", (off_t)(4 + LIMIT_LINE_MIB * MEBIBYTE + excess)), 0);
        struct receipt receipt = {0};
        AUTO(input) input = {0};
        struct text line;
        assert_true(input_open(&input, "in", &receipt) && input_line(&input, &line));
        assert_int_equal(input_line(&input, &line), !excess);
        assert_int_equal(input.failed, excess);
        assert_int_equal(input.error.line, excess ? 2 : 0);
    }
}

TEST(input_undoes_layers_of_compression_up_to_the_limit)
{
    char layers[LIMIT_DECODERS + 2][200] = {"text"};
    size_t size = strlen(layers[0]);
    for (int count = 1; count <= LIMIT_DECODERS + 1; count++) {
        size = ZSTD_compress(layers[count], sizeof layers[count], layers[count - 1], size, 1);
        struct receipt receipt = {0};
        AUTO(input) input = {0};
        struct text whole;
        bool opened = open_holding(&input, (struct text){layers[count], size}, &receipt);
        assert_int_equal(opened, count <= LIMIT_DECODERS);
        assert_int_equal(input_whole(&input, &whole), opened);
        assert_string_equal(whole.data, opened ? "text" : "");
    }
}

TEST(input_notices_late_damage_when_drained)
{
    struct receipt receipt = {0};
    AUTO(input) input = {0};
    assert_true(open_holding(&input, BYTES("\xFF\xFEw\0x\0y\0z\0!"), &receipt));
    input_drain(&input);
    assert_true(input.failed && input_at_end(&input));
    assert_contains(input.error.cause, "cut short");
}
