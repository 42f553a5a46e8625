#include "base/compress.h"

#include "unit.h"

static void compress_in_two(struct text text, struct buffer *compressed)
{
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    struct error error;
    size_t half = text.size / 2;
    assert_true(
        compress_piece(compressor, (struct text){text.data, half}, false, compressed, &error));
    assert_true(compress_piece(compressor, text_after(text, half), true, compressed, &error));
    ZSTD_freeCCtx(compressor);
}

static bool decompress_to_file(struct text compressed)
{
    FILE *out = fopen("out", "we");
    bool ok = decompress_to(compressed, out, &(struct error){0});
    fclose(out);
    return ok;
}

TEST(compress_gives_back_any_size_and_notices_a_cut)
{
    const size_t sizes[] = {0, 1, ZSTD_DStreamOutSize(), 1000000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO(buffer) original = {0};
        AUTO(buffer) compressed = {0};
        add_noise(&original, sizes[i]);
        compress_in_two(buffer_text(&original), &compressed);
        assert_true(decompress_to_file(buffer_text(&compressed)));
        assert_file_holds("out", buffer_text(&original));
        assert_false(decompress_to_file((struct text){compressed.data, compressed.size - 1}));
    }
    assert_false(decompress_to_file(BYTES("")) || decompress_to_file(BYTES("not zstd")));
}
