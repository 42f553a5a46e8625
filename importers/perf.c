/*
 * The text of `perf script`. A head opens each sample; its frames follow, leaf first, or without -g
 * one stands on the same line:
 *
 *     [COMM] [[PID/]TID] [[CPU]] TIME: [PERIOD] EVENT:
 *             ADDRESS SYMBOL[+0xOFFSET] [(OBJECT)]
 */
#include "importers/common/stacks.h"

#define RAW_MARK "PERFILE2"
#define RECORD_MARK "PERF_RECORD_"

struct head {
    struct text thread, event, rest;
    int64_t period; /* UNKNOWN if it was not printed */
};

/* Which event `samples` counts is known only at the end, so until then each has its own counts. */
struct tally {
    struct cost_key key;
    int64_t samples;
};

struct perf {
    struct stack stack;
    TABLE(struct tally) tallies;
    bool in_sample, has_stacks, frame_on_head;
    uint32_t thread, metric;
    int64_t weight;
    struct buffer name;
};

static void perf_free(struct perf *perf)
{
    stack_free(&perf->stack);
    table_free(&perf->tallies);
    buffer_free(&perf->name);
}

/* `before` ends with what may be the time, and `after` follows its colon. */
static bool parse_around_time(struct text before, struct text after, struct head *head)
{
    enum { LEAST_DECIMALS = 6 };
    if (text_drop_while(&before, DIGITS).size < LEAST_DECIMALS || !text_drop(&before, ".") ||
        !text_drop_while(&before, DIGITS).size || (before.size && !text_ends(before, " ")))
        return false;
    struct text thread = before = text_trim_end(before), word = text_drop_word(&thread);
    if (text_skip(&word, "[") && text_drop(&word, "]") && text_only(word, DIGITS))
        before = thread;
    thread = before;
    head->thread = text_trim(text_only(text_drop_word(&thread), DIGITS "/-") ? thread : before);

    head->event = text_take_word(&after);
    if (text_to_count(head->event, &head->period))
        head->event = text_take_word(&after);
    else
        head->period = UNKNOWN;
    head->rest = after;
    /* --show-task-events and the like print records that are no samples. */
    return text_drop(&head->event, ":") && head->event.size &&
           !text_starts(head->event, RECORD_MARK);
}

/* A thread's name is free text, so every colon is tried as that of the time. */
static bool parse_head(struct text line, struct head *head)
{
    for (struct text rest = line; text_take_until(&rest, ": "), rest.size;)
        if (parse_around_time(text_between(line.data, rest.data - strlen(": ")), rest, head))
            return true;
    return false;
}

/* Takes "(OBJECT)" from the end. A C++ name ends in parentheses too, but no space comes before
 * them. */
static struct text drop_object(struct text *line)
{
    struct text rest = *line;
    if (!text_drop(&rest, " (deleted))") && !text_drop(&rest, ")"))
        return text_of("");
    const char *start = text_find_last(rest, " (/") ?: text_find_last(rest, " (");
    if (!start)
        return text_of("");
    *line = text_between(line->data, start);
    return text_between(start + strlen(" ("), text_end(rest));
}

static bool is_frame(struct text line)
{
    return text_only(text_take_word(&line), HEX_DIGITS);
}

static bool read_frame(struct import *import, struct perf *perf, struct text line)
{
    text_take_word(&line);
    struct text object = drop_object(&line), symbol = line;
    if (text_drop_while(&symbol, HEX_DIGITS).size && text_drop(&symbol, "+0x"))
        line = symbol;
    struct stack_entry entry = {.inlined = text_is(object, "inlined")};
    struct named_function named = {.symbol = line.size ? line : text_of("[unknown]")};
    if (!entry.inlined && !text_is(object, "[unknown]"))
        named.module = module_of_path(object);

    /* What has no symbol is kept apart by object, and two such frames in a row are no recursion. */
    bool is_unknown = text_is(named.symbol, "[unknown]");
    if (is_unknown && named.module.size) {
        perf->name.size = 0;
        buffer_printf(&perf->name, "[unknown] in %.*s", TEXT_BRIEF(named.module));
        named.name = buffer_text(&perf->name);
    }
    if (!record_function(import, named, &entry.function))
        return false;
    return (is_unknown && perf->stack.entries.count &&
            vector_last(&perf->stack.entries)->function == entry.function) ||
           stack_push(import, &perf->stack, entry);
}

static void close_sample(struct import *import, struct perf *perf)
{
    if (!perf->in_sample)
        return;
    struct cost_key key = {stack_take_frame(import, &perf->stack, perf->thread), perf->metric};
    profile_add_cost(import->profile, OF_FRAME, (struct cost){key, perf->weight, UNKNOWN});
    profile_add_total(import->profile, perf->metric, perf->weight, 1);
    table_intern(&perf->tallies, (struct tally){key, 0})->samples++;
}

/* Without how it was sampled: cycles for cycles:u, and for cpu_core/cycles/ or
 * cycles/period=50/. */
static struct text event_name(struct text event)
{
    struct text rest = event;
    if (text_drop_while(&rest, "ukhIGHpPSDWe").size && text_drop(&rest, ":"))
        event = rest;
    rest = event;
    struct text first = text_take_until(&rest, "/"), terms = text_take_until(&rest, "/");
    if (!terms.size || text_find(terms, "event="))
        return first.size && !terms.size ? first : event;
    struct text named = text_take_until(&terms, ",");
    return text_find(named, "=") ? first : named;
}

static bool is_clock(struct text event)
{
    return text_is(event, "cpu-clock") || text_is(event, "task-clock");
}

static bool open_sample(struct import *import, struct perf *perf, const struct head *head)
{
    struct text event = event_name(head->event);
    close_sample(import, perf);
    perf->in_sample = true;
    perf->weight = head->period == UNKNOWN ? 1 : head->period;
    if (!import_check(import) || !import_name(import, head->thread, &perf->thread) ||
        !record_metric(
            import, event,
            text_of(is_clock(event) && head->period != UNKNOWN ? "nanoseconds" : "count"),
            KIND_SAMPLED, &perf->metric))
        return false;
    /* A tracepoint prints its own text where a frame would be. */
    perf->frame_on_head = is_frame(head->rest) && !text_find(event, ":");
    return !perf->frame_on_head || read_frame(import, perf, head->rest);
}

static bool read_line(struct import *import, struct perf *perf, struct text line)
{
    struct head head;
    bool is_indented = text_starts(line, "\t");
    if (!is_indented && !text_starts(line, "#") && parse_head(line, &head))
        return report_check_line_end(import, line) && open_sample(import, perf, &head);
    if (perf->in_sample && !perf->frame_on_head && (is_indented || text_starts(line, "    ")) &&
        is_frame(line)) {
        perf->has_stacks = true;
        return read_frame(import, perf, line);
    }
    /* Anything else is a comment, a source line or other output, unless a sample has lost its
     * head. */
    if (perf->in_sample && (is_indented || (import->input->unterminated &&
                                            text_drop_while(&line, DIGITS ".: ").size > 8)))
        return import_fail(import,
                           "damaged perf script: this line is cut short, or belongs to no sample");
    return true;
}

static uint32_t main_event(const struct profile *profile)
{
    uint32_t best = 0;
    bool best_is_time = false;
    FOR_EACH (metric, &profile->metrics) {
        struct text name = profile->strings.items[metric->key].text;
        bool is_time = is_clock(name) || text_is(name, "cycles") || text_is(name, "cpu-cycles");
        if (is_time != best_is_time ? is_time
                                    : metric->samples > profile->metrics.items[best].samples) {
            best = table_id(&profile->metrics, metric);
            best_is_time = is_time;
        }
    }
    return best;
}

static void add_samples(struct profile *profile, const struct perf *perf)
{
    uint32_t event = main_event(profile),
             samples = profile_metric(profile, "samples", "count", KIND_SAMPLED);
    if (event == samples)
        return;
    profile->header.events = profile_string(profile, profile->metrics.items[event].key);
    FOR_EACH (tally, &perf->tallies) {
        if (tally->key.metric != event)
            continue;
        profile_add_cost(profile, OF_FRAME,
                         (struct cost){{tally->key.owner, samples}, tally->samples, UNKNOWN});
        profile_add_total(profile, samples, tally->samples, tally->samples);
    }
}

static bool read_perf(struct import *import)
{
    AUTO(perf) perf = {0};
    if (text_starts(input_peek(import->input, strlen(RAW_MARK)), RAW_MARK))
        return import_fail(import, "this is perf's raw data. Convert it with `perf script -i "
                                   "perf.data > perf.txt` before rebuilding the "
                                   "program, or for BOLT with perf2bolt");
    record_begin(import, "samples");
    for (struct text line; report_line(import, &line);)
        if (!read_line(import, &perf, line))
            return false;
    report_doubt_end(import);
    close_sample(import, &perf);
    add_samples(import->profile, &perf);
    stacks_finish(import, perf.has_stacks);
    return true;
}

static bool sniff(struct text head)
{
    enum { LINES_TO_SNIFF = 20 }; /* perf's own messages may come first */
    if (text_starts(head, RAW_MARK))
        return true;
    for (int lines = 0; lines < LINES_TO_SNIFF && head.size;) {
        struct text line = text_trim(text_take_until(&head, "\n"));
        if (!text_starts(line, "#") &&
            (parse_head(line, &(struct head){0}) || text_find(line, ": " RECORD_MARK)))
            return true;
        lines += line.size && !text_starts(line, "#");
    }
    return false;
}

const struct importer perf_importer = {
    .name = "perf",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_perf,
};
