/* Checking the file, and then what is in it. */
#include "embedded.h"
#include "store/archive.h"
#include "store/seal.h"
#include "upkeep/upkeep.h"

static bool check_seals(struct store *store, struct rows *problems, struct error *error)
{
    AUTO(runs) all = {0};
    if (!store_list_runs(store, NULL, NULL, &all, error))
        return false;
    FOR_EACH (run, &all.list) {
        for (enum seal seal = 0; seal < SEALS; seal++) {
            const char *damage;
            if (!store_inspect_run(store, run->id, seal, &damage, error))
                return false;
            if (damage)
                rows_add_row(problems,
                             (struct value[]){value_text(run->series), value_text(run->name),
                                              value_text(damage), value_integer(run->id)});
        }
    }
    return true;
}

/* An archive that cannot be unpacked would hide all else. Then only their seals speak for archives.
 */
static bool check_tables(struct store *store, struct rows *problems, struct error *error)
{
    AUTO(rows) overlay = {0};
    bool has_archives;
    if (!store_any_archived(store, value_null(), &has_archives, error) ||
        (has_archives && !store_lay_overlay(store, &overlay, error)))
        return false;
    return store_query(store, query_verify, NULL, problems, error) ||
           (store_met_damage(store) && store_lift_overlay(store, &overlay, error) &&
            store_query(store, query_verify, PARAMETERS({"plain_only", value_integer(1)}), problems,
                        error));
}

bool verify(struct context *context, struct rows *problems)
{
    struct error *error = &context->error;
    AUTO_STORE *store = store_open(context, STORE_READ);
    /* Nothing else can be trusted in a file that fails SQLite's own check. */
    return store && store_query(store, sql_open_integrity, NULL, problems, error) &&
           (rows_count(problems) ||
            (check_tables(store, problems, error) && check_seals(store, problems, error)));
}
