#include "importers/common/json_report.h"

#include "base/bounds.h"

/* A frame takes an object and an array, and the tree starts a few levels down. */
enum { DEEPEST = 2 * LIMIT_TREE_DEPTH + 16 };

/* About what json-c allocates for an object, for an array, and for each member or element. */
enum { OBJECT_BYTES = 800, ARRAY_BYTES = 350, VALUE_BYTES = 80 };

struct parsed {
    json_object *value;
    enum json_tokener_error status;
    size_t lines; /* newlines before where the parser stopped */
    size_t size;
};

static struct parsed parse(struct text text)
{
    json_tokener *tokener = memory_check(json_tokener_new_ex(DEEPEST));
    struct parsed parsed = {json_tokener_parse_ex(tokener, text.data, (int)text.size)};
    parsed.status = json_tokener_get_error(tokener);
    parsed.size = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    struct text read = text_trim_end((struct text){text.data, parsed.size});
    for (size_t i = 0; i < read.size; i++)
        parsed.lines += read.data[i] == '\n';
    return parsed;
}

static bool fail_to_parse(struct import *import, struct parsed parsed)
{
    import->input->line += (int64_t)parsed.lines;
    if (parsed.status == json_tokener_error_depth)
        return import_fail(import, "nested deeper than the limit of %d frames for a call tree",
                           LIMIT_TREE_DEPTH);
    if (parsed.status == json_tokener_success) /* json-c has no status for this */
        return import_fail(import, "out of memory while parsing the JSON");
    if (parsed.status == json_tokener_continue)
        return import_fail(import, "damaged report: the JSON is cut short");
    return import_fail(import, "damaged report: invalid JSON: %s",
                       json_tokener_error_desc(parsed.status));
}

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

/* Parses the report that starts the text, and moves past it. */
static struct parsed take_report(struct text *text, const struct json_format *format)
{
    struct parsed parsed = parse(*text);
    if (parsed.value || !format->mend || parsed.status == json_tokener_error_depth ||
        parsed.status == json_tokener_success) {
        *text = text_after(*text, parsed.size);
        return parsed;
    }
    struct text later = *text; /* reports, which need no mending yet */
    text_take_until(&later, format->marker);
    text_take_until(&later, format->marker);
    AUTO(buffer) mended = {0};
    buffer_add_text(&mended, text_between(text->data, text_end(*text) - later.size));
    format->mend(&mended);
    parsed = parse(buffer_text(&mended));
    for (size_t line = 0; line <= parsed.lines; line++)
        text_take_until(text, "\n");
    return parsed;
}

/* Strings are not told apart, since it takes millions of these characters to matter. */
static uint64_t estimate_memory(struct text text)
{
    static const uint16_t bytes_for[UINT8_MAX + 1] = {
        ['{'] = OBJECT_BYTES, ['['] = ARRAY_BYTES, [','] = VALUE_BYTES};
    uint64_t bytes = text.size;
    for (size_t i = 0; i < text.size; i++)
        bytes += bytes_for[(unsigned char)text.data[i]];
    return bytes;
}

bool json_read_reports(struct import *import, struct text whole, const struct json_format *format)
{
    if (estimate_memory(whole) > (uint64_t)LIMIT_JSON_MIB * MEBIBYTE)
        return import_fail(import, "the JSON would take more than the limit of %d MiB of memory",
                           LIMIT_JSON_MIB);
    for (const char *marker; (marker = text_find(whole, format->marker));) {
        const char *start = find_start(text_between(whole.data, marker));
        report_seek(import, start ?: marker);
        if (!start)
            return import_fail(import, "damaged report: the start of the JSON is missing");
        whole = text_between(start, text_end(whole));
        struct parsed parsed = take_report(&whole, format);
        if (!parsed.value)
            return fail_to_parse(import, parsed);
        bool read = format->read(import, parsed.value) && import_next_profile(import);
        json_object_put(parsed.value);
        if (!read)
            return false;
    }
    return true;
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
        while (end && rest.data < end && rest.data[0] != '\n') {
            bool escaped =
                rest.data[0] == '\\' && rest.data + 1 < end && strchr("\"\\/bfnrtu", rest.data[1]);
            if (!escaped && strchr("\"\\", rest.data[0]))
                buffer_add_byte(&mended, '\\');
            buffer_add_text(&mended, (struct text){rest.data, 1 + (size_t)escaped});
            rest = text_after(rest, 1 + (size_t)escaped);
        }
        if (!end) {
            buffer_add_text(&mended, rest);
            break;
        }
    }
    buffer_free(text);
    *text = mended;
}

bool json_member(struct import *import, json_object *object, const char *key, json_type type,
                 json_object **member)
{
    return (json_object_object_get_ex(object, key, member) && json_object_is_type(*member, type)) ||
           import_fail(import,
                       "damaged report: an object in the JSON that starts here lacks the %s \"%s\"",
                       json_type_to_name(type), key);
}

bool json_count(struct import *import, json_object *object, const char *key, int64_t *count)
{
    json_object *member;
    if (!json_member(import, object, key, json_type_int, &member))
        return false;
    *count = json_object_get_int64(member);
    return (*count >= 0 && json_object_get_uint64(member) <= INT64_MAX) ||
           import_fail(import, "\"%s\" must be from 0 to the limit of 2^63-1", key);
}

bool json_number(struct import *import, json_object *object, const char *key, double *number)
{
    json_object *member = json_object_object_get(object, key);
    *number = json_object_get_double(member);
    return json_object_is_type(member, json_type_int) ||
           json_member(import, object, key, json_type_double, &member);
}

struct text json_as_text(json_object *string)
{
    if (!json_object_is_type(string, json_type_string))
        return text_of("");
    return (struct text){json_object_get_string(string),
                         (size_t)json_object_get_string_len(string)};
}

bool json_text(struct import *import, json_object *object, const char *key, struct text *text)
{
    json_object *member;
    *text = json_text_if_any(object, key);
    return json_member(import, object, key, json_type_string, &member);
}

struct text json_text_if_any(json_object *object, const char *key)
{
    return json_as_text(json_object_object_get(object, key));
}

uint32_t json_small_if_any(json_object *object, const char *key)
{
    int32_t number = json_object_get_int(json_object_object_get(object, key));
    return number > 0 ? (uint32_t)number : 0;
}

bool json_each(struct import *import, json_object *object, const char *key, json_visit *visit,
               void *context)
{
    json_object *array;
    if (!json_member(import, object, key, json_type_array, &array))
        return false;
    for (size_t i = 0; i < json_object_array_length(array); i++)
        if (!visit(import, json_object_array_get_idx(array, i), context))
            return false;
    return true;
}

bool json_walk(struct import *import, json_object *root,
               bool (*visit)(struct import *import, json_object *node, size_t depth, void *context),
               void *context)
{
    struct level {
        json_object *children;
        size_t next;
    };
    VECTOR(struct level) path = {0};
    json_object *node = root, *children;
    bool ok;
    while ((ok = visit(import, node, path.count, context) &&
                 json_member(import, node, "children", json_type_array, &children))) {
        vector_push(&path, (struct level){children, 0});
        while (path.count &&
               vector_last(&path)->next == json_object_array_length(vector_last(&path)->children))
            path.count--;
        if (!path.count)
            break;
        node = json_object_array_get_idx(vector_last(&path)->children, vector_last(&path)->next++);
    }
    free(path.items);
    return ok;
}
