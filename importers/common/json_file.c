#include "importers/common/json_file.h"

#include <math.h>

static const int64_t most_microseconds = INT64_C(4000000000000000);

bool json_file_has_key(struct text head, const char *quoted_key)
{
    head = text_trim_start(head);
    if (!text_starts(head, "{") && !text_starts(head, "["))
        return false;
    while (head.size) {
        text_take_until(&head, quoted_key);
        if (text_starts(text_trim_start(head), ":"))
            return true;
    }
    return false;
}

struct text json_file_after_output(struct text head)
{
    return text_between(text_find(head, "\n{") ?: text_end(head), text_end(head));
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

bool json_file_read(struct import *import, const struct json_stream *streams,
                    struct json_document *document)
{
    import->input->line = 1;
    if (!json_file_ends(import) && !strchr("{[", input_peek(import->input, 1).data[0]))
        return import_fail(import, "damaged profile: other text comes before the JSON");
    if (!json_read(import->input, streams, document, import->error))
        return false;
    int64_t last_line = import->input->line;
    if (!json_file_ends(import))
        return import_fail(import, "damaged profile: other text follows the end of the JSON");
    import->input->line = last_line;
    return true;
}

bool json_microseconds(struct import *import, const struct json *value, const char *what,
                       int64_t *nanoseconds)
{
    double number = json_as_real(value);
    if (!json_is(value, JSON_INTEGER) && !json_is(value, JSON_REAL))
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
