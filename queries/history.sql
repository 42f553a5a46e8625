-- One function's cost in each of some runs, oldest first, by stable name.
--   :runs       a JSON array of run ids
--   :functions  a JSON array of function ids
--   :metric     such as 'branches'
WITH RECURSIVE own AS MATERIALIZED (
    SELECT stable_key, min(id) AS first_id, max(id) AS last_id FROM functions
    WHERE stable_key IN (SELECT stable_key FROM json_each(:functions) given CROSS JOIN functions f ON f.id = given.value)
    GROUP BY stable_key
),
-- A function may have a new symbol, and so a new id, in every run. Rather than try each id in each run,
-- this leaps to the run's next id, and from there to the function's next.
tried (run_id, stable_key, id, last_id) AS (
    SELECT chosen.value, stable_key, first_id, last_id FROM json_each(:runs) chosen CROSS JOIN own
    UNION ALL
    SELECT run_id, stable_key,
           (SELECT min(f.id) FROM functions f WHERE f.stable_key = tried.stable_key AND f.id >= (
                SELECT min(function_id) FROM costs c
                WHERE c.run_id = tried.run_id AND c.metric = :metric AND c.function_id > tried.id)),
           last_id
    FROM tried WHERE id < last_id
),
summed AS (
    SELECT r.id, r.series, r.name, r.build, r.taken_at, t.total,
           iif(count(c.run_id), sum(c.self), 0) AS self, sum(c.inclusive) AS inclusive
    FROM tried
    CROSS JOIN runs r ON r.id = tried.run_id
    CROSS JOIN totals t ON t.run_id = r.id AND t.metric = :metric
    LEFT JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, :metric, tried.id)
    GROUP BY r.id
)
SELECT name AS run, build, taken_at, self, iif(total, 100.0 * self / total, 0.0 * self) AS self_pct,
       inclusive, iif(total, 100.0 * inclusive / total, 0.0 * inclusive) AS inclusive_pct, series
FROM summed
ORDER BY taken_at, id;
