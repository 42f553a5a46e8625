/* Callgrind's format, for KCachegrind: each function's self cost by line, and its calls. */
#include "base/sort.h"
#include "export/calls.h"
#include "export/exporter.h"

#include <ctype.h>
#include <inttypes.h>

struct callgrind_writer {
    struct export *export;
    const struct profile *profile;
    VECTOR(uint32_t) events; /* metrics */
    struct calls calls;
    bool *named; /* by function: whether its number has been defined */
};

static void callgrind_writer_free(struct callgrind_writer *writer)
{
    free(writer->events.items);
    calls_free(&writer->calls);
    free(writer->named);
}

static int64_t known(int64_t figure)
{
    return figure > 0 ? figure : 0;
}

static void add_event_name(struct callgrind_writer *writer, uint32_t metric)
{
    const char *name = profile_string(writer->profile, writer->profile->metrics.items[metric].key);
    for (name = strcmp(name, "instructions") ? name : "Ir"; *name; name++)
        buffer_add_text(&writer->export->text,
                        isalnum((unsigned char)*name) ? (struct text){name, 1} : text_of("_"));
}

/* The format has no place for a unit but an event's long name. */
static void describe_event(struct callgrind_writer *writer, uint32_t metric)
{
    struct buffer *text = &writer->export->text;
    const char *unit = profile_string(writer->profile, writer->profile->metrics.items[metric].unit);
    if (same_string(unit, "count"))
        return;
    buffer_add(text, "event: ");
    add_event_name(writer, metric);
    buffer_add(text, " : ");
    add_event_name(writer, metric);
    buffer_add(text, " in ");
    export_add_line_safe(writer->export, text_of(unit), '\n', ' ');
    buffer_add_byte(text, '\n');
}

static void add_header(struct callgrind_writer *writer)
{
    const struct profile *profile = writer->profile;
    struct buffer *text = &writer->export->text;
    vector_push(&writer->events, writer->export->metric);
    FOR_EACH (metric, &profile->metrics) /* calls have a place of their own */
        if (table_id(&profile->metrics, metric) != writer->export->metric &&
            !same_string(profile_string(profile, metric->key), "calls"))
            vector_push(&writer->events, table_id(&profile->metrics, metric));

    buffer_add(text, "# callgrind format\nversion: 1\ncreator: profdb\npositions: line\n");
    FOR_EACH (event, &writer->events)
        describe_event(writer, *event);
    buffer_add(text, "events:");
    FOR_EACH (event, &writer->events) {
        buffer_add_byte(text, ' ');
        add_event_name(writer, *event);
    }
    buffer_add(text, "\nsummary:");
    FOR_EACH (event, &writer->events)
        buffer_printf(text, " %" PRId64, known(profile->metrics.items[*event].total));
    buffer_add(text, "\n");
}

static int costliest_call_first(const void *context, uint32_t a, uint32_t b)
{
    const struct callgrind_writer *writer = context;
    const struct call *calls = writer->calls.pairs.items;
    bool a_recurs = calls[a].key.caller == calls[a].key.callee,
         b_recurs = calls[b].key.caller == calls[b].key.callee;
    return COMPARE(a_recurs, b_recurs)
               ?: COMPARE(*call_cost(&writer->calls, &calls[b], writer->export->metric),
                          *call_cost(&writer->calls, &calls[a], writer->export->metric));
}

/* Readers take the sum of a function's incoming calls for its inclusive cost. Calls that close a
 * cycle repeat cost, so each function's calls get no more than that in all, the costliest first. */
static void count_recursion_once(struct callgrind_writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){writer->calls.pairs.count, writer, .compare = costliest_call_first});
    FOR_EACH (event, &writer->events) {
        AUTO_FREE int64_t *given = allocate(profile->functions.count, sizeof *given);
        for (size_t i = 0; i < writer->calls.pairs.count; i++) {
            const struct call *call = &writer->calls.pairs.items[order[i]];
            int64_t room =
                known(profile_cost(profile, OF_FUNCTION, call->key.callee, *event).inclusive) -
                given[call->key.callee];
            int64_t *cost = call_cost(&writer->calls, call, *event);
            *cost = *cost < room ? *cost : room;
            given[call->key.callee] += *cost;
        }
    }
}

/* With a number in front, no name can be taken for one. A file or module has that of its string. */
static void add_name(struct callgrind_writer *writer, const char *key, uint32_t number,
                     struct text name)
{
    buffer_printf(&writer->export->text, "%s=(%" PRIu32 ")%s", key, number, name.size ? " " : "");
    export_add_line_safe(writer->export, name, '\n', ' ');
    buffer_add_byte(&writer->export->text, '\n');
}

static const struct span_key *span_of(const struct profile *profile, uint32_t function)
{
    return &profile->spans.items[profile->functions.items[function].key.span].key;
}

/* `caller` is 0 unless the function is named as a callee. callgrind_annotate shortens the paths in
 * `fl` and not in `cfi`, so a callee's file is named only where it differs, as Callgrind does. */
static void add_function_names(struct callgrind_writer *writer, uint32_t function, uint32_t caller)
{
    const struct profile *profile = writer->profile;
    uint32_t module = profile->functions.items[function].key.module,
             file = span_of(profile, function)->file;
    add_name(writer, caller ? "cob" : "ob", module + 1,
             text_of(profile_string(profile, module) ?: "???"));
    if (!caller || file != span_of(profile, caller)->file)
        add_name(writer, caller ? "cfi" : "fl", file + 1,
                 text_of(profile_string(profile, file) ?: "???"));
    add_name(writer, caller ? "cfn" : "fn", function,
             writer->named[function] ? text_of("") : export_name(writer->export, function));
    writer->named[function] = true;
}

/* Writes the lines in the function's own file, and then what is left of its cost on its first
 * line. */
static void add_self_costs(struct callgrind_writer *writer, uint32_t function,
                           const uint32_t *blocks, size_t count)
{
    const struct profile *profile = writer->profile;
    struct buffer *text = &writer->export->text;
    AUTO_FREE int64_t *written = allocate(profile->metrics.count, sizeof *written);
    for (size_t i = 0; i < count && profile->costs[OF_BLOCK].count; i++) {
        const struct span_key *span =
            &profile->spans.items[profile->blocks.items[blocks[i]].key.span].key;
        if (!span->line || span->file != span_of(profile, function)->file)
            continue;
        buffer_add_decimal(text, span->line);
        FOR_EACH (event, &writer->events) {
            int64_t room =
                known(profile_cost(profile, OF_FUNCTION, function, *event).self) - written[*event];
            int64_t self = known(profile_cost(profile, OF_BLOCK, blocks[i], *event).self);
            buffer_printf(text, " %" PRId64, self = self < room ? self : room);
            written[*event] += self;
        }
        buffer_add_byte(text, '\n');
    }
    buffer_add_decimal(text, span_of(profile, function)->line);
    FOR_EACH (event, &writer->events)
        buffer_printf(text, " %" PRId64,
                      known(profile_cost(profile, OF_FUNCTION, function, *event).self) -
                          written[*event]);
    buffer_add_byte(text, '\n');
}

static void add_call(struct callgrind_writer *writer, const struct call *call)
{
    struct buffer *text = &writer->export->text;
    if (!call->count && !*call_cost(&writer->calls, call, writer->export->metric))
        return;
    add_function_names(writer, call->key.callee, call->key.caller);
    /* A sampler does not count calls, but readers take a cost after calls=0 for the caller's
     * own. */
    buffer_printf(text, "calls=%" PRId64 " %" PRIu32 "\n%" PRIu32,
                  call->count > 0 ? call->count : 1,
                  span_of(writer->profile, call->key.callee)->line,
                  span_of(writer->profile, call->key.caller)->line);
    FOR_EACH (event, &writer->events)
        buffer_printf(text, " %" PRId64, *call_cost(&writer->calls, call, *event));
    buffer_add_byte(text, '\n');
}

static int by_caller(const void *context, uint32_t a, uint32_t b)
{
    const struct call *calls = context;
    return COMPARE(calls[a].key.caller, calls[b].key.caller) ?: COMPARE(a, b);
}

static int by_function(const void *context, uint32_t a, uint32_t b)
{
    const struct block *blocks = context;
    return COMPARE(blocks[a].key.function, blocks[b].key.function) ?: COMPARE(a, b);
}

static bool write_callgrind(struct export *export)
{
    const struct profile *profile = export->profile;
    AUTO(callgrind_writer)
    writer = {.export = export, .profile = profile};
    writer.calls = calls_collect(profile);
    writer.named = allocate(profile->functions.count, sizeof *writer.named);
    const struct call *calls = writer.calls.pairs.items;
    AUTO_FREE uint32_t *call_order =
        sort_positions((struct ordering){writer.calls.pairs.count, calls, .compare = by_caller});
    AUTO_FREE uint32_t *blocks = sort_positions(
        (struct ordering){profile->blocks.count, profile->blocks.items, .compare = by_function});
    add_header(&writer);
    count_recursion_once(&writer);
    size_t call = 0, block = 0;
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        size_t first_block = block;
        while (block < profile->blocks.count &&
               profile->blocks.items[blocks[block]].key.function == function)
            block++;
        buffer_add_byte(&export->text, '\n');
        add_function_names(&writer, function, 0);
        add_self_costs(&writer, function, blocks + first_block, block - first_block);
        for (; call < writer.calls.pairs.count && calls[call_order[call]].key.caller == function;
             call++)
            add_call(&writer, &calls[call_order[call]]);
        export_flush(export);
    }
    return true;
}

const struct exporter callgrind_exporter = {"callgrind", write_callgrind};
