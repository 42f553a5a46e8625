#include "importers/gprof/rows.h"

/* However many blanks stand between them. */
static bool starts_with_words(struct text line, const char *words)
{
    for (struct text rest = text_of(words); rest.size;)
        if (!text_equal(text_take_word(&line), text_take_word(&rest)))
            return false;
    return true;
}

bool gprof_is_flat_heading(struct text line)
{
    return starts_with_words(line, "time seconds seconds calls");
}

bool gprof_is_graph_heading(struct text line)
{
    return starts_with_words(line, "index % time self children called name");
}

bool gprof_is_bsd_heading(struct text line)
{
    return starts_with_words(line, "index %time self");
}

/* Takes the first word if it is a number with decimals, which a count never has. */
static bool take_decimal(struct text *line, double *number)
{
    struct text rest = *line, word = text_take_word(&rest);
    if (text_only(word, DIGITS) || !report_decimal(word, number))
        return false;
    *line = rest;
    return true;
}

/* Takes 3, 3+25080 with recursive calls, or 3/39 out of all calls. No name starts with a digit. */
static bool take_calls(struct text *line, int64_t *calls)
{
    *calls = UNKNOWN;
    if (!line->size || !is_digit(line->data[0]))
        return true;
    struct text word = text_take_word(line);
    int64_t more;
    if (!text_to_count(text_take_while(&word, DIGITS), calls))
        return false;
    if (text_skip(&word, "+"))
        return text_to_count(word, &more) && figure_add(calls, more);
    return !word.size || (text_skip(&word, "/") && text_to_count(word, &more));
}

/* Drops a number between two marks from the end of a line. */
static bool drop_number(struct text *line, const char *opening, const char *closing,
                        int64_t *number)
{
    struct text rest = *line;
    if (!text_drop(&rest, closing) || !text_to_count(text_drop_while(&rest, DIGITS), number) ||
        !text_drop(&rest, opening))
        return false;
    *line = rest;
    return true;
}

bool gprof_starts_flat_row(struct text line)
{
    double number;
    return take_decimal(&line, &number) && (!line.size || is_digit(line.data[0]));
}

bool gprof_starts_primary_row(struct text line)
{
    double percent;
    struct text index = text_take_word(&line);
    text_drop(&index, "]"); /* gprof cuts it off from 10000 on */
    return text_skip(&index, "[") && text_only(index, DIGITS) && take_decimal(&line, &percent);
}

bool gprof_parse_flat_row(struct text line, struct gprof_row *row)
{
    double per_call;
    *row = (struct gprof_row){0};
    if (!take_decimal(&line, &row->percent) || !take_decimal(&line, &row->cumulative) ||
        !take_decimal(&line, &row->self) || !take_calls(&line, &row->calls))
        return false;
    for (int column = 0; column < 2 && row->calls != UNKNOWN; column++)
        if (!take_decimal(&line, &per_call))
            return false;
    row->name = line;
    return line.size;
}

bool gprof_parse_graph_row(struct text line, struct gprof_row *row)
{
    int64_t index, cycle;
    *row = (struct gprof_row){.is_primary = gprof_starts_primary_row(line)};
    if (row->is_primary) {
        text_take_word(&line);
        take_decimal(&line, &row->percent);
    }
    line = text_trim_start(line);
    row->is_timed = take_decimal(&line, &row->self);
    if ((row->is_timed && !take_decimal(&line, &row->children)) || !take_calls(&line, &row->calls))
        return false;
    row->is_listed = drop_number(&line, " [", "]", &index);
    if (!row->is_listed && !drop_number(&line, " (", ")", &index))
        return false;
    row->is_in_cycle = drop_number(&line, " <cycle ", ">", &cycle);
    row->is_whole_cycle = text_starts(line, "<cycle ");
    row->name = line;
    return line.size && (row->is_primary ? row->is_timed : row->calls != UNKNOWN);
}
