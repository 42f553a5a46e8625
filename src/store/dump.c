#include "store/dump.h"

#include "base/files.h"
#include "base/output.h"
#include "embedded.h"
#include "store/json_lines.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <unistd.h>

#define ENDING ".jsonl.zst"

enum { LONGEST_STATE = 128 };

struct dumped_table {
    const char *name, *sql;
};

/* In the order of writing. */
static const struct dumped_table tables[] = {
    {"tags", sql_dump_tags},
    {"sources", sql_dump_sources},
    {"warnings", sql_dump_warnings},
    {"totals", sql_dump_totals},
    {"functions", sql_dump_functions},
    {"spans", sql_dump_spans},
    {"run_functions", sql_dump_run_functions},
    {"costs", sql_dump_costs},
    {"blocks", sql_dump_blocks},
    {"edges", sql_dump_edges},
    {"frames", sql_dump_frames},
    {"block_costs", sql_dump_block_costs},
    {"edge_costs", sql_dump_edge_costs},
    {"frame_costs", sql_dump_frame_costs},
    {"probes", sql_dump_probes},
    {"run_sets", sql_dump_run_sets},
    {"runs", sql_dump_runs},
};

/* One run, and where it goes. */
struct dumping {
    struct store *store;
    const char *directory;
    int64_t run;
    const char *key; /* NULL if the run is gone */
    const char *series, *date;
    const char *revision, *state; /* the state is the revision and a digest of the run's sets */
    bool is_in_sets;
    struct arena arena;
    struct error *error;
};

static void dumping_free(struct dumping *self)
{
    arena_free(&self->arena);
}

/* As Hive escapes a partition's value. */
static const char *partition_value(struct arena *arena, const char *value)
{
    AUTO(buffer) escaped = {0};
    for (; *value; value++)
        buffer_printf(&escaped,
                      isalnum((unsigned char)*value) || strchr("._-", *value) || *value & 0x80
                          ? "%c"
                          : "%%%02X",
                      *value);
    return arena_string(arena, buffer_string(&escaped));
}

static const char *glob_literal(struct arena *arena, const char *path)
{
    AUTO(buffer) escaped = {0};
    for (; *path; path++)
        buffer_printf(&escaped, strchr("*?[\\", *path) ? "\\%c" : "%c", *path);
    return arena_string(arena, buffer_string(&escaped));
}

/* The key stays when a run is replaced, and differs between warehouses that use the same names. */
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
    self->key = arena_printf(
        arena, "%s-%016" PRIx64, rows_string(&found, 0, "warehouse"),
        text_digest(text_of(arena_printf(arena, "%s/%s", series, rows_string(&found, 0, "name")))));
    self->series = partition_value(arena, series);
    self->date = partition_value(arena, rows_string(&found, 0, "date"));
    self->revision = arena_string(arena, rows_string(&found, 0, "revision"));
    self->state = arena_printf(arena, "%s %016" PRIx64 "\n", self->revision,
                               text_digest(text_of(rows_string(&found, 0, "sets"))));
    self->is_in_sets = text_of(rows_string(&found, 0, "sets")).size > 0;
    return true;
}

/* Removes what matches `pattern` under the directory, unless its name occurs in `spared`. */
static bool remove_matches(struct dumping *self, const char *pattern, struct text spared)
{
    glob_t found = {0};
    glob(arena_printf(&self->arena, "%s/%s", glob_literal(&self->arena, self->directory), pattern),
         GLOB_PERIOD, NULL, &found);
    bool ok = true;
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        ok = text_find(spared, basename(path)) || unlink(path) == 0 || errno == ENOENT ||
             fail_errno(self->error, path);
    }
    globfree(&found);
    return ok;
}

/* The run's files under any date, with any that a killed dump had begun. */
static bool remove_old(struct dumping *self, const char *table, const char *spared)
{
    const char *pattern = arena_printf(&self->arena, "%s/series=%s/date=*/*%s" ENDING "*", table,
                                       self->series, self->key);
    return remove_matches(self, pattern, text_of(spared));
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
           store_write_json_lines(
               self->store, table->sql,
               PARAMETERS({"run", value_integer(self->run)}, {"key", value_text(self->key)}),
               folder_of(self, table->name), name, self->error);
}

static void read_state(const char *path, char state[LONGEST_STATE])
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(state, LONGEST_STATE, file))
        state[0] = '\0';
    if (file)
        fclose(file);
}

static bool write_state(struct dumping *self, const char *path)
{
    AUTO(output) output = {0};
    const char *begun = arena_printf(&self->arena, "_state/.%s.*", self->key);
    return remove_matches(self, begun, text_of("")) && output_open(&output, path, self->error) &&
           fputs(self->state, output.stream) >= 0 && output_commit(&output, self->error);
}

bool dump_run(struct store *store, const char *directory, int64_t run, enum dump_outcome *outcome,
              struct error *error)
{
    AUTO(dumping) self = {store, directory, run, .error = error};
    *outcome = DUMP_UNCHANGED;
    if (!describe(&self))
        return false;
    if (!self.key)
        return true;
    const char *state_path = arena_printf(&self.arena, "%s/_state/%s", directory, self.key);
    char state[LONGEST_STATE];
    read_state(state_path, state);
    bool is_there = text_starts(text_of(state), self.revision) && has_file(&self, "runs");
    if (is_there && !strcmp(state, self.state) && has_file(&self, "run_sets") == self.is_in_sets)
        return true;

    *outcome = state[0] ? DUMP_RENEWED : DUMP_ADDED;
    if (!is_there && !remove_old(&self, "runs", NULL))
        return false;
    for (const struct dumped_table *table = tables; table < tables + COUNT_OF(tables); table++)
        if ((!is_there || table->sql == sql_dump_run_sets) &&
            !write_table(&self, table, is_there && self.is_in_sets))
            return false;
    return write_state(&self, state_path);
}

static bool leave_sets(struct dumping *self, const struct runs *all)
{
    AUTO(rows) found = {0};
    AUTO(buffer) keys = {0};
    if (!store_query(self->store, sql_dump_warehouse, NULL, &found, self->error))
        return false;
    FOR_EACH (run, &all->list) {
        self->run = run->id;
        if (!describe(self))
            return false;
        buffer_printf(&keys, "%s" ENDING " ", self->key);
    }
    const char *pattern = arena_printf(&self->arena, "run_sets/series=*/date=*/%s-*" ENDING,
                                       rows_string(&found, 0, "warehouse"));
    return remove_matches(self, pattern, buffer_text(&keys));
}

bool dump_prepare(struct store *store, const char *directory, const struct runs *all,
                  struct error *error)
{
    AUTO(dumping) self = {store, directory, .error = error};
    for (const struct dumped_table *table = tables; table < tables + COUNT_OF(tables); table++)
        if (!make_directories(arena_printf(&self.arena, "%s/%s", directory, table->name), error))
            return false;
    return make_directories(arena_printf(&self.arena, "%s/_state", directory), error) &&
           leave_sets(&self, all);
}
