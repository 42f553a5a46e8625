-- How a function's calls, and the cost along them, changed between two groups of runs.
--   :base, :set  the names of two sets: the base, and the new side
--   :scale       what the new runs' figures are divided by; by default 1
--   :functions   a JSON array of function ids, which are taken as one function
--   :metric      such as 'time'
WITH sides AS MATERIALIZED (
    SELECT name AS run_set, name = :set AS is_new, total(weight) * iif(name = :set, coalesce(:scale, 1), 1) AS divisor
    FROM selection WHERE name IN (:base, :set) GROUP BY name
),
compared AS (
    SELECT f.stable_name,
           round(sum(calls / divisor * NOT is_new)) AS base_calls, round(sum(calls / divisor * is_new)) AS new_calls,
           round(sum(inclusive / divisor * NOT is_new)) AS base_value, round(sum(inclusive / divisor * is_new)) AS new_value
    FROM merged_calls c CROSS JOIN sides USING (run_set) LEFT JOIN functions f ON f.id = callee_id
    WHERE c.run_set IN (:base, :set) AND metric = :metric AND caller_id IN (SELECT value FROM json_each(:functions))
    GROUP BY f.stable_key
)
SELECT stable_name AS function, CAST(base_calls AS INTEGER) AS base_calls, CAST(new_calls AS INTEGER) AS new_calls,
       CAST(new_calls - base_calls AS INTEGER) AS calls_delta,
       CAST(base_value AS INTEGER) AS base_value, CAST(new_value AS INTEGER) AS new_value,
       CAST(new_value - base_value AS INTEGER) AS delta
FROM compared
ORDER BY abs(delta) DESC, abs(calls_delta) DESC, function;
