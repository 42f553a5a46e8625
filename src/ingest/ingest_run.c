#include "ingest/ingest_run.h"

#include "base/timestamp.h"
#include "embedded.h"
#include "profile/periods.h"
#include "store/archive.h"
#include "store/names.h"
#include "store/seal.h"
#include "store/sums.h"

#include <sys/param.h>

bool ingest_held_inputs(struct store *store, const struct run *run, struct input_files *sources,
                        struct error *error)
{
    AUTO(runs) found = {0};
    if (run->name && !store_list_runs(store, run->series, run->name, &found, error))
        return false;
    return !found.list.count || store_read_sources(store, found.list.items[0].id, sources, error);
}

/* The retry of an ingest without a name comes at another time, so it is known by its bytes. */
static bool find_by_sources(struct store *store, struct run *run, const struct input_files *sources,
                            struct arena *arena, struct error *error)
{
    AUTO(rows) candidates = {0};
    if (sources->list.count &&
        !store_query(
            store, sql_catalog_runs_with_source,
            PARAMETERS({"series", value_text(run->series)}, {"build", value_text(run->build)},
                       {"taken_at", value_text(run->taken_at)},
                       {"digest", value_text(sources->list.items[0].receipt.on_disk.digest)}),
            &candidates, error))
        return false;
    for (size_t i = 0; i < rows_count(&candidates) && !run->name; i++) {
        AUTO(input_files) held = {0};
        if (!store_read_sources(store, rows_integer(&candidates, i, "id"), &held, error))
            return false;
        if (input_files_equal(&held, sources))
            run->name = arena_string(arena, rows_string(&candidates, i, "name"));
    }
    return true;
}

/* Two ingests within one second get two names. A time that was given is a name like any other. */
static bool name_by_time(struct store *store, struct run *run, const char *now, struct arena *arena,
                         struct error *error)
{
    run->name = run->taken_at ?: now;
    for (int copy = 2; !run->taken_at; copy++) {
        AUTO(runs) found = {0};
        if (!store_list_runs(store, run->series, run->name, &found, error))
            return false;
        if (!found.list.count)
            break;
        run->name = arena_printf(arena, "%s-%d", now, copy);
    }
    return true;
}

/* The sum takes the noisier kind, so an append can undo a --kind, or have its own undone. */
static void warn_of_other_kind(const struct profile *stored, struct profile *profile,
                               const char *metric)
{
    const struct metric *old = metric ? profile_find_metric(stored, metric) : NULL;
    const struct metric *added = old ? profile_find_metric(profile, metric) : NULL;
    if (added && added->kind != old->kind)
        profile_warn(profile, 0,
                     "the run is %s and these inputs are %s, so it now counts as %s: if that is "
                     "wrong, ingest all its inputs again with --replace and --kind",
                     metric_kind_names[old->kind], metric_kind_names[added->kind],
                     metric_kind_names[MAX(old->kind, added->kind)]);
}

/* The lines of a run are those of one binary. */
static bool check_lines(const struct profile *stored, struct profile *profile, const char *name,
                        struct error *error)
{
    bool had_lines = stored->place_spans.count, brings_lines = profile->place_spans.count;
    if (profile_is_empty(stored) || profile_is_empty(profile) || (!had_lines && !brings_lines))
        return true;
    const char *had = header_build_id(&stored->header),
               *brought = header_build_id(&profile->header);
    /* Offsets have a build id only from --binary. */
    if (!same_string(had, brought) && ((had && brought) || stored->shapes.count))
        return fail(error,
                    "cannot append to %s: these inputs have another build id, and the lines of a "
                    "run are those of one binary",
                    name);
    if (had_lines != brings_lines)
        profile_warn(profile, 0,
                     "%s read without --binary, so some places may have no line: to give them one, "
                     "ingest all the run's inputs again with --replace and --binary",
                     had_lines ? "these inputs were" : "the run was");
    return true;
}

/* Where neither a build nor a build id vouches for them, the records tell, as they do of two runs.
 */
static bool check_same_code(const struct run *old, struct profile *stored, struct profile *added,
                            struct error *error)
{
    if (old->places != PLACES_ARE_OFFSETS || added->header.traits.places != PLACES_ARE_OFFSETS)
        return true;
    AUTO(context) context = {0};
    AUTO(runs) both = {0};
    AUTO(rows) others = {0};
    AUTO_STORE *store = store_open_temporary(&context);
    if (!store)
        return fail(error, "%s", context.error.cause);
    profile_settle(stored);
    for (int i = 0; i < 2; i++) {
        struct run run = {.series = old->series,
                          .name = i ? "added" : "stored",
                          .taken_at = old->taken_at,
                          .weight = 1};
        if (!store_write_run(store, &run, i ? added : stored, PART_CALLS | PART_PLACES, error))
            return false;
        runs_add(&both, run);
    }
    return store_query_sums(store, (struct sums){&both, NULL, value_null()}, query_other_code, NULL,
                            &others, error) &&
           (!rows_count(&others) ||
            fail(
                error,
                "cannot append to %s: %.200s is hot in both, at other offsets, so these inputs are "
                "of another binary. Make a run of each binary, or if they are one, name it with "
                "--build",
                old->name, rows_string(&others, 0, "function")));
}

/* Without its digest, an input could come again in another packing and count twice. */
static bool check_inputs_known(struct store *store, const struct run *run, struct error *error)
{
    AUTO(input_files) held = {0};
    if (!store_read_sources(store, run->id, &held, error))
        return false;
    FOR_EACH (input, &held.list)
        if (!input->receipt.decoded.digest[0])
            return fail(error,
                        "cannot append to %s, which has no digest of what %s held: ingest all its "
                        "inputs again with --replace",
                        run->name, input->path);
    return true;
}

static bool append(struct store *store, const struct admission *admission, const struct run *old,
                   struct profile **profile, struct error *error)
{
    const char *build = admission->run.build;
    if (old->flaw)
        return fail(error,
                    "cannot append to %s, because %s: ingest all its inputs again with --replace",
                    old->name, old->flaw);
    if (!old->has_detail)
        return fail(
            error,
            "cannot append to %s: `prune --detail-only` dropped its blocks, edges and frames",
            old->name);
    if (build && old->build && strcmp(build, old->build) != 0 && old->places == PLACES_ARE_OFFSETS)
        return fail(error,
                    "cannot append build %s to %s, which is of build %s: the offsets in %s "
                    "belong to one binary",
                    build, old->name, old->build, old->format);
    if (!check_inputs_known(store, old, error) || !store_restore_run(store, old->id, error) ||
        !store_require_intact(store, old, SEAL_OF_FIGURES, error) ||
        !store_require_intact(store, old, SEAL_OF_SOURCES, error))
        return false;
    AUTO(sum) sum = {.policy = admission->policy};
    AUTO_PROFILE *stored = store_read_run(store, old->id, ALL_PARTS, error);
    if (!stored || !header_check_events(&stored->header, &(*profile)->header, error) ||
        !check_lines(stored, *profile, old->name, error) ||
        (!build && !check_same_code(old, stored, *profile, error)))
        return false;
    warn_of_other_kind(stored, *profile, old->metric);
    if (!sum_add(&sum, profile_take(&stored), NULL, error) ||
        !sum_add(&sum, profile_take(profile), NULL, error))
        return false;
    *profile = sum_finish(&sum, error);
    if (*profile)
        periods_choose_metric(*profile);
    return *profile;
}

/* The same bytes under another build are most often a profile that the job failed to record anew.
 */
static bool check_is_retry(struct store *store, const struct admission *admission,
                           const struct run *old, struct error *error)
{
    const char *build = admission->run.build, *other = NULL;
    for (size_t i = 0; i < admission->tag_count; i++) {
        AUTO(rows) found = {0};
        if (!store_query(store, sql_catalog_has_tag,
                         PARAMETERS({"run", value_integer(old->id)},
                                    {"tag", value_text(admission->tags[i])}),
                         &found, error))
            return false;
        other = rows_count(&found) ? other : admission->tags[i];
    }
    bool is_other_build = build && !same_string(build, old->build);
    return (!is_other_build && !other) ||
           fail(error,
                "the run %s/%s has these bytes already, but not the %s %s: record the profile "
                "again, or change the run with `profdb tag` or --replace",
                old->series, old->name, is_other_build ? "build" : "tag",
                is_other_build ? build : other);
}

/* Decides what becomes of a run that has the name already. */
static bool meet(struct store *store, struct admission *admission, const struct run *old,
                 struct profile **profile, const struct input_files *sources, struct error *error)
{
    AUTO(input_files) held = {0};
    const struct parameter *run = PARAMETERS({"run", value_integer(old->id)});
    if (!store_read_sources(store, old->id, &held, error))
        return false;
    bool is_same = admission->if_present == PRESENT_APPEND ? !sources->list.count
                                                           : input_files_equal(&held, sources);
    if (admission->if_present == PRESENT_REPLACE) {
        admission->outcome = ADMITTED_REPLACED;
        return store_query(store, sql_edit_delete_provenance, run, NULL, error) &&
               (is_same || store_query(store, sql_edit_delete_acceptances, run, NULL, error));
    }
    admission->outcome = is_same ? ADMITTED_ALREADY : ADMITTED_APPENDED;
    if (is_same)
        return check_is_retry(store, admission, old, error);
    if (admission->if_present == PRESENT_APPEND)
        return append(store, admission, old, profile, error) &&
               store_query(store, sql_edit_delete_acceptances, run, NULL, error);
    return fail(error,
                "the run %s/%s exists, and was read from other bytes: give --replace, --append or "
                "another --name",
                old->series, old->name);
}

static bool write_run(struct store *store, struct admission *admission,
                      const struct profile *profile, const struct input_files *sources,
                      struct error *error)
{
    struct run *run = &admission->run;
    AUTO(rows) settings = {0};
    if (!store_query(store, query_settings, PARAMETERS({"series", value_text(run->series)}),
                     &settings, error))
        return false;
    AUTO(rows) setting = rows_where(&settings, "key", "archived");
    bool archived = admission->archived || (rows_count(&setting) &&
                                            same_string(rows_string(&setting, 0, "value"), "true"));
    return store_write_run(store, run, profile, ALL_PARTS | (archived ? PACKED_STACKS : 0),
                           error) &&
           store_write_provenance(store, run->id, sources, admission->tags, admission->tag_count,
                                  error) &&
           store_seal_written_run(store, run, error) &&
           (!archived || store_archive_run(store, run->id, error));
}

bool ingest_run(struct store *store, struct admission *admission, struct profile **profile,
                const struct input_files *sources, struct arena *arena, struct error *error)
{
    struct run *run = &admission->run;
    const char *now = arena_string(arena, timestamp_format(time(NULL)).text);
    AUTO(runs) found = {0};
    if ((!run->name && !find_by_sources(store, run, sources, arena, error)) ||
        (!run->name && !name_by_time(store, run, now, arena, error)) ||
        !store_list_runs(store, run->series, run->name, &found, error))
        return false;

    const struct run *old = found.list.items;
    admission->outcome = ADMITTED_NEW;
    if (old && !meet(store, admission, old, profile, sources, error))
        return false;
    if (admission->outcome == ADMITTED_ALREADY)
        return true;
    if (old) { /* it keeps its place in the series and in its sets */
        run->id = old->id;
        run->build = run->build ?: arena_string(arena, old->build);
    }
    run->taken_at = run->taken_at ?: old ? arena_string(arena, old->taken_at) : time_in_name(arena, run->name) ?: now;
    /* SQLite keeps the new pages in memory until the commit, so make room for them. */
    table_seal(&(*profile)->forks);
    table_seal(&(*profile)->costs[OF_FRAME]);
    if (!write_run(store, admission, *profile, sources, error))
        return false;
    run->format = arena_string(arena, run->format);
    run->metric = arena_string(arena, run->metric);
    admission->functions = (*profile)->functions.count - 1;
    admission->results = (*profile)->results.list.count;
    admission->inputs = sources->list.count;
    return true;
}
