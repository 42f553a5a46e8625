/*
 * Truffle's compilation log, of every era:
 *
 *     [engine] opt EVENT [engine=N] [id=N] NAME |Key value|Key value ...
 */
#include "importers/common/text_report.h"

/* The first five count events. The rest are snapshots of counters, of which the largest is kept. */
enum {
    COMPILE_TIME,
    COMPILATIONS,
    FAILURES,
    INVALIDATIONS,
    DEOPTS,
    CALLS,
    CALLS_THRESHOLD,
    LOOPS,
    LOOPS_THRESHOLD,
    REPLACES,
    METRIC_COUNT
};

static const char *const metric_names[METRIC_COUNT] = {"compile_time",
                                                       "compilations",
                                                       "compile_failures",
                                                       "invalidations",
                                                       "deopts",
                                                       "jit_calls",
                                                       "jit_calls_threshold",
                                                       "jit_calls_and_loops",
                                                       "jit_calls_and_loops_threshold",
                                                       "node_replaces"};

static const struct event {
    const char *word;
    int metric; /* or METRIC_COUNT for none */
} events[] = {
    {"queued", METRIC_COUNT}, {"start", METRIC_COUNT},
    {"unque.", METRIC_COUNT}, {"unqueued", METRIC_COUNT},
    {"done", COMPILATIONS},   {"failed", FAILURES},
    {"fail", FAILURES},       {"inval.", INVALIDATIONS},
    {"inv.", INVALIDATIONS},  {"invalidated", INVALIDATIONS},
    {"deopt", DEOPTS},
};

/* Fields of the form "n/m", or "n". */
static const struct counter {
    const char *key;
    int first, second;
} counters[] = {
    {"|C/T ", CALLS, CALLS_THRESHOLD},         {"|Calls/Thres ", CALLS, CALLS_THRESHOLD},
    {"|L/T ", LOOPS, LOOPS_THRESHOLD},         {"|CallsAndLoop/Thres ", LOOPS, LOOPS_THRESHOLD},
    {"|Count/Thres ", LOOPS, LOOPS_THRESHOLD}, {"|Inval#/Replace# ", INVALIDATIONS, REPLACES},
    {"|Inval# ", INVALIDATIONS, METRIC_COUNT},
};

/* Lines about one compiled unit have one id, but only some say where its source is. */
struct unit {
    struct unit_key {
        uint32_t id, name; /* strings */
    } key;
    uint32_t function;
};

struct figures {
    uint32_t key; /* the function */
    int64_t counted[METRIC_COUNT], highest[METRIC_COUNT];
};

struct jit_log {
    TABLE(struct unit) units;
    TABLE(struct figures) figures;
    struct buffer name;
};

static void jit_log_free(struct jit_log *log)
{
    table_free(&log->units);
    table_free(&log->figures);
    buffer_free(&log->name);
}

/* Takes up to the event's word. */
static bool take_prefix(struct text *line)
{
    const char *prefix = text_find(*line, "[engine] opt ") ?: text_find(*line, "[truffle] opt ");
    if (prefix) {
        *line = text_between(prefix, text_end(*line));
        text_take_until(line, " opt ");
    }
    return prefix;
}

/* A name can hold bars, so it ends only at a key that can come first. */
static struct text take_name(struct text *line)
{
    static const char *const keys[] = {"|Tier ",        "|AST",  "|Reason", "|Time",  "|UTC ",
                                       "|Invalidated ", "|Src ", "|Source", "|Count/"};
    const char *end = text_end(*line);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        end = text_find(text_between(line->data, end), keys[i]) ?: end;
    struct text name = text_trim_end(text_between(line->data, end));
    *line = text_between(end, text_end(*line));
    text_drop(&name, " |"); /* an empty field */
    return text_trim_end(name);
}

/* Leaves out what differs from run to run, and from one compiled copy to another. */
static void clean_name(struct text name, struct buffer *clean)
{
    bool unwrap = text_skip(&name, "<bytecode ");
    for (clean->size = 0; name.size;) {
        struct text rest = name;
        bool is_address = text_skip(&rest, " at "),
             is_split = !is_address && text_skip(&rest, " <split-");
        if ((is_address || is_split) && text_take_while(&rest, DIGITS "abcdef-").size &&
            text_skip(&rest, ">")) {
            buffer_add(clean, is_address && !unwrap ? ">" : "");
            unwrap = false;
            name = rest;
        } else if (!text_skip(&name, " <opt>") && !text_skip(&name, " <split>")) {
            buffer_add_byte(clean, name.data[0]);
            name = text_after(name, 1);
        }
    }
}

/* What follows the key, up to the next field; empty if there is no such field. */
static struct text field(struct text fields, const char *key)
{
    text_take_until(&fields, key);
    return text_trim(text_take_until(&fields, "|"));
}

static void parse_source(struct text source, struct named_function *named)
{
    struct text rest = source;
    int64_t line;
    if (text_starts(text_drop_word(&rest), "0x")) /* a hash of the source */
        source = rest;
    if (text_to_count(text_drop_while(&source, DIGITS), &line) && line < INT32_MAX &&
        text_drop(&source, ":")) {
        named->file = source;
        named->span.line = (uint32_t)line;
    }
}

static struct figures *take_function(struct import *import, struct jit_log *log, struct text *line)
{
    const char *start = line->data;
    while (text_starts(*line, "engine=") || text_starts(*line, "id="))
        text_take_word(line);
    struct text id = text_trim(text_between(start, line->data));
    clean_name(take_name(line), &log->name);
    struct named_function named = {.symbol = buffer_text(&log->name)};
    struct unit_key key;
    if (!import_name(import, id, &key.id) || !import_name(import, named.symbol, &key.name))
        return NULL;
    struct unit *unit = table_intern(&log->units, (struct unit){key, 0});
    if (id.size)
        parse_source(field(*line, "|Src "), &named);
    if (!unit->function && !record_function(import, named, &unit->function))
        return NULL;
    struct figures fresh = {.key = unit->function};
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        fresh.highest[metric] = UNKNOWN;
    return table_intern(&log->figures, fresh);
}

static bool keep_highest(struct figures *figures, int metric, struct text digits)
{
    int64_t count;
    if (metric == METRIC_COUNT)
        return true;
    if (!text_to_count(text_trim(digits), &count))
        return text_starts(text_trim(digits), "-"); /* a counter of Java's that has wrapped round */
    figures->highest[metric] = count > figures->highest[metric] ? count : figures->highest[metric];
    return true;
}

static bool read_fields(struct import *import, struct figures *figures, int metric,
                        struct text fields)
{
    for (const struct counter *counter = counters; counter < counters + COUNT_OF(counters);
         counter++) {
        struct text value = field(fields, counter->key);
        if (text_find(fields, counter->key) &&
            !(keep_highest(figures, counter->first, text_take_until(&value, "/")) &&
              keep_highest(figures, counter->second, value)))
            return false;
    }
    if (metric != METRIC_COUNT)
        figures->counted[metric]++;
    if (metric != COMPILATIONS)
        return metric != METRIC_COUNT || fields.size;
    struct text time = field(fields, "|Time ");
    double milliseconds;
    if (!text_ends(time, "ms") ||
        !report_decimal(text_trim(text_take_until(&time, "(")), &milliseconds))
        return false;
    profile_count(import->profile, figures->key, &figures->counted[COMPILE_TIME],
                  round_figure(import, milliseconds * 1e6));
    return text_find(fields, "|CodeSize");
}

static bool read_line(struct import *import, struct jit_log *log, struct text line)
{
    struct text word = text_take_word(&line), rest = line;
    for (const struct event *event = events; event < events + COUNT_OF(events); event++) {
        if (!text_is(word, event->word))
            continue;
        struct figures *figures = take_function(import, log, &line);
        if (!figures)
            return false;
        bool is_whole = log->name.size && (line.size || !import->input->unterminated);
        return (is_whole && !take_prefix(&rest) &&
                read_fields(import, figures, event->metric, line)) ||
               import_fail(import, "damaged log: this line is cut short, or mixed with another");
    }
    return true;
}

static void add_costs(struct import *import, const struct jit_log *log, int metric)
{
    bool is_snapshot = metric >= CALLS, is_time = metric == COMPILE_TIME;
    FOR_EACH (figures, &log->figures) {
        /* An old log also has a counter of invalidations, which may be ahead of its lines. */
        int64_t counted = is_snapshot ? UNKNOWN : figures->counted[metric];
        int64_t figure = figures->highest[metric] > counted ? figures->highest[metric] : counted;
        if (figure == UNKNOWN)
            continue;
        uint32_t id =
            profile_metric(import->profile, metric_names[metric], is_time ? "nanoseconds" : "count",
                           is_time ? KIND_TIMED : KIND_EXACT);
        import->profile->metrics.items[id].by_maximum = is_snapshot;
        record_cost(import, figures->key, id, figure, UNKNOWN);
    }
}

static bool read_log(struct import *import)
{
    AUTO(jit_log) log = {0};
    record_begin(import, metric_names[COMPILE_TIME]);
    for (struct text line; report_line(import, &line);)
        if (take_prefix(&line) && !read_line(import, &log, line))
            return false;
    report_doubt_end(import);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        add_costs(import, &log, metric);
    return true;
}

static bool sniff(struct text head)
{
    return take_prefix(&head);
}

const struct importer truffle_log_importer = {
    .name = "truffle-log",
    .holds = "GraalVM's compilations",
    .recorded_by = "graalpy --experimental-options --engine.TraceCompilationDetails "
                   "--log.file=prog.log prog.py",
    .sniff = sniff,
    .read = read_log,
};
