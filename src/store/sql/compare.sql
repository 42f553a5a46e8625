-- What the steps of a comparison that are written in C read.

-- name: summary
SELECT NULL AS verdict, NULL AS headline, :base_name AS base, :new_name AS new, *,
       0 AS regressed, 0 AS suspect, 0 AS improved, 0 AS moved, 0 AS added, 0 AS removed
FROM diff_summary;

-- name: edited
SELECT (SELECT stable_name FROM functions f WHERE f.stable_key = code.stable_key) AS function,
       100 * coalesce(base_value, 0) / base_total AS base_pct
FROM diff_plan CROSS JOIN diff_code code LEFT JOIN diff_means USING (stable_key)
WHERE base_hash <> new_hash
ORDER BY base_pct DESC, function;

-- name: earlier_runs
-- Those of the same series and kind just before a run, oldest first.
SELECT id FROM (
    SELECT other.id, other.taken_at
    FROM runs own CROSS JOIN runs other USING (series, format)
    CROSS JOIN totals t ON t.run_id = other.id AND t.metric = :metric
    WHERE own.id = :run AND (other.taken_at, other.id) < (own.taken_at, own.id) AND t.total > 0
      AND other.id NOT IN (SELECT value FROM json_each(:new))
    ORDER BY other.taken_at DESC, other.id DESC LIMIT :limit)
ORDER BY taken_at, id;

-- name: has_figures
SELECT 1 FROM costs WHERE run_id = :run AND metric = :metric AND iif(:inclusive, inclusive, self) IS NOT NULL LIMIT 1;

-- name: with_renamed
-- The JSON array of ids :functions, and those that the last comparison found under another name.
WITH given AS (SELECT f.id, stable_key FROM json_each(:functions) CROSS JOIN functions f ON f.id = value)
SELECT json_group_array(id) AS ids FROM (
    SELECT id FROM given
    UNION SELECT f.id FROM given
    CROSS JOIN diff_renames ON given.stable_key IN (old_key, new_key)
    CROSS JOIN functions f ON f.stable_key IN (old_key, new_key));

-- name: stable_keys
SELECT id, stable_key FROM functions INDEXED BY functions_by_stable_key;

-- name: calls
SELECT from_id, to_id, count FROM edges WHERE run_id = :run AND kind_id = 1 AND count > 0;

-- name: redos
-- Backtracking into a Prolog predicate enters it again, on behalf of its caller. Redos are known only by
-- predicate, so they are shared among its callers as its calls are.
SELECT from_id, to_id, 1.0 * c.self * count / sum(count) OVER (PARTITION BY to_id)
FROM totals t
CROSS JOIN edges e ON e.run_id = t.run_id AND kind_id = 1 AND count > 0 AND from_id <> to_id
CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, to_id)
WHERE t.run_id = :run AND t.metric = 'redos' AND c.self > 0;

-- name: call_costs
SELECT from_id, to_id, self, inclusive FROM edge_costs WHERE run_id = :run AND metric = :metric;

-- name: self_costs
SELECT function_id, self FROM costs WHERE run_id = :run AND metric = :metric AND self > 0;

-- name: function
-- Its name, and whether one of the globs in the JSON array :ignore matches any of its names.
SELECT stable_name,
       max(EXISTS (SELECT 1 FROM json_each(:ignore)
                   WHERE value IN (f.stable_name, f.name, f.symbol)
                      OR f.stable_name GLOB value OR f.name GLOB value OR f.symbol GLOB value
                      OR substr(f.name, 1, length(value) + 1) = value || '(')) AS is_ignored
FROM functions f WHERE stable_key = :key;
