#include "cli/print.h"

#include "base/json.h"
#include "base/utf8.h"
#include "cli/readable.h"

#include <unistd.h>

static void add_csv_text(struct buffer *line, struct text text)
{
    AUTO(buffer) cell = {0};
    /* A spreadsheet would run such a cell as a formula. */
    struct text start = text_trim_start(text);
    if ((start.size && strchr("=+-@", start.data[0])) || text_starts(text, "\t") ||
        text_starts(text, "\r"))
        buffer_add_byte(&cell, '\'');
    static int on_terminal = -1;
    if (on_terminal < 0)
        on_terminal = isatty(STDOUT_FILENO);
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

static void add_csv_row(struct buffer *line, const struct rows *rows, const struct value *cells)
{
    for (size_t i = 0; i < rows->columns.count; i++) {
        struct value cell = cells ? cells[i] : value_text(rows->columns.items[i]);
        buffer_add(line, i ? "," : "");
        if (cell.type == VALUE_TEXT)
            add_csv_text(line, cell.text);
        else
            value_add_plain(line, cell);
    }
    buffer_add_byte(line, '\n');
}

void print_batch(struct row_printer *printer, const struct rows *batch, bool is_last)
{
    AUTO(buffer) text = {0};
    bool is_json = printer->format == FORMAT_JSON;
    if (!printer->started && is_json)
        buffer_add(&text, "[");
    else if (!printer->started)
        add_csv_row(&text, batch, NULL);
    printer->started = true;
    for (size_t row = 0; row < rows_count(batch); row++, printer->printed++) {
        if (is_json) {
            buffer_add(&text, printer->printed ? ",\n  " : "\n  ");
            json_add_row(&text, batch, row);
        } else {
            add_csv_row(&text, batch, rows_row(batch, row));
        }
        buffer_flush_if_full(&text, stdout);
    }
    if (is_last && is_json)
        buffer_add(&text, printer->printed ? "\n]\n" : "]\n");
    buffer_flush(&text, stdout);
}

void print_rows(struct session *session, const struct rows *rows, const struct column *layout)
{
    if (session_prints_for_people(session))
        print_table(rows, layout, session->unit, (enum format)session->format);
    else
        print_batch(&(struct row_printer){.format = (enum format)session->format}, rows, true);
}

static void print_json_section(const struct section *section, const struct rows *rows)
{
    AUTO(buffer) text = {0};
    buffer_printf(&text, "  \"%s\": ", section->name);
    if (section->is_object) {
        json_add_row(&text, rows, 0);
    } else {
        buffer_add(&text, "[");
        for (size_t row = 0; row < rows_count(rows); row++) {
            buffer_add(&text, row ? ",\n    " : "\n    ");
            json_add_row(&text, rows, row);
            buffer_flush_if_full(&text, stdout);
        }
        buffer_add(&text, rows_count(rows) ? "\n  ]" : "]");
    }
    buffer_flush(&text, stdout);
}

void print_sections(struct session *session, const struct section *sections, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct section *section = &sections[i];
        struct rows shown = *section->rows; /* a view of them, which owns nothing */
        size_t all = rows_count(&shown);
        rows_truncate(&shown, section->limit ?: SIZE_MAX);
        if (session->format == FORMAT_JSON) {
            fputs(i ? ",\n" : "{\n", stdout);
            print_json_section(section, &shown);
        } else if (session->format == FORMAT_CSV) {
            fputs(i ? "\n" : "", stdout);
            print_rows(session, &shown, NULL);
        } else if (all && section->layout) {
            putchar('\n');
            if (rows_count(&shown) < all)
                print_note(session, "%s (%zu of %zu)", section->name, rows_count(&shown), all);
            else
                print_note(session, "%s", section->name);
            print_rows(session, &shown, section->layout);
        }
    }
    if (session->format == FORMAT_JSON)
        puts("\n}");
}

void print_note(struct session *session, const char *format, ...)
{
    if (!session_prints_for_people(session))
        return;
    AUTO(buffer) line = {0};
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *note = allocate_formatted(format, arguments);
    va_end(arguments);
    struct text text = text_of(note);
    (session->format == FORMAT_MARKDOWN ? add_markdown : add_wrapped)(&line, text);
    buffer_add(&line, session->format == FORMAT_MARKDOWN ? "\n\n" : "\n");
    buffer_flush(&line, stdout);
}
