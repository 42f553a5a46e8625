#include "importers/ghc/ghc.h"

/* Percentages with one decimal say as much as this many samples. */
enum { STEPS_OF_A_PERCENTAGE = 1000 };

void ghc_begin(struct import *import, struct ghc_report *report, bool has_counts)
{
    struct profile *profile = import->profile;
    const struct ghc_totals *totals = &report->totals;
    int64_t samples =
        has_counts || totals->ticks < STEPS_OF_A_PERCENTAGE ? totals->ticks : STEPS_OF_A_PERCENTAGE;
    record_begin(import, "time");
    report->time = profile_metric(profile, "time", "nanoseconds", KIND_SAMPLED);
    report->alloc =
        profile_metric(profile, "alloc", "bytes", has_counts ? KIND_EXACT : KIND_SAMPLED);
    report->calls = profile_metric(profile, "calls", "count", KIND_EXACT);
    profile_add_total(profile, report->time,
                      round_figure(import, (double)totals->ticks * totals->tick_nanoseconds),
                      samples);
    profile_add_total(profile, report->alloc, totals->bytes,
                      has_counts ? UNKNOWN : STEPS_OF_A_PERCENTAGE);
    if (has_counts) {
        report->ticks = profile_metric(profile, "ticks", "count", KIND_SAMPLED);
        profile_add_total(profile, report->ticks, totals->ticks, samples);
    }
}

void ghc_add_counts(struct import *import, const struct ghc_report *report, uint32_t frame,
                    int64_t ticks, int64_t bytes)
{
    int64_t time = round_figure(import, (double)ticks * report->totals.tick_nanoseconds);
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){{frame, report->time}, time, UNKNOWN});
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){{frame, report->ticks}, ticks, UNKNOWN});
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){{frame, report->alloc}, bytes, UNKNOWN});
}

/* Drops a number and what stands before it. */
static bool drop_number(struct text *text, const char *lead, uint32_t *number)
{
    struct text rest = *text;
    int64_t value;
    if (!text_to_count(text_drop_while(&rest, DIGITS), &value) || value > UINT32_MAX ||
        !text_drop(&rest, lead))
        return false;
    *number = (uint32_t)value;
    *text = rest;
    return true;
}

/* F:L:C, F:L:C1-C2 or F:(L1,C1)-(L2,C2). Leaves the file. */
static bool drop_span(struct text *source, struct span_key *span)
{
    if (text_drop(source, ")"))
        return drop_number(source, ",", &span->end_column) &&
               drop_number(source, ")-(", &span->end_line) &&
               drop_number(source, ",", &span->column) && drop_number(source, ":(", &span->line);
    drop_number(source, "-", &span->end_column);
    if (!drop_number(source, ":", &span->column) || !drop_number(source, ":", &span->line))
        return false;
    span->end_line = span->line;
    span->end_column = span->end_column ?: span->column;
    return true;
}

bool ghc_function(struct import *import, struct text label, struct text module, struct text source,
                  uint32_t *function)
{
    struct named_function found = {.symbol = label, .module = module};
    struct span_key span = {0};
    if (drop_span(&source, &span)) { /* else it is <built-in>, or the like */
        found.file = source;
        found.span = span;
    }
    return record_function(import, found, function);
}

/* Two quoted lines, the date and the interval, and then the cost centre MAIN. */
static bool is_obsolete(struct text head)
{
    return text_starts(head, "\"") && text_find(head, " \"MAIN\" \"MAIN\"");
}

static bool sniff(struct text head)
{
    return text_find(head, GHC_TITLE) || text_find(head, GHC_JSON_MARKER) || is_obsolete(head);
}

static bool read_ghc(struct import *import)
{
    struct text whole;
    if (!report_whole(import, &whole))
        return false;
    if (is_obsolete(whole)) {
        report_seek(import, whole.data);
        return import_fail(
            import,
            "this is GHC's obsolete -px report: run the program with +RTS -P or +RTS -pj instead");
    }
    return text_find(whole, GHC_JSON_MARKER) ? ghc_read_json(import, whole) : ghc_read_text(import);
}

const struct importer ghc_importer = {
    .name = "ghc",
    .holds = "Haskell's time, memory and calls",
    .recorded_by = "ghc -prof -fprof-auto -rtsopts prog.hs && ./prog +RTS -P",
    .traits = {.has_stacks = true, .has_calls = true, .tab_width = 8},
    .sniff = sniff,
    .read = read_ghc,
};
