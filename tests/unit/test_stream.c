#include "base/stream.h"

#include "unit.h"

#include <zlib.h>
#include <zstd.h>

/* Gives one byte at a time, as a slow pipe may. */
struct trickle {
    struct stream stream;
    struct text rest;
};

static ssize_t read_byte(struct stream *stream, char *into, size_t size, struct error *error)
{
    (void)error;
    struct text *rest = &((struct trickle *)stream)->rest;
    if (!rest->size || !size)
        return 0;
    *into = rest->data[0];
    *rest = text_after(*rest, 1);
    return 1;
}

static void close_nothing(struct stream *stream)
{
    (void)stream;
}

static bool read_all(struct stream *stream, struct buffer *into, struct error *error)
{
    assert_non_null(stream);
    ssize_t size;
    while ((size = stream->read(stream, buffer_reserve(into, 5), 5, error)) > 0)
        into->size += (size_t)size;
    stream->close(stream);
    return size == 0;
}

static void check_decoding(struct text encoded, const char *expected)
{
    for (size_t cut = 0; cut < 2; cut++) {
        struct trickle source = {{read_byte, close_nothing}, text_after(encoded, 4)};
        source.rest.size -= cut;
        struct stream *decoder =
            stream_open_decoder(&source.stream, (struct text){encoded.data, 4});
        AUTO(buffer) decoded = {0};
        struct error error = {0};
        assert_int_equal(read_all(decoder, &decoded, &error), !cut);
        if (cut)
            assert_contains(error.cause, "cut short");
        else
            assert_string_equal(buffer_string(&decoded), expected);
    }
}

TEST(stream_decodes_utf16_in_both_byte_orders)
{
    check_decoding(BYTES("\xFF\xFEx\0\x3D\xD8\x00\xDE"), "x\U0001F600");
    check_decoding(BYTES("\xFE\xFF\0x\xD8\x3D\xDE\x00"), "x\U0001F600");
    assert_null(stream_open_decoder(NULL, BYTES("\xFF")));
}

TEST(stream_decodes_every_frame_of_zstd)
{
    char frames[200];
    size_t size = ZSTD_compress(frames, 100, "first ", 6, 1);
    size += ZSTD_compress(frames + size, 100, "second", 6, 1);
    check_decoding((struct text){frames, size}, "first second");
}

TEST(stream_decodes_every_member_of_gzip)
{
    for (int member = 0; member < 2; member++) {
        gzFile file = gzopen("in.gz", "a");
        gzprintf(file, "member %d;", member);
        gzclose(file);
    }
    AUTO(buffer) zipped = {0};
    struct receipt receipt = {0};
    struct error error;
    assert_true(read_all(stream_open_file("in.gz", &receipt, &error), &zipped, &error));
    check_decoding(buffer_text(&zipped), "member 0;member 1;");
}

TEST(stream_receipt_describes_the_file)
{
    write_file("in", BYTES("abc"));
    atomic_size_t progress = 10;
    struct receipt receipt = {.wants_digest = true, .wants_copy = true, .progress = &progress};
    AUTO(buffer) read = {0};
    struct error error;
    assert_true(read_all(stream_open_file("in", &receipt, &error), &read, &error));
    assert_int_equal(receipt.on_disk.size, 3);
    assert_int_equal(progress, 13);
    assert_string_equal(receipt.on_disk.digest, "06b05ab6733a618578af5f94892f3950");
    char copy[8] = "";
    ZSTD_decompress(copy, sizeof copy - 1, receipt.copy.data, receipt.copy.size);
    assert_string_equal(copy, "abc");
    buffer_free(&receipt.copy);
}
