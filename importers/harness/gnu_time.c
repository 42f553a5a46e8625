/* What GNU `time -v` prints, amid any other output. Each block is a repeat of the whole run. */
#include "importers/harness/harness.h"

#define OPENING "Command being timed: "

enum field { USER, SYSTEM, ELAPSED, PEAK, STATUS, FIELD_COUNT };

/* In the order in which they come. */
static const char *const labels[] = {
    [USER] = "User time (seconds):",
    [SYSTEM] = "System time (seconds):",
    [ELAPSED] = "Elapsed (wall clock) time (h:mm:ss or m:ss):",
    [PEAK] = "Maximum resident set size (kbytes):",
    [STATUS] = "Exit status:",
};

/* A number, or a time as m:ss.cc or h:mm:ss. */
static bool parse_value(struct text text, double *value)
{
    *value = 0;
    do {
        double part;
        if (!report_decimal(text_take_until(&text, ":"), &part))
            return false;
        *value = *value * 60 + part;
    } while (text.size);
    return true;
}

static bool read_field(struct import *import, const char *label, double *value)
{
    for (struct text line; report_line(import, &line) && !text_find(line, OPENING);) {
        if (!text_find(line, label))
            continue;
        text_take_until(&line, label);
        return parse_value(text_trim(line), value) ||
               import_fail(import, "`%s%.*s` has no number", label, TEXT_BRIEF(line));
    }
    return import_fail(import, "the report of time is cut short before `%s`", label);
}

static bool read_block(struct harness *harness, struct text command)
{
    double values[FIELD_COUNT];
    harness_begin(harness, text_of(""), text_of(""));
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!read_field(harness->import, labels[i], &values[i]))
            return false;
    if (values[STATUS] != 0)
        return import_fail(harness->import, "the command %.*s failed with exit status %.0f",
                           TEXT_BRIEF(command), values[STATUS]);
    harness_add(harness, "wall", text_of("s"), values[ELAPSED]);
    harness_add(harness, "cpu", text_of("s"), values[USER] + values[SYSTEM]);
    harness_add(harness, "peak_rss", text_of("KiB"), values[PEAK]);
    return true;
}

/* A command that was killed has the exit status 0. Only the line before its block tells. */
static struct text signal_in(struct text line)
{
    text_take_until(&line, "Command terminated by signal ");
    return line;
}

static bool read_gnu_time(struct import *import)
{
    AUTO(harness) harness = {import};
    struct text first = {0}, signal = {0};
    for (struct text line; report_line(import, &line);) {
        if (text_find(line, labels[PEAK]))
            return import_fail(import, "damaged report: the line `" OPENING "...` is missing");
        if (!text_find(line, OPENING)) {
            signal = harness_keep(&harness, signal_in(line));
            continue;
        }
        text_take_until(&line, OPENING);
        struct text command = harness_keep(&harness, line);
        if (signal.size)
            return import_fail(import, "the command %.*s was killed by signal %.*s",
                               TEXT_BRIEF(command), TEXT_BRIEF(signal));
        first = first.size ? first : command;
        if (first.size && !text_equal(command, first))
            profile_warn(import->profile, import->input->line, "%.*s counts as a repeat of %.*s",
                         TEXT_BRIEF(command), TEXT_BRIEF(first));
        if (!read_block(&harness, command))
            return false;
    }
    return signal.size
               ? import_fail(import, "a command was killed by signal %.*s", TEXT_BRIEF(signal))
               : harness_finish(&harness);
}

static bool resembles(struct text head)
{
    return text_find(head, OPENING);
}

const struct importer gnu_time_importer = {
    .name = "gnu-time",
    .holds = "Results: time and peak memory of a command",
    .recorded_by = "/usr/bin/time -v -o time.txt ./prog",
    .is_harness = true,
    .read = read_gnu_time,
    .resembles = resembles,
};
