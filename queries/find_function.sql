-- The functions of some runs that a user may mean, by the closest kind of match that any has.
--   :runs     a JSON array of run ids
--   :pattern  a symbol, a name, a name without its parameters, a glob, or a name without its outer scopes
WITH matches AS MATERIALIZED (
    SELECT f.id, f.symbol, f.name, f.stable_name, f.stable_key, f.module, f.file, f.line,
           CASE WHEN f.symbol = :pattern THEN 1
                WHEN f.name = :pattern OR f.stable_name = :pattern THEN 2
                WHEN substr(f.name, 1, length(:pattern) + 1) = :pattern || '(' THEN 3
                WHEN f.name GLOB :pattern OR f.symbol GLOB :pattern THEN 4
                WHEN instr(f.name || '(', '::' || :pattern || '(') THEN 5
           END AS distance
    FROM functions f
    -- A quick test that every kind of match passes.
    WHERE (f.symbol = :pattern OR instr(f.name, :pattern) OR f.stable_form = :pattern OR :pattern GLOB '*[*?[]*')
      AND distance IS NOT NULL AND EXISTS (
        SELECT 1 FROM json_each(:runs) chosen
        CROSS JOIN totals t ON t.run_id = chosen.value
        CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, f.id))
)
SELECT * FROM matches WHERE distance = (SELECT min(distance) FROM matches) ORDER BY name, symbol, id;
