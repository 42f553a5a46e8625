#include "importers/common/report.h"

#include "base/bounds.h"
#include "base/utf8.h"

bool report_whole(struct import *import, struct text *whole)
{
    if (!input_whole(import->input, whole))
        return false;
    import->input->position -= whole->size;
    return true;
}

void report_seek(struct import *import, const char *position)
{
    struct input *input = import->input;
    input->position = (size_t)(position - input->buffer.data);
    for (; import->sought.position < input->position; import->sought.position++)
        import->sought.newlines += input->buffer.data[import->sought.position] == '\n';
    while (import->sought.position > input->position)
        import->sought.newlines -= input->buffer.data[--import->sought.position] == '\n';
    input->line = import->sought.newlines + 1;
}

bool report_line(struct import *import, struct text *line)
{
    while (input_line(import->input, line))
        if ((*line = text_trim_end(*line)).size)
            return true;
    return false;
}

bool report_check_line_end(struct import *import, struct text line)
{
    return !text_find(line, "\r") ||
           import_fail(import,
                       "a carriage return alone ends no line: save the file with LF or CRLF");
}

void report_doubt_end(struct import *import)
{
    if (import->input->unterminated)
        profile_warn(import->profile, import->input->line,
                     "the file ends within this line, so the report may be cut short");
}

bool report_decimal(struct text text, double *number)
{
    text_drop(&text, "%");
    bool negative = text_skip(&text, "-");
    struct text whole = text_take_while(&text, DIGITS);
    if (!whole.size || (text.size && !((text_skip(&text, ".") || text_skip(&text, ",")) &&
                                       text_only(text, DIGITS))))
        return false;
    double digits = 0, divisor = 1;
    for (size_t i = 0; i < whole.size; i++)
        digits = digits * 10 + digit_value(whole.data[i]);
    for (size_t i = 0; i < text.size && divisor < 1e15; i++) {
        digits = digits * 10 + digit_value(text.data[i]);
        divisor *= 10;
    }
    *number = (negative ? -digits : digits) / divisor;
    return true;
}

bool report_count(struct text text, int64_t *count)
{
    if (!text_to_count(text_take_until(&text, ","), count))
        return false;
    for (int64_t group; text.size;) {
        struct text digits = text_take_until(&text, ",");
        if (digits.size != 3 || !text_to_count(digits, &group) ||
            __builtin_mul_overflow(*count, 1000, count) ||
            __builtin_add_overflow(*count, group, count))
            return false;
    }
    return true;
}

bool report_is_rule(struct text line)
{
    line = text_trim(line);
    return line.size >= strlen("--------") && (text_only(line, "-") || text_only(line, "="));
}

int64_t report_round(struct import *import, double figure)
{
    if (figure < 0x1p63)
        return figure > 0 ? (int64_t)(figure + 0.5) : 0;
    import->profile->overflowed = true;
    return INT64_MAX;
}

void report_begin(struct import *import, const char *format, const char *metric)
{
    import->profile->header.format = format;
    import->profile->header.metric = metric;
}

/* Text that was left out of a struct has no data at all. */
static bool intern(struct import *import, struct text text, uint32_t *string)
{
    *string = 0;
    return !text.size || import_name(import, text, string);
}

bool report_span(struct import *import, struct text file, struct span_key span, uint32_t *id)
{
    if (!intern(import, file, &span.file))
        return false;
    *id = profile_span(import->profile, span);
    return true;
}

bool report_function(struct import *import, struct label label, uint32_t *function)
{
    struct function record = {.key.kind = SYMBOL_LABEL};
    if (!intern(import, label.symbol.size ? label.symbol : text_of("[unnamed]"),
                &record.key.symbol) ||
        !intern(import, label.name, &record.name) ||
        !intern(import, label.module, &record.key.module) ||
        !report_span(import, label.file, label.span, &record.key.span))
        return false;
    *function = table_intern_id(&import->profile->functions, record);
    return true;
}

void report_cost(struct import *import, uint32_t function, uint32_t metric, int64_t self,
                 int64_t inclusive)
{
    profile_add_cost(import->profile, OF_FUNCTION,
                     (struct cost){{function, metric}, self, inclusive});
}

uint32_t report_call(struct import *import, uint32_t caller, uint32_t callee, int64_t calls)
{
    return profile_add_edge(import->profile,
                            (struct edge){{caller, callee, .kind = EDGE_CALL}, calls, UNKNOWN});
}

bool tree_path_add(struct import *import, struct tree_path *path, size_t depth, uint32_t function,
                   uint32_t *frame)
{
    if (depth >= LIMIT_TREE_DEPTH)
        return import_fail(import, "the call tree is deeper than the limit of %d frames",
                           LIMIT_TREE_DEPTH);
    if (depth > path->frames.count)
        return import_fail(import, "damaged report: this row is indented past any parent");
    path->frames.count = depth;
    *frame =
        profile_frame(import->profile, (struct frame_key){depth ? *vector_last(&path->frames) : 0,
                                                          function, path->thread, false});
    vector_push(&path->frames, *frame);
    return true;
}

void tree_path_free(struct tree_path *path)
{
    free(path->frames.items);
}

struct text report_file_name(struct text path)
{
    const char *slash = text_find_last(path, "/");
    return slash ? text_between(slash + 1, text_end(path)) : path;
}

bool report_metric(struct import *import, struct text name, struct text unit, enum metric_kind kind,
                   uint32_t *metric)
{
    struct profile *profile = import->profile;
    uint32_t name_id, unit_id;
    if (!name.size || !utf8_is_valid(name))
        return import_fail(import, "damaged profile: an event has no readable name");
    if (!import_name(import, name, &name_id) || !import_name(import, unit, &unit_id))
        return false;
    *metric = profile_metric(profile, profile_string(profile, name_id),
                             profile_string(profile, unit_id), kind);
    return *metric < LIMIT_METRICS ||
           import_fail(import, "more events than the limit of %d", LIMIT_METRICS);
}

void report_place_cost(struct import *import, struct block_key place, uint32_t metric, int64_t self)
{
    struct profile *profile = import->profile;
    bool ranks = same_string(profile_string(profile, profile->metrics.items[metric].key),
                             profile->header.metric);
    uint32_t block = profile_add_block(profile, (struct block){place, ranks ? self : 0});
    profile_add_cost(profile, OF_BLOCK, (struct cost){{block, metric}, self, UNKNOWN});
}
