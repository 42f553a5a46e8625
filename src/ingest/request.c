/* What can be asked of an ingest. */
#include "base/timestamp.h"
#include "importers/importer.h"
#include "ingest/given.h"
#include "store/names.h"

void ingest_add_options(struct ingest_request *request, struct options *options)
{
    const struct option_spec table[] = {
        {"name", "N", "the run's name (default: from its one PATH, else its time)",
         .text = &request->name},
        {"build", "B", "what was profiled, such as a commit", .text = &request->build},
        {"time", "T", "when, in ISO 8601 (default: a date that starts the name, else now)",
         .text = &request->time},
        {"tag", "K=V", "tag the run; may be repeated", .pairs = &request->tags},
        {"value", "NAME=NUMBER[UNIT]",
         "add a result, such as wall=0.21s; given again, it is a repeat",
         .pairs = &request->values},
        {"work", "N", "how much work the run did, such as requests; comparisons divide by it",
         .number = &request->work, .positive = true},
        {"binary", "FILE",
         "take a BOLT profile's source lines, or a Firefox profile's symbols, from this binary; "
         "may be repeated",
         .words = &request->binaries},
        {"from", "FORMAT", "the inputs' format (default: told from their content)",
         .text = &request->format},
        {"kind", NULL, "how it was measured, if profdb guesses wrong", .choice = &request->kind,
         .choices = metric_kind_names},
        {"replace", NULL, "replace a run of the same name", .flag = &request->replace},
        {"append", NULL, "add to a run of the same name the inputs that it lacks",
         .flag = &request->append},
        {"keep-source", NULL, "also store the inputs' bytes, for export --to source",
         .flag = &request->keep_source},
        {"archived", NULL, "pack the run's detail at once, as `archive` would",
         .flag = &request->archived},
        {"skip-bad", NULL, "leave out, with a warning, an input that cannot be read",
         .flag = &request->skip_bad},
        {"allow-empty", NULL, "store the run even if it has no records",
         .flag = &request->allow_empty},
        {"on-conflict", NULL,
         "which shape to keep of a YAML function that differs between inputs (default refuse)",
         .choice = &request->policy, .choices = conflict_policy_names},
        {0},
    };
    options_add(options, table);
}

bool ingest_check(struct context *context, const struct ingest_request *request)
{
    struct error *error = &context->error;
    const char *series = context->series;
    time_t time;
    if (request->replace && request->append)
        return fail_usage(error, "--replace and --append exclude each other");
    if (request->each && request->name && request->paths->list.count > 1)
        return fail_usage(error, "--each names each run after its PATH, so it cannot take --name");
    if (request->time && !timestamp_parse(request->time, &time))
        return fail_usage(
            error, "--time takes ISO 8601, such as 2026-11-01 or 2026-11-01T02:30:00Z, not '%s'",
            request->time);
    if (request->format && !importer_named(request->format)) {
        fail_usage(error, "unknown format '%s'; --from takes", request->format);
        for (const struct importer *const *importer = importers; *importer; importer++)
            fail_more(error, " %s%s", (*importer)->name, importer[1] ? "," : "");
        return false;
    }
    return given_check(request, error) &&
           (!request->name || name_check("run", request->name, error)) &&
           (!series || name_check("series", series, error));
}
