-- The functions of some runs that a user may mean, by the closest kind of match that any has.
--   :runs     a JSON array of run ids
--   :pattern  a symbol, a name, a name without its parameters, a glob, or a name without its outer scopes
WITH matches AS NOT MATERIALIZED (
    SELECT f.id, f.symbol, f.name, f.stable_name, f.stable_key, f.module, f.file, f.line,
           CASE WHEN f.symbol = :pattern THEN 1
                WHEN f.name = :pattern OR f.stable_name = :pattern THEN 2
                WHEN substr(f.name, 1, length(:pattern) + 1) = :pattern || '(' THEN 3
                WHEN f.name GLOB :pattern OR f.symbol GLOB :pattern THEN 4
                WHEN instr(f.name || '(', '::' || :pattern || '(') THEN 5
           END AS distance
    FROM functions f
    WHERE distance IS NOT NULL AND EXISTS (
        SELECT 1 FROM json_each(:runs) chosen
        CROSS JOIN totals t ON t.run_id = chosen.value
        CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, f.id))
),
-- Indexes find the first three kinds. The others need every name read, and are tried only then.
near AS MATERIALIZED (
    SELECT * FROM matches WHERE distance <= 3 AND id IN (
        SELECT id FROM functions WHERE length(symbol) = length(:pattern)
        UNION ALL SELECT id FROM functions WHERE instr(name || '(', '(') = instr(:pattern || '(', '(')
        UNION ALL SELECT id FROM functions WHERE stable_form = :pattern)
),
found AS MATERIALIZED (
    SELECT * FROM near
    UNION ALL SELECT matches.* FROM (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM near)) CROSS JOIN matches
)
SELECT * FROM found WHERE distance = (SELECT min(distance) FROM found) ORDER BY name, symbol, id;
