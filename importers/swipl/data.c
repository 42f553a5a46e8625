/* The data of profile_data/1, as a term or as JSON. In JSON, predicates are still Prolog text. */
#include "base/bounds.h"
#include "importers/common/json_report.h"
#include "importers/swipl/swipl.h"
#include "importers/swipl/syntax.h"

/* The figures of a node, in the order of a caller's after its cycle. */
enum { SELF, BELOW, CALLS, REDOS, EXITS, FIGURE_COUNT };

static const char *const node_keys[FIGURE_COUNT] = {"ticks_self", "ticks_siblings", "call", "redo",
                                                    "exit"};

struct caller {
    uint32_t function; /* 0 for none, or if recursive */
    bool recursive;
    int64_t cycle, figures[FIGURE_COUNT];
};

struct summary {
    int64_t accounting, samples, ticks;
    double seconds;
    bool is_exact; /* the clock was read at each call, and `samples` counts those readings */
};

struct data {
    struct import *import;
    uint32_t ticks, calls, redos, exits; /* metrics */
    struct buffer atom;
    /* The node being read */
    uint32_t function;
    int64_t figures[FIGURE_COUNT];
    VECTOR(struct caller) callers;
    struct summary summary;
};

static struct data data_begin(struct import *import)
{
    struct data data = {.import = import, .summary.ticks = UNKNOWN};
    record_begin(import, "time");
    data.ticks = profile_metric(import->profile, "ticks", "count", KIND_SAMPLED);
    data.calls = profile_metric(import->profile, "calls", "count", KIND_EXACT);
    data.redos = profile_metric(import->profile, "redos", "count", KIND_EXACT);
    data.exits = profile_metric(import->profile, "exits", "count", KIND_EXACT);
    return data;
}

static void data_free(struct data *data)
{
    buffer_free(&data->atom);
    free(data->callers.items);
}

static int64_t inclusive_ticks(struct data *data, const int64_t *figures)
{
    int64_t ticks = figures[SELF];
    profile_count(data->import->profile, data->function, &ticks, figures[BELOW]);
    return ticks;
}

static void add_node(struct data *data)
{
    struct import *import = data->import;
    const int64_t *figures = data->figures;
    record_cost(import, data->function, data->ticks, figures[SELF], inclusive_ticks(data, figures));
    record_cost(import, data->function, data->calls, figures[CALLS], UNKNOWN);
    record_cost(import, data->function, data->redos, figures[REDOS], UNKNOWN);
    /* ports(false) counts neither redos nor exits, and prints nonsense for the redos. */
    record_cost(import, data->function, data->exits,
                figures[REDOS] == UNKNOWN ? UNKNOWN : figures[EXITS], UNKNOWN);
    FOR_EACH (caller, &data->callers) {
        if (caller->recursive) /* calls that `call` leaves out */
            record_cost(import, data->function, data->calls, caller->figures[CALLS], UNKNOWN);
        else if (!caller->function)
            continue;
        uint32_t edge = record_call(import, caller->function ?: data->function, data->function,
                                    caller->figures[CALLS]);
        /* A nested activation's cost is inside that of the outermost already. */
        profile_add_cost(import->profile, OF_EDGE,
                         (struct cost){{edge, data->ticks},
                                       caller->figures[SELF],
                                       caller->cycle ? 0 : inclusive_ticks(data, caller->figures)});
    }
    data->callers.count = 0;
}

/* A tick is a millisecond or, in newer versions, a nanosecond. So time is ticks scaled by the
 * summary. */
static void add_summary(struct data *data)
{
    struct import *import = data->import;
    struct profile *profile = import->profile;
    const struct summary *summary = &data->summary;
    enum metric_kind kind = summary->is_exact ? KIND_TIMED : KIND_SAMPLED;
    uint32_t time = profile_metric(profile, "time", "nanoseconds", kind);
    profile->metrics.items[data->ticks].kind = kind;
    int64_t ticks = summary->ticks > summary->accounting ? summary->ticks - summary->accounting : 0;
    double share = ticks ? (double)ticks / (double)summary->ticks : 0;
    double tick = ticks ? summary->seconds * 1e9 / (double)summary->ticks : 0;
    int64_t samples =
        summary->is_exact ? UNKNOWN : round_figure(import, (double)summary->samples * share);
    profile_add_total(profile, data->ticks, ticks, samples);
    profile_add_total(profile, time, round_figure(import, (double)ticks * tick), samples);

    static const enum cost_owner tables[] = {OF_FUNCTION, OF_EDGE};
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        for (size_t i = 0, count = profile->costs[tables[t]].count; i < count; i++) {
            struct cost cost = profile->costs[tables[t]].items[i];
            if (cost.key.metric == data->ticks)
                profile_add_cost(
                    profile, tables[t],
                    (struct cost){{cost.key.owner, time},
                                  round_figure(import, (double)cost.self * tick),
                                  round_figure(import, (double)cost.inclusive * tick)});
        }
    }
    record_limit_inclusive(import);
}

/* The functions that take text fail on its syntax alone, and leave the message to their callers. */

static bool take_function(struct data *data, struct text *text, uint32_t *function)
{
    *function = 0;
    return prolog_take_predicate(text, &data->atom) &&
           (!text_find(buffer_text(&data->atom), "/") ||
            swipl_function(data->import, buffer_text(&data->atom), function));
}

static bool take_caller(struct data *data, struct text *text)
{
    struct caller caller = {0};
    if (!prolog_take(text, "node(") || !take_function(data, text, &caller.function) ||
        !prolog_take(text, ",") || !prolog_take_count(text, &caller.cycle))
        return false;
    caller.recursive = text_is(buffer_text(&data->atom), "<recursive>");
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (!prolog_take(text, ",") || !prolog_take_count(text, &caller.figures[i]))
            return false;
    vector_push(&data->callers, caller);
    return prolog_take(text, ")");
}

typedef bool take_part(struct data *data, struct text *text);

/* Takes parts with commas between them, and the brackets around them. */
static bool take_all(struct data *data, struct text *text, const char *opener, take_part *take,
                     const char *closer)
{
    if (!prolog_take(text, opener))
        return false;
    if (prolog_take(text, closer))
        return true;
    do {
        if (!take(data, text))
            return false;
    } while (prolog_take(text, ","));
    return prolog_take(text, closer);
}

static bool skip_term(struct data *data, struct text *text)
{
    bool too_deep = false;
    if (prolog_skip_term(text, &too_deep))
        return true;
    if (too_deep) {
        report_seek(data->import, text->data);
        import_fail(data->import, "nested deeper than the limit of %d levels", LIMIT_NESTING);
    }
    return false;
}

static bool take_key(struct text *text, const char *key)
{
    struct text rest = *text;
    if (!prolog_take(&rest, key) || !prolog_take(&rest, ":"))
        return false;
    *text = rest;
    return true;
}

static bool take_node_entry(struct data *data, struct text *text)
{
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (take_key(text, node_keys[i]))
            return prolog_take_count(text, &data->figures[i]);
    if (take_key(text, "predicate"))
        return take_function(data, text, &data->function);
    /* Each call is listed from both ends, so the callees say nothing new. */
    return take_key(text, "callers") ? take_all(data, text, "[", take_caller, "]")
                                     : skip_term(data, text);
}

static bool take_node(struct data *data, struct text *text)
{
    data->function = 0;
    for (int i = 0; i < FIGURE_COUNT; i++)
        data->figures[i] = UNKNOWN;
    if (!take_all(data, text, "node{", take_node_entry, "}") || !data->function ||
        data->figures[SELF] == UNKNOWN)
        return false;
    add_node(data);
    return true;
}

static bool take_summary_entry(struct data *data, struct text *text)
{
    if (take_key(text, "accounting"))
        return prolog_take_count(text, &data->summary.accounting) &&
               data->summary.accounting != UNKNOWN;
    if (take_key(text, "clock")) {
        swipl_note_clock(data->import, text_trim_start(*text));
        return skip_term(data, text);
    }
    if (take_key(text, "exact")) {
        data->summary.is_exact = prolog_take(text, "true");
        return skip_term(data, text);
    }
    if (take_key(text, "samples"))
        return prolog_take_count(text, &data->summary.samples);
    if (take_key(text, "ticks"))
        return prolog_take_count(text, &data->summary.ticks);
    return take_key(text, "time") ? prolog_take_number(text, &data->summary.seconds)
                                  : skip_term(data, text);
}

static bool take_profile_entry(struct data *data, struct text *text)
{
    if (take_key(text, "nodes"))
        return take_all(data, text, "[", take_node, "]");
    return take_key(text, "summary") ? take_all(data, text, "summary{", take_summary_entry, "}")
                                     : skip_term(data, text);
}

const char *swipl_find_term(struct text text)
{
    for (const char *start; (start = text_find(text, "profile{"));) {
        text = text_between(start + strlen("profile{"), text_end(text));
        if (take_key(&text, "nodes") || take_key(&text, "summary"))
            return start;
    }
    return NULL;
}

static bool fail_in_term(struct import *import, struct text rest)
{
    struct text next = text_trim_start(rest);
    report_seek(import, next.size ? next.data : rest.data);
    if (!next.size)
        return import_fail(import, "damaged report: the term is cut short");
    if (text_starts(next, "...") || text_starts(next, "|"))
        return import_fail(import, "damaged report: the toplevel has elided part of the term with "
                                   "'...'; write it with print/1");
    next = text_take_until(&next, "\n");
    return import_fail(import,
                       "the term cannot go on with '%.*s': it is damaged, or was written "
                       "without quotes, by write/1 in place of print/1",
                       (int)(next.size < 40 ? next.size : 40), next.data);
}

bool swipl_read_terms(struct import *import, struct text whole)
{
    for (const char *start; (start = swipl_find_term(whole));) {
        AUTO(data) data = data_begin(import);
        whole = text_between(start, text_end(whole));
        report_seek(import, start);
        import->error->cause[0] = '\0';
        if (!take_all(&data, &whole, "profile{", take_profile_entry, "}"))
            return import->error->cause[0] ? false : fail_in_term(import, whole);
        if (data.summary.ticks == UNKNOWN)
            return import_fail(import, "damaged report: the term has no summary");
        add_summary(&data);
        if (!import_next_profile(import))
            return false;
    }
    return true;
}

static bool read_json_caller(struct import *import, const struct json *caller, void *data)
{
    struct text text = json_as_text(caller);
    return take_caller(data, &text) || import_fail(import, "damaged report: '%.*s' is no caller",
                                                   TEXT_BRIEF(json_as_text(caller)));
}

static bool read_json_node(struct import *import, const struct json *node, void *context)
{
    struct data *data = context;
    struct text predicate = json_text_if_any(node, "predicate"), rest = predicate;
    if (!take_function(data, &rest, &data->function) || !data->function)
        return import_fail(import, "damaged report: '%.*s' is no predicate", TEXT_BRIEF(predicate));
    for (int i = 0; i < FIGURE_COUNT; i++) {
        if (json_count(import, node, node_keys[i], &data->figures[i]))
            continue;
        if (i != REDOS)
            return false;
        data->figures[i] = UNKNOWN;
    }
    if (!json_each(import, node, "callers", read_json_caller, data))
        return false;
    add_node(data);
    return true;
}

static bool read_json(struct import *import, const struct json *report, void *context)
{
    (void)context;
    AUTO(data) data = data_begin(import);
    const struct json *summary;
    if (!json_each(import, report, "nodes", read_json_node, &data) ||
        !json_member(import, report, "summary", JSON_OBJECT, &summary) ||
        !json_count(import, summary, "accounting", &data.summary.accounting) ||
        !json_count(import, summary, "samples", &data.summary.samples) ||
        !json_count(import, summary, "ticks", &data.summary.ticks) ||
        !json_number(import, summary, "time", &data.summary.seconds))
        return false;
    const struct json *exact = json_get(summary, "exact");
    data.summary.is_exact = json_is(exact, JSON_BOOLEAN) && exact->integer;
    swipl_note_clock(import, json_text_if_any(summary, "clock"));
    add_summary(&data);
    return true;
}

bool swipl_read_json(struct import *import, struct text whole)
{
    return json_read_reports(import, whole,
                             &(struct json_format){SWIPL_JSON_MARKER, NULL, read_json});
}
