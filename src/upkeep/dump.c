/*
 * The partitioned copy of a warehouse: DIR/TABLE/series=S/date=D/KEY.jsonl.zst, a file for each
 * table and run.
 *
 * A run's file in `runs` is the first to go and the last to come, and the views join through it, so
 * a reader never sees half a run. DIR/_state/ notes which revision of each run is there.
 */
#include "base/files.h"
#include "base/input.h"
#include "base/output.h"
#include "base/table.h"
#include "embedded.h"
#include "store/archive.h"
#include "store/seal.h"
#include "upkeep/json_lines.h"
#include "upkeep/upkeep.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <inttypes.h>
#include <unistd.h>

#define ENDING ".jsonl.zst"

enum { LONGEST_STATE = 128 };

struct dumped_table {
    const char *name, *sql;
    bool has_detail; /* which `prune --detail-only` drops */
};

static const struct dumped_table tables[] = {
    {"labels", sql_dump_labels, true},
    {"tags", sql_dump_tags},
    {"sources", sql_dump_sources},
    {"warnings", sql_dump_warnings},
    {"totals", sql_dump_totals},
    {"run_results", sql_dump_run_results},
    {"functions", sql_dump_functions},
    {"spans", sql_dump_spans, true},
    {"run_functions", sql_dump_run_functions},
    {"costs", sql_dump_costs},
    {"blocks", sql_dump_blocks, true},
    {"edges", sql_dump_edges, true},
    {"frames", sql_dump_frames, true},
    {"block_costs", sql_dump_block_costs, true},
    {"edge_costs", sql_dump_edge_costs, true},
    {"frame_costs", sql_dump_frame_costs, true},
    {"place_spans", sql_dump_place_spans, true},
    {"probes", sql_dump_probes, true},
    {"pgo_records", sql_dump_pgo_records, true},
};

/* These two follow them. */
static const struct dumped_table sets_table = {"run_sets", sql_dump_run_sets};
static const struct dumped_table runs_table = {"runs", sql_dump_runs};

/* The files that were there before this dump wrote any. They are listed once, since a search for
 * each run would take quadratic time. */
struct survey {
    glob_t files;
    TABLE(struct namesakes {
        uint64_t key; /* the digest of a series and a name, which ends a run's key */
        VECTOR(const char *) paths;
    }) by_name;
    bool is_taken;
};

static void survey_free(struct survey *survey)
{
    FOR_EACH (namesakes, &survey->by_name)
        free(namesakes->paths.items);
    table_free(&survey->by_name);
    globfree(&survey->files);
}

/* One run, and where it goes. */
struct dumping {
    struct store *store;
    const char *directory;
    struct survey *survey;
    int64_t run;
    const char *key; /* NULL if the run is gone */
    const char *series, *date;
    const char *revision;
    uint64_t name_digest, sets_digest;
    bool is_in_sets, has_detail;
    struct arena arena;
    struct error *error;
};

static void dumping_free(struct dumping *self)
{
    arena_free(&self->arena);
}

/* As Hive escapes a partition's value. Spark takes some that end in _ for marks of its own. */
static const char *partition_value(struct arena *arena, const char *value)
{
    AUTO(buffer) escaped = {0};
    for (const char *c = value; *c; c++) {
        bool is_plain = isalnum((unsigned char)*c) || strchr(c[1] ? "._-" : ".-", *c) || *c & 0x80;
        buffer_printf(&escaped, is_plain ? "%c" : "%%%02X", *c);
    }
    return arena_string(arena, buffer_string(&escaped));
}

static const char *glob_literal(struct arena *arena, const char *path)
{
    AUTO(buffer) escaped = {0};
    for (; *path; path++)
        buffer_printf(&escaped, strchr("*?[\\", *path) ? "\\%c" : "%c", *path);
    return arena_string(arena, buffer_string(&escaped));
}

/*
 * The key stays when a run is replaced, and differs between warehouses that use the same names. It
 * holds the run's id, which unlike a name is never used again. A run that version 1 stored may have
 * been dumped under a key without one, and so keeps that.
 */
static bool describe(struct dumping *self)
{
    AUTO(rows) found = {0};
    struct arena *arena = &self->arena;
    if (!store_query(self->store, sql_dump_state, PARAMETERS({"run", value_integer(self->run)}),
                     &found, self->error))
        return false;
    if (!rows_count(&found))
        return true;
    const char *series = rows_string(&found, 0, "series");
    self->name_digest =
        text_digest(text_of(arena_printf(arena, "%s/%s", series, rows_string(&found, 0, "name"))));
    const char *id = rows_integer(&found, 0, "is_migrated")
                         ? ""
                         : arena_printf(arena, "%" PRId64 "-", self->run);
    self->key = arena_printf(arena, "%s-%s%016" PRIx64, rows_string(&found, 0, "warehouse"), id,
                             self->name_digest);
    self->series = partition_value(arena, series);
    self->date = partition_value(arena, rows_string(&found, 0, "date"));
    self->revision = arena_string(arena, rows_string(&found, 0, "revision"));
    self->sets_digest = text_digest(text_of(rows_string(&found, 0, "sets")));
    self->has_detail = rows_integer(&found, 0, "detailed");
    self->is_in_sets = text_of(rows_string(&found, 0, "sets")).size > 0;
    return true;
}

static const char *under_directory(struct dumping *self, const char *pattern)
{
    return arena_printf(&self->arena, "%s/%s", glob_literal(&self->arena, self->directory),
                        pattern);
}

static void take_survey(struct dumping *self)
{
    struct survey *survey = self->survey;
    glob(under_directory(self, "[a-z]*/series=*/date=*/*" ENDING "*"), GLOB_PERIOD, NULL,
         &survey->files);
    glob(under_directory(self, "_state/.*-*"), GLOB_APPEND, NULL, &survey->files);
    for (size_t i = 0; i < survey->files.gl_pathc; i++) {
        const char *path = survey->files.gl_pathv[i], *dash = strrchr(basename(path), '-');
        if (!dash)
            continue;
        struct namesakes *namesakes =
            table_intern(&survey->by_name, (struct namesakes){strtoull(dash + 1, NULL, 16)});
        vector_push(&namesakes->paths, path);
    }
    survey->is_taken = true;
}

/* The files of this run, and of any other of the same series and name. */
static const struct namesakes *earlier_files(struct dumping *self)
{
    if (!self->survey->is_taken)
        take_survey(self);
    return table_intern(&self->survey->by_name, (struct namesakes){self->name_digest});
}

static bool path_matches(struct dumping *self, const char *path, const char *pattern)
{
    return !fnmatch(arena_printf(&self->arena, "*/%s", pattern), path, 0);
}

static bool remove_file(struct dumping *self, const char *path)
{
    return unlink(path) == 0 || errno == ENOENT || fail_errno(self->error, path);
}

/* Removes the run's earlier files that match `pattern`, except any that is named `spared`. */
static bool remove_matches(struct dumping *self, const char *pattern, const char *spared)
{
    const struct namesakes *earlier = earlier_files(self);
    FOR_EACH (path, &earlier->paths)
        if (path_matches(self, *path, pattern) && !same_string(basename(*path), spared) &&
            !remove_file(self, *path))
            return false;
    return true;
}

/* The run's files under any date, with any that a killed dump had begun. */
static bool remove_old(struct dumping *self, const char *table, const char *spared)
{
    const char *pattern = arena_printf(&self->arena, "%s/series=%s/date=*/*%s" ENDING "*", table,
                                       self->series, self->key);
    return remove_matches(self, pattern, spared);
}

static const char *folder_of(struct dumping *self, const char *table)
{
    return arena_printf(&self->arena, "%s/%s/series=%s/date=%s", self->directory, table,
                        self->series, self->date);
}

static bool has_file(struct dumping *self, const char *table)
{
    const char *path =
        arena_printf(&self->arena, "%s/%s" ENDING, folder_of(self, table), self->key);
    return access(path, F_OK) == 0;
}

/* With `in_place`, the old file stays until the new one is renamed over it. */
static bool write_table(struct dumping *self, const struct dumped_table *table, bool in_place)
{
    const char *name = arena_printf(&self->arena, "%s" ENDING, self->key);
    return remove_old(self, table->name, in_place ? name : NULL) &&
           write_json_lines(
               self->store, table->sql,
               PARAMETERS({"run", value_integer(self->run)}, {"key", value_text(self->key)}),
               folder_of(self, table->name), name, self->error);
}

/* What a run's state starts with: its revision, and which tables have a file for it now. */
static const char *describe_files(struct dumping *self)
{
    unsigned present = has_file(self, tables[0].name);
    present = present << 1 | has_file(self, runs_table.name);
    for (size_t i = 1; i < COUNT_OF(tables); i++) /* in the order that earlier dumps have */
        present = present << 1 | has_file(self, tables[i].name);
    return arena_printf(&self->arena, "%s %05x ", self->revision, present);
}

static const char *describe_state(struct dumping *self, const char *files)
{
    return arena_printf(&self->arena, "%s%016" PRIx64 "\n", files, self->sets_digest);
}

static const char *state_path(struct dumping *self)
{
    return arena_printf(&self->arena, "%s/_state/%s", self->directory, self->key);
}

/* Empty if there is none. */
static struct text read_state(struct dumping *self)
{
    char *state = arena_allocate(&self->arena, LONGEST_STATE);
    FILE *file = fopen(state_path(self), "re");
    struct text text = text_of(file ? fgets(state, LONGEST_STATE, file) : NULL);
    if (file)
        fclose(file);
    return text;
}

static bool write_state(struct dumping *self)
{
    AUTO(output) output = {0};
    const char *begun = arena_printf(&self->arena, "_state/.%s.*", self->key);
    return remove_matches(self, begun, NULL) &&
           output_open(&output, state_path(self), self->error) &&
           fputs(describe_state(self, describe_files(self)), output.stream) >= 0 &&
           output_commit(&output, self->error);
}

/* Once a run is pruned, the dump has the only copy of its detail. That stays, unless it is known to
 * be of another revision. */
static bool write_whole_run(struct dumping *self, struct text state)
{
    bool keeps_detail = !self->has_detail && (!state.size || text_starts(state, self->revision));
    if (!remove_old(self, runs_table.name, NULL))
        return false;
    for (const struct dumped_table *table = tables; table < tables + COUNT_OF(tables); table++)
        if (!(keeps_detail && table->has_detail && has_file(self, table->name)) &&
            !write_table(self, table, false))
            return false;
    return write_table(self, &sets_table, false) && write_table(self, &runs_table, false);
}

/* Whether the run of this file in `runs` was read from the same bytes. */
static bool has_same_sources(struct dumping *self, const char *file)
{
    AUTO(input_files) own = {0};
    AUTO(input) input = {0};
    struct receipt receipt = {0};
    struct text dumped;
    const char *path = arena_printf(&self->arena, "%s/sources%s", self->directory,
                                    text_find_last(text_of(file), "/series="));
    bool is_same = input_open(&input, path, &receipt) && input_whole(&input, &dumped) &&
                   store_read_sources(self->store, self->run, &own, self->error);
    FOR_EACH (source, &own.list)
        is_same = is_same && text_find(dumped, source->receipt.on_disk.digest);
    size_t count = 0;
    for (; is_same && dumped.size; count++)
        text_take_until(&dumped, "\n");
    return count && count == own.list.count;
}

static bool is_of_same_date(struct dumping *self, const char *file)
{
    return path_matches(self, file,
                        arena_printf(&self->arena, "date=%s/%s", self->date, basename(file)));
}

/* Whether a namesake's file is of the same night. From any warehouse, its inputs tell. From this
 * one, so does its date, or an id that a restore has lost: one yet to be given out, or another
 * run's. */
static bool is_superseded(struct dumping *self, const char *file, const struct runs *all)
{
    struct text rest = text_of(basename(file)), own = text_of(self->key);
    int64_t id;
    if (text_starts(rest, self->key))
        return false;
    bool is_own = text_equal(text_take_until(&rest, "-"), text_take_until(&own, "-"));
    bool is_lost = text_to_count(text_take_until(&rest, "-"), &id) && rest.size &&
                   (id > self->run || runs_find(all, id));
    return (is_own && (is_lost || is_of_same_date(self, file))) || has_same_sources(self, file);
}

/* Removes what has been dumped of the same night under another key. */
static bool remove_superseded(struct dumping *self, const struct runs *all)
{
    const char *pattern =
        arena_printf(&self->arena, "runs/series=%s/date=*/*" ENDING, self->series);
    const struct namesakes *earlier = earlier_files(self);
    FOR_EACH (path, &earlier->paths) {
        const char *name = basename(*path);
        if (!path_matches(self, *path, pattern) || !is_superseded(self, *path, all))
            continue;
        const char *state = arena_printf(&self->arena, "%s/_state/%.*s", self->directory,
                                         (int)strcspn(name, "."), name);
        if (!remove_file(self, *path) || !remove_matches(self, name, NULL) ||
            !remove_file(self, state))
            return false;
    }
    return true;
}

static bool has_namesake(struct dumping *self)
{
    const char *pattern =
        arena_printf(&self->arena, "runs/series=%s/date=%s/*" ENDING, self->series, self->date);
    const struct namesakes *earlier = earlier_files(self);
    FOR_EACH (path, &earlier->paths)
        if (path_matches(self, *path, pattern) &&
            !text_starts(text_of(basename(*path)), self->key) && access(*path, F_OK) == 0)
            return true;
    return false;
}

struct dump_tally {
    size_t added, renewed, unchanged, damaged;
    size_t namesakes; /* added beside another run of the same series, name and date */
};

/* A run that has been deleted since it was listed is passed over. */
static bool dump_run(struct store *store, const char *directory, struct survey *survey,
                     const struct runs *all, int64_t run, struct dump_tally *tally,
                     struct error *error)
{
    AUTO(dumping) self = {store, directory, survey, run, .error = error};
    if (!describe(&self))
        return false;
    if (!self.key)
        return true;
    struct text state = read_state(&self);
    const char *files = describe_files(&self);
    if (text_is(state, describe_state(&self, files)) &&
        has_file(&self, sets_table.name) == self.is_in_sets) {
        tally->unchanged++;
        return true;
    }
    bool only_sets_differ = text_starts(state, files);
    const char *damage = NULL;
    if (!only_sets_differ && !store_inspect_run(store, run, SEAL_OF_FIGURES, &damage, error))
        return false;
    if (damage) {
        tally->damaged++;
        return true;
    }
    if (!remove_superseded(&self, all) ||
        !(only_sets_differ ? write_table(&self, &sets_table, self.is_in_sets)
                           : write_whole_run(&self, state)))
        return false;
    ++*(state.size ? &tally->renewed : &tally->added);
    tally->namesakes += !state.size && has_namesake(&self);
    return write_state(&self);
}

struct file_names {
    TABLE(struct file_name { uint64_t key; }) digests;
};

static void file_names_free(struct file_names *names)
{
    table_free(&names->digests);
}

static bool leave_sets(struct dumping *self, const struct runs *all)
{
    AUTO(rows) found = {0};
    AUTO(file_names) live = {0};
    if (!store_query(self->store, sql_dump_warehouse, NULL, &found, self->error))
        return false;
    FOR_EACH (run, &all->list) {
        self->run = run->id;
        if (!describe(self))
            return false;
        const char *name = arena_printf(&self->arena, "%s" ENDING, self->key);
        (void)table_intern(&live.digests, (struct file_name){text_digest(text_of(name))});
    }
    const char *pattern = arena_printf(&self->arena, "run_sets/series=*/date=*/%s-*" ENDING,
                                       rows_string(&found, 0, "warehouse"));
    glob_t files = {0};
    glob(under_directory(self, pattern), 0, NULL, &files);
    bool ok = true;
    for (size_t i = 0; ok && i < files.gl_pathc; i++)
        ok = table_find(&live.digests, text_digest(text_of(basename(files.gl_pathv[i])))) ||
             remove_file(self, files.gl_pathv[i]);
    globfree(&files);
    return ok;
}

static bool make_folder(struct dumping *self, const char *name)
{
    return make_directories(arena_printf(&self->arena, "%s/%s", self->directory, name),
                            self->error);
}

/* Makes the folder of every table, and takes runs that are gone out of their sets. */
static bool prepare(struct store *store, const char *directory, const struct runs *all,
                    struct error *error)
{
    AUTO(dumping) self = {store, directory, .error = error};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (!make_folder(&self, tables[i].name))
            return false;
    return make_folder(&self, sets_table.name) && make_folder(&self, runs_table.name) &&
           make_folder(&self, "_state") && leave_sets(&self, all);
}

bool dump(struct context *context, const char *directory)
{
    struct error *error = &context->error;
    if (!directory[0] || !strcmp(directory, "-") || strstr(directory, "://"))
        return fail_usage(error, "dump needs DIR, a folder of a file system");
    AUTO(runs) all = {0};
    AUTO_STORE *store = store_open(context, STORE_READ);
    if (!store || !store_list_runs(store, NULL, NULL, &all, error) ||
        !prepare(store, directory, &all, error))
        return false;
    AUTO(survey) survey = {0};
    struct dump_tally tally = {0};
    /* Each run is read in a transaction of its own, so that an ingest can get in between. */
    FOR_EACH (run, &all.list)
        if (!store_refresh(store, error) ||
            !store_expect_archived(store, value_integer(run->id), error) ||
            !dump_run(store, directory, &survey, &all, run->id, &tally, error))
            return false;
    note(context, "%s: added %zu run%s, renewed %zu, and found %zu there already", directory,
         tally.added, plural(tally.added), tally.renewed, tally.unchanged);
    if (tally.namesakes)
        note(context,
             "warning: for %zu of those added, another warehouse has dumped a run of the same "
             "series, name and date from other inputs. Queries count both",
             tally.namesakes);
    return !tally.damaged || fail(error, "left out %zu damaged run%s: see `profdb verify`",
                                  tally.damaged, plural(tally.damaged));
}
