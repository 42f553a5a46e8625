/* The table of formats, and telling them apart. */
#include "base/bounds.h"
#include "importers/importer.h"

enum { FIRST_LOOK = 64 * 1024 };

/* Reports with a title or key of their own come first: the output around them can look like
 * anything. Harnesses come last, since a profile amid their output is still a profile. */
const struct importer *const importers[] = {
    &jfr_importer,
    &pprof_importer,
    &pstats_importer,
    &massif_importer,
    &dhat_importer,
    &heaptrack_importer,
    &firefox_importer,
    &trace_event_importer,
    &speedscope_importer,
    &v8_importer,
    &swipl_importer,
    &ghc_importer,
    &jruby_importer,
    &truffle_sampler_importer,
    &truffle_tracer_importer,
    &truffle_log_importer,
    &gprof_importer,
    &llvm_instr_importer,
    &llvm_sample_importer,
    &callgrind_importer,
    &call_graph_importer,
    &perf_importer,
    &fdata_importer,
    &yaml_importer,
    &folded_importer,
    &go_bench_importer,
    &google_benchmark_importer,
    &hyperfine_importer,
    &pytest_benchmark_importer,
    &jmh_importer,
    &libtest_importer,
    &gnu_time_importer,
    NULL,
};

const struct importer *importer_named(const char *name)
{
    const struct importer *const *importer = importers;
    while (*importer && !same_string((*importer)->name, name))
        importer++;
    return *importer;
}

static void explain_unknown(struct text head, bool whole, struct error *error)
{
    fail(error, "not a profile in a format that profdb reads (");
    for (const struct importer *const *importer = importers; *importer; importer++)
        fail_more(error, "%s%s", (*importer)->name, importer[1] ? ", " : ")");
    error->line = 1;
    struct text rest = text_trim_start(head);
    if (text_take_while(&rest, "[{(").size > LIMIT_NESTING)
        fail_more(error, ", and nested deeper than the limit of %d levels", LIMIT_NESTING);
    else if (!whole && !memchr(head.data, '\n', head.size))
        fail_more(error, ", and longer than the limit of %d MiB for a line", LIMIT_LINE_MIB);
    else if (!whole)
        fail_more(error, "; the limit for output before a report is %d MiB", LIMIT_PREAMBLE_MIB);
}

static const struct importer *last_resort(struct text head, bool whole, struct error *error)
{
    for (const struct importer *const *importer = importers; whole && *importer; importer++)
        if ((*importer)->resembles && (*importer)->resembles(head))
            return *importer;
    explain_unknown(head, whole, error);
    return NULL;
}

const struct importer *importer_for(struct input *input, struct error *error)
{
    /* A report may follow any amount of a program's own output, so look ever further. */
    for (size_t size = FIRST_LOOK;; size *= 32) {
        struct text head = input_peek(input, size);
        for (const struct importer *const *importer = importers; *importer; importer++)
            if ((*importer)->sniff && (*importer)->sniff(head))
                return *importer;
        if (!input->stream || size >= LIMIT_PREAMBLE_MIB * MEBIBYTE)
            return last_resort(head, !input->stream, error);
    }
}

const struct importer *importer_beside(const struct importer *named, struct input *input)
{
    struct error unknown = {0};
    const struct importer *found = importer_for(input, &unknown);
    if (!found || found->is_harness == named->is_harness)
        return named;
    /* A harness may print its figures after a long profile. */
    struct text head = input_peek(input, named->is_harness ? LIMIT_PREAMBLE_MIB * MEBIBYTE : 0);
    return (named->sniff ?: named->resembles)(head) ? named : found;
}

/* The formats that come after fdata in the table could claim fdata that is damaged. */
static bool check_may_be_fdata(struct text head, struct error *error)
{
    for (const struct importer *const *importer = importers; *importer != &fdata_importer;
         importer++)
        if ((*importer)->sniff(head))
            return fail(
                error,
                "merge reads only BOLT's and LLVM's profiles, and this one is %s: add up "
                "such files with `profdb export FOLDER --to FORMAT`, or `profdb ingest FILE...`",
                (*importer)->name);
    return true;
}

const struct importer *importer_for_merge(struct input *input, struct error *error)
{
    static const struct importer *const mergeable[] = {&llvm_instr_importer, &llvm_sample_importer,
                                                       &yaml_importer};
    struct text head = input_peek(input, FIRST_LOOK);
    for (size_t i = 0; i < COUNT_OF(mergeable); i++)
        if (mergeable[i]->sniff(head))
            return mergeable[i];
    return fdata_importer.sniff(head) || check_may_be_fdata(head, error) ? &fdata_importer : NULL;
}
