/*
 * The tables of --profile.graph and --profile.flat, one for each thread. In a graph, a rule opens
 * each method's block, where its callers stand above it and its callees below:
 *
 *                     0.52   0.52   0.00   30/40  Ledger#pack_order
 *     21%    21%      0.71   0.71   0.00      40  Ledger#checksum
 *
 * A flat row is a method's row without the percentages.
 */
#include "importers/jruby/jruby.h"

struct row {
    bool is_method;
    uint32_t function;
    struct jruby_figures figures;
};

struct mention {
    uint32_t key; /* the function */
    bool has_block;
};

struct jruby_text {
    bool in_table, is_graph;
    double seconds;                 /* from the line before a heading, else below 0 */
    VECTOR(struct row) callers;     /* of the method to come */
    bool past_method;               /* in this block */
    TABLE(struct mention) mentions; /* in this thread */
};

static void jruby_text_free(struct jruby_text *text)
{
    free(text->callers.items);
    table_free(&text->mentions);
}

bool jruby_is_heading(struct text line, bool *is_graph)
{
    struct text word = text_take_word(&line);
    *is_graph = text_is(word, "%total") && text_is(text_take_word(&line), "%self");
    return text_is(*is_graph ? text_take_word(&line) : word, "total") &&
           text_is(text_take_word(&line), "self") && text_is(text_take_word(&line), "children") &&
           text_is(text_take_word(&line), "calls");
}

/* Rows are indented and start with two numbers. A program's own output seldom is and does. */
static bool starts_like_row(struct text line, bool is_last)
{
    double number;
    return text_starts(line, "  ") && report_decimal(text_take_word(&line), &number) &&
           (line.size ? is_digit(line.data[0]) || line.data[0] == '-' : is_last);
}

static bool parse_row(const struct jruby_text *text, struct text line, struct row *row,
                      struct text *name)
{
    struct text first = text_take_word(&line);
    bool has_percentages = text_ends(first, "%");
    if (has_percentages && (!text->is_graph || !text_ends(text_take_word(&line), "%")))
        return false;
    row->is_method = has_percentages || !text->is_graph;
    if (!report_decimal(has_percentages ? text_take_word(&line) : first, &row->figures.total) ||
        !report_decimal(text_take_word(&line), &row->figures.self) ||
        !report_decimal(text_take_word(&line), &(double){0}))
        return false;
    struct text all_calls = text_take_word(&line);
    *name = line;
    return text_to_count(text_take_until(&all_calls, "/"), &row->figures.calls) &&
           row->is_method == !all_calls.size && line.size;
}

static bool read_row(struct import *import, struct jruby_text *text, struct text line)
{
    struct named_function named = {0};
    struct row row;
    if (!parse_row(text, line, &row, &named.symbol) || (row.is_method && text->past_method))
        return import_fail(import,
                           "damaged report: this row is cut short, or mixed with other output");
    if (!record_function(import, named, &row.function))
        return false;
    table_intern(&text->mentions, (struct mention){row.function, false})->has_block |=
        row.is_method;
    if (!row.is_method) { /* each call is listed from both ends, so a callee says nothing new */
        if (!text->past_method)
            vector_push(&text->callers, row);
        return true;
    }
    jruby_add_method(import, row.function, row.figures);
    FOR_EACH (caller, &text->callers)
        jruby_add_caller(import, caller->function, row.function, caller->figures);
    text->callers.count = 0;
    text->past_method = text->is_graph;
    return true;
}

static bool check_block_closed(struct import *import, const struct jruby_text *text)
{
    return !text->callers.count ||
           import_fail(import,
                       "damaged report: callers are listed, but not the method that they call");
}

/* Every method that a graph mentions has a block of its own, unless the report is cut short. */
static bool end_thread(struct import *import, struct jruby_text *text)
{
    if (!check_block_closed(import, text))
        return false;
    FOR_EACH (mention, &text->mentions)
        if (!mention->has_block)
            return import_fail(import, "damaged report: it is cut short before the block of %.*s",
                               TEXT_BRIEF(profile_symbol(import->profile, mention->key)));
    jruby_text_free(text);
    *text = (struct jruby_text){.seconds = -1};
    return true;
}

static bool read_line(struct import *import, struct jruby_text *text, struct text line)
{
    double seconds = text->seconds;
    bool is_graph;
    text->seconds = -1;
    if (jruby_is_heading(line, &is_graph)) {
        if (seconds < 0)
            return import_fail(import,
                               "damaged report: no 'Total time:' comes before this heading");
        if (!end_thread(import, text))
            return false;
        jruby_add_thread(import, seconds);
        text->in_table = true;
        text->is_graph = is_graph;
    } else if (seconds >= 0 && text_find(line, "children")) {
        return import_fail(import, "damaged report: this heading is mixed with other output");
    } else if (text_find(line, "Total time: ")) {
        report_decimal(text_drop_word(&line), &text->seconds);
    } else if (report_is_rule(line)) {
        text->past_method = false;
        return check_block_closed(import, text);
    } else if (text->in_table && starts_like_row(line, import->input->unterminated)) {
        return read_row(import, text, line);
    }
    return true;
}

bool jruby_read_text(struct import *import)
{
    AUTO(jruby_text) text = {.seconds = -1};
    for (struct text line; report_line(import, &line);)
        if (!read_line(import, &text, line))
            return false;
    if (!text.is_graph)
        report_doubt_end(import);
    record_limit_inclusive(import);
    return (text.in_table || import_fail(import, "no JRuby profile found")) &&
           end_thread(import, &text);
}
