#include "print/print.h"

#include "base/json.h"
#include "base/utf8.h"
#include "print/readable.h"

#include <unistd.h>

const char *const format_names[] = {"table", "csv", "json", "markdown", NULL};

static void add_csv_text(struct buffer *line, struct text text, bool on_terminal)
{
    AUTO(buffer) cell = {0};
    /* A spreadsheet would run such a cell as a formula. */
    struct text start = text_trim_start(text);
    if ((start.size && strchr("=+-@", start.data[0])) || text_starts(text, "\t") ||
        text_starts(text, "\r"))
        buffer_add_byte(&cell, '\'');
    (on_terminal ? utf8_add_printable : utf8_add_valid)(&cell, text);

    const char *quote = strpbrk(buffer_string(&cell), ",;\"\r\n\t") || !cell.size ? "\"" : "";
    buffer_add(line, quote);
    for (size_t i = 0; i < cell.size; i++) {
        if (cell.data[i] == '"')
            buffer_add_byte(line, '"');
        buffer_add_byte(line, cell.data[i]);
    }
    buffer_add(line, quote);
}

static void add_csv_row(struct buffer *line, const struct rows *rows, const struct value *cells,
                        bool on_terminal)
{
    for (size_t i = 0; i < rows->columns.count; i++) {
        struct value cell = cells ? cells[i] : value_text(rows->columns.items[i]);
        buffer_add(line, i ? "," : "");
        if (cell.type == VALUE_TEXT)
            add_csv_text(line, cell.text, on_terminal);
        else
            value_add_plain(line, cell);
    }
    buffer_add_byte(line, '\n');
}

/* Each row on a line of its own, in an array that is open. */
static void add_json_rows(struct buffer *text, const struct rows *rows, int depth)
{
    for (size_t row = 0; row < rows_count(rows); row++) {
        json_break(text, depth, true);
        buffer_flush_if_full(text, stdout);
        json_put_row(text, NULL, rows, row);
    }
}

static void end_json(struct buffer *text, bool is_empty, char bracket)
{
    if (!is_empty)
        json_break(text, 0, false);
    json_close(text, bracket);
    buffer_add_byte(text, '\n');
    buffer_flush(text, stdout);
}

/* As CSV or JSON. */
static void print_batch(struct result_printer *results, const struct rows *batch, bool is_last)
{
    struct buffer *text = &results->text;
    bool is_first = !results->started, on_terminal = isatty(STDOUT_FILENO);
    results->started = true;
    results->received += rows_count(batch);
    if (results->printer->format == FORMAT_JSON) {
        if (is_first)
            json_open(text, NULL, '[');
        add_json_rows(text, batch, 1);
        if (is_last)
            end_json(text, !results->received, ']');
        return;
    }
    if (is_first)
        add_csv_row(text, batch, NULL, on_terminal);
    for (size_t row = 0; row < rows_count(batch); row++) {
        add_csv_row(text, batch, rows_row(batch, row), on_terminal);
        buffer_flush_if_full(text, stdout);
    }
    buffer_flush(text, stdout);
}

void print_rows(const struct printer *printer, const struct rows *rows, const struct column *layout)
{
    AUTO(result_printer) results = {printer};
    if (prints_for_people(printer))
        print_table(rows, layout, printer->unit, (enum format)printer->format);
    else
        print_batch(&results, rows, true);
}

void print_first_rows(const struct printer *printer, const struct rows *rows,
                      const struct column *layout, int64_t limit)
{
    struct rows first = *rows; /* a view of them, which owns nothing */
    rows_truncate(&first, limit ? (size_t)limit : SIZE_MAX);
    print_rows(printer, &first, layout);
}

bool print_result_batch(void *result_printer, struct rows *batch, bool is_last)
{
    struct result_printer *results = result_printer;
    size_t room = results->limit - results->received;
    rows_truncate(batch, room);
    is_last |= rows_count(batch) == room;
    if (prints_for_people(results->printer)) {
        rows_append(&results->table, batch);
        results->received = rows_count(&results->table);
    } else {
        print_batch(results, batch, is_last);
    }
    if (!is_last)
        return true;
    if (prints_for_people(results->printer))
        print_rows(results->printer, &results->table, NULL);
    result_printer_free(results);
    *results = (struct result_printer){results->printer, results->limit};
    return false;
}

void result_printer_free(struct result_printer *results)
{
    rows_free(&results->table);
    buffer_free(&results->text);
}

static void print_json_sections(struct answer *answer, const struct section *sections)
{
    AUTO(buffer) text = {0};
    json_open(&text, NULL, '{');
    for (const struct section *section = sections; section->name; section++) {
        const struct rows *rows = answer_rows(answer, section->name);
        json_break(&text, 1, true);
        if (section->is_object) {
            json_put_row(&text, section->name, rows, 0);
            continue;
        }
        json_open(&text, section->name, '[');
        add_json_rows(&text, rows, 2);
        if (rows_count(rows))
            json_break(&text, 1, false);
        json_close(&text, ']');
    }
    end_json(&text, false, '}');
}

void print_sections(const struct printer *printer, struct answer *answer,
                    const struct section *sections)
{
    if (printer->format == FORMAT_JSON) {
        print_json_sections(answer, sections);
        return;
    }
    for (const struct section *section = sections; section->name; section++) {
        const struct answer_table *table = answer_table(answer, section->name);
        size_t count = rows_count(&table->rows);
        if (printer->format == FORMAT_CSV) {
            fputs(section > sections ? "\n" : "", stdout);
            print_rows(printer, &table->rows, NULL);
        } else if (count && section->layout) {
            putchar('\n');
            if (table->left_out)
                print_note(printer, "%s (%zu of %zu)", section->name, count,
                           count + table->left_out);
            else
                print_note(printer, "%s", section->name);
            print_rows(printer, &table->rows, section->layout);
        }
    }
}

void print_note(const struct printer *printer, const char *format, ...)
{
    if (!prints_for_people(printer))
        return;
    AUTO(buffer) line = {0};
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *note = allocate_formatted(format, arguments);
    va_end(arguments);
    struct text text = text_of(note);
    (printer->format == FORMAT_MARKDOWN ? add_markdown : add_wrapped)(&line, text);
    buffer_add(&line, printer->format == FORMAT_MARKDOWN ? "\n\n" : "\n");
    buffer_flush(&line, stdout);
}
