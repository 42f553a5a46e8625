#include "importers/jfr/settings.h"

/* What async-profiler takes an interval of 0 for. */
enum { USUAL_CPU_PERIOD = 10000000, USUAL_WALL_PERIOD = 50000000 };

/* The JDK gives a period. The rest is async-profiler's. */
struct given {
    int64_t period, interval, wall, depth;
    enum { OTHER_EVENT, CPU_EVENT, WALL_EVENT } event;
};

/* "20 ms" in nanoseconds, or a plain number. 0 for anything else. */
static int64_t parse_amount(struct text text)
{
    static const struct {
        const char *name;
        int64_t factor;
    } units[] = {{"", 1}, {"ns", 1}, {"us", 1000}, {"ms", 1000000}, {"s", 1000000000}};
    int64_t amount;
    if (text_to_count(text_take_while(&text, DIGITS), &amount))
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (text_is(text_trim(text), units[i].name) && amount <= INT64_MAX / units[i].factor)
                return amount * units[i].factor;
    return 0;
}

static void take_setting(struct given *given, struct text name, struct text value, bool of_samples)
{
    if (of_samples && text_is(name, "period"))
        given->period = parse_amount(value);
    else if (text_is(name, "interval"))
        given->interval = parse_amount(value);
    else if (text_is(name, "wall"))
        given->wall = parse_amount(value) ?: USUAL_WALL_PERIOD;
    else if (text_is(name, "jstackdepth"))
        given->depth = parse_amount(value);
    else if (text_is(name, "event") && text_is(value, "wall"))
        given->event = WALL_EVENT;
    else if (text_is(name, "event") && (text_is(value, "cpu") || text_is(value, "cpu-clock") ||
                                        text_is(value, "itimer") || text_is(value, "ctimer")))
        given->event = CPU_EVENT;
}

bool jfr_read_settings(const struct jfr_chunk *chunk, struct jfr_settings *settings)
{
    const struct jfr_type *type = jfr_type_named(&chunk->metadata, "jdk.ActiveSetting"),
                          *samples = jfr_type_named(&chunk->metadata, "jdk.ExecutionSample");
    struct given given = {0};
    struct text rest = jfr_chunk_events(chunk);
    for (struct jfr_event event; type && jfr_take_event(&rest, &event);) {
        struct jfr_record setting;
        if (event.type != type->key)
            continue;
        if (!jfr_take_record(chunk, &event.body, type, &setting))
            return false;
        AUTO(buffer) name = {0};
        AUTO(buffer) value = {0};
        jfr_add_text(chunk, setting.values[JFR_NAME], &name);
        jfr_add_text(chunk, setting.values[JFR_VALUE], &value);
        take_setting(&given, buffer_text(&name), buffer_text(&value),
                     samples && setting.values[JFR_ID].number == samples->key);
        *settings = (struct jfr_settings){given.period, given.wall, given.depth};
    }
    if (given.event == CPU_EVENT)
        settings->cpu_period = given.interval ?: USUAL_CPU_PERIOD;
    if (given.event == WALL_EVENT && !given.wall)
        settings->wall_period = given.interval ?: USUAL_WALL_PERIOD;
    return true;
}
