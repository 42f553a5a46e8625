#include "query/ops/export.h"

#include "base/compress.h"
#include "base/files.h"
#include "base/output.h"
#include "embedded.h"
#include "export/exporter.h"
#include "ingest/warnings.h"
#include "query/offsets.h"
#include "store/seal.h"

#include <sys/stat.h>

static bool write_source(struct query *query, int64_t source, FILE *stream)
{
    AUTO(rows) kept = {0};
    return query_rows(query, sql_catalog_source_content,
                      PARAMETERS({"source", value_integer(source)}), &kept) &&
           decompress_to(rows_get(&kept, 0, "content").text, stream, query->error);
}

/* Under its own name, with its number in front if an earlier source has that name too. */
static bool write_source_file(struct query *query, const char *directory,
                              const struct rows *sources, size_t row)
{
    const char *name = basename(rows_string(sources, row, "path"));
    bool taken = !strcmp(name, "-");
    for (size_t i = 0; i < row; i++)
        taken |= !strcmp(name, basename(rows_string(sources, i, "path")));
    const char *path = taken ? arena_printf(query->arena, "%s/%zu-%s", directory, row + 1, name)
                             : arena_printf(query->arena, "%s/%s", directory, name);
    AUTO(output) output = {0};
    return context_check_output(query->context, path) && output_open(&output, path, query->error) &&
           write_source(query, rows_integer(sources, row, "id"), output.stream) &&
           output_commit(&output, query->error);
}

static bool names_directory(const char *path)
{
    struct stat status;
    return path &&
           (text_ends(text_of(path), "/") || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)));
}

static bool list_kept_sources(struct query *query, struct rows *sources)
{
    FOR_EACH (run, &query->runs.list) {
        AUTO(rows) own = {0};
        if (!query_rows(query, sql_catalog_sources, PARAMETERS({"run", value_integer(run->id)}),
                        &own))
            return false;
        if (!sources->columns.count)
            *sources = rows_like(&own);
        for (size_t i = 0; i < rows_count(&own); i++) {
            if (same_string(rows_string(&own, i, "path"), GIVEN_PATH))
                continue;
            if (!rows_integer(&own, i, "kept"))
                return fail(query->error,
                            "%s: the bytes of %s were not kept: ingest it with --keep-source",
                            run->name, rows_string(&own, i, "path"));
            rows_add_row(sources, rows_row(&own, i));
        }
    }
    return rows_count(sources) || fail(query->error, "%s came from no file", query_describe(query));
}

static bool export_sources(struct query *query, const char *path)
{
    AUTO(rows) sources = {0};
    AUTO(output) output = {0};
    bool apart = names_directory(path);
    bool ok =
        list_kept_sources(query, &sources) &&
        (apart ? make_directories(path, query->error) : output_open(&output, path, query->error));
    for (size_t i = 0; ok && i < rows_count(&sources); i++)
        ok = apart ? write_source_file(query, path, &sources, i)
                   : write_source(query, rows_integer(&sources, i, "id"), output.stream);
    return ok && (apart || output_commit(&output, query->error));
}

static bool add_formats(struct error *error)
{
    fail_more(error, "; --to takes");
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        fail_more(error, " %s,", (*exporter)->name);
    return fail_more(error, " or source");
}

/* The name of a file does not choose its format, though a user may well expect it to. */
static bool check_ending(const char *path, const struct exporter *own, struct error *error)
{
    static const struct {
        const char *ending, *format;
    } endings[] = {{".pb", "pprof"},
                   {".yml", "yaml"},
                   {".proftext", "llvm-instr"},
                   {".gv", "dot"},
                   {".collapsed", "folded"}};
    struct text name = without_packing(path);
    const char *named = NULL, *dot = text_find_last(name, ".");
    for (const struct exporter *const *exporter = exporters; dot && *exporter; exporter++)
        if (text_is(text_between(dot + 1, text_end(name)), (*exporter)->name))
            named = (*exporter)->name;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(name, endings[i].ending))
            named = endings[i].format;
    /* LLVM writes both of its kinds as .proftext. */
    return !named || !strcmp(named, own->name) ||
           (own == &llvm_sample_exporter && text_ends(name, ".proftext")) ||
           fail_usage(error, "%s would get %s, the runs' own format: give --to %s, or --to %s",
                      path, own->name, named, own->name);
}

static bool check_intact(struct query *query, enum seal seal)
{
    FOR_EACH (run, &query->runs.list)
        if (!run->is_file && !store_require_intact(query->warehouse, run, seal, query->error))
            return false;
    return true;
}

static bool export_sum(struct query *query, const struct export_request *export)
{
    struct error *error = query->error;
    bool writes_offsets = !export->format || exporter_named(export->format) == &fdata_exporter;
    if ((writes_offsets && !export->force && !offsets_check_one_binary(query)) ||
        !query_choose_metric(query))
        return false;
    if (export->half_life > 0)
        runs_decay(&query->runs, export->half_life);
    AUTO_PROFILE *sum = query_sum(query, conflict_policy_for_output(export->policy));
    if (!sum || !query_finish(query))
        return false;
    if (sum->frames.count == 1 && scope_is_given(&query->request->scope))
        return fail(error, "a scope needs stacks to export, and this %s profile has none",
                    sum->header.format);
    const struct exporter *exporter = exporter_named(export->format ?: sum->header.format);
    if (!exporter)
        return fail_usage(error, "profdb does not write %s", sum->header.format) ||
               add_formats(error);
    if (!export->format && !check_ending(export->output, exporter, error))
        return false;
    note_warnings(query->context, sum, 0, "warning: ");

    AUTO(output) output = {0};
    const struct metric *metric = profile_find_metric(sum, query->metric);
    return output_open(&output, export->output, error) &&
           export_profile(exporter, sum, table_id(&sum->metrics, metric), output.stream, error) &&
           output_commit(&output, error);
}

bool export_runs(struct context *context, const struct request *request,
                 const struct export_request *export)
{
    AUTO(query) query = query_new(context, request);
    bool wants_sources = same_string(export->format, "source");
    if (export->format && !wants_sources && !exporter_named(export->format))
        return fail_usage(query.error, "unknown format '%s'", export->format) ||
               add_formats(query.error);
    if (wants_sources && scope_is_given(&request->scope))
        return fail_usage(query.error, "--to source gives back whole files, and takes no scope");
    const int policy = (int)conflict_policy_for_output(export->policy);
    return query_select(&query, (struct needs){"latest", ALL_PARTS, .ignores_settings = true,
                                               .sources = wants_sources,
                                               .takes_flawed = wants_sources, .policy = &policy}) &&
           context_check_output(context, export->output) &&
           check_intact(&query, wants_sources ? SEAL_OF_SOURCES : SEAL_OF_FIGURES) &&
           (wants_sources ? export_sources(&query, export->output) : export_sum(&query, export));
}
