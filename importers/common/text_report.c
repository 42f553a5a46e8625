#include "importers/common/text_report.h"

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
