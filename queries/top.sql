-- Functions by cost, added over some runs. Inclusive cost breaks ties, and so ranks a profile that
-- has no self cost.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :metric     such as 'branches'
--   :inclusive  1 to rank by inclusive cost
--   :limit      by default all
WITH chosen AS (
    SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs)
),
rules AS MATERIALIZED (
    SELECT combine = 'max' AS by_maximum, iif(:weights IS NULL, 0, 0.5) AS rounding,
           (SELECT sum(t.total * weight)
            FROM chosen CROSS JOIN totals t USING (run_id) WHERE t.metric = :metric) AS total
    FROM metrics WHERE name = :metric
),
summed AS MATERIALIZED (
    SELECT c.function_id, sum(c.self * weight) AS self, max(c.self) AS highest, sum(c.inclusive * weight) AS inclusive
    FROM chosen CROSS JOIN costs c USING (run_id)
    WHERE c.metric = :metric
    GROUP BY c.function_id
),
figures AS NOT MATERIALIZED (
    SELECT function_id, iif(by_maximum, highest, CAST(self + rounding AS INTEGER)) AS self,
           CAST(inclusive + rounding AS INTEGER) AS inclusive
    FROM rules CROSS JOIN summed
),
-- Names are long, so look them up only for the functions that can make the list.
listed AS (
    SELECT *, iif(:inclusive, inclusive, self) AS cost FROM figures
    WHERE :limit IS NULL OR coalesce(cost >= (
        SELECT iif(:inclusive, inclusive, self) FROM figures
        ORDER BY 1 DESC LIMIT 1 OFFSET coalesce(:limit, 1) - 1), 1)
)
SELECT row_number() OVER (ORDER BY cost DESC, inclusive DESC, f.name, f.symbol, f.id) AS rank,
       f.name AS function, f.symbol,
       self, iif(by_maximum, NULL, iif(total, 100.0 * self / total, 0.0 * self)) AS self_pct,
       inclusive, iif(total, 100.0 * inclusive / total, 0.0 * inclusive) AS inclusive_pct,
       (SELECT CAST(sum(c.self * weight) + rounding AS INTEGER)
        FROM chosen CROSS JOIN costs c USING (run_id)
        WHERE c.metric = 'calls' AND c.function_id = f.id) AS calls,
       f.module, f.file, f.line, f.id AS function_id
FROM rules CROSS JOIN listed CROSS JOIN functions f ON f.id = listed.function_id
ORDER BY rank
LIMIT coalesce(:limit, -1);
