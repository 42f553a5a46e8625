#include "ingest/outdated.h"

#include "embedded.h"

#define SEE_UPGRADES "as \"Upgrades\" in docs/operations.md describes"

static bool check_units(struct store *store, const struct run *run, const struct profile *profile,
                        struct error *error)
{
    FOR_EACH (metric, &profile->metrics) {
        AUTO(rows) old = {0};
        const char *name = profile_string(profile, metric->key);
        const char *unit = profile_string(profile, metric->unit);
        if (!store_query(store, sql_catalog_unconverted_unit,
                         PARAMETERS({"metric", value_text(name)}, {"unit", value_text(unit)},
                                    {"run", value_integer(run->id)}),
                         &old, error))
            return false;
        if (rows_count(&old))
            return fail(
                error,
                "this profile has %.200s in %s, but an older profdb stored it in %.200s, as "
                "in the run %.200s: remove those runs and ingest them again, " SEE_UPGRADES,
                name, unit, rows_string(&old, 0, "unit"), rows_string(&old, 0, "run"));
    }
    return true;
}

static bool check_samples(struct store *store, const struct run *run, bool appends,
                          struct profile *profile, struct error *error)
{
    AUTO(rows) old = {0};
    if (!store_query(store, sql_catalog_scaled_samples,
                     PARAMETERS({"series", value_text(run->series)},
                                {"format", value_text(profile->header.format)},
                                {"run", value_integer(run->id)},
                                {"appends", value_integer(appends)}),
                     &old, error))
        return false;
    if (!rows_count(&old))
        return true;
    const char *name = rows_string(&old, 0, "name");
    if (rows_integer(&old, 0, "id") == run->id)
        return fail(error,
                    "cannot append to %s, whose samples an older profdb stored as llvm-bolt had "
                    "scaled them: renew it first, " SEE_UPGRADES,
                    name);
    profile_warn(profile, 0,
                 "this run does not compare with %s, whose samples an older profdb stored as "
                 "llvm-bolt had scaled them: renew such runs, " SEE_UPGRADES,
                 name);
    return true;
}

bool outdated_check(struct store *store, const struct run *run, bool appends,
                    struct profile *profile, struct error *error)
{
    return check_units(store, run, profile, error) &&
           check_samples(store, run, appends, profile, error);
}
