#include "source/text.h"

#include "base/bounds.h"
#include "base/input.h"
#include "base/sort.h"
#include "base/utf8.h"

#include <sys/param.h>

/* Returns why it could not, or NULL. */
static const char *read_file(const char *path, struct buffer *content)
{
    AUTO(input) input = {0};
    struct receipt receipt = {0};
    if (!input_open(&input, path, &receipt))
        return "cannot be read";
    buffer_add_text(content, input_peek(&input, LIMIT_SOURCE_MIB * MEBIBYTE + 1));
    if (content->size > LIMIT_SOURCE_MIB * MEBIBYTE)
        return "too large to show";
    return input.failed ? "cannot be read" : NULL;
}

/* Where each line starts, in characters, and then where one more would. */
struct lines {
    VECTOR(size_t) starts;
    VECTOR(struct text) texts;
};

static void lines_free(struct lines *lines)
{
    free(lines->starts.items);
    free(lines->texts.items);
}

static struct lines index_lines(struct text text)
{
    struct lines lines = {0};
    vector_push(&lines.starts, 0);
    for (size_t next = 0; text.size;) {
        struct text line = text_take_until(&text, "\n");
        vector_push(&lines.texts, line);
        vector_push(&lines.starts, next += utf8_length(line) + 1);
    }
    return lines;
}

/* Where the first `columns` columns of a line end, in characters of the file. */
static size_t after_columns(const struct lines *lines, size_t line, size_t columns,
                            size_t tab_width)
{
    struct text rest = lines->texts.items[line - 1];
    size_t at = lines->starts.items[line - 1];
    for (size_t taken = 0; taken < columns && rest.size; at++)
        taken += utf8_take(&rest) == '\t' ? tab_width - taken % tab_width : 1;
    return at;
}

/* Fails if the file is too short for it. */
static bool place_span(const struct lines *lines, const struct rows *heat, struct hot_span *span)
{
    size_t row = span->first_row, count = lines->starts.count - 1;
    size_t line = (size_t)rows_integer(heat, row, "line"),
           end_line = (size_t)rows_integer(heat, row, "end_line") ?: line;
    size_t column = (size_t)rows_integer(heat, row, "start_column"),
           end_column = (size_t)rows_integer(heat, row, "end_column");
    if (!line || line > end_line || end_line > count)
        return false;
    const size_t *starts = lines->starts.items;
    size_t tab_width = (size_t)rows_integer(heat, row, "tab_width");
    span->start = after_columns(lines, line, column ? column - 1 : 0, tab_width);
    span->end =
        end_column ? after_columns(lines, end_line, end_column, tab_width) : starts[end_line] - 1;

    /* Offsets are trusted only where they agree with the lines: a checkout may have other line
     * ends. */
    size_t offset = (size_t)rows_integer(heat, row, "start_offset"),
           length = (size_t)rows_integer(heat, row, "length");
    if (length && offset >= span->start && offset < starts[line] &&
        offset + length <= span->end + 1) {
        span->start = offset;
        span->end = MIN(offset + length, span->end);
    }
    span->end = span->end < span->start ? span->start : span->end;
    return true;
}

static int longest_first(const void *context, uint32_t first, uint32_t second)
{
    const struct hot_span *a = (const struct hot_span *)context + first,
                          *b = (const struct hot_span *)context + second;
    return COMPARE(b->end - b->start, a->end - a->start) ?: COMPARE(first, second);
}

/* For each character, its innermost span. */
static uint32_t *paint(struct source_file *file, size_t characters)
{
    uint32_t *owners = allocate(characters + 1, sizeof *owners);
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){file->spans.count, file->spans.items, .compare = longest_first});
    for (size_t i = 0; i < file->spans.count; i++) {
        struct hot_span *span = &file->spans.items[order[i]];
        span->outer = order[i] ? owners[span->start] : 0;
        for (size_t at = span->start; at < span->end; at++)
            owners[at] = order[i];
    }
    return owners;
}

static void cut_into_segments(struct source_file *file, const struct lines *lines,
                              const uint32_t *owners)
{
    struct text rest = buffer_text(&file->content);
    for (uint32_t number = 1; rest.size; number++) {
        struct text line = text_take_until(&rest, "\n");
        text_drop(&line, "\r");
        size_t at = lines->starts.items[number - 1];
        for (; line.size && is_blank(line.data[0]); at++) /* indentation belongs to no span */
            line = text_after(line, 1);
        size_t indent = at - lines->starts.items[number - 1];
        vector_push(&file->segments, (struct segment){{line.data - indent, indent}, number, 0});
        for (; line.size; at++) {
            if (owners[at] != vector_last(&file->segments)->span)
                vector_push(&file->segments, (struct segment){{line.data, 0}, number, owners[at]});
            utf8_take(&line);
            struct text *text = &vector_last(&file->segments)->text;
            *text = text_between(text->data, line.data);
        }
    }
}

void source_file_load(struct source_file *file, const struct source_tree *tree, size_t first,
                      size_t end)
{
    const struct rows *heat = tree->heat;
    const char *path = source_tree_find(tree, first, &file->note);
    if (path)
        file->note = read_file(path, &file->content);
    if (file->note) {
        file->content.size = 0;
        return;
    }
    AUTO(lines) lines = index_lines(buffer_text(&file->content));
    vector_push(&file->spans, (struct hot_span){0});
    for (size_t row = first; row < end;) {
        struct hot_span span = {.first_row = row};
        while (row < end &&
               rows_integer(heat, row, "span_id") == rows_integer(heat, span.first_row, "span_id"))
            span.end_row = ++row;
        if (place_span(&lines, heat, &span))
            vector_push(&file->spans, span);
        else
            file->note = "shorter than the file that was profiled, so colours may be misplaced";
    }
    AUTO_FREE uint32_t *owners = paint(file, *vector_last(&lines.starts));
    cut_into_segments(file, &lines, owners);
}

void source_file_free(struct source_file *file)
{
    buffer_free(&file->content);
    free(file->spans.items);
    free(file->segments.items);
}

double source_span_share(const struct source_file *file, const struct rows *heat, uint32_t span,
                         const char *metric)
{
    for (size_t row = file->spans.items[span].first_row; row < file->spans.items[span].end_row;
         row++)
        if (same_string(rows_string(heat, row, "metric"), metric))
            return rows_real(heat, row, "pct");
    return 0;
}
