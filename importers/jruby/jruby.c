#include "importers/jruby/jruby.h"

/* The metrics, in the order in which each profile gets them. */
enum { TIME, CALLS };

void jruby_add_thread(struct import *import, double seconds)
{
    record_begin(import, "time");
    import->profile->header.clock = "wall";
    profile_metric(import->profile, "time", "nanoseconds", KIND_TIMED);
    profile_metric(import->profile, "calls", "count", KIND_EXACT);
    profile_add_total(import->profile, TIME, round_figure(import, seconds * 1e9), UNKNOWN);
}

/* The self time of (top) can be a little below 0, and is rounded up to it. */
static struct cost time_of(struct import *import, uint32_t owner, struct jruby_figures figures)
{
    return (struct cost){{owner, TIME},
                         round_figure(import, figures.self * 1e9),
                         round_figure(import, figures.total * 1e9)};
}

void jruby_add_method(struct import *import, uint32_t method, struct jruby_figures figures)
{
    profile_add_cost(import->profile, OF_FUNCTION, time_of(import, method, figures));
    record_cost(import, method, CALLS, figures.calls, UNKNOWN);
}

void jruby_add_caller(struct import *import, uint32_t caller, uint32_t method,
                      struct jruby_figures figures)
{
    uint32_t edge = record_call(import, caller, method, figures.calls);
    struct cost call = time_of(import, edge, figures);
    profile_add_cost(import->profile, OF_EDGE, call);
    if (caller != method)
        return;
    /* JRuby gives a recursive call no time. So these are two methods of one name, and the time of
     * the inner one is in that of the outer one already. */
    struct cost *own =
        table_find(&import->profile->costs[OF_FUNCTION], (struct cost_key){method, TIME});
    own->inclusive -= call.inclusive < own->inclusive ? call.inclusive : own->inclusive;
}

static bool sniff(struct text head)
{
    if (text_find(head, JRUBY_JSON_MARKER))
        return true;
    bool is_graph;
    for (bool possible = text_find(head, "Total time:"); possible && head.size;)
        if (jruby_is_heading(text_take_until(&head, "\n"), &is_graph))
            return true;
    return false;
}

static bool read_jruby(struct import *import)
{
    struct text whole;
    return report_whole(import, &whole) &&
           (text_find(whole, JRUBY_JSON_MARKER) ? jruby_read_json(import, whole)
                                                : jruby_read_text(import));
}

const struct importer jruby_importer = {
    .name = "jruby",
    .holds = "Ruby's calls and their times",
    .recorded_by = "jruby --profile.json --profile.out prog.json prog.rb",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_jruby,
};
