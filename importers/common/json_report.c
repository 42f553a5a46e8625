#include "importers/common/json_report.h"

#include <sys/param.h>

/* The brace that opens the report around the marker: the last one before it that is followed by a
 * key and is the least indented on its line, since a writer indents only what is nested. */
static const char *find_start(struct text before)
{
    const char *start = NULL;
    size_t least_indent = SIZE_MAX;
    for (struct text rest = before; rest.size;) {
        struct text line = text_take_until(&rest, "\n");
        size_t indent = text_take_while(&line, " \t").size;
        for (const char *brace; (brace = text_find(line, "{")) && indent <= least_indent;) {
            struct text following = text_trim_start(text_between(brace + 1, text_end(before)));
            line = text_between(brace + 1, text_end(line));
            if (!following.size || text_starts(following, "\"")) {
                start = brace;
                least_indent = indent;
                break;
            }
        }
    }
    return start;
}

/* Parses a mended copy of the report that starts the text, and moves past its last line. */
static bool take_mended(struct import *import, struct text *text, const struct json_format *format,
                        struct json_document *document)
{
    struct text later = *text; /* reports, which need no mending yet */
    text_take_until(&later, format->marker);
    text_take_until(&later, format->marker);
    report_seek(import, text->data);
    AUTO(input) mended = {.line = import->input->line};
    buffer_add_text(&mended.buffer, text_between(text->data, text_end(*text) - later.size));
    format->mend(&mended.buffer);
    bool parsed = json_read(&mended, NULL, document, import->error);
    for (int64_t line = import->input->line; line <= mended.line; line++)
        text_take_until(text, "\n");
    return parsed;
}

/* Parses the report that starts the text, and moves past it. */
static bool take_report(struct import *import, struct text *text, const struct json_format *format,
                        struct json_document *document)
{
    if (json_read(import->input, format->streams, document, import->error)) {
        *text = input_peek(import->input, 0);
        return true;
    }
    if (!format->mend || !document->is_malformed)
        return false;
    json_document_free(document);
    *document = (struct json_document){0};
    return take_mended(import, text, format, document);
}

bool json_read_reports(struct import *import, struct text whole, const struct json_format *format)
{
    for (const char *marker; (marker = text_find(whole, format->marker));) {
        const char *start = find_start(text_between(whole.data, marker));
        report_seek(import, start ?: marker);
        if (!start)
            return import_fail(import, "damaged report: the start of the JSON is missing");
        whole = text_between(start, text_end(whole));
        AUTO(json_document) document = {0};
        if (!take_report(import, &whole, format, &document))
            return false;
        report_seek(import, start);
        if (!format->read(import, document.values.items, format->context) ||
            !import_next_profile(import))
            return false;
    }
    return true;
}

/* Takes one character of a string, or one escape, and adds it as JSON must have it. */
static void mend_character(struct buffer *mended, struct text *string)
{
    char c = string->data[0];
    bool escaped = c == '\\' && string->size > 1 && strchr("\"\\/bfnrtu", string->data[1]);
    struct text taken = {string->data, 1 + (size_t)escaped};
    if (!escaped && (c == '"' || c == '\\' || (unsigned char)c < ' '))
        buffer_printf(mended, "\\u%04x", (unsigned)c);
    else
        buffer_add_text(mended, taken);
    *string = text_after(*string, taken.size);
}

void json_mend_quotes(struct buffer *text, const char *opener, const char *closer)
{
    struct buffer mended = {0};
    const char *end = NULL;
    for (struct text rest = buffer_text(text); rest.size;) {
        const char *start = rest.data;
        text_take_until(&rest, opener);
        buffer_add_text(&mended, text_between(start, rest.data));
        if (!end || end < rest.data)
            end = text_find(rest, closer);
        if (!end) {
            buffer_add_text(&mended, rest);
            break;
        }
        struct text string = text_between(rest.data, end);
        while (string.size && string.data[0] != '\n')
            mend_character(&mended, &string);
        rest = text_between(string.data, text_end(rest));
    }
    buffer_free(text);
    *text = mended;
}

bool json_member(struct import *import, const struct json *object, const char *key,
                 enum json_type type, const struct json **member)
{
    static const char *const type_names[] = {"null",   "boolean", "int",   "double",
                                             "string", "array",   "object"};
    *member = json_get(object, key);
    if (json_is(*member, type))
        return true;
    import_fail(import,
                "damaged report: an object in the JSON that starts here lacks the %s \"%s\"",
                type_names[type], key);
    return false;
}

bool json_count(struct import *import, const struct json *object, const char *key, int64_t *count)
{
    const struct json *member = json_get(object, key);
    if (json_as_real(member) < 0 || (json_is(member, JSON_REAL) && member->real >= 0x1p63))
        return import_fail(import, "\"%s\" must be from 0 to the limit of 2^63-1", key);
    if (!json_member(import, object, key, JSON_INTEGER, &member))
        return false;
    *count = member->integer;
    return true;
}

bool json_number(struct import *import, const struct json *object, const char *key, double *number)
{
    const struct json *member = json_get(object, key);
    *number = json_as_real(member);
    return json_is(member, JSON_INTEGER) || json_member(import, object, key, JSON_REAL, &member);
}

bool json_text(struct import *import, const struct json *object, const char *key, struct text *text)
{
    const struct json *member;
    bool found = json_member(import, object, key, JSON_STRING, &member);
    *text = json_as_text(member);
    return found;
}

struct text json_text_if_any(const struct json *object, const char *key)
{
    return json_as_text(json_get(object, key));
}

uint32_t json_small_if_any(const struct json *object, const char *key)
{
    double number = json_as_real(json_get(object, key));
    return number > 0 ? (uint32_t)MIN(number, INT32_MAX) : 0;
}

bool json_each(struct import *import, const struct json *object, const char *key, json_visit *visit,
               void *context)
{
    const struct json *array;
    if (!json_member(import, object, key, JSON_ARRAY, &array))
        return false;
    JSON_FOR_EACH (element, array)
        if (!visit(import, element, context))
            return false;
    return true;
}

bool json_walk(struct import *import, const struct json *root,
               bool (*visit)(struct import *import, const struct json *node, size_t depth,
                             void *context),
               void *context)
{
    struct level {
        const struct json *next, *end;
    };
    VECTOR(struct level) path = {0};
    const struct json *node = root, *children;
    bool ok;
    while ((ok = visit(import, node, path.count, context) &&
                 json_member(import, node, "children", JSON_ARRAY, &children))) {
        vector_push(&path, (struct level){children + 1, json_after(children)});
        while (path.count && vector_last(&path)->next == vector_last(&path)->end)
            path.count--;
        if (!path.count)
            break;
        node = vector_last(&path)->next;
        vector_last(&path)->next = json_after(node);
    }
    free(path.items);
    return ok;
}
