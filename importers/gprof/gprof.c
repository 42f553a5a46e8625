/*
 * The report of GNU gprof: a flat profile, a call graph, or both, with prose around them.
 *
 * Only the flat profile is sure to list every function that took time. Only the graph has inclusive
 * times and recursive calls. So each function's figures are gathered from both, and recorded last.
 */
#include "importers/gprof/rows.h"

#include <math.h>

/* The metrics, in the order in which each profile gets them. */
enum { TIME, CALLS };

/* The most by which three figures, each rounded to a hundredth, can fail to add up. */
static const double ROUNDING_SECONDS = 0.0151;

struct listing {
    int64_t self, calls;
};

/* All functions of one name. */
struct tally {
    uint32_t key; /* the function */
    struct listing flat, graph;
    int64_t inclusive;
    int64_t nested; /* time that one of them spent in another, and that both count */
    bool is_called; /* by an entry of the graph, so that it must have one itself */
};

struct caller {
    uint32_t function;
    struct gprof_row row; /* whose name is no longer valid */
};

struct gprof {
    struct import *import;
    enum { BEFORE_TABLES, IN_FLAT, IN_GRAPH, AFTER_GRAPH } part;
    enum { BETWEEN_ENTRIES, IN_CALLERS, IN_CALLEES } place; /* in the graph */
    double sample_seconds, flat_seconds, graph_seconds, flat_percent;
    TABLE(struct tally) tallies;
    VECTOR(struct caller) callers; /* of the function to come */
};

static void gprof_free(struct gprof *gprof)
{
    table_free(&gprof->tallies);
    free(gprof->callers.items);
}

static int64_t nanoseconds(struct gprof *gprof, double seconds)
{
    return round_figure(gprof->import, seconds * 1e9);
}

static bool fail_row(struct gprof *gprof)
{
    return import_fail(gprof->import,
                       "damaged report: this row is cut short, or mixed with other output");
}

/* With -l, each source line is listed as "f (file.c:12 @ 4005d0)". */
static bool names_a_line(struct text name)
{
    return text_drop(&name, ")") && text_drop_while(&name, HEX_DIGITS).size &&
           text_ends(name, " @ ");
}

/* NULL on failure. */
static struct tally *tally_of(struct gprof *gprof, struct text name)
{
    struct tally tally = {0, {UNKNOWN, UNKNOWN}, {UNKNOWN, UNKNOWN}, UNKNOWN};
    if (names_a_line(name)) {
        import_fail(gprof->import, "this report lists lines, not functions: run gprof without -l");
        return NULL;
    }
    if (!record_function(gprof->import, (struct named_function){name}, &tally.key))
        return NULL;
    return table_intern(&gprof->tallies, tally);
}

static void add_listing(struct gprof *gprof, uint32_t function, struct listing *listing,
                        const struct gprof_row *row)
{
    profile_count(gprof->import->profile, function, &listing->self, nanoseconds(gprof, row->self));
    profile_count(gprof->import->profile, function, &listing->calls, row->calls);
}

static bool read_flat_row(struct gprof *gprof, struct text line)
{
    struct gprof_row row;
    if (!gprof_parse_flat_row(line, &row))
        return fail_row(gprof);
    if (fabs(gprof->flat_seconds + row.self - row.cumulative) > ROUNDING_SECONDS)
        return import_fail(
            gprof->import,
            "damaged report: the cumulative seconds do not follow from the rows above");
    struct tally *tally = tally_of(gprof, row.name);
    if (!tally)
        return false;
    add_listing(gprof, tally->key, &tally->flat, &row);
    gprof->flat_seconds = row.cumulative;
    gprof->flat_percent += row.percent;
    return true;
}

static void add_call(struct gprof *gprof, const struct caller *caller, struct tally *callee)
{
    struct profile *profile = gprof->import->profile;
    uint32_t edge = record_call(gprof->import, caller->function, callee->key, caller->row.calls);
    if (!caller->row.is_timed)
        return;
    struct cost cost = {{edge, TIME},
                        nanoseconds(gprof, caller->row.self),
                        nanoseconds(gprof, caller->row.self + caller->row.children)};
    profile_add_cost(profile, OF_EDGE, cost);
    if (caller->function == callee->key)
        profile_count(profile, callee->key, &callee->nested, cost.inclusive);
}

static bool add_entry(struct gprof *gprof, struct tally *tally, struct gprof_row row)
{
    struct profile *profile = gprof->import->profile;
    int64_t calls = 0;
    FOR_EACH (caller, &gprof->callers) {
        add_call(gprof, caller, tally);
        profile_count(profile, tally->key, &calls, caller->row.calls);
    }
    /* Some versions leave the calls from within its cycle out of a function's own row. */
    if (calls < row.calls || (calls && calls > row.calls && !row.is_in_cycle))
        return import_fail(gprof->import,
                           "damaged report: the callers above do not add up to this row's calls");
    row.calls = calls ?: UNKNOWN;
    add_listing(gprof, tally->key, &tally->graph, &row);
    profile_count(profile, tally->key, &tally->inclusive,
                  nanoseconds(gprof, row.self + row.children));
    return true;
}

static bool read_graph_row(struct gprof *gprof, struct text line)
{
    struct gprof_row row;
    if (!gprof_parse_graph_row(line, &row) || (row.is_primary && gprof->place == IN_CALLEES))
        return fail_row(gprof);
    if (gprof->place != IN_CALLEES)
        gprof->place = row.is_primary ? IN_CALLEES : IN_CALLERS;
    if (row.is_whole_cycle)
        return true;
    struct tally *tally = tally_of(gprof, row.name);
    if (!tally)
        return false;
    if (row.is_primary)
        return add_entry(gprof, tally, row);
    if (gprof->place == IN_CALLERS)
        vector_push(&gprof->callers, (struct caller){tally->key, row});
    else /* each call is listed from both ends, so a callee says nothing new */
        tally->is_called |= row.is_listed && row.calls > 0;
    return true;
}

static bool read_graph_line(struct gprof *gprof, struct text line)
{
    struct text words = text_trim_start(line);
    if (report_is_rule(line)) {
        if (gprof->place == IN_CALLERS)
            return import_fail(gprof->import, "damaged report: callers are listed, but not the "
                                              "function that they call");
        gprof->place = BETWEEN_ENTRIES;
        gprof->callers.count = 0;
    } else if (gprof->place == BETWEEN_ENTRIES && text_is(words, "<spontaneous>")) {
        gprof->place = IN_CALLERS;
    } else if (gprof->place != BETWEEN_ENTRIES || is_digit(words.data[0]) || words.data[0] == '[') {
        return read_graph_row(gprof, line);
    } else {
        gprof->part = AFTER_GRAPH;
    }
    return true;
}

/* "Each sample counts as 0.01 seconds." and "granularity: ... for 1.75% of 0.57 seconds". */
static void read_prose(struct gprof *gprof, struct text line)
{
    if (text_drop(&line, " seconds.") && text_find(line, "Each sample counts as "))
        report_decimal(text_drop_word(&line), &gprof->sample_seconds);
    else if (text_drop(&line, " seconds") && text_find(line, "granularity: "))
        report_decimal(text_drop_word(&line), &gprof->graph_seconds);
}

static bool read_line(struct gprof *gprof, struct text line)
{
    bool opens_flat = gprof_is_flat_heading(line);
    if (opens_flat || gprof_is_graph_heading(line)) {
        if (gprof->part >= (opens_flat ? IN_FLAT : IN_GRAPH))
            return import_fail(gprof->import,
                               "a second report starts here: give each a file of its own");
        gprof->part = opens_flat ? IN_FLAT : IN_GRAPH;
        return true;
    }
    if (gprof_is_bsd_heading(line))
        return import_fail(gprof->import,
                           "this report has the BSD layout: run GNU gprof without -T");
    if (gprof->part == IN_GRAPH)
        return read_graph_line(gprof, line);
    if (gprof->part == IN_FLAT && gprof_starts_flat_row(line))
        return read_flat_row(gprof, line);
    if (gprof->part != BEFORE_TABLES && gprof_starts_primary_row(line))
        return import_fail(gprof->import,
                           "damaged report: other output parts this row from the call graph");
    read_prose(gprof, line);
    return !text_find(line, " cumulative ") || report_check_line_end(gprof->import, line);
}

/* Samples that hit no function also keep the shares from adding up, and a shell can strip the last
 * newline. So either sign alone is only a doubt. */
static bool check_flat_end(struct gprof *gprof)
{
    struct import *import = gprof->import;
    double rounding = 0.005 * (double)gprof->tallies.count;
    if (gprof->flat_seconds <= 0 || gprof->flat_percent + rounding >= 99)
        report_doubt_end(import);
    else if (import->input->unterminated)
        return import_fail(
            import, "damaged report: it is cut short within this line, after %.0f%% of the time",
            gprof->flat_percent);
    else
        profile_warn(import->profile, import->input->line,
                     "the rows add up to %.0f%% of the time, so the report may be cut short",
                     gprof->flat_percent);
    return true;
}

static bool check_graph_end(struct gprof *gprof)
{
    struct import *import = gprof->import;
    bool lacks_index = gprof->part == IN_GRAPH; /* which gprof prints after the graph */
    if (gprof->place != BETWEEN_ENTRIES)
        return import_fail(import, "damaged report: it is cut short within this entry");
    FOR_EACH (tally, &gprof->tallies)
        if (tally->inclusive == UNKNOWN &&
            (tally->is_called || (lacks_index && tally->flat.calls > 0)))
            return import_fail(import, "damaged report: it is cut short before the entry of %.*s",
                               TEXT_BRIEF(profile_symbol(import->profile, tally->key)));
    if (lacks_index)
        profile_warn(import->profile, import->input->line,
                     "no index follows the call graph, so the report may be cut short");
    return true;
}

static void record_tally(struct import *import, const struct tally *tally)
{
    int64_t self = tally->flat.self != UNKNOWN ? tally->flat.self : tally->graph.self;
    int64_t calls = tally->graph.calls > tally->flat.calls ? tally->graph.calls : tally->flat.calls;
    int64_t inclusive = tally->inclusive;
    if (inclusive != UNKNOWN)
        inclusive = inclusive - tally->nested > self ? inclusive - tally->nested : self;
    record_cost(import, tally->key, TIME, self, inclusive);
    if (calls != UNKNOWN)
        record_cost(import, tally->key, CALLS, calls, UNKNOWN);
}

static void record_report(struct gprof *gprof)
{
    struct import *import = gprof->import;
    double seconds = gprof->flat_seconds > 0 ? gprof->flat_seconds : gprof->graph_seconds;
    FOR_EACH (tally, &gprof->tallies)
        record_tally(import, tally);
    if (seconds > 0)
        profile_add_total(import->profile, TIME, nanoseconds(gprof, seconds),
                          gprof->sample_seconds > 0
                              ? round_figure(import, seconds / gprof->sample_seconds)
                              : UNKNOWN);
    record_limit_inclusive(import);
}

static bool read_gprof(struct import *import)
{
    AUTO(gprof) gprof = {import};
    record_begin(import, "time");
    import->profile->header.clock = "cpu";
    profile_metric(import->profile, "time", "nanoseconds", KIND_SAMPLED);
    profile_metric(import->profile, "calls", "count", KIND_EXACT);
    for (struct text line; report_line(import, &line);)
        if (!read_line(&gprof, line))
            return false;
    if (gprof.part == BEFORE_TABLES)
        return import_fail(import, "no table of gprof's found");
    if (!(gprof.part == IN_FLAT ? check_flat_end : check_graph_end)(&gprof))
        return false;
    record_report(&gprof);
    return true;
}

static bool sniff(struct text head)
{
    bool is_possible = text_find(head, " cumulative ") || text_find(head, "index % time");
    while (is_possible && head.size) {
        struct text line = text_take_until(&head, "\n");
        while (line.size) { /* also where lines end in carriage returns, so as to say so */
            struct text part = text_take_until(&line, "\r");
            if (gprof_is_flat_heading(part) || gprof_is_graph_heading(part))
                return true;
        }
    }
    return false;
}

const struct importer gprof_importer = {
    .name = "gprof",
    .holds = "Sampled times and counted calls",
    .recorded_by = "cc -pg prog.c -o prog && ./prog && gprof prog > prog.txt",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_gprof,
};
