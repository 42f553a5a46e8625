-- What a function costs in every metric.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     the one to list first
WITH chosen AS (SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs)),
run_totals AS (
    SELECT t.metric, m.unit, m.combine = 'max' AS by_maximum, iif(:weights IS NULL, 0, 0.5) AS rounding,
           sum(t.total * weight) AS total
    FROM chosen CROSS JOIN totals t USING (run_id) CROSS JOIN metrics m ON m.name = t.metric
    GROUP BY t.metric
),
summed AS (
    SELECT t.metric, t.unit, t.total, by_maximum,
           iif(by_maximum, max(c.self), CAST(sum(c.self * weight) + rounding AS INTEGER)) AS self,
           CAST(sum(c.inclusive * weight) + rounding AS INTEGER) AS inclusive
    FROM run_totals t CROSS JOIN chosen CROSS JOIN json_each(:functions) f
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (chosen.run_id, t.metric, f.value)
    GROUP BY t.metric
)
SELECT metric, self, iif(by_maximum, NULL, iif(total, 100.0 * self / total, 0.0 * self)) AS self_pct,
       inclusive, iif(total, 100.0 * inclusive / total, 0.0 * inclusive) AS inclusive_pct, unit
FROM summed
ORDER BY metric = :metric DESC, metric;
