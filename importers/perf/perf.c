/* The text of `perf script`: which of its lines make up a sample. */
#include "base/hash.h"
#include "importers/perf/samples.h"
#include "importers/perf/syntax.h"
#include "profile/periods.h"

/* Most lines of a recording repeat an earlier one, and need not be parsed again. */
struct known_line {
    XXH128_hash_t key; /* of its text */
    struct perf_entry entry;
};

enum { MOST_KNOWN_LINES = 500000 };

struct perf {
    TABLE(struct known_line) known_lines; /* that start with a tab and hold one entry */
    struct perf_samples samples;
    struct perf_sample sample;
    bool in_sample, frame_on_head;
    bool stack_has_tabs; /* so that a line of this sample without one is no frame */
    int64_t frame_line;  /* the number of the last line that had a frame */
    size_t frame_entry;  /* the innermost entry that came from it */
};

static void perf_free(struct perf *perf)
{
    table_free(&perf->known_lines);
    perf_samples_free(&perf->samples);
    free(perf->sample.entries.items);
}

static bool push_entry(struct import *import, struct perf *perf, struct text symbol,
                       struct perf_entry entry)
{
    if (!stack_check_depth(import, perf->sample.entries.count) ||
        !import_name(import, symbol, &entry.symbol))
        return false;
    vector_push(&perf->sample.entries, entry);
    return true;
}

static bool read_frame(struct import *import, struct perf *perf, struct perf_frame frame)
{
    struct perf_entry entry = {.address = frame.address, .inlined = true};
    perf->frame_line = import->input->line;
    perf->frame_entry = perf->sample.entries.count;
    if (!import_name(import, module_of_path(frame.object), &entry.module))
        return false;
    for (struct text method; perf_drop_inlined_method(&frame, &method);)
        if (!push_entry(import, perf, method, entry))
            return false;
    entry.inlined = frame.inlined;
    return push_entry(import, perf, frame.symbol, entry);
}

static void expect_stack(struct perf *perf)
{
    struct perf_event *event = &perf->samples.events.items[perf->sample.event];
    event->has_stacks = event->is_certain = true;
    /* Where a stack follows, what looked like a frame on the head was the address of the data. */
    if (perf->frame_on_head) {
        event->has_data_on_head = true;
        perf->sample.entries.count = 0;
        perf->frame_on_head = false;
    }
}

static bool read_stack_frame(struct import *import, struct perf *perf, struct text line,
                             struct perf_frame frame)
{
    expect_stack(perf);
    if (!read_frame(import, perf, frame))
        return false;
    if (text_starts(line, "\t") && perf->sample.entries.count == perf->frame_entry + 1 &&
        perf->known_lines.count < MOST_KNOWN_LINES)
        (void)table_intern(&perf->known_lines,
                           (struct known_line){XXH3_128bits(line.data, line.size),
                                               *vector_last(&perf->sample.entries)});
    return true;
}

static bool repeat_stack_frame(struct import *import, struct perf *perf, struct perf_entry entry)
{
    expect_stack(perf);
    perf->stack_has_tabs = true;
    perf->frame_line = import->input->line;
    perf->frame_entry = perf->sample.entries.count;
    vector_push(&perf->sample.entries, entry);
    return stack_check_depth(import, perf->frame_entry);
}

static bool read_source(struct import *import, struct perf *perf, struct perf_source source)
{
    struct perf_entry *entry = &perf->sample.entries.items[perf->frame_entry];
    entry->inlined |= source.inlined;
    return !source.line ||
           record_span(import, source.file, (struct span_key){.line = source.line}, &entry->span);
}

static void close_sample(struct import *import, struct perf *perf)
{
    if (perf->in_sample)
        perf_samples_add(import->profile, &perf->samples, &perf->sample);
}

static bool open_sample(struct import *import, struct perf *perf, const struct perf_head *head)
{
    uint32_t name;
    struct perf_frame frame;
    close_sample(import, perf);
    if (!import_check(import) || !import_name(import, head->thread, &perf->sample.thread) ||
        !import_name(import, head->event, &name))
        return false;
    struct perf_event *event = table_intern(&perf->samples.events, (struct perf_event){name});
    event->is_certain |= head->is_certain;
    event->has_periods |= head->period != UNKNOWN;
    perf->in_sample = true;
    perf->stack_has_tabs = false;
    perf->sample.event = table_id(&perf->samples.events, event);
    perf->sample.weight = head->period == UNKNOWN ? 1 : head->period;
    perf->frame_line = UNKNOWN;
    perf->frame_on_head =
        head->is_certain && !event->has_data_on_head && perf_parse_frame(head->frame, &frame);
    return !perf->frame_on_head || read_frame(import, perf, frame);
}

static bool read_line(struct import *import, struct perf *perf, struct text line)
{
    struct perf_head head;
    struct perf_frame frame;
    struct perf_source source;
    const struct known_line *known =
        table_find(&perf->known_lines, XXH3_128bits(line.data, line.size));
    if (known)
        return repeat_stack_frame(import, perf, known->entry);
    if (perf_parse_head(line, &head))
        return report_check_line_end(import, line) && open_sample(import, perf, &head);
    if (!perf->in_sample)
        return true;
    bool has_tab = text_starts(line, "\t");
    perf->stack_has_tabs |= has_tab;
    if ((has_tab || (!perf->frame_on_head && !perf->stack_has_tabs && perf_may_be_frame(line))) &&
        perf_parse_frame(line, &frame))
        return read_stack_frame(import, perf, line, frame);
    if (import->input->line == perf->frame_line + 1 && perf_parse_source(line, &source))
        return read_source(import, perf, source);
    /* Anything else is a comment or other output, unless a sample has lost its head. */
    if (has_tab || (import->input->unterminated && text_drop_while(&line, DIGITS ".: ").size > 8))
        return import_fail(import,
                           "damaged perf script: this line is cut short, or belongs to no sample");
    return true;
}

static bool read_perf(struct import *import)
{
    AUTO(perf) perf = {0};
    record_begin(import, "samples");
    for (struct text line; report_line(import, &line);)
        if (!read_line(import, &perf, line))
            return false;
    report_doubt_end(import);
    close_sample(import, &perf);
    return perf_samples_record(import, &perf.samples);
}

/* `rest` follows the line. */
static bool opens_sample(struct text line, struct text rest)
{
    struct perf_head head;
    struct text next = text_trim_end(text_take_until(&rest, "\n"));
    return perf_parse_head(line, &head) &&
           (head.is_certain ||
            (perf_may_be_frame(next) && perf_parse_frame(next, &(struct perf_frame){0})));
}

static bool sniff(struct text head)
{
    enum { LINES_TO_SNIFF = 20 }; /* perf's own messages may come first */
    for (int lines = 0; lines < LINES_TO_SNIFF && head.size;) {
        struct text line = text_trim(text_take_until(&head, "\n"));
        if (!line.size || text_starts(line, "#"))
            continue;
        if (opens_sample(line, head) || text_find(line, " " PERF_RECORD_MARK))
            return true;
        lines++;
    }
    return false;
}

const struct importer perf_importer = {
    .name = "perf",
    .holds = "Sampled stacks of any event",
    .recorded_by = "perf record -g ./prog",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_perf,
    .derive_costs = periods_choose_metric,
};
