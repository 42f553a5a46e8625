#include "importers/callgrind/events.h"

#include "importers/common/record.h"

#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct event *events_find(struct events *events, struct import *import, struct text name)
{
    struct event event = {0};
    if (!record_metric_name(import, name, &event.key))
        return NULL;
    struct event *found = table_intern(&events->table, event);
    return record_check_metrics(import, events->table.count) ? found : NULL;
}

/* "NAME : long name". A formula for an event that viewers work out, "NAME = A + B", is skipped. */
bool events_describe(struct events *events, struct import *import, struct text line)
{
    struct text name = text_trim(text_take_until(&line, ":"));
    if (!name.size || text_find(name, "="))
        return true;
    struct event *event = events_find(events, import, name);
    return event && import_name(import, text_trim(line), &event->description);
}

static bool has_word(struct text text, const char *word)
{
    while (text.size) {
        struct text letters = text_take_while(&text, LETTERS);
        if (letters.size == strlen(word) && !strncasecmp(letters.data, word, letters.size))
            return true;
        text = text_after(text, !letters.size);
    }
    return false;
}

/* The format does not say how an event was measured. Writers name a clock by what it is or by its
 * unit: Time_(10ns), sysCpuTime, wall_time, Ticks, cpu(ms), ns. */
static bool names_a_clock(const char *name)
{
    static const char *const stems[] = {"time",   "tick",     "clock",   "wall",  "second",
                                        "cycles", "duration", "elapsed", "delay", "latency"};
    static const char *const words[] = {"cpu", "ns", "us", "ms", "sec", "nsec", "usec", "msec"};
    for (size_t i = 0; name && i < COUNT_OF(stems); i++)
        if (strcasestr(name, stems[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (has_word(text_of(name), words[i]))
            return true;
    return false;
}

/* Most writers put the unit into an event's name, if anywhere, so costs stay as they are written.
 * profdb's own export describes an event as "NAME in UNIT". */
static struct text unit_of(const char *name, const char *description)
{
    struct text unit = text_of(description);
    return text_skip(&unit, name) && text_skip(&unit, " in ") ? unit : text_of("count");
}

static bool record_event(struct import *import, struct event *event)
{
    const char *name = profile_string(import->profile, event->key);
    const char *description = profile_string(import->profile, event->description);
    return record_metric(import, text_of(same_string(name, "Ir") ? "instructions" : name),
                         unit_of(name, description),
                         names_a_clock(name) || names_a_clock(description) ? KIND_TIMED
                                                                           : KIND_EXACT,
                         &event->metric);
}

bool events_record(struct events *events, struct import *import)
{
    struct profile *profile = import->profile;
    int64_t negative_line = 0;
    FOR_EACH (event, &events->table) {
        if (event_is_kept(event) && !record_event(import, event))
            return false;
        if (event->negative_line)
            profile_warn(profile, event->negative_line,
                         "left out the event %.200s, which has negative costs",
                         profile_string(profile, event->key));
        negative_line = negative_line ?: event->negative_line;
    }
    if (!profile->metrics.count) {
        import_fail(import, "every event has negative costs, as in a difference of profiles; "
                            "ingest the two and use `profdb diff`");
        import->error->line = negative_line;
        return false;
    }
    const struct event *first = table_find(&events->table, events->first);
    uint32_t ranking = first && event_is_kept(first) ? first->metric : 0;
    record_begin(import, profile_string(profile, profile->metrics.items[ranking].key));
    events->counts_calls = profile_find_metric(profile, "calls");
    events->calls_metric = profile_metric(profile, "calls", "count", KIND_EXACT);
    return true;
}
