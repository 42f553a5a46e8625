/*
 * Opens a warehouse as a later profdb would, whose schema has two more migrations, and prints how
 * many runs have been through both.
 *
 * usage: next_version read|write WAREHOUSE
 */
#include "store/migrate.h"

#include <inttypes.h>
#include <stdio.h>

static bool count_migrated(const char *path, enum store_access access, struct rows *rows,
                           struct error *error)
{
    size_t version = (size_t)schema_version(&current_schema);
    AUTO_FREE const char **migrations = allocate(version + 3, sizeof *migrations);
    memcpy(migrations, current_schema.migrations, version * sizeof *migrations);
    migrations[version] = "ALTER TABLE runs ADD COLUMN note TEXT";
    migrations[version + 1] = "UPDATE runs SET note = 'migrated'";

    struct store *store =
        store_open_with(path, (struct store_options){access},
                        &(struct schema){migrations, current_schema.views}, error);
    bool ok = store &&
              store_query(store, "SELECT count(note) AS runs FROM runs", NULL, rows, error) &&
              store_finish(store, error);
    store_close(store);
    return ok;
}

int main(int count, char **arguments)
{
    AUTO(rows) rows = {0};
    struct error error;
    if (count != 3)
        return 2;
    enum store_access access = strcmp(arguments[1], "write") == 0 ? STORE_WRITE : STORE_READ;
    if (!count_migrated(arguments[2], access, &rows, &error)) {
        fprintf(stderr, "%s: %s\n", error.path, error.cause);
        return 1;
    }
    printf("%" PRId64 "\n", rows_integer(&rows, 0, "runs"));
    return 0;
}
