/*
 * The table of show_profile/1, in its older layout and in the newer one with all four ports. Labels
 * hold anything, so a row is read from the right:
 *
 *     fib/2                   218,920 =       20+218,900   9.2%
 *     fib/2      20 + 218,900      20 + 218,900     0.07s.(  9.2%) + 0.01s.(  1.4%)
 */
#include "importers/swipl/swipl.h"
#include "importers/swipl/syntax.h"

struct row {
    struct text label;
    int64_t calls, redos, exits;
    double percent, children_percent;
};

/* What the line above a table's heading says. */
struct caption {
    double seconds;   /* below 0 until there is one */
    struct text mode; /* as in "exact wall time, ports(true)" */
};

struct listing {
    struct caption caption;
    bool open, has_ports;
    int rules; /* since its heading */
    VECTOR(struct row) rows;
};

static void listing_free(struct listing *table)
{
    free(table->rows.items);
}

static bool has_ports_heading(struct text text)
{
    return text_find(text, "Calls + Redos") && text_find(text, "Time:Self +");
}

bool swipl_has_heading(struct text text)
{
    return (text_find(text, "Box Entries =") && text_find(text, "Calls+Redos")) ||
           has_ports_heading(text);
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

static bool drop_token(struct text *line, const char *token)
{
    *line = text_trim_end(*line);
    return text_drop(line, token);
}

static struct text drop_figure(struct text *line)
{
    *line = text_trim_end(*line);
    return text_drop_while(line, DIGITS ",.-");
}

/* 0.07s.(  9.2%), of which the percentage is kept. */
static bool drop_time(struct text *line, double *percent)
{
    return drop_token(line, "%)") && report_decimal(drop_figure(line), percent) &&
           drop_token(line, "s.(") && drop_figure(line).size;
}

/* Calls + redos, or exits + fails. The second is worked out, and can be nonsense. */
static bool drop_ports(struct text *line, int64_t *first, int64_t *second)
{
    struct text figure = drop_figure(line);
    if (!report_count(figure, second))
        *second = UNKNOWN;
    return figure.size && drop_token(line, "+") && report_count(drop_figure(line), first);
}

static bool parse_ports_row(struct text line, struct row *row)
{
    if (!drop_time(&line, &row->children_percent) || !drop_token(&line, "+") ||
        !drop_time(&line, &row->percent) || !drop_ports(&line, &row->exits, &(int64_t){0}) ||
        !drop_ports(&line, &row->calls, &row->redos))
        return false;
    row->label = text_trim(line);
    return row->label.size && text_ends(line, " ");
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

/* In the older layout nothing marks cumulative times, but self times cannot add up past the whole.
 */
static bool is_cumulative(const struct listing *table)
{
    double least_sum = 0;
    FOR_EACH (row, &table->rows)
        least_sum += row->percent > 0 ? row->percent - 0.05 : 0;
    return !table->has_ports && least_sum > 100.01;
}

static void add_count(struct import *import, uint32_t function, const char *metric, int64_t count)
{
    record_cost(import, function, profile_metric(import->profile, metric, "count", KIND_EXACT),
                count, UNKNOWN);
}

static bool add_rows(struct import *import, const struct listing *table, uint32_t time)
{
    bool cumulative = is_cumulative(table);
    bool counts_ports = !text_find(table->caption.mode, "ports(false)");
    double percent = table->caption.seconds * 1e7;
    FOR_EACH (row, &table->rows) {
        uint32_t function;
        if (!add_function(import, row->label, &function))
            return false;
        int64_t inclusive = round_figure(import, (row->percent + row->children_percent) * percent);
        record_cost(import, function, time,
                    cumulative ? UNKNOWN : round_figure(import, row->percent * percent),
                    cumulative || table->has_ports ? inclusive : UNKNOWN);
        add_count(import, function, "calls", row->calls);
        add_count(import, function, "redos", counts_ports ? row->redos : UNKNOWN);
        if (table->has_ports)
            add_count(import, function, "exits", counts_ports ? row->exits : UNKNOWN);
    }
    return true;
}

/* The newer layout has a rule above its rows and one below. */
static bool is_between_rules(const struct listing *table)
{
    return table->has_ports && table->rules < 2;
}

static bool add_table(struct import *import, struct listing *table)
{
    struct profile *profile = import->profile;
    if (is_between_rules(table))
        return import_fail(import,
                           "damaged report: it is cut short before the rule that ends its table");
    struct text mode = table->caption.mode;
    enum metric_kind kind = text_skip(&mode, "exact ") ? KIND_TIMED : KIND_SAMPLED;
    record_begin(import, "time");
    swipl_note_clock(import, mode);
    uint32_t time = profile_metric(profile, "time", "nanoseconds", kind);
    profile_add_total(profile, time, round_figure(import, table->caption.seconds * 1e9), UNKNOWN);
    if (!add_rows(import, table, time))
        return false;
    record_limit_inclusive(import);
    table->rows.count = 0;
    return import_next_profile(import);
}

/* "[Number of nodes: N [MODE]] Total time: 0.400 seconds" */
static bool parse_caption(struct text line, struct caption *caption)
{
    struct text mode = text_of("");
    if (text_skip(&line, "Number of nodes: ")) {
        mode = text_take_until(&line, "Total time: ");
        text_take_until(&mode, "[");
    } else if (!text_skip(&line, "Total time: ")) {
        return false;
    }
    if (text_drop(&line, " seconds") && report_decimal(line, &caption->seconds))
        caption->mode = mode;
    return true;
}

static bool read_table_line(struct import *import, struct listing *table, struct text line)
{
    struct row row = {0};
    if (table->has_ports && !is_between_rules(table))
        return true;
    if (table->has_ports && report_is_rule(line))
        table->rules++;
    else if ((table->has_ports ? parse_ports_row : parse_row)(line, &row))
        vector_push(&table->rows, row);
    else if (table->has_ports || is_broken_row(line, import->input->unterminated))
        return import_fail(import,
                           "damaged report: this row is cut short or mixed with other output");
    else
        report_doubt_end(import);
    return true;
}

bool swipl_read_tables(struct import *import)
{
    AUTO(listing) table = {0};
    struct caption caption = {.seconds = -1};
    for (struct text line; report_line(import, &line);) {
        if (swipl_has_heading(line)) {
            if (caption.seconds < 0)
                return import_fail(import,
                                   "damaged report: no 'Total time:' comes before this table");
            if (table.open && !add_table(import, &table))
                return false;
            table = (struct listing){caption, true, has_ports_heading(line), 0, table.rows};
        } else if (!parse_caption(line, &caption) && table.open &&
                   !read_table_line(import, &table, line)) {
            return false;
        }
    }
    return table.open ? add_table(import, &table)
                      : import_fail(import, "no SWI-Prolog profile found");
}
