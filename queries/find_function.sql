-- The functions of some runs that a user may mean, by the closest kind of match that any has.
--   :runs     a JSON array of run ids
--   :pattern  a symbol, a name, a name without its parameters, a glob, or a name without its outer scopes
--   :keys     optional: a JSON array of the stable keys that an exact match can have, which saves reading every name
WITH likely AS (
    SELECT id, symbol, name, stable_form FROM functions WHERE stable_key IN (SELECT value FROM json_each(:keys))
    UNION ALL SELECT id, symbol, name, stable_form FROM (SELECT 1 WHERE :keys IS NULL) CROSS JOIN functions
),
exact AS MATERIALIZED (
    SELECT id FROM likely f
    WHERE (symbol = :pattern OR name = :pattern OR stable_form = :pattern) AND EXISTS (
        SELECT 1 FROM json_each(:runs) chosen
        CROSS JOIN totals t ON t.run_id = chosen.value
        CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, f.id))
),
-- The looser kinds of match are slow to test, and of no use if there is an exact one.
candidates AS (
    SELECT id FROM exact
    UNION ALL SELECT id FROM (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM exact)) CROSS JOIN functions NOT INDEXED
),
matches AS MATERIALIZED (
    SELECT f.id, f.symbol, f.name, f.stable_name, f.stable_key, f.module, f.file, f.line,
           CASE WHEN f.symbol = :pattern THEN 1
                WHEN f.name = :pattern OR f.stable_name = :pattern THEN 2
                WHEN substr(f.name, 1, length(:pattern) + 1) = :pattern || '(' THEN 3
                WHEN f.name GLOB :pattern OR f.symbol GLOB :pattern THEN 4
                WHEN instr(f.name || '(', '::' || :pattern || '(') THEN 5
           END AS distance
    FROM candidates CROSS JOIN functions f USING (id)
    WHERE distance IS NOT NULL AND EXISTS (
        SELECT 1 FROM json_each(:runs) chosen
        CROSS JOIN totals t ON t.run_id = chosen.value
        CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, f.id))
)
SELECT * FROM matches WHERE distance = (SELECT min(distance) FROM matches) ORDER BY name, symbol, id;
