/* The JSON of --profile.json. */
#include "importers/common/json_report.h"
#include "importers/jruby/jruby.h"

struct method {
    uint32_t key; /* its id, which is a string */
    uint32_t function;
};

struct thread {
    TABLE(struct method) methods;
    uint32_t current; /* the function whose callers are being read */
};

static void thread_free(struct thread *thread)
{
    table_free(&thread->methods);
}

/* What of a line is JRuby's. On a console, the program's output lands between the threads. */
static struct text own_part(struct text line)
{
    static const char *const starts[] = {
        "{\"id\":", "\"thread_profiles\":", "\"total_time\":", "\"thread_name\":", "\"methods\":"};
    struct text content = text_trim(line);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(content, starts[i]))
            return content;
    if (content.size == 1 ? text_only(content, "{}[],") : text_is(content, "},"))
        return content;
    return text_of(text_starts(line, "\t\t}") ? "}" : "");
}

static void mend(struct buffer *text)
{
    struct buffer own = {0};
    for (struct text rest = buffer_text(text); rest.size; buffer_add_byte(&own, '\n'))
        buffer_add_text(&own, own_part(text_take_until(&rest, "\n")));
    buffer_free(text);
    *text = own;
    /* Older versions escape nothing. */
    json_mend_quotes(text, "\"name\":\"", "\",\"total_calls\":");
    json_mend_quotes(text, "\"thread_name\":\"", "\",\n");
}

static bool read_id(struct import *import, const struct json *object, uint32_t *id)
{
    struct text text;
    return json_text(import, object, "id", &text) && import_name(import, text, id);
}

static bool read_name(struct import *import, const struct json *object, void *context)
{
    struct thread *thread = context;
    struct named_function named = {0};
    struct method method;
    if (!read_id(import, object, &method.key) ||
        !json_text(import, object, "name", &named.symbol) ||
        !record_function(import, named, &method.function))
        return false;
    (void)table_intern(&thread->methods, method);
    return true;
}

/* A method, or one end of a call: both have an id and the same figures. */
static bool read_entry(struct import *import, const struct json *object,
                       const struct thread *thread, uint32_t *function,
                       struct jruby_figures *figures)
{
    uint32_t id;
    if (!read_id(import, object, &id))
        return false;
    const struct method *method = table_find(&thread->methods, id);
    if (!method)
        return import_fail(import, "damaged report: the method with id %.200s has lost its line",
                           profile_string(import->profile, id) ?: "");
    *function = method->function;
    return json_number(import, object, "total_time", &figures->total) &&
           json_number(import, object, "self_time", &figures->self) &&
           json_count(import, object, "total_calls", &figures->calls);
}

static bool read_parent(struct import *import, const struct json *object, void *context)
{
    const struct thread *thread = context;
    struct jruby_figures figures = {0};
    uint32_t caller = 0;
    if (!read_entry(import, object, thread, &caller, &figures))
        return false;
    jruby_add_caller(import, caller, thread->current, figures);
    return true;
}

/* Each call is listed from both ends, so a child is only checked. */
static bool read_child(struct import *import, const struct json *object, void *thread)
{
    return read_entry(import, object, thread, &(uint32_t){0}, &(struct jruby_figures){0});
}

static bool read_method(struct import *import, const struct json *object, void *context)
{
    struct thread *thread = context;
    struct jruby_figures figures = {0};
    if (!read_entry(import, object, thread, &thread->current, &figures))
        return false;
    jruby_add_method(import, thread->current, figures);
    return json_each(import, object, "parents", read_parent, thread) &&
           json_each(import, object, "children", read_child, thread);
}

static bool read_thread(struct import *import, const struct json *object, void *context)
{
    (void)context;
    AUTO(thread) thread = {0};
    double seconds;
    if (!json_number(import, object, "total_time", &seconds))
        return false;
    jruby_add_thread(import, seconds);
    return json_each(import, object, "methods", read_name, &thread) &&
           json_each(import, object, "methods", read_method, &thread);
}

static bool read_report(struct import *import, const struct json *report, void *context)
{
    (void)context;
    if (!json_each(import, report, "thread_profiles", read_thread, NULL))
        return false;
    record_limit_inclusive(import);
    return true;
}

bool jruby_read_json(struct import *import, struct text whole)
{
    return json_read_reports(import, whole,
                             &(struct json_format){JRUBY_JSON_MARKER, mend, read_report});
}
