/* Folded stacks, as flame graphs are drawn from: root;caller;leaf COUNT */
#include "base/hash.h"
#include "importers/folded/austin.h"
#include "importers/folded/counts.h"
#include "profile/symbol.h"

/* The same few frames make up all stacks, so each is parsed once. */
struct known_frame {
    XXH128_hash_t key; /* of its text */
    struct stack_entry entry;
};

struct folded {
    TABLE(struct known_frame) known_frames;
    struct stack stack;
    struct folded_counts counts;
    struct austin austin;
    int64_t first_line; /* that has a stack */
    bool has_single_count;
};

static void folded_free(struct folded *folded)
{
    table_free(&folded->known_frames);
    stack_free(&folded->stack);
    folded_counts_free(&folded->counts);
}

/* Files joined by cat keep their byte-order marks. */
static struct text without_margin(struct text line)
{
    while (text_skip(&line, "\uFEFF") || text_take_while(&line, " \t\r").size)
        continue;
    return line;
}

/* Leaves the stack in `line`. py-spy writes a sample that has no frame as a space and a count. */
static bool split_line(struct text *line, struct folded_count *count)
{
    bool has_space = text_find(*line, " ");
    *line = without_margin(*line);
    return folded_parse_count(text_drop_word(line), count) &&
           ((*line = text_trim(*line)).size || has_space);
}

/* A frame can start with # too, as Ruby's #<Class:Job> does. */
static bool is_comment(struct text line)
{
    line = without_margin(line);
    return text_starts(line, "# ") ||
           (text_starts(line, "#") && !text_starts(line, "#<") && !text_find(line, ";"));
}

static bool parse_frame(struct import *import, struct text text, struct stack_entry *entry)
{
    struct frame_text frame = frame_text_parse(text);
    struct named_function named = {frame.function, .module = frame.file, .file = frame.file};
    entry->inlined = frame.inlined;
    return record_function(import, named, &entry->function) &&
           (!frame.line ||
            record_span(import, frame.file, (struct span_key){.line = frame.line}, &entry->span));
}

static bool push_frame(struct import *import, struct folded *folded, struct text text)
{
    struct known_frame *known = table_intern(
        &folded->known_frames, (struct known_frame){XXH3_128bits(text.data, text.size)});
    return (known->entry.function || parse_frame(import, text, &known->entry)) &&
           stack_push(import, &folded->stack, known->entry);
}

/* Gives the frame of the leaf. */
static bool read_stack(struct import *import, struct folded *folded, struct text text,
                       uint32_t thread, uint32_t *frame)
{
    text_drop(&text, ";");
    for (const char *last; (last = memrchr(text.data, ';', text.size));
         text = text_between(text.data, last))
        if (!push_frame(import, folded, text_between(last + 1, text_end(text))))
            return false;
    if (text.size && !push_frame(import, folded, text))
        return false;
    *frame = stack_take_frame(import, &folded->stack, thread);
    return true;
}

static bool read_austin_sample(struct import *import, struct folded *folded, struct text line)
{
    uint32_t thread, frame;
    struct text figures = text_drop_word(&line), stack = text_trim(without_margin(line));
    return import_name(import, austin_take_thread(&stack), &thread) &&
           read_stack(import, folded, stack, thread, &frame) &&
           austin_add_sample(import, &folded->austin, frame, figures);
}

static bool read_counted_stack(struct import *import, struct folded *folded, struct text line)
{
    uint32_t frame;
    struct folded_count count;
    if (!split_line(&line, &count))
        return import_fail(import,
                           "a folded stack must end in a space and a number from 0 to 2^63-1");
    if (!read_stack(import, folded, line, 0, &frame))
        return false;
    folded_counts_add(import->profile, &folded->counts, frame, count);
    folded->first_line = folded->first_line ?: import->input->line;
    folded->has_single_count =
        folded->has_single_count || !folded_parse_count(text_drop_word(&line), &count);
    return true;
}

static bool read_line(struct import *import, struct folded *folded, struct text line)
{
    if (!report_check_line_end(import, line))
        return false;
    if (is_comment(line))
        return austin_read_comment(import, &folded->austin, text_after(without_margin(line), 1));
    return (folded->austin.mode ? read_austin_sample : read_counted_stack)(import, folded, line) &&
           import_check(import);
}

static bool read_folded(struct import *import)
{
    AUTO(folded) folded = {0};
    record_begin(import, "samples");
    for (struct text line; report_line(import, &line);)
        if (!read_line(import, &folded, line))
            return false;
    if (folded.first_line && !folded.has_single_count) {
        import_fail(import, "every stack has two counts, as difffolded.pl writes: give the two "
                            "profiles to `diff` instead. If the first number is part of a name, "
                            "put a semicolon after it");
        import->error->line = folded.first_line;
        return false;
    }
    report_doubt_end(import);
    if (!folded.austin.mode)
        folded_counts_record(import, &folded.counts);
    folded_counts_free(&folded.counts); /* what follows takes the most memory */
    folded.counts = (struct folded_counts){0};
    stacks_finish(import, true);
    /* Every folded profile has this metric, if only as unknown, so that files which count in
     * different units are refused together and not taken for profiles of different kinds. */
    profile_metric(import->profile, "samples", "count", KIND_SAMPLED);
    return true;
}

/* Prose has a space after its semicolons. */
static bool has_caller(struct text stack)
{
    return text_take_until(&stack, ";").size && stack.size && !text_starts(stack, " ");
}

/* The lines of many a log end in a number too, so it takes a stack of two frames to tell. */
static bool sniff(struct text head)
{
    for (struct folded_count count; head.size;) {
        struct text line = text_trim_end(text_take_until(&head, "\n"));
        if (text_starts(line, "# austin: "))
            return true;
        if (!line.size || is_comment(line))
            continue;
        if (!split_line(&line, &count))
            return false;
        if (has_caller(line))
            return true;
    }
    return false;
}

/* A name has spaces only in or after its parameters. Neither prose nor a number is one. */
static bool is_name(struct text frame)
{
    struct text start = text_take_until(&frame, "(");
    start = text_take_until(&start, "<");
    return !text_find(start, " ") && !text_find(start, "\t") && !text_ends(start, ":") &&
           (!start.size || !text_only(start, DIGITS "+-.,:"));
}

/* Stacks of one frame each. A lone "error 404" is more likely a message. */
static bool resembles(struct text head)
{
    struct text first = {0};
    bool is_likely = false;
    for (struct folded_count count; head.size;) {
        struct text line = text_trim_end(text_take_until(&head, "\n"));
        if (!line.size || is_comment(line))
            continue;
        if (!split_line(&line, &count))
            return false;
        bool has_file = frame_text_parse(line).file.size;
        if (!has_file && !is_name(line))
            return false;
        first = first.size ? first : line;
        is_likely |= has_file || !text_equal(line, first);
    }
    return is_likely;
}

const struct importer folded_importer = {
    .name = "folded",
    .holds = "Stacks, each with one count",
    .recorded_by = "py-spy record -f raw -o prog.folded -- python prog.py",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_folded,
    .resembles = resembles,
};
