-- The functions of some runs that a user may mean, by the closest kind of match that any has.
--   :runs     a JSON array of run ids
--   :pattern  a symbol, a name, a name without its parameters, a glob, or a name without its outer scopes
--   :keys     optional: a JSON array of the stable keys that an exact match can have, which saves reading every name
--   :most     optional: how many to list if they have several stable names. The column `matched` counts them
--   :enough   optional: after how many to stop looking, for the two loosest kinds of match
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
recorded AS MATERIALIZED (
    SELECT t.run_id, t.metric,
           (SELECT max(function_id) FROM costs c WHERE (c.run_id, c.metric) = (t.run_id, t.metric)) AS last_id
    FROM json_each(:runs) chosen CROSS JOIN totals t ON t.run_id = chosen.value
    WHERE NOT EXISTS (SELECT 1 FROM exact)
),
-- Ids are given in order of arrival, so the first run that reaches an id most likely has that function.
stretches AS MATERIALIZED (
    SELECT NULL AS run_id, NULL AS metric, id AS first_id, id AS last_id FROM exact
    UNION ALL SELECT run_id, metric, lag(last_id, 1, 0) OVER (ORDER BY last_id) + 1, last_id
    FROM recorded WHERE last_id IS NOT NULL
),
candidates AS NOT MATERIALIZED (
    SELECT f.id, f.symbol, f.name, f.stable_form, f.stable_name AS identity,
           s.run_id IS NULL  -- an exact match
           OR EXISTS (SELECT 1 FROM costs c WHERE (c.run_id, c.metric, c.function_id) = (s.run_id, s.metric, f.id))
           OR EXISTS (SELECT 1 FROM recorded r CROSS JOIN costs c
                      WHERE f.id <= r.last_id AND (c.run_id, c.metric, c.function_id) = (r.run_id, r.metric, f.id)) AS is_present
    FROM stretches s CROSS JOIN functions f ON f.id BETWEEN s.first_id AND s.last_id
),
named AS MATERIALIZED (
    SELECT id, symbol, name, identity,
           CASE WHEN symbol = :pattern THEN 1 WHEN :pattern IN (name, stable_form) THEN 2 ELSE 3 END AS distance
    FROM candidates
    WHERE (name >= :pattern AND name < :pattern || ')' AND (name = :pattern OR name >= :pattern || '(')
           OR symbol = :pattern OR stable_form = :pattern) AND is_present
),
globbed AS MATERIALIZED (
    SELECT id, symbol, name, identity, 4 FROM candidates WHERE (name GLOB :pattern OR symbol GLOB :pattern) AND is_present
    LIMIT iif(:pattern GLOB '*[[*?]*' AND NOT EXISTS (SELECT 1 FROM named), coalesce(:enough, -1), 0)
),
scoped AS MATERIALIZED (
    SELECT id, symbol, name, identity, 5 FROM candidates
    WHERE instr(name, '::' || :pattern) AND instr(name || '(', '::' || :pattern || '(') AND is_present
    LIMIT iif(EXISTS (SELECT 1 FROM named UNION ALL SELECT 1 FROM globbed), 0, coalesce(:enough, -1))
),
-- SQLite compiles a copy of all the above for each mention of `matches` or `closest`, so there are few.
matches AS NOT MATERIALIZED (SELECT * FROM named UNION ALL SELECT * FROM globbed UNION ALL SELECT * FROM scoped),
closest AS MATERIALIZED (
    SELECT distance, count(*) AS matched, min(identity) < max(identity) AS is_ambiguous
    FROM matches GROUP BY distance ORDER BY distance LIMIT 1
),
listed AS (
    SELECT id, closest.* FROM closest CROSS JOIN matches USING (distance)
    ORDER BY name, symbol, id LIMIT coalesce((SELECT :most FROM closest WHERE is_ambiguous), -1)
)
SELECT f.id, symbol, name, stable_name, stable_key, module, file, line, distance, matched, is_ambiguous
FROM listed CROSS JOIN functions f USING (id) ORDER BY name, symbol, f.id;
