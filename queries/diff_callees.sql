-- How a function's calls, and the cost along them, changed between two groups of runs.
--   :base, :new  JSON arrays of run ids
--   :base_weights, :weights  JSON arrays of their weights; by default all 1
--   :scale       what the new runs' figures are divided by; by default 1
--   :functions   a JSON array of function ids, which stand for all with their stable name
--   :metric      such as 'time'
WITH chosen AS (
    SELECT value AS run_id, 0 AS is_new, coalesce(:base_weights ->> key, 1) AS weight FROM json_each(:base)
    UNION ALL SELECT value, 1, coalesce(:weights ->> key, 1) FROM json_each(:new)
),
sides AS (
    SELECT run_id, is_new, weight / total(weight) OVER (PARTITION BY is_new) / iif(is_new, coalesce(:scale, 1), 1) AS weight
    FROM chosen WHERE weight > 0
),
own AS MATERIALIZED (
    SELECT DISTINCT same.id FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value CROSS JOIN functions same USING (stable_key)
),
compared AS (
    SELECT f.stable_name,
           iif(count(e.count), round(total(e.count * weight * NOT is_new)), NULL) AS base_calls,
           iif(count(e.count), round(total(e.count * weight * is_new)), NULL) AS new_calls,
           round(sum(c.inclusive * weight * NOT is_new)) AS base_value, round(sum(c.inclusive * weight * is_new)) AS new_value
    FROM sides CROSS JOIN own
    CROSS JOIN edges e ON e.run_id = sides.run_id AND e.from_id = own.id AND e.kind_id = 1
    LEFT JOIN edge_costs c ON (c.run_id, c.metric, c.from_id, c.to_id, c.from_place)
                            = (e.run_id, :metric, e.from_id, e.to_id, e.from_place)
    LEFT JOIN functions f ON f.id = e.to_id
    GROUP BY f.stable_key
)
SELECT stable_name AS function, CAST(base_calls AS INTEGER) AS base_calls, CAST(new_calls AS INTEGER) AS new_calls,
       CAST(new_calls - base_calls AS INTEGER) AS calls_delta,
       CAST(base_value AS INTEGER) AS base_value, CAST(new_value AS INTEGER) AS new_value,
       CAST(new_value - base_value AS INTEGER) AS delta
FROM compared
ORDER BY abs(delta) DESC, abs(calls_delta) DESC, function;
