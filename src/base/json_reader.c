#include "base/json_reader.h"

#include "base/bounds.h"

#include <inttypes.h>
#include <sys/param.h>
#include <yajl/yajl_parse.h>

enum {
    BLOCK_SIZE = 64 * 1024,
    /* A frame takes an object and an array, and a tree starts a few levels down. */
    DEEPEST = 2 * LIMIT_TREE_DEPTH + 16,
    /* Values take more room than their text. */
    MOST_MIB = 2 * LIMIT_DOCUMENT_MIB,
};

/* Where a value starts. */
struct mark {
    size_t value, text;
    int64_t line;
};

/* An array or object that is still open. */
struct container {
    struct mark start;
    const struct json_stream *stream; /* that takes its elements, if any */
};

struct json_reader {
    struct input *input;
    const struct json_stream *streams;
    struct json_document *document;
    struct error *error;
    yajl_handle parser;
    VECTOR(struct container) path;
    size_t key_size;      /* of the next value's key, with which the document's text ends */
    struct text block;    /* that is being parsed */
    size_t counted;       /* the bytes of it whose lines are counted */
    size_t line_end;      /* where its next newline is, or else its end */
    int64_t offset;       /* the bytes before the block, or all that were parsed once it is done */
    int64_t newlines;     /* after the input's line, with only blanks since */
    size_t token_size;    /* the bytes of the blocks since a value last began */
    struct buffer number; /* for strtod */
    bool is_complete;
};

static void json_reader_free(struct json_reader *self)
{
    yajl_free(self->parser);
    free(self->path.items);
    buffer_free(&self->number);
}

PRINTF_LIKE(2, 3) static bool fail_here(struct json_reader *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(self->error, self->input->line, format, arguments);
    va_end(arguments);
    return false;
}

static void find_line_end(struct json_reader *self)
{
    struct text rest = text_after(self->block, self->counted);
    const char *newline = rest.size ? memchr(rest.data, '\n', rest.size) : NULL;
    self->line_end = newline ? (size_t)(newline - self->block.data) : self->block.size;
}

/* Brings the input's line to that of the last character that was parsed and is not blank. */
static void count_lines(struct json_reader *self)
{
    size_t end = MIN(yajl_get_bytes_consumed(self->parser), self->block.size);
    if (!self->newlines)
        self->counted = MAX(self->counted, MIN(end, self->line_end));
    for (; self->counted < end; self->counted++) {
        char c = self->block.data[self->counted];
        self->newlines += c == '\n';
        if (self->newlines && !is_blank(c)) {
            self->input->line += self->newlines;
            self->newlines = 0;
        }
    }
    if (self->counted > self->line_end)
        find_line_end(self);
}

/* The text moves as it grows, so values point into it only once they are handed over. */
static const struct json *link_text(struct json_document *document, struct mark start)
{
    const char *text = buffer_text(&document->text).data + start.text;
    for (size_t i = start.value; i < document->values.count; i++) {
        struct json *value = &document->values.items[i];
        value->key = text;
        text += value->key_size;
        if (value->type == JSON_STRING) {
            value->string = text;
            text += value->size;
        }
    }
    return &document->values.items[start.value];
}

static bool hand_over(struct json_reader *self, const struct json_stream *stream, struct mark start)
{
    int64_t line = self->input->line;
    self->input->line = start.line;
    bool visited = stream->visit(link_text(self->document, start), stream->context);
    self->input->line = line;
    self->document->values.count = start.value;
    self->document->text.size = start.text;
    return visited;
}

/* Like yajl's callbacks, these return whether parsing goes on. */
static bool begin_value(struct json_reader *self, struct json value, struct mark *start)
{
    struct json_document *document = self->document;
    count_lines(self);
    *start = (struct mark){document->values.count, document->text.size - self->key_size,
                           self->input->line};
    if (document->values.count * sizeof value + document->text.size > MOST_MIB * MEBIBYTE)
        return fail_here(self, "the JSON would take more than the limit of %d MiB of memory",
                         MOST_MIB);
    value.key_size = self->key_size & (MOST_MIB * MEBIBYTE - 1);
    vector_push(&document->values, value);
    self->key_size = self->token_size = 0;
    return true;
}

static bool end_value(struct json_reader *self, struct mark start)
{
    if (!self->path.count) {
        link_text(self->document, start);
        self->is_complete = true;
        return false;
    }
    const struct json_stream *stream = vector_last(&self->path)->stream;
    return !stream || hand_over(self, stream, start);
}

static bool add_scalar(struct json_reader *self, struct json value)
{
    struct mark start;
    if (!begin_value(self, value, &start))
        return false;
    if (value.type == JSON_STRING)
        buffer_add_text(&self->document->text, (struct text){value.string, value.size});
    return end_value(self, start);
}

static const struct json_stream *stream_for_next_array(const struct json_reader *self)
{
    struct text text = buffer_text(&self->document->text);
    struct text key = text_after(text, text.size - self->key_size);
    for (const struct json_stream *stream = self->streams; stream && stream->key; stream++)
        if (stream->depth == self->path.count && text_is(key, stream->key))
            return stream;
    return NULL;
}

static bool open_container(struct json_reader *self, enum json_type type,
                           const struct json_stream *stream)
{
    struct mark start;
    if (!begin_value(self, (struct json){.type = type}, &start))
        return false;
    vector_push(&self->path, (struct container){start, stream});
    return self->path.count <= DEEPEST ||
           fail_here(self, "nested deeper than the limit of %d frames for a call tree",
                     LIMIT_TREE_DEPTH);
}

static int on_null(void *self)
{
    return add_scalar(self, (struct json){.type = JSON_NULL});
}

static int on_boolean(void *self, int truth)
{
    return add_scalar(self, (struct json){.type = JSON_BOOLEAN, .integer = truth});
}

static int on_number(void *context, const char *data, size_t size)
{
    struct json_reader *self = context;
    struct text digits = {data, size};
    bool is_negative = text_skip(&digits, "-");
    int64_t count;
    if (text_to_count(digits, &count))
        return add_scalar(
            self, (struct json){.type = JSON_INTEGER, .integer = is_negative ? -count : count});
    self->number.size = 0;
    buffer_add_text(&self->number, (struct text){data, size});
    return add_scalar(
        self, (struct json){.type = JSON_REAL, .real = strtod(buffer_string(&self->number), NULL)});
}

static int on_string(void *self, const unsigned char *data, size_t size)
{
    return add_scalar(
        self,
        (struct json){.type = JSON_STRING, .string = (const char *)data, .size = (uint32_t)size});
}

static int on_key(void *context, const unsigned char *data, size_t size)
{
    struct json_reader *self = context;
    buffer_add_text(&self->document->text, (struct text){(const char *)data, size});
    self->key_size = size;
    return true;
}

static int on_object(void *self)
{
    return open_container(self, JSON_OBJECT, NULL);
}

static int on_array(void *self)
{
    return open_container(self, JSON_ARRAY, stream_for_next_array(self));
}

static int on_close(void *context)
{
    struct json_reader *self = context;
    struct json_document *document = self->document;
    struct mark start = self->path.items[--self->path.count].start;
    document->values.items[start.value].size = (uint32_t)(document->values.count - start.value - 1);
    return end_value(self, start);
}

/* yajl does not check what it allocates. */
static void *on_reallocate(void *context, void *old, size_t size)
{
    (void)context;
    return reallocate(old, size, 1);
}

static void *on_allocate(void *context, size_t size)
{
    return on_reallocate(context, NULL, size);
}

static void on_free(void *context, void *allocation)
{
    (void)context;
    free(allocation);
}

static yajl_handle new_parser(struct json_reader *self)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    yajl_handle parser =
        yajl_alloc(&callbacks, &(yajl_alloc_funcs){on_allocate, on_reallocate, on_free}, self);
    yajl_config(parser, yajl_allow_comments, true);
    yajl_config(parser, yajl_dont_validate_strings, true); /* a name is whatever bytes it has */
    return parser;
}

static bool fail_in_syntax(struct json_reader *self)
{
    self->document->is_malformed = true;
    if (!self->block.size)
        return fail_here(self, "damaged report: the JSON is cut short after %" PRId64 " bytes",
                         self->offset);
    unsigned char *message = yajl_get_error(self->parser, false, NULL, 0);
    struct text cause = text_trim(text_of((const char *)message));
    text_take_until(&cause, "error: ");
    text_drop(&cause, ".");
    fail_here(self, "damaged report: invalid JSON near its byte %" PRId64 ": %.*s", self->offset,
              TEXT_BRIEF(cause));
    yajl_free_error(self->parser, message);
    return false;
}

/* yajl scans an unfinished token anew with each block, so blocks grow with it. */
static bool parse_block(struct json_reader *self)
{
    size_t size = BLOCK_SIZE + self->token_size;
    self->block = input_peek(self->input, size);
    self->block.size = MIN(self->block.size, size);
    self->counted = 0;
    find_line_end(self);
    if (self->input->failed) {
        *self->error = self->input->error;
        return false;
    }
    self->token_size += self->block.size;
    yajl_status status =
        self->block.size
            ? yajl_parse(self->parser, (const unsigned char *)self->block.data, self->block.size)
            : yajl_complete_parse(self->parser);
    count_lines(self);
    input_skip(self->input, self->counted);
    self->offset += (int64_t)self->counted;
    if (status != yajl_status_ok)
        return status == yajl_status_error && fail_in_syntax(self);
    return self->token_size <= LIMIT_LINE_MIB * MEBIBYTE ||
           fail_here(self, "a value in the JSON is longer than the limit of %d MiB",
                     LIMIT_LINE_MIB);
}

bool json_read(struct input *input, const struct json_stream *streams,
               struct json_document *document, struct error *error)
{
    AUTO(json_reader) reader = {input, streams, document, error};
    reader.parser = new_parser(&reader);
    while (parse_block(&reader))
        continue;
    return reader.is_complete;
}

void json_document_free(struct json_document *document)
{
    free(document->values.items);
    buffer_free(&document->text);
}

/* Keys are short and mostly differ at once, so this beats strlen and memcmp. */
static inline bool has_key(const struct json *member, const char *key)
{
    size_t size = 0;
    while (key[size] && size < member->key_size && key[size] == member->key[size])
        size++;
    return !key[size] && size == member->key_size;
}

const struct json *json_get(const struct json *object, const char *key)
{
    if (!json_is(object, JSON_OBJECT))
        return NULL;
    const struct json *found = NULL;
    JSON_FOR_EACH (member, object)
        if (has_key(member, key))
            found = member;
    return found;
}

struct text json_as_text(const struct json *value)
{
    return json_is(value, JSON_STRING) ? (struct text){value->string, value->size} : text_of("");
}

double json_as_real(const struct json *value)
{
    if (json_is(value, JSON_INTEGER))
        return (double)value->integer;
    return json_is(value, JSON_REAL) ? value->real : 0;
}
