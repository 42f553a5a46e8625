/*
 * What `go test -bench` prints: a line for each repeat.
 *
 *     BenchmarkSort/size-16-2    10000    4577 ns/op    54.00 compares/op    184 B/op
 *
 * Go writes the name and a tab, runs the benchmark, and then writes the figures. So what the
 * benchmark prints can come before the name, and between the two.
 */
#include "importers/harness/harness.h"

#include <ctype.h>

#define TIME_MARK " ns/op"

struct go_bench {
    struct harness harness;
    struct text package;
    struct text running; /* the benchmark that has begun, and has no figures yet */
    bool awaits_figures; /* its line has begun too */
    bool in_package;     /* whose PASS is yet to come */
};

static void go_bench_free(struct go_bench *self)
{
    harness_free(&self->harness);
}

static const struct {
    const char *spelling, *measure, *unit;
} standard_units[] = {
    {"ns/op", "wall", "ns"},
    {"B/op", "alloc", "B"},
    {"allocs/op", "allocations", ""},
};

/* Takes the name that the line starts with, if any. An indented line is a log's. */
static struct text take_name(struct text *line)
{
    struct text rest = *line, field = text_take_until(&rest, "\t");
    bool has_tab = field.size < line->size;
    const char *start = text_find(has_tab ? text_drop_word(&field) : field, "Benchmark");
    if (text_starts(*line, "Benchmark"))
        start = line->data;
    else if (!start || !has_tab || is_blank(line->data[0]))
        return text_of("");
    rest = text_between(start, text_end(*line));
    struct text name = text_take_word(&rest), own = name;
    if (!text_skip(&own, "Benchmark") || !own.size || islower((unsigned char)own.data[0]))
        return text_of("");
    *line = text_between(text_end(name), text_end(*line));
    return name;
}

/* Leaves the pairs of value and unit, and gives the word before them, which counts iterations. The
 * time is the first pair, unless the benchmark has turned it off. */
static struct text take_iterations(struct text *line)
{
    const char *mark = text_find_last(*line, TIME_MARK);
    struct text before = mark ? text_between(line->data, mark) : text_of("");
    if (mark) {
        *line = text_between(text_drop_word(&before).data, text_end(*line));
        return text_drop_word(&before);
    }
    *line = text_trim(*line);
    before = text_take_until(line, "\t");
    return line->size && text_only(before, DIGITS) ? before : text_of("");
}

static bool read_pair(struct go_bench *self, struct text *pairs)
{
    struct text number = text_take_word(pairs), unit = text_take_word(pairs);
    char *end;
    number = harness_keep(&self->harness, number);
    double value = strtod(number.data, &end);
    if (end != text_end(number) || !unit.size)
        return import_fail(self->harness.import, "'%.*s' of %.*s is no number with a unit",
                           TEXT_BRIEF(number), TEXT_BRIEF(self->running));
    for (size_t i = 0; i < COUNT_OF(standard_units); i++) {
        if (text_is(unit, standard_units[i].spelling)) {
            harness_add(&self->harness, standard_units[i].measure, text_of(standard_units[i].unit),
                        value);
            return true;
        }
    }
    harness_add_own(&self->harness, unit, unit, value);
    return true;
}

static bool read_figures(struct go_bench *self, struct text line)
{
    struct text iterations = take_iterations(&line);
    if (!iterations.size || !is_digit(text_end(iterations)[-1]))
        return true;
    if (self->harness.import->input->unterminated)
        return import_fail(self->harness.import, "the output is cut short within %.*s",
                           TEXT_BRIEF(self->running));
    harness_begin(&self->harness, self->running, self->package);
    bool was_skipped = text_is(iterations, "0");
    while (!was_skipped && (line = text_trim(line)).size)
        if (!read_pair(self, &line))
            return false;
    self->running = text_of("");
    self->awaits_figures = false;
    return true;
}

static bool fail_unfinished(struct go_bench *self, const char *cause)
{
    import_fail(self->harness.import, "%s", cause);
    return self->running.size && fail_more(self->harness.import->error, ": %.*s did not finish",
                                           TEXT_BRIEF(self->running));
}

static bool check_has_figures(struct go_bench *self)
{
    return !self->awaits_figures || fail_unfinished(self, "the figures are missing");
}

static bool check_package_ended(struct go_bench *self)
{
    return self->in_package ? fail_unfinished(self, "the output is cut short before its PASS")
                            : check_has_figures(self);
}

static bool check_no_failure(struct go_bench *self, struct text line)
{
    if (text_find(line, "--- FAIL: ") && !is_blank(line.data[0])) {
        text_take_until(&line, "--- FAIL: ");
        struct text name = text_take_word(&line);
        return import_fail(self->harness.import, "%.*s failed", TEXT_BRIEF(name));
    }
    return !(text_is(text_trim_end(line), "FAIL") || text_starts(line, "FAIL\t")) ||
           fail_unfinished(self, "go test failed");
}

static bool read_line(struct go_bench *self, struct text line)
{
    if (!check_no_failure(self, line))
        return false;
    if (text_starts(line, "goos: ")) {
        if (!check_package_ended(self))
            return false;
        self->in_package = true;
    } else if (text_skip(&line, "pkg: ")) {
        self->package = harness_keep(&self->harness, text_trim(line));
    } else if (text_is(text_trim_end(line), "PASS") || text_starts(line, "ok  ")) {
        self->in_package = false;
    }
    struct text name = take_name(&line), rest = line;
    bool begins_line = text_find(line, "\t") || text_find(line, TIME_MARK);
    if (name.size && begins_line && !check_has_figures(self))
        return false;
    if (name.size && !self->awaits_figures && (begins_line || !text_take_word(&rest).size)) {
        self->running = harness_keep(&self->harness, name);
        self->awaits_figures = begins_line; /* -v announces a benchmark on a line of its own */
    }
    return !self->awaits_figures || read_figures(self, line);
}

static struct text drop_suffix(struct text *name)
{
    struct text digits = text_drop_while(name, DIGITS);
    return text_drop(name, "-") ? digits : text_of("");
}

/* Go ends each name with GOMAXPROCS, unless that is 1. A number that not all share is part of the
 * name, or tells the settings of -cpu apart. */
static void cut_processors(struct harness *harness)
{
    struct text shared = text_of("");
    FOR_EACH (benchmark, &harness->benchmarks) {
        struct text name = benchmark->name, suffix = drop_suffix(&name);
        if (!suffix.size || text_is(suffix, "1") || (shared.size && !text_equal(suffix, shared)))
            return;
        shared = suffix;
    }
    FOR_EACH (benchmark, &harness->benchmarks)
        drop_suffix(&benchmark->name);
}

static bool read_go_bench(struct import *import)
{
    AUTO(go_bench) self = {{import}};
    for (struct text line; input_line(import->input, &line);)
        if (!read_line(&self, line))
            return false;
    cut_processors(&self.harness);
    return check_package_ended(&self) && harness_finish(&self.harness);
}

static bool resembles(struct text head)
{
    while (head.size) {
        struct text line = text_take_until(&head, "\n");
        if (text_starts(line, "--- FAIL: Benchmark") ||
            (text_starts(line, "goos: ") && text_starts(text_trim_start(head), "goarch: ")) ||
            (take_name(&line).size && text_find(line, TIME_MARK)))
            return true;
    }
    return false;
}

const struct importer go_bench_importer = {
    .name = "go-bench",
    .holds = "Results: time and memory of an operation",
    .recorded_by = "go test -bench . -benchmem -count 10 > bench.txt",
    .is_harness = true,
    .read = read_go_bench,
    .resembles = resembles,
};
