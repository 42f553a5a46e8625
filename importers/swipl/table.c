/*
 * The table of show_profile/1. Labels hold anything, so a row is read from the right:
 *
 *     fib/2                               218,920 =       20+218,900   9.2%
 */
#include "importers/swipl/swipl.h"
#include "importers/swipl/syntax.h"

struct row {
    struct text label;
    int64_t calls, redos;
    double percent;
};

struct listing {
    double seconds;
    bool open;
    VECTOR(struct row) rows;
};

static void listing_free(struct listing *table)
{
    free(table->rows.items);
}

bool swipl_has_heading(struct text text)
{
    return text_find(text, "Box Entries =") && text_find(text, "Calls+Redos");
}

/* A long label runs into the number of entries. That is calls plus redos, so it is known. */
static bool drop_entries(struct text *line, const struct row *row)
{
    if (row->redos == UNKNOWN)
        return text_drop(line, "18,446,744,073,709,551,616");
    for (uint64_t entries = (uint64_t)row->calls + (uint64_t)row->redos, place = 1;; place++) {
        if (!text_drop(line, (char[]){(char)('0' + entries % 10), '\0'}))
            return false;
        if (!(entries /= 10))
            return true;
        if (place % 3 == 0)
            text_drop(line, ",");
    }
}

static bool parse_row(struct text line, struct row *row)
{
    if (!text_ends(line, "%") || !report_decimal(text_drop_word(&line), &row->percent))
        return false;
    struct text redos = text_drop_while(&line, DIGITS ",");
    if (!redos.size || !text_drop(&line, "+") ||
        !report_count(text_drop_while(&line, DIGITS ","), &row->calls))
        return false;
    if (!report_count(redos, &row->redos))
        row->redos = UNKNOWN;
    line = text_trim_end(line);
    if (!text_drop(&line, " =") || !drop_entries(&line, row))
        return false;
    row->label = text_trim(line);
    return row->label.size;
}

/* Whether a line that is no row starts like one, with name/arity and then figures or nothing. */
static bool is_broken_row(struct text line, bool is_last)
{
    struct text label = text_take_word(&line);
    bool has_arity =
        text_drop_while(&label, DIGITS).size && text_drop(&label, "/") && !text_only(label, DIGITS);
    if (!has_arity || !line.size)
        return has_arity && is_last;
    return text_take_while(&line, DIGITS ",").size && (!line.size || text_starts(line, " ="));
}

static bool add_function(struct import *import, struct text label, uint32_t *function)
{
    AUTO(buffer) name = {0};
    while (label.size) { /* under LANG=C, ö is \u00F6 */
        bool escaped = text_starts(label, "\\u") || text_starts(label, "\\U");
        char c = label.data[0];
        label = text_after(label, 1);
        if (!escaped || !prolog_take_code_point(&label, &name))
            buffer_add_byte(&name, c);
    }
    return swipl_function(import, buffer_text(&name), function);
}

static bool add_table(struct import *import, struct listing *table)
{
    struct profile *profile = import->profile;
    record_begin(import, "time");
    uint32_t time = profile_metric(profile, "time", "nanoseconds", KIND_SAMPLED);
    uint32_t calls = profile_metric(profile, "calls", "count", KIND_EXACT);
    uint32_t redos = profile_metric(profile, "redos", "count", KIND_EXACT);
    profile_add_total(profile, time, round_figure(import, table->seconds * 1e9), UNKNOWN);

    /* Nothing marks cumulative times, but self times cannot add up past the whole. */
    double least_sum = 0;
    FOR_EACH (row, &table->rows)
        least_sum += row->percent > 0 ? row->percent - 0.05 : 0;
    bool cumulative = least_sum > 100.01;
    FOR_EACH (row, &table->rows) {
        uint32_t function;
        if (!add_function(import, row->label, &function))
            return false;
        int64_t spent = round_figure(import, row->percent * table->seconds * 1e7);
        record_cost(import, function, time, cumulative ? UNKNOWN : spent,
                    cumulative ? spent : UNKNOWN);
        record_cost(import, function, calls, row->calls, UNKNOWN);
        record_cost(import, function, redos, row->redos, UNKNOWN);
    }
    table->rows.count = 0;
    return import_next_profile(import);
}

bool swipl_read_tables(struct import *import)
{
    AUTO(listing) table = {0};
    double seconds = -1;
    struct row row;
    for (struct text line; report_line(import, &line);) {
        if (swipl_has_heading(line)) {
            if (seconds < 0)
                return import_fail(import,
                                   "damaged report: no 'Total time:' comes before this table");
            if (table.open && !add_table(import, &table))
                return false;
            table.open = true;
            table.seconds = seconds;
        } else if (text_skip(&line, "Total time: ")) {
            if (text_drop(&line, " seconds"))
                report_decimal(line, &seconds);
        } else if (table.open && parse_row(line, &row)) {
            vector_push(&table.rows, row);
        } else if (table.open && is_broken_row(line, import->input->unterminated)) {
            return import_fail(import,
                               "damaged report: this row is cut short or mixed with other output");
        } else if (table.open) {
            report_doubt_end(import);
        }
    }
    return table.open ? add_table(import, &table)
                      : import_fail(import, "no SWI-Prolog profile found");
}
