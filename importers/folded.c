/* Folded stacks, as flame graphs are drawn from: root;caller;leaf COUNT */
#include "importers/common/stacks.h"

static bool split_line(struct text *line, int64_t *count)
{
    /* Files joined by cat keep their byte-order marks. */
    while (text_skip(line, "\uFEFF") || text_take_while(line, " \t\r").size)
        continue;
    return text_to_count(text_drop_word(line), count) && (*line = text_trim(*line)).size;
}

static bool read_folded(struct import *import)
{
    struct profile *profile = import->profile;
    AUTO(tree_path) path = {0};
    record_begin(import, "samples");
    uint32_t metric = profile_metric(profile, "samples", "count", KIND_SAMPLED);
    for (struct text line; report_line(import, &line);) {
        int64_t count;
        uint32_t function, frame = 0;
        if (!report_check_line_end(import, line))
            return false;
        if (!split_line(&line, &count))
            return import_fail(
                import, "a folded stack must end in a space and a whole number up to 2^63-1");
        for (size_t depth = 0; line.size; depth++)
            if (!record_function(import,
                                 (struct named_function){.symbol = text_take_until(&line, ";")},
                                 &function) ||
                !tree_path_add(import, &path, depth, function, &frame))
                return false;
        profile_add_cost(profile, OF_FRAME, (struct cost){{frame, metric}, count, UNKNOWN});
        profile_add_total(profile, metric, count, count);
        if (!import_check(import))
            return false;
    }
    report_doubt_end(import);
    stacks_finish(import, true);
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
    for (int64_t count; (head = text_trim_start(head)).size;) {
        struct text line = text_take_until(&head, "\n");
        if (!split_line(&line, &count))
            return false;
        if (has_caller(line))
            return true;
    }
    return false;
}

const struct importer folded_importer = {
    .name = "folded",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_folded,
};
