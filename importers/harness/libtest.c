/*
 * What Rust's `cargo bench` prints: a line for each benchmark, which is one repeat.
 *
 *     test tests::count_words ... bench:      14,645.34 ns/iter (+/- 20,278.11) = 286 MB/s
 *
 * What the benchmark prints can come between the dots and the outcome.
 */
#include "importers/harness/harness.h"

#define TIME_MARK " ns/iter (+/-"

struct libtest {
    struct harness harness;
    struct text target;  /* as cargo announces it */
    struct text running; /* the test that has no outcome yet */
    bool in_suite;       /* whose summary is yet to come */
};

static void libtest_free(struct libtest *self)
{
    harness_free(&self->harness);
}

static bool opens_suite(struct text line)
{
    return text_skip(&line, "running ") && text_take_while(&line, DIGITS).size &&
           (text_is(line, " tests") || text_is(line, " test"));
}

static bool check_has_outcome(const struct libtest *self)
{
    return !self->running.size ||
           import_fail(self->harness.import, "%.*s did not finish, or its line is cut short",
                       TEXT_BRIEF(self->running));
}

static bool check_suite_ended(const struct libtest *self)
{
    return check_has_outcome(self) &&
           (!self->in_suite ||
            import_fail(self->harness.import, "the output is cut short before `test result:`"));
}

static bool read_time(struct libtest *self, struct text number)
{
    struct text decimals = number;
    int64_t whole;
    double fraction = 0;
    if (!report_count(text_take_until(&decimals, "."), &whole) ||
        (decimals.size && !text_only(decimals, DIGITS)))
        return import_fail(self->harness.import, "'%.*s' of %.*s is no number", TEXT_BRIEF(number),
                           TEXT_BRIEF(self->running));
    for (size_t i = decimals.size; i-- > 0;)
        fraction = (fraction + digit_value(decimals.data[i])) / 10;
    harness_begin(&self->harness, self->running, self->target);
    harness_add(&self->harness, "wall", text_of("ns"), (double)whole + fraction);
    return true;
}

static bool read_outcome(struct libtest *self, struct text line)
{
    if (text_is(line, "FAILED"))
        return import_fail(self->harness.import, "%.*s failed", TEXT_BRIEF(self->running));
    if (text_find(line, TIME_MARK)) {
        struct text before = text_take_until(&line, TIME_MARK);
        if (!read_time(self, text_drop_word(&before)))
            return false;
    } else if (!text_is(line, "ok") && !text_starts(line, "ignored")) {
        return true;
    }
    self->running = text_of("");
    return true;
}

static bool read_line(struct libtest *self, struct text line)
{
    if (opens_suite(line)) {
        if (!check_suite_ended(self))
            return false;
        self->in_suite = true;
    } else if (text_skip(&line, "test result: ")) {
        self->in_suite = false;
        return check_has_outcome(self) &&
               (!text_find(line, "FAILED") || import_fail(self->harness.import, "a test failed"));
    } else if (!self->in_suite && text_skip(&line, "Running ")) {
        self->target = harness_keep(&self->harness, text_take_until(&line, " ("));
    } else if (text_find(line, " ...") && text_skip(&line, "test ")) {
        if (!check_has_outcome(self))
            return false;
        self->running = harness_keep(&self->harness, text_trim(text_take_until(&line, " ...")));
    }
    return !self->running.size || read_outcome(self, text_trim(line));
}

/* A job often asks cargo for colours. Each code runs from an escape to a letter. */
static struct text without_colours(struct buffer *plain, struct text line)
{
    plain->size = 0;
    while (line.size) {
        buffer_add_text(plain, text_take_until(&line, "\033"));
        text_take_while(&line, "[(;" DIGITS);
        line = text_after(line, line.size > 0);
    }
    return text_trim(buffer_text(plain));
}

static bool read_libtest(struct import *import)
{
    AUTO(libtest) self = {{import}};
    AUTO(buffer) plain = {0};
    for (struct text line; report_line(import, &line);)
        if (!read_line(&self, without_colours(&plain, line)))
            return false;
    return check_suite_ended(&self) && harness_finish(&self.harness);
}

static bool resembles(struct text head)
{
    while (head.size) {
        struct text line = text_trim(text_take_until(&head, "\n"));
        if ((text_starts(line, "test ") && text_find(line, TIME_MARK)) ||
            (opens_suite(line) && text_starts(text_trim_start(head), "test ")))
            return true;
    }
    return false;
}

const struct importer libtest_importer = {
    .name = "libtest",
    .holds = "Results: the time of an iteration",
    .recorded_by = "cargo +nightly bench > bench.txt 2>&1",
    .is_harness = true,
    .read = read_libtest,
    .resembles = resembles,
};
