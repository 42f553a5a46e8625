/*
 * Truffle's CPU tracer: how often each span of source ran.
 *
 * Functions and their statements have the same name and no mark. Of the spans with one name, each
 * that lies within no other is a function, and its count is its calls.
 */
#include "base/sort.h"
#include "importers/truffle/truffle.h"

/* The metrics, in the order in which each profile gets them. */
enum { CALLS, STATEMENTS };

struct element {
    uint32_t name, file, span;
    uint64_t start, end; /* in any measure that orders the places of one file */
    int64_t count;
};

struct tracer {
    struct import *import;
    VECTOR(struct element) elements;
};

static void tracer_free(struct tracer *tracer)
{
    free(tracer->elements.items);
}

static bool begin(struct import *import, struct text title, void *context)
{
    (void)title, (void)context;
    record_begin(import, "calls");
    profile_metric(import->profile, "calls", "count", KIND_EXACT);
    profile_metric(import->profile, "statements", "count", KIND_EXACT);
    return true;
}

static bool add_element(struct import *import, struct tracer *tracer, struct named_function named,
                        int64_t count)
{
    const struct span_key *span = &named.span;
    struct element element = {
        .start = (uint64_t)span->line << 32 | (span->length ? span->offset : span->column),
        .end = (uint64_t)span->end_line << 32 |
               (span->length ? span->offset + span->length : span->end_column),
        .count = count};
    if (!import_name(import, named.symbol.size ? named.symbol : text_of("[unnamed]"),
                     &element.name) ||
        !record_span(import, named.file, *span, &element.span))
        return false;
    element.file = import->profile->spans.items[element.span].key.file;
    vector_push(&tracer->elements, element);
    return true;
}

static int outermost_first(const void *context, uint32_t first, uint32_t second)
{
    const struct element *a = (const struct element *)context + first,
                         *b = (const struct element *)context + second;
    int by_owner = COMPARE(a->name, b->name) ?: COMPARE(a->file, b->file);
    int by_extent = COMPARE(a->start, b->start) ?: COMPARE(b->end, a->end);
    return by_owner ?: by_extent ?: COMPARE(a->count, b->count);
}

static bool finish(struct import *import, void *context)
{
    struct tracer *tracer = context;
    const struct element *elements = tracer->elements.items, *outer = NULL;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){tracer->elements.count, elements, .compare = outermost_first});
    uint32_t function = 0;
    for (size_t i = 0; i < tracer->elements.count; i++) {
        const struct element *element = &elements[order[i]];
        if (outer && outer->name == element->name && outer->file == element->file &&
            element->end <= outer->end) {
            profile_add_block(
                import->profile,
                (struct block){{.function = function, .span = element->span}, element->count});
            record_cost(import, function, STATEMENTS, element->count, UNKNOWN);
            continue;
        }
        outer = element;
        function = profile_function(
            import->profile, (struct function_key){element->name, 0, element->span, SYMBOL_LABEL});
        record_cost(import, function, CALLS, element->count, UNKNOWN);
        record_cost(import, function, STATEMENTS, 0, UNKNOWN);
    }
    tracer->elements.count = 0;
    return true;
}

static bool read_element(const struct json *element, void *context)
{
    struct tracer *tracer = context;
    struct import *import = tracer->import;
    struct named_function named;
    int64_t count;
    return truffle_json_function(import, element, &named) &&
           json_count(import, element, "count", &count) &&
           add_element(import, tracer, named, count);
}

/* Its elements have been read by now. */
static bool read_json(struct import *import, const struct json *report, void *tracer)
{
    const struct json *elements;
    return json_member(import, report, "profile", JSON_ARRAY, &elements) &&
           begin(import, text_of(""), tracer) && finish(import, tracer);
}

static bool is_title(struct text line)
{
    return text_find(line, "Tracing Histogram.");
}

static bool read_row(struct import *import, const struct truffle_row *row, uint32_t thread,
                     void *tracer)
{
    (void)thread;
    return add_element(import, tracer, row->named, row->figures[0]);
}

static const char *json_marker(struct text text)
{
    return truffle_json_marker(text, "\"interpreted_count\"", "\"cputracer\"");
}

static bool sniff(struct text head)
{
    return is_title(head) || json_marker(head);
}

static bool read_tracer(struct import *import)
{
    static const struct truffle_tables tables = {3, "", is_title, begin, read_row, finish};
    AUTO(tracer) tracer = {import};
    struct text whole;
    if (!report_whole(import, &whole))
        return false;
    const struct json_stream streams[] = {{"profile", 1, read_element, &tracer}, {0}};
    const struct json_format json = {json_marker(whole), NULL, read_json, &tracer, streams};
    return json.marker ? json_read_reports(import, whole, &json)
                       : truffle_read_tables(import, &tables, &tracer);
}

const struct importer truffle_tracer_importer = {
    .name = "truffle-tracer",
    .holds = "GraalVM's counted calls and statements",
    .recorded_by = "graalpy --cputracer --cputracer.Output=json prog.py > prog.json",
    .traits = {.has_calls = true, .counts_statements = true},
    .sniff = sniff,
    .read = read_tracer,
};
