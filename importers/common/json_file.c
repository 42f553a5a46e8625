#include "importers/common/json_file.h"

#include "importers/common/text_report.h"

#include <math.h>

static const int64_t most_microseconds = INT64_C(4000000000000000);

enum { OPENING_SIZE = 256 };

/* A profile is an object or a list of objects, which "[INFO] Started" is not. */
static bool opens_json(struct text text)
{
    text = text_trim_start(text);
    const char *next = text_skip(&text, "{") ? "\"}/" : text_skip(&text, "[") ? "{]/" : NULL;
    text = text_trim_start(text);
    return next && (!text.size || text_take_while(&text, next).size);
}

struct text json_file_after_output(struct text head)
{
    while ((head = text_trim_start(head)).size && !opens_json(head))
        text_take_until(&head, "\n");
    return head;
}

bool json_file_has_key(struct text head, const char *quoted_key)
{
    while (head.size) {
        text_take_until(&head, quoted_key);
        if (text_starts(text_trim_start(head), ":"))
            return true;
    }
    return false;
}

bool json_file_ends(struct import *import)
{
    struct input *input = import->input;
    for (struct text rest; (rest = input_peek(input, 1)).size; input_skip(input, 1)) {
        if (!is_blank(rest.data[0]))
            return false;
        input->line += rest.data[0] == '\n';
    }
    return true;
}

static bool skip_output_before(struct import *import)
{
    struct text line;
    import->input->line = 1;
    while (!json_file_ends(import)) {
        if (opens_json(input_peek(import->input, OPENING_SIZE)))
            return true;
        input_line(import->input, &line);
    }
    import->input->line = 1;
    return import_fail(import, "no line starts a JSON object, or a list of them");
}

/* Text on the value's last line, or with a key, is more of it or a second profile. */
static bool skip_output_after(struct import *import)
{
    struct input *input = import->input;
    int64_t last_line = input->line--;
    for (struct text line; input_line(input, &line);)
        if (input->line == last_line ? text_trim(line).size > 0 : text_find(line, "\":") != NULL)
            return import_fail(import, "damaged profile: more follows the end of the JSON");
    input->line = last_line;
    return true;
}

bool json_file_read(struct import *import, const struct json_stream *streams,
                    struct json_document *document)
{
    return skip_output_before(import) &&
           json_read(import->input, streams, document, import->error) && skip_output_after(import);
}

bool json_microseconds(struct import *import, const struct json *value, const char *what,
                       int64_t *nanoseconds)
{
    double number = json_as_real(value);
    struct text quoted = json_as_text(value);
    if (!json_is(value, JSON_INTEGER) && !json_is(value, JSON_REAL) &&
        !(text_only(quoted, DIGITS "-.") && report_decimal(quoted, &number)))
        return import_fail(import, "damaged profile: %s is missing, or is no number", what);
    if (fabs(number) > (double)most_microseconds)
        return import_fail(import, "%s is past the limit of 4e15 microseconds", what);
    /* A double holds any such count of microseconds, but not of nanoseconds. */
    int64_t whole = (int64_t)number;
    *nanoseconds = whole * 1000 + llround((number - (double)whole) * 1000);
    return true;
}

bool json_add_time(struct import *import, int64_t *time, int64_t amount)
{
    *time += amount;
    return llabs(*time) <= most_microseconds * 1000 ||
           import_fail(import, "a time is past the limit of 4e15 microseconds");
}
