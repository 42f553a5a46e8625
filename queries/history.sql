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
-- A stack counts once under one stable key. Under two, which a rename has joined, nothing tells their overlap.
summed AS (
    SELECT r.id, r.series, r.name, r.build, r.taken_at, iif(combine = 'max', NULL, coalesce(nullif(t.total, 0), 1e999)) AS total,
           CASE WHEN count(c.run_id) = 0 THEN 0 WHEN combine = 'max' THEN max(c.self) ELSE sum(c.self) END AS self,
           CASE WHEN combine = 'max' THEN max(c.inclusive)
                WHEN count(c.nested) = count(c.run_id) AND count(DISTINCT stable_key) FILTER (WHERE c.inclusive) < 2
                THEN sum(c.inclusive - c.nested) END AS inclusive
    FROM tried
    CROSS JOIN runs r ON r.id = tried.run_id
    CROSS JOIN totals t ON t.run_id = r.id AND t.metric = :metric
    CROSS JOIN metrics m ON m.name = :metric
    LEFT JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, :metric, tried.id)
    GROUP BY r.id
)
SELECT name AS run, build, taken_at, self, 100.0 * self / total AS self_pct, inclusive, 100.0 * inclusive / total AS inclusive_pct, series
FROM summed
ORDER BY taken_at, id;
