-- What a migration does besides the SQL in schema/. The SQL functions are migrate.c's.

-- name: renew_names
-- Version 2 makes names by better rules, but not BOLT's. Only two formats had modules that are no binaries.
WITH in_languages AS MATERIALIZED (
    SELECT DISTINCT function_id FROM runs r CROSS JOIN costs ON run_id = r.id WHERE format IN ('ghc', 'swipl')
),
renewed AS (
    SELECT id, renewed_name(name) AS name, renewed_stable_name(name) AS stable_name,
           renewed_stable_key(name, iif(module IS NOT NULL AND id IN in_languages, module, NULL)) AS stable_key
    FROM (SELECT 1 FROM formats WHERE places = 'source' LIMIT 1) CROSS JOIN functions WHERE symbol_kind = 3
)
UPDATE functions SET (name, stable_form, stable_key) = (r.name, nullif(r.stable_name, r.name), r.stable_key)
FROM renewed r WHERE r.id = functions.id AND r.stable_key <> functions.stable_key;
