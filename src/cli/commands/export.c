#include "base/compress.h"
#include "base/files.h"
#include "base/output.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/selection.h"
#include "embedded.h"
#include "export/exporter.h"

#include <sys/stat.h>

static struct {
    const char *to, *output;
    double half_life;
    int policy;
    bool force;
} settings;

static const struct option_spec options[] = {
    {"to", "FORMAT", "one of the formats above (default: the runs' own, if it is one of them)",
     .text = &settings.to},
    {"output", "FILE", "write to FILE, whole or not at all; for source, it may be a directory", 'o',
     .text = &settings.output},
    {"half-life", "DAYS",
     "halve a run's weight for every DAYS by which it is older than the newest",
     .number = &settings.half_life, .positive = true},
    {"on-conflict", NULL,
     "which shape to keep of a YAML function that differs between runs (default refuse)",
     .choice = &settings.policy, .choices = conflict_policy_names},
    {"force", NULL, "add fdata runs although their builds differ", .flag = &settings.force},
    {0},
};

static bool write_source(struct session *session, int64_t source, FILE *stream)
{
    AUTO(rows) kept = {0};
    return session_query(session, sql_catalog_source_content,
                         PARAMETERS({"source", value_integer(source)}), &kept) &&
           decompress_to(rows_get(&kept, 0, "content").text, stream, &session->error);
}

/* Under its own name, with its number in front if an earlier source has that name too. */
static bool write_source_file(struct session *session, const struct rows *sources, size_t row)
{
    const char *name = basename(rows_string(sources, row, "path"));
    bool taken = !strcmp(name, "-");
    for (size_t i = 0; i < row; i++)
        taken |= !strcmp(name, basename(rows_string(sources, i, "path")));
    const char *path =
        taken ? arena_printf(&session->arena, "%s/%zu-%s", settings.output, row + 1, name)
              : arena_printf(&session->arena, "%s/%s", settings.output, name);
    AUTO(output) output = {0};
    return session_check_output(session, path) && output_open(&output, path, &session->error) &&
           write_source(session, rows_integer(sources, row, "id"), output.stream) &&
           output_commit(&output, &session->error);
}

static bool names_directory(const char *path)
{
    struct stat status;
    return path &&
           (text_ends(text_of(path), "/") || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)));
}

static bool export_sources(struct session *session, const struct runs *runs)
{
    AUTO(rows) sources = {0};
    FOR_EACH (run, &runs->list) {
        AUTO(rows) own = {0};
        if (!session_query(session, sql_catalog_sources,
                           PARAMETERS({"run", value_integer(run->id)}), &own))
            return false;
        for (size_t i = 0; i < rows_count(&own); i++)
            if (!rows_integer(&own, i, "kept"))
                return fail(&session->error,
                            "%s: the bytes of %s were not kept: ingest it with --keep-source",
                            run->name, rows_string(&own, i, "path"));
        rows_append(&sources, &own);
    }
    AUTO(output) output = {0};
    bool apart = names_directory(settings.output);
    bool ok = apart ? make_directories(settings.output, &session->error)
                    : output_open(&output, settings.output, &session->error);
    for (size_t i = 0; ok && i < rows_count(&sources); i++)
        ok = apart ? write_source_file(session, &sources, i)
                   : write_source(session, rows_integer(&sources, i, "id"), output.stream);
    return ok && (apart || output_commit(&output, &session->error));
}

static bool check_one_build(struct session *session, const struct runs *runs)
{
    const struct run *first = NULL;
    FOR_EACH (run, &runs->list) {
        if (!run->build || !same_string(run->format, FORMAT_FDATA))
            continue;
        first = first ?: run;
        if (strcmp(run->build, first->build) != 0)
            return fail(
                &session->error,
                "%s is of build %s and %s of build %s. The offsets in fdata belong to one binary, "
                "so in a sum they would point at the wrong code. Export one build, record YAML, or "
                "give --force",
                first->name, first->build, run->name, run->build);
    }
    return true;
}

static bool fail_with_formats(struct session *session, const char *problem)
{
    session_misuse(session, "%s; --to takes", problem);
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        fail_more(&session->error, " %s,", (*exporter)->name);
    return fail_more(&session->error, " or source");
}

static bool export_sum(struct session *session, struct runs *runs)
{
    struct error *error = &session->error;
    if (!session_require_detail(session, runs) ||
        (!settings.force && !check_one_build(session, runs)))
        return false;
    if (settings.half_life > 0)
        runs_decay(runs, settings.half_life);
    AUTO_PROFILE *sum =
        store_read_sum(session->store, runs, (enum conflict_policy)settings.policy, error);
    if (!sum || !session_choose_metric(session, runs) || !session_finish(session))
        return false;
    const struct exporter *exporter = exporter_named(settings.to ?: sum->header.format);
    if (!exporter)
        return fail_with_formats(
            session, arena_printf(&session->arena, "profdb does not write %s", sum->header.format));
    say_warnings(sum, "profdb: warning: ");

    AUTO(output) output = {0};
    const struct metric *metric = profile_find_metric(sum, session->metric);
    return output_open(&output, settings.output, error) &&
           export_profile(exporter, sum, table_id(&sum->metrics, metric), output.stream, error) &&
           output_commit(&output, error);
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    bool wants_sources = same_string(settings.to, "source");
    struct selection selection = {session_operand(session, 0, "latest"), &runs,
                                  .keep_sources = wants_sources, .policy = &settings.policy};
    if (settings.to && !wants_sources && !exporter_named(settings.to))
        return fail_with_formats(session,
                                 arena_printf(&session->arena, "unknown format '%s'", settings.to));
    return session_check_output(session, settings.output) &&
           select_to_read(session, &selection, 1) &&
           (wants_sources ? export_sources(session, &runs) : export_sum(session, &runs));
}

const struct command export_command = {
    .name = "export",
    .operands = "[RUNS]",
    .summary = "Write the sum of runs as a profile",
    .details = "Weighted counts are rounded once, after adding. Without RUNS, the latest.\n"
               "\n"
               "  fdata, yaml        BOLT's profiles, from runs of that format\n"
               "  pprof              for go tool pprof\n"
               "  callgrind          for KCachegrind and callgrind_annotate\n"
               "  folded             stacks for flame graphs, from runs with a call tree\n"
               "  dot                the hot part of the call graph, for Graphviz\n"
               "  symbol-order       for lld's --symbol-ordering-file\n"
               "  call-graph-order   for lld's --call-graph-ordering-file\n"
               "  function-order     for llvm-bolt's --function-order\n"
               "  source             the bytes that ingest --keep-source kept\n",
    .examples = "profdb export latest -o merged.fdata\n"
                "profdb export 'latest~6..latest' --half-life 3 --on-conflict newest -o week.yaml\n"
                "profdb export --to pprof -o latest.pb.gz\n"
                "profdb export 2026-11-01 --to source -o originals/\n",
    .most_operands = 1,
    .shared = WITH_SERIES | WITH_METRIC,
    .options = options,
    .run = run,
};
