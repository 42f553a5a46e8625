-- One function's cost in each of some runs, oldest first, by stable name.
--   :runs       a JSON array of run ids
--   :functions  a JSON array of function ids
--   :metric     such as 'branches'
WITH own AS MATERIALIZED (
    SELECT DISTINCT same.id
    FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value
    CROSS JOIN functions same USING (stable_key)
),
summed AS (
    SELECT r.id, r.series, r.name, r.build, r.taken_at, t.total,
           iif(count(c.run_id), sum(c.self), 0) AS self, sum(c.inclusive) AS inclusive
    FROM json_each(:runs) chosen
    CROSS JOIN runs r ON r.id = chosen.value
    CROSS JOIN totals t ON t.run_id = r.id AND t.metric = :metric
    CROSS JOIN own
    LEFT JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, :metric, own.id)
    GROUP BY r.id
)
SELECT name AS run, build, taken_at, self, iif(total, 100.0 * self / total, 0.0 * self) AS self_pct,
       inclusive, iif(total, 100.0 * inclusive / total, 0.0 * inclusive) AS inclusive_pct, series
FROM summed
ORDER BY taken_at, id;
