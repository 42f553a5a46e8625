#include "store/seal.h"

#include "base/hash.h"
#include "embedded.h"
#include "store/archive.h"
#include "store/connection.h"

#include <endian.h>

enum { MOST_SEALED_COLUMNS = 16 };

static const struct {
    const char *rows, *column, *damage;
} seals[SEALS] = {
    {sql_seal_figures, "figures_seal", "its figures are not those that were stored"},
    {sql_seal_sources, "sources_seal", "its sources are not those that were stored"},
};

static uint64_t digest_of(const uint64_t *cells, size_t count, uint64_t nulls)
{
    return XXH3_64bits_withSeed(cells, count * sizeof *cells, nulls);
}

/* Rows are added up, so their order does not matter. */
static void add_row(void *sum, int count, sqlite3_value **row)
{
    uint64_t cells[MOST_SEALED_COLUMNS], nulls = 0;
    for (int i = 0; i < count; i++) {
        int type = sqlite3_value_type(row[i]);
        const void *bytes = type == SQLITE_INTEGER ? NULL : sqlite3_value_blob(row[i]);
        cells[i] = htole64(bytes ? XXH3_64bits(bytes, (size_t)sqlite3_value_bytes(row[i]))
                                 : (uint64_t)sqlite3_value_int64(row[i]));
        nulls = nulls << 1 | (type == SQLITE_NULL);
    }
    *(uint64_t *)sum += digest_of(cells, (size_t)count, nulls);
}

uint64_t seal_of_row(enum sealed_table table, const struct value *row, size_t count)
{
    uint64_t cells[MOST_SEALED_COLUMNS], nulls = 0;
    cells[0] = htole64(table);
    for (size_t i = 1; i < count; i++) {
        bool has_bytes = row[i].type == VALUE_TEXT && row[i].text.size;
        cells[i] = htole64(has_bytes ? XXH3_64bits(row[i].text.data, row[i].text.size)
                           : row[i].type == VALUE_INTEGER ? (uint64_t)row[i].integer
                                                          : 0);
        nulls = nulls << 1 | (row[i].type == VALUE_NULL);
    }
    return digest_of(cells, count, nulls);
}

static bool add_rows(struct store *store, const char *sql, int64_t run, uint64_t *sum,
                     struct error *error)
{
    return store_take(store, sql, PARAMETERS({"run", value_integer(run)}),
                      (struct taker){add_row, sum}, error);
}

static bool seal_with_detail(struct store *store, int64_t run, uint64_t detail, struct error *error)
{
    uint64_t figures = detail, sources = 0;
    return add_rows(store, sql_seal_figures, run, &figures, error) &&
           add_rows(store, sql_seal_sources, run, &sources, error) &&
           store_query(store, sql_seal_set,
                       PARAMETERS({"run", value_integer(run)},
                                  {"figures", value_integer((int64_t)figures)},
                                  {"sources", value_integer((int64_t)sources)}),
                       NULL, error);
}

bool store_seal_run(struct store *store, int64_t run, struct error *error)
{
    uint64_t detail = 0;
    return add_rows(store, sql_seal_detail, run, &detail, error) &&
           seal_with_detail(store, run, detail, error);
}

bool store_seal_written_run(struct store *store, const struct run *run, struct error *error)
{
    return seal_with_detail(store, run->id, run->detail_seal, error);
}

bool store_inspect_run(struct store *store, int64_t run, enum seal seal, const char **damage,
                       struct error *error)
{
    AUTO(rows) stored = {0};
    uint64_t digest = 0;
    if (!store_expect_archived(store, value_integer(run), error) ||
        !store_query(store, sql_seal_get, PARAMETERS({"run", value_integer(run)}), &stored, error))
        return false;
    if (!add_rows(store, seals[seal].rows, run, &digest, error) ||
        (seal == SEAL_OF_FIGURES && !add_rows(store, sql_seal_detail, run, &digest, error))) {
        *damage = "its archive cannot be unpacked";
        return store_met_damage(store);
    }
    struct value expected = rows_get(&stored, 0, seals[seal].column);
    *damage = expected.type == VALUE_NULL || expected.integer == (int64_t)digest
                  ? NULL
                  : seals[seal].damage;
    return true;
}

bool store_require_intact(struct store *store, const struct run *run, enum seal seal,
                          struct error *error)
{
    const char *damage;
    return store_inspect_run(store, run->id, seal, &damage, error) &&
           (!damage || fail(error,
                            "%s/%s is damaged: %s. Restore a backup, or ingest it again with "
                            "--replace",
                            run->series, run->name, damage));
}

bool store_met_damage(const struct store *store)
{
    return store->last_failure == SQLITE_CORRUPT_VTAB;
}
