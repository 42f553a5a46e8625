#include "ingest/import_runs.h"

#include "base/timestamp.h"
#include "embedded.h"
#include "importers/importer.h"
#include "store/archive.h"
#include "store/foreign.h"
#include "store/names.h"
#include "store/seal.h"
#include "store/select.h"

struct transfer {
    struct context *context;
    const struct import_request *request;
    struct error *error;
    struct store *theirs, *ours;
    struct runs chosen, taken; /* both of theirs */
    size_t replaced;
};

static void transfer_free(struct transfer *self)
{
    store_close(self->theirs);
    store_close(self->ours);
    runs_free(&self->chosen);
    runs_free(&self->taken);
}

/* A query of their warehouse, and the statement that gives one of its rows to ours. */
struct carrier {
    const char *read, *write;
};

/* What a run has besides its profile. */
static const struct carrier belongings[] = {
    {sql_import_their_state, sql_import_add_state},
    {sql_import_their_tags, sql_write_tag},
    {sql_import_their_sources, sql_write_source},
    {sql_import_their_warnings, sql_write_warning},
    {sql_import_their_results, sql_import_add_results},
    {sql_import_their_acceptances, sql_import_add_acceptances},
    {sql_import_their_sets, sql_import_add_sets},
    {sql_import_their_pruned_calls, sql_import_add_pruned_calls},
    {sql_import_their_nesting, sql_import_add_nesting}, /* which a pruned profile cannot tell */
};

static bool carry(struct transfer *self, struct carrier carrier, const struct parameter *theirs,
                  const struct parameter *ours)
{
    AUTO(rows) rows = {0};
    if (!store_query(self->theirs, carrier.read, theirs, &rows, self->error))
        return fail_in(self->error, self->request->path);
    AUTO_FREE struct parameter *cells = allocate(rows.columns.count + 1, sizeof *cells);
    for (size_t row = 0; row < rows_count(&rows); row++) {
        for (size_t i = 0; i < rows.columns.count; i++)
            cells[i] = (struct parameter){rows.columns.items[i], rows_row(&rows, row)[i]};
        AUTO_FREE struct parameter *all = parameters_join(cells, ours);
        if (!store_query(self->ours, carrier.write, all, NULL, self->error))
            return false;
    }
    return true;
}

static bool choose(struct transfer *self)
{
    const char *runs = self->request->runs;
    return runs ? store_select_all(self->theirs, runs, (struct select_options){.any_series = true},
                                   &self->chosen, self->error)
                : store_list_runs(self->theirs, NULL, NULL, &self->chosen, self->error);
}

static bool check_run(struct transfer *self, const struct run *run)
{
    struct error cause = {0};
    time_t taken;
    if (!run->series || !run->name || !run->taken_at || !timestamp_parse(run->taken_at, &taken))
        return fail(self->error, "the file is damaged: a run has no name or no time");
    if (!name_check("series", run->series, &cause) || !name_check("run", run->name, &cause))
        return fail(self->error, "%s", cause.cause);
    if (timestamp_is_far_ahead(taken))
        return fail(self->error,
                    "%s/%s is dated %s, more than a week ahead, and so would stay the latest: "
                    "correct the clock, or leave the run out",
                    run->series, run->name, run->taken_at);
    return store_require_intact(self->theirs, run, SEAL_OF_FIGURES, self->error) &&
           store_require_intact(self->theirs, run, SEAL_OF_SOURCES, self->error);
}

/* Seals that were taken only now say nothing of earlier damage. */
static bool check_tables(struct transfer *self)
{
    AUTO(rows) problems = {0};
    if (!store_expect_archived(self->theirs, value_null(), self->error) ||
        !store_query(self->theirs, query_verify, NULL, &problems, self->error))
        return false;
    for (size_t row = 0; row < rows_count(&problems); row++) {
        const struct run *run = runs_find(&self->chosen, rows_integer(&problems, row, "run_id"));
        if (run)
            return fail(self->error, "%s/%s is damaged: %s", run->series, run->name,
                        rows_string(&problems, row, "problem"));
    }
    return true;
}

static bool open_theirs(struct transfer *self)
{
    bool was_older;
    self->theirs = store_open_foreign(self->context, self->request->path, &was_older);
    if (!self->theirs)
        return false;
    bool ok = choose(self);
    FOR_EACH (run, &self->chosen.list)
        ok = ok && check_run(self, run);
    return (ok && (!was_older || check_tables(self))) || fail_in(self->error, self->request->path);
}

static bool bring_settings(struct transfer *self, const char *their_series, const char *our_series)
{
    AUTO(rows) known = {0};
    const struct parameter *ours = PARAMETERS({"our_series", value_text(our_series)});
    return store_query(self->ours, sql_import_knows_series, ours, &known, self->error) &&
           (rows_count(&known) ||
            carry(self, (struct carrier){query_settings, sql_import_add_settings},
                  PARAMETERS({"series", value_text(their_series)}), ours));
}

static bool check_units_of_results(struct transfer *self, int64_t their_run, int64_t our_run)
{
    AUTO(rows) units = {0};
    bool ok = store_query(self->theirs, sql_import_units_of_results,
                          PARAMETERS({"run", value_integer(their_run)}), &units, self->error);
    for (size_t row = 0; ok && row < rows_count(&units); row++)
        ok = store_check_result(self->ours, our_run,
                                &(struct result){.benchmark = rows_string(&units, row, "benchmark"),
                                                 .measure = rows_string(&units, row, "measure"),
                                                 .unit = rows_string(&units, row, "unit")},
                                self->error);
    return ok;
}

/* Writing a profile also writes the traits of its format, which hold for our runs too. */
static bool settle_traits(struct header *header, struct error *error)
{
    const struct importer *importer = importer_named(header->format);
    if (importer && importer->traits.places != header->traits.places)
        return fail(error, "the file is damaged: it is wrong about the format %s", header->format);
    if (importer)
        header->traits = importer->traits;
    return true;
}

static bool copy_profile(struct transfer *self, const struct run *their_run, struct run *run)
{
    AUTO(runs) one = {0};
    AUTO_PROFILE *profile = store_read_run(self->theirs, their_run->id, ALL_PARTS, self->error);
    if (!profile || !settle_traits(&profile->header, self->error))
        return fail_in(self->error, self->request->path);
    profile_settle(profile);
    if (!store_write_run(self->ours, run, profile, ALL_PARTS, self->error))
        return false;
    if (their_run->has_detail)
        return true;
    run->detail_seal = 0;
    runs_add(&one, (struct run){.id = run->id});
    return store_query(self->ours, sql_edit_delete_detail, PARAMETERS({"runs", runs_ids(&one)}),
                       NULL, self->error);
}

static bool copy_run(struct transfer *self, const struct run *their_run, struct run *run)
{
    bool is_archived;
    if (!copy_profile(self, their_run, run) ||
        !check_units_of_results(self, their_run->id, run->id))
        return false;
    const struct parameter *theirs = PARAMETERS({"run", value_integer(their_run->id)});
    const struct parameter *ours = PARAMETERS({"run", value_integer(run->id)});
    bool ok = store_query(self->ours, sql_import_clear_nesting, ours, NULL, self->error);
    for (size_t i = 0; ok && i < COUNT_OF(belongings); i++)
        ok = carry(self, belongings[i], theirs, ours);
    return ok && store_seal_written_run(self->ours, run, self->error) &&
           store_any_archived(self->theirs, value_integer(their_run->id), &is_archived,
                              self->error) &&
           (!is_archived || store_archive_run(self->ours, run->id, self->error));
}

/* Sets the run's id if we have one of its name, and then tells whether that is the same run. */
static bool find_namesake(struct transfer *self, int64_t their_run, struct run *run, bool *is_same)
{
    AUTO(rows) found = {0};
    AUTO(rows) ours = {0};
    AUTO(rows) theirs = {0};
    if (!store_query(
            self->ours, sql_import_find,
            PARAMETERS({"series", value_text(run->series)}, {"name", value_text(run->name)}),
            &found, self->error))
        return false;
    run->id = rows_integer(&found, 0, "id");
    if (!run->id)
        return true;
    if (!store_query(self->ours, sql_import_fingerprint,
                     PARAMETERS({"run", value_integer(run->id)}), &ours, self->error) ||
        !store_query(self->theirs, sql_import_fingerprint,
                     PARAMETERS({"run", value_integer(their_run)}), &theirs, self->error))
        return false;
    *is_same =
        same_string(rows_string(&ours, 0, "fingerprint"), rows_string(&theirs, 0, "fingerprint"));
    return true;
}

/* As with ingest, a run that is replaced stays in its sets. */
static bool make_room(struct transfer *self, const struct run *run, bool is_same)
{
    const struct parameter *old = PARAMETERS({"run", value_integer(run->id)});
    if (!self->request->replace)
        return fail(self->error,
                    "the run %s/%s exists, with other inputs, another build or another time: give "
                    "--prefix, --replace, or RUNS that leave it out",
                    run->series, run->name);
    self->replaced++;
    return store_query(self->ours, sql_edit_delete_provenance, old, NULL, self->error) &&
           (is_same ||
            store_query(self->ours, sql_edit_delete_acceptances, old, NULL, self->error));
}

static bool take_run(struct transfer *self, const struct run *their_run)
{
    AUTO(buffer) series = {0};
    buffer_printf(&series, "%s%s", self->request->prefix ?: "", their_run->series);
    struct run run = {.series = buffer_string(&series),
                      .name = their_run->name,
                      .build = their_run->build,
                      .taken_at = their_run->taken_at};
    bool is_same = false;
    if (!name_check("series", run.series, self->error) ||
        !find_namesake(self, their_run->id, &run, &is_same))
        return false;
    if (is_same && !self->request->replace)
        return true;
    runs_add(&self->taken, *their_run);
    return (run.id ? make_room(self, &run, is_same)
                   : bring_settings(self, their_run->series, run.series)) &&
           copy_run(self, their_run, &run);
}

/* A baseline that has moved on since the last import must not become the sum of old and new. */
static bool follow_sets(struct transfer *self)
{
    return carry(self, (struct carrier){sql_import_their_outsiders, sql_import_drop_outsiders},
                 PARAMETERS({"runs", runs_ids(&self->taken)}),
                 PARAMETERS({"prefix", value_text(self->request->prefix ?: "")}));
}

static void report(const struct transfer *self)
{
    size_t taken = self->taken.list.count, held = self->chosen.list.count - taken;
    AUTO(buffer) line = {0};
    buffer_printf(&line, "imported %zu run%s", taken, plural(taken));
    if (self->replaced)
        buffer_printf(&line, ", %zu in place of a namesake", self->replaced);
    if (held)
        buffer_printf(&line, "; %zu %s here already", held, held == 1 ? "was" : "were");
    note(self->context, "%s", buffer_string(&line));
}

bool import_runs(struct context *context, const struct import_request *request)
{
    AUTO(transfer) self = {context, request, &context->error};
    const char *sample = arena_printf(&context->arena, "%sSERIES", request->prefix ?: "");
    if (!name_check("series", sample, self.error) || !open_theirs(&self))
        return false;
    self.ours = store_open(context, STORE_CREATE);
    bool ok = self.ours;
    FOR_EACH (run, &self.chosen.list)
        ok = ok && take_run(&self, run);
    if (!ok || !follow_sets(&self) || !store_finish(self.ours, self.error))
        return false;
    report(&self);
    return true;
}
