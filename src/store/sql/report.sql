-- What the report needs beyond the commands' own queries.

-- name: names
-- A name is cut where no reader would go on. :functions is a JSON array of ids, which may repeat.
-- Only a local symbol, as in `compare/sort.c/1`, says more than the name does.
SELECT f.id, iif(length(name) > 1000, substr(name, 1, 1000) || '…', name) AS name,
       iif(length(stable_form) <= 1000, stable_form, NULL) AS stable_name,
       iif(symbol GLOB '*/[0-9]*' AND length(symbol) <= 1000, symbol, NULL) AS symbol,
       module, f.file, f.line, s.start_column, s.end_line, s.end_column,
       (SELECT count(*) FROM functions kin  -- how many of one run share its stable name
        CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (:runs ->> '$[#-1]', :metric, kin.id)
        WHERE kin.stable_key = f.stable_key) AS kin
FROM functions f LEFT JOIN spans s ON s.id = f.span_id WHERE f.id IN (SELECT value FROM json_each(:functions));

-- name: named
-- The functions that have the names or stable names in the JSON array :names. The one with the id :id
-- is first, and then come those of some runs, the costliest first.
WITH wanted AS MATERIALIZED (SELECT value FROM json_each(:names)),
exact AS MATERIALIZED (SELECT id FROM functions WHERE id = :id AND (name IN wanted OR substr(name, 1, 1000) || '…' IN wanted))
SELECT id, 1e999 AS cost FROM exact
UNION ALL
SELECT f.id, total(c.self) FILTER (WHERE c.metric = :metric)
FROM (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM exact)) CROSS JOIN functions f
CROSS JOIN json_each(:runs) chosen CROSS JOIN totals t ON t.run_id = chosen.value
CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, f.id)
WHERE stable_name IN wanted OR name IN wanted
GROUP BY f.id ORDER BY 2 DESC, 1;

-- name: costs
-- For each id in the JSON array :functions, the figures of the row of `top` that it is in.
WITH whole AS MATERIALIZED (
    SELECT iif(combine = 'max', NULL, coalesce(nullif(total, 0), 1e999)) AS total
    FROM merged_totals WHERE run_set = :set AND metric = :metric
),
listed AS MATERIALIZED (
    SELECT CAST(value AS INTEGER) AS id, self, inclusive FROM merged_costs CROSS JOIN json_each(function_ids)
    WHERE run_set = :set AND metric = :metric
)
SELECT value AS id, self, 100.0 * self / total AS self_pct, inclusive, 100.0 * inclusive / total AS inclusive_pct
FROM json_each(:functions) LEFT JOIN listed ON listed.id = value LEFT JOIN whole;

-- name: others
-- The functions that `top` ranks in one run, but for those in the JSON array :functions.
SELECT count(*) AS functions, total(iif(combine = 'max', NULL, 100.0 * self / t.total)) AS self_pct
FROM totals t CROSS JOIN metrics m ON m.name = t.metric CROSS JOIN costs c USING (run_id, metric)
WHERE t.run_id = :runs ->> 0 AND t.metric = :metric AND coalesce(self, 0) >= 0
  AND function_id NOT IN (SELECT value FROM json_each(:functions));

-- name: totals
-- The last :limit totals of a series, up to one of its runs, as a JSON array.
SELECT json_group_array(total) AS totals FROM (
    SELECT * FROM (
        SELECT t.total, other.taken_at, other.id
        FROM runs own CROSS JOIN runs other USING (series, format)
        CROSS JOIN totals t ON t.run_id = other.id AND t.metric = :metric
        WHERE own.id = :run AND (other.taken_at, other.id) <= (own.taken_at, own.id)
        ORDER BY other.taken_at DESC, other.id DESC LIMIT :limit)
    ORDER BY taken_at, id);

-- name: series
-- The runs around one that can be compared with it: at most :limit, oldest first.
SELECT id FROM (
    SELECT other.id, other.taken_at
    FROM runs own CROSS JOIN runs other USING (series, format)
    CROSS JOIN totals t ON t.run_id = other.id AND t.metric = :metric
    WHERE own.id = :run AND other.flaw IS NULL
    ORDER BY abs(julianday(other.taken_at) - julianday(own.taken_at)), abs(other.id - own.id) LIMIT :limit)
ORDER BY taken_at, id;

-- name: has_tree
SELECT 1 FROM json_each(:runs) CROSS JOIN frames ON run_id = value LIMIT 1;

-- name: revisions
-- A text that changes whenever the runs of the JSON arrays :runs and :base, or what they hold, do.
SELECT group_concat(revision) AS revisions
FROM (SELECT value FROM json_each(:runs) UNION ALL SELECT value FROM json_each(:base)) CROSS JOIN runs r ON r.id = value;

-- name: aliases
-- The stable names of the functions in :functions that have had several. :families is as in trends.sql.
SELECT id, name FROM (
    SELECT :functions ->> family.key AS id, stable_name AS name, count(*) OVER (PARTITION BY family.key) AS names
    FROM json_each(:families) family CROSS JOIN json_each(family.value) given CROSS JOIN functions f ON f.stable_key = given.value
    WHERE json_array_length(family.value) > 1 GROUP BY family.key, stable_name)
WHERE names > 1;

-- name: leaders
SELECT function_id AS id FROM costs WHERE run_id = :run AND metric = :metric AND self > 0 ORDER BY self DESC, 1 LIMIT :limit;

-- name: results
-- The figures of result_history.sql, for every result of :run and the runs before it, :nights in all. The newest come first.
SELECT r.name AS run, nullif(benchmark, '') AS benchmark, measure, unit,
       avg(value) AS value, min(value) AS low, max(value) AS high, count(*) AS repeats
FROM (SELECT other.* FROM runs own CROSS JOIN runs other USING (series)
      WHERE own.id = :run AND (other.taken_at, other.id) <= (own.taken_at, own.id)
      ORDER BY other.taken_at DESC, other.id DESC LIMIT :nights) r
CROSS JOIN run_results ON run_id = r.id
GROUP BY r.id, benchmark, measure ORDER BY r.taken_at DESC, r.id DESC, measure <> 'wall', benchmark, measure;

-- name: run_names
-- What the fields for runs offer: each series' latest, the sets, and the newest runs.
SELECT '*/latest' AS name
UNION ALL SELECT DISTINCT series || '/latest' FROM runs
UNION ALL SELECT DISTINCT '@' || run_set FROM run_sets
UNION ALL SELECT * FROM (SELECT series || '/' || name FROM runs ORDER BY taken_at DESC, id DESC LIMIT 2000);

-- name: views
SELECT s.name, (SELECT group_concat(name, ', ') FROM pragma_table_info(s.name)) AS columns
FROM sqlite_schema s WHERE type = 'view' OR name IN ('runs', 'tags', 'functions') ORDER BY s.name;

-- name: examples
-- Values for the cookbook's parameters, from the newest run that has a profile.
SELECT series, name AS run, name AS new, metric, (SELECT run_set FROM run_sets) AS "set",
       coalesce((SELECT name FROM runs WHERE series = r.series AND (taken_at, id) < (r.taken_at, r.id)
                 ORDER BY taken_at DESC, id DESC), name) AS base,
       (SELECT f.name FROM costs c CROSS JOIN functions f ON f.id = function_id
        WHERE c.run_id = r.id AND c.metric = r.metric ORDER BY self DESC) AS function
FROM (SELECT * FROM runs WHERE metric IS NOT NULL ORDER BY taken_at DESC, id DESC LIMIT 1) r;
