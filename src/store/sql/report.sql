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
    WHERE own.id = :run
    ORDER BY abs(julianday(other.taken_at) - julianday(own.taken_at)), abs(other.id - own.id) LIMIT :limit)
ORDER BY taken_at, id;

-- name: maybe_renamed
-- The only functions for which `history` can find another name in :runs. They are those of :renames, and those
-- that came or went between two runs while code with the same hash did the opposite.
WITH steps AS MATERIALIZED (
    SELECT r.id AS new, lag(r.id) OVER (ORDER BY taken_at, r.id) AS old
    FROM json_each(:runs) chosen CROSS JOIN runs r ON r.id = chosen.value
    WHERE EXISTS (SELECT 1 FROM run_functions WHERE run_id = r.id)
),
swaps AS (
    SELECT json_group_array(function_id) AS ids
    FROM steps CROSS JOIN run_functions code ON run_id IN (old, new)
    WHERE old AND hash AND NOT EXISTS (SELECT 1 FROM run_functions other
                                       WHERE (other.run_id, other.function_id) = (old + new - code.run_id, code.function_id))
    GROUP BY new, hash HAVING min(run_id) < max(run_id)
)
SELECT id FROM functions WHERE stable_key IN (
    SELECT stable_key FROM swaps CROSS JOIN json_each(ids) CROSS JOIN functions f ON f.id = value
    UNION SELECT value ->> 'old_key' FROM json_each(:renames)
    UNION SELECT value ->> 'new_key' FROM json_each(:renames));

-- name: has_tree
SELECT 1 FROM json_each(:runs) CROSS JOIN frames ON run_id = value LIMIT 1;

-- name: revisions
-- A text that changes whenever the runs of the JSON arrays :runs and :base, or what they hold, do.
SELECT group_concat(revision) AS revisions
FROM (SELECT value FROM json_each(:runs) UNION ALL SELECT value FROM json_each(:base)) CROSS JOIN runs r ON r.id = value;
