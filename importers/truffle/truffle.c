#include "importers/truffle/truffle.h"

const char *truffle_json_marker(struct text text, const char *row_key, const char *tool)
{
    return text_find(text, row_key) ? row_key : text_find(text, tool) ? tool : NULL;
}

bool truffle_json_function(struct import *import, const struct json *node,
                           struct named_function *named)
{
    const struct json *section = json_get(node, "source_section");
    struct text path = json_text_if_any(section, "path");
    *named =
        (struct named_function){.file = path.size ? path : json_text_if_any(section, "source_name"),
                                .span = {.line = json_small_if_any(section, "start_line"),
                                         .column = json_small_if_any(section, "start_column"),
                                         .end_line = json_small_if_any(section, "end_line"),
                                         .end_column = json_small_if_any(section, "end_column")}};
    return json_text(import, node, "root_name", &named->symbol);
}

/* N or N-M. */
static bool parse_range(struct text text, uint32_t *first, uint32_t *last)
{
    int64_t from, to;
    struct text start = text_take_until(&text, "-");
    if (!text_to_count(start, &from) || !text_to_count(text.size ? text : start, &to) ||
        from >= INT32_MAX || to >= INT32_MAX)
        return false;
    *first = (uint32_t)from;
    *last = (uint32_t)to;
    return true;
}

/* file~lines:offsets. Anything else, such as "Unknown Source", is no location. */
static void parse_location(struct text location, struct named_function *named)
{
    const char *tilde = text_find_last(location, "~");
    if (!tilde)
        return;
    struct text offsets = text_between(tilde + 1, text_end(location));
    struct span_key span = {0};
    uint32_t last;
    if (!parse_range(text_take_until(&offsets, ":"), &span.line, &span.end_line))
        return;
    if (parse_range(offsets, &span.offset, &last) && last >= span.offset)
        span.length = last - span.offset + 1;
    named->file = text_between(location.data, tilde);
    named->span = span;
}

/* Takes bars and a percentage, or nothing. */
static bool take_percentage(struct text *line)
{
    struct text rest = *line;
    text_take_while(&rest, "| ");
    if (!(text_take_while(&rest, DIGITS ".,").size || text_skip(&rest, "NaN")) ||
        !text_skip(&rest, "%"))
        return false;
    *line = rest;
    return true;
}

/* From the first bar on. Further percentages, as of tiers, may follow each figure. */
static bool parse_cells(struct text line, const struct truffle_tables *tables,
                        struct truffle_row *row)
{
    for (size_t i = 0; i < tables->figure_count; i++) {
        text_take_while(&line, "| ");
        if (!text_to_count(text_take_while(&line, DIGITS), &row->figures[i]) ||
            !text_skip(&line, tables->unit) || !take_percentage(&line))
            return false;
        while (take_percentage(&line))
            continue;
    }
    if (!text_skip(&line, " |"))
        return false;
    text_skip(&line, "|");
    parse_location(text_trim(line), &row->named);
    return true;
}

/* A tree indents by one space a level, and starts again at the margin behind "(↳128) ". */
static void parse_name(struct text name, struct truffle_row *row)
{
    struct text rest = name;
    uint64_t folded = 0;
    if (text_skip(&rest, " (↳") && text_take_digits(&rest, 10, &folded) && text_skip(&rest, ")"))
        name = rest;
    text_skip(&name, " ");
    row->depth = (uint32_t)folded + text_take_while(&name, " ").size;
    row->named.symbol = text_trim(name);
}

static bool parse_row(struct text line, const struct truffle_tables *tables,
                      struct truffle_row *row)
{
    *row = (struct truffle_row){0};
    /* A name may hold bars of its own. */
    for (struct text rest = line; text_take_until(&rest, " |"), rest.size;) {
        if (parse_cells(rest, tables, row)) {
            parse_name(text_between(line.data, rest.data - strlen(" |")), row);
            return true;
        }
        text_take_while(&rest, "| ");
    }
    return false;
}

struct reading {
    enum { OUTSIDE, BEFORE_HEADING, AFTER_HEADING, IN_ROWS, AFTER_ROWS } place;
    uint32_t thread;
    size_t width; /* of the rule above the rows */
};

static bool read_line(struct import *import, struct reading *reading, struct text line,
                      const struct truffle_tables *tables, void *context)
{
    struct text content = text_trim_start(line);
    struct truffle_row row;
    if (report_is_rule(line)) {
        if (reading->place == AFTER_HEADING) {
            reading->place = IN_ROWS;
            reading->width = content.size;
        } else if (reading->place == IN_ROWS && content.size >= reading->width) {
            reading->place = AFTER_ROWS;
        }
    } else if (reading->place == IN_ROWS) {
        return parse_row(line, tables, &row)
                   ? tables->add_row(import, &row, reading->thread, context)
                   : import_fail(
                         import,
                         "damaged report: this row is cut short, or mixed with other output");
    } else if (text_starts(content, "Name ") && text_ends(content, "Location")) {
        reading->place = AFTER_HEADING;
    } else if (text_starts(content, "Thread[") || text_skip(&content, "Thread: ")) {
        reading->place = BEFORE_HEADING;
        return import_name(import, content, &reading->thread);
    }
    return true;
}

static bool finish(struct import *import, const struct reading *reading,
                   const struct truffle_tables *tables, void *context)
{
    /* A histogram of no samples has no table at all. */
    bool has_nothing = reading->place == BEFORE_HEADING && !reading->thread &&
                       import->profile->metrics.items[0].total == 0;
    if (reading->place != AFTER_ROWS && !has_nothing)
        return import_fail(import,
                           "damaged report: it is cut short before the rule that ends its table");
    return tables->finish(import, context) && import_next_profile(import);
}

bool truffle_read_tables(struct import *import, const struct truffle_tables *tables, void *context)
{
    struct reading reading = {.place = OUTSIDE};
    bool ok = true;
    for (struct text line; ok && report_line(import, &line);) {
        if (tables->is_title(line)) {
            ok = (reading.place == OUTSIDE || finish(import, &reading, tables, context)) &&
                 tables->begin(import, line, context);
            reading = (struct reading){.place = BEFORE_HEADING};
        } else if (reading.place != OUTSIDE) {
            ok = read_line(import, &reading, line, tables, context);
        }
    }
    if (ok && reading.place == OUTSIDE)
        return import_fail(import, "no report of this Truffle tool found");
    return ok && finish(import, &reading, tables, context);
}
