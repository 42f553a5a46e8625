#include "upkeep/json_lines.h"

#include "base/compress.h"
#include "base/files.h"
#include "base/json.h"
#include "base/output.h"

struct lines_file {
    const char *folder, *name;
    struct output output;
    ZSTD_CCtx *compressor;
    struct buffer text, compressed;
    bool failed;
    struct error *error;
};

static void lines_file_free(struct lines_file *file)
{
    output_free(&file->output);
    ZSTD_freeCCtx(file->compressor);
    buffer_free(&file->text);
    buffer_free(&file->compressed);
}

static bool open_file(struct lines_file *file)
{
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%s/%s", file->folder, file->name);
    file->compressor = memory_check(ZSTD_createCCtx());
    if (!make_directories(file->folder, file->error) ||
        !output_open(&file->output, buffer_string(&path), file->error))
        return false;
    file->output.durable = true;
    return true;
}

static bool compress(struct lines_file *file, bool is_last)
{
    if (!compress_piece(file->compressor, buffer_text(&file->text), is_last, &file->compressed,
                        file->error))
        return false;
    buffer_flush(&file->compressed, file->output.stream);
    file->text.size = 0;
    return true;
}

static bool receive(void *context, struct rows *batch, bool is_last)
{
    struct lines_file *file = context;
    if (!file->compressor && !rows_count(batch))
        return true;
    for (size_t row = 0; row < rows_count(batch); row++) {
        json_put_row(&file->text, NULL, batch, row);
        buffer_add_byte(&file->text, '\n');
    }
    file->failed = (!file->compressor && !open_file(file)) || !compress(file, is_last) ||
                   (is_last && !output_commit(&file->output, file->error));
    return !file->failed;
}

bool write_json_lines(struct store *store, const char *sql, const struct parameter *parameters,
                      const char *folder, const char *name, struct error *error)
{
    AUTO(lines_file) file = {folder, name, .error = error};
    return store_stream(store, sql, parameters, (struct row_sink){receive, &file}, error) &&
           !file.failed;
}
