#include "importers/perf/syntax.h"

/* The least that perf pads its fields to. Only this tells some of its numbers apart. */
enum { THREAD_WIDTH = 5, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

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

bool perf_parse_frame(struct text line, struct perf_frame *frame)
{
    struct text address = text_take_word(&line);
    if (!text_only(address, HEX_DIGITS) || !text_take_digits(&address, 16, &frame->address))
        return false;
    struct text object = drop_object(&line), symbol = line;
    if (text_drop_while(&symbol, HEX_DIGITS).size && text_drop(&symbol, "+0x"))
        line = symbol;
    frame->symbol = text_is(line, "[unknown]") ? text_of("") : line;
    frame->inlined = text_is(object, "inlined");
    frame->object = frame->inlined || text_is(object, "[unknown]") ? text_of("") : object;
    return true;
}

bool perf_may_be_frame(struct text line)
{
    return text_starts(line, "\t") || text_starts(line, "    ") || drop_object(&line).size;
}

static bool drop_page_size(struct text *fields)
{
    struct text rest = *fields;
    bool is_size = text_drop(&rest, "N/A") || (text_drop_while(&rest, "BKMG").size == 1 &&
                                               text_drop_while(&rest, DIGITS).size);
    if (!is_size || !text_ends(rest, " "))
        return false;
    *fields = text_trim_end(rest);
    return true;
}

/* Registers, branches, the instruction's bytes, a physical address and page sizes may follow a
 * frame or its source line. An object marks where they start, and without one their own forms do.
 */
static struct text without_later_fields(struct text fields)
{
    static const char *const openings[] = {" ABI:", " ilen: ", " insn: ", "\t"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        fields = text_between(fields.data, text_find(fields, openings[i]) ?: text_end(fields));
    fields = text_trim_end(fields);
    if (text_ends(fields, ")"))
        return fields;

    const char *close = text_find_last(fields, ") ");
    struct text frame = text_between(fields.data, close ? close + 1 : fields.data), rest = frame;
    struct text object = drop_object(&rest);
    if (text_starts(object, "/") || text_starts(object, "["))
        return frame;

    while (drop_page_size(&fields))
        continue;
    rest = fields;
    bool has_address = text_drop_while(&rest, HEX_DIGITS).size && text_ends(rest, "  ");
    rest = text_trim_end(rest);
    return has_address && rest.size ? rest : fields;
}

bool perf_parse_source(struct text line, struct perf_source *source)
{
    int64_t number;
    if (!text_skip(&line, "  ") || text_starts(line, " "))
        return false;
    line = without_later_fields(line);
    *source = (struct perf_source){.inlined = text_drop(&line, " (inlined)")};
    if (text_to_count(text_drop_while(&line, DIGITS), &number) && number <= INT32_MAX &&
        text_drop(&line, ":") && line.size && !text_is(line, "??")) {
        source->file = line;
        source->line = (uint32_t)number;
    }
    return true;
}

static bool is_method(struct text symbol)
{
    return text_find(symbol, "::") || text_find(symbol, ";.");
}

bool perf_drop_inlined_method(struct perf_frame *frame, struct text *method)
{
    if (frame->object.size && !text_ends(frame->object, ".map"))
        return false;
    const char *arrow = text_find_last(frame->symbol, "->");
    if (!arrow)
        return false;
    struct text outer = text_between(frame->symbol.data, arrow);
    *method = text_between(arrow + strlen("->"), text_end(frame->symbol));
    if (!is_method(outer) || !is_method(*method) || text_ends(outer, "operator") ||
        text_ends(outer, " "))
        return false;
    frame->symbol = outer;
    return true;
}

static struct text without_modifiers(struct text event)
{
    struct text rest = event;
    return text_drop_while(&rest, "ukhIGHpPSDWebR").size && text_drop(&rest, ":") ? rest : event;
}

/* cycles for cycles:u, cpu_core/cycles/, cpu_core/cycles:P/ and cycles/period=50/. */
static struct text event_name(struct text event)
{
    struct text rest = event = without_modifiers(event);
    struct text first = text_take_until(&rest, "/"), terms = text_take_until(&rest, "/");
    if (!terms.size || text_find(terms, "event="))
        return first.size && !terms.size ? first : event;
    struct text named = text_take_until(&terms, ",");
    return without_modifiers(text_find(named, "=") ? first : named);
}

/* The frame of the instruction. With -F +addr the data's address comes before it, in the same form,
 * and a branch's target comes after an arrow. */
static struct text instruction_frame(struct text fields)
{
    struct text frame = fields = without_later_fields(text_take_until(&fields, " => "));
    for (struct text previous = text_take_word(&fields), word; fields.size; previous = word) {
        word = text_take_word(&fields);
        bool is_padded = text_end(word) - text_end(previous) >= ADDRESS_WIDTH;
        if (text_only(word, HEX_DIGITS) && (text_ends(previous, ")") ? fields.size : is_padded))
            frame = text_between(word.data, text_end(frame));
    }
    return frame;
}

/* `event` has its colon, and `fields` follow it. */
static bool parse_event(struct text event, struct text fields, struct perf_head *head)
{
    /* --show-task-events and the like print records that are no samples. */
    if (!text_drop(&event, ":") || !event.size || text_only(event, DIGITS ".") ||
        text_starts(event, PERF_RECORD_MARK))
        return false;
    head->event = event_name(event);
    /* A tracepoint prints its own text where a frame would be. */
    head->frame = text_find(head->event, ":") ? text_of("") : instruction_frame(fields);
    return true;
}

static bool is_cpu(struct text word)
{
    return text_skip(&word, "[") && text_drop(&word, "]") && text_only(word, DIGITS);
}

/* Takes [[PID/]TID] [[CPU]] from the end, and returns how many columns they took. */
static size_t drop_ids(struct text *fields)
{
    struct text rest = *fields = text_trim_end(*fields);
    size_t size = fields->size;
    if (is_cpu(text_drop_word(&rest)))
        *fields = text_trim_end(rest);
    rest = *fields;
    if (text_only(text_drop_word(&rest), DIGITS "/-"))
        *fields = text_trim_end(rest);
    return size - fields->size;
}

/* Takes [MODE] [DATE TIME_OF_DAY] from the end, which -F +misc and +tod print after the ids. */
static void drop_mode_and_date(struct text *fields)
{
    struct text rest = *fields;
    struct text time = text_drop_word(&rest), date = text_drop_word(&rest);
    if (text_only(time, DIGITS ":.") && text_find(time, ":") && text_only(date, DIGITS "-") &&
        text_find(date, "-"))
        *fields = rest;
    rest = *fields;
    if (!text_only(text_drop_word(&rest), "KUHGg"))
        return;
    struct text name = rest;
    if (drop_ids(&name) >= THREAD_WIDTH)
        *fields = rest;
}

/* `before` ends with what may be the time, and `after` follows its colon. */
static bool parse_around_time(struct text before, struct text after, struct perf_head *head)
{
    enum { LEAST_DECIMALS = 6 };
    if (text_drop_while(&before, DIGITS).size < LEAST_DECIMALS || !text_drop(&before, ".") ||
        !text_drop_while(&before, DIGITS).size || (before.size && !text_ends(before, " ")))
        return false;
    drop_mode_and_date(&before);
    drop_ids(&before);
    *head = (struct perf_head){.thread = text_trim(before), .is_certain = true};
    struct text event = text_take_word(&after);
    if (text_to_count(event, &head->period))
        event = text_take_word(&after);
    else
        head->period = UNKNOWN;
    return parse_event(event, after, head);
}

/* With no time between them, the last number may be a period or a thread's id, and the one before
 * it an id or the end of the thread's name. */
static int64_t drop_period(struct text *fields)
{
    int64_t period;
    struct text rest = *fields = text_trim_end(*fields);
    if (!text_to_count(text_drop_word(&rest), &period))
        return UNKNOWN;
    struct text name = rest = text_trim_end(rest);
    if (fields->size - rest.size < PERIOD_WIDTH && drop_ids(&name) < THREAD_WIDTH)
        return UNKNOWN;
    *fields = rest;
    return period;
}

/* `before` ends with what may be the event and its colon. */
static bool parse_without_time(struct text before, struct text after, struct perf_head *head)
{
    struct text event = text_drop_word(&before);
    struct perf_frame frame;
    *head = (struct perf_head){.period = drop_period(&before)};
    if ((!drop_ids(&before) && head->period == UNKNOWN) || !parse_event(event, after, head))
        return false;
    head->thread = text_trim(before);
    if (perf_parse_frame(head->frame, &frame)) {
        struct text address = text_take_word(&after);
        head->is_certain = text_starts(frame.object, "/") || text_starts(frame.object, "[") ||
                           text_end(address) - text_end(event) > ADDRESS_WIDTH;
    }
    return true;
}

/* A thread's name is free text, so every colon is tried as that of the time, and then as that of
 * the event. */
bool perf_parse_head(struct text line, struct perf_head *head)
{
    enum { LONGEST_HEAD = 1024 }; /* up to its event */
    if (text_starts(line, "\t") || text_starts(line, "#"))
        return false;
    /* "ilen: 2 insn:" would pass for a thread, its id and an event. */
    line = text_between(line.data, text_find(line, " ilen: ") ?: text_end(line));
    for (struct text rest = line; text_take_until(&rest, ":"), rest.size;)
        if (is_blank(rest.data[0]) &&
            parse_around_time(text_between(line.data, rest.data - 1), text_after(rest, 1), head))
            return true;
    for (struct text rest = line; rest.size && rest.data - line.data < LONGEST_HEAD;) {
        struct text word = text_take_word(&rest);
        if (text_ends(word, ":") &&
            parse_without_time(text_between(line.data, text_end(word)), rest, head))
            return true;
    }
    return false;
}
