-- A function's callers or callees, with each one's share of the calls and of the cost.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     such as 'time'
--   :callers    1 for callers, else callees
WITH chosen AS (
    SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight, iif(:weights IS NULL, 0, 0.5) AS rounding
    FROM json_each(:runs)
),
own AS (SELECT value AS id FROM json_each(:functions)),
arcs AS (
    SELECT e.run_id, weight, rounding, e.from_id, e.to_id, e.from_place, e.count, e.from_id AS other_id
    FROM chosen CROSS JOIN edges e USING (run_id)
    WHERE :callers AND e.kind_id = 1 AND +e.to_id IN own
    UNION ALL
    SELECT e.run_id, weight, rounding, e.from_id, e.to_id, e.from_place, e.count, e.to_id
    FROM chosen CROSS JOIN edges e USING (run_id)
    WHERE :callers IS NOT 1 AND e.kind_id = 1 AND e.from_id IN own
),
neighbours AS (
    SELECT other_id, CAST(sum(arcs.count * weight) + rounding AS INTEGER) AS calls,
           CAST(sum(c.self * weight) + rounding AS INTEGER) AS self,
           CAST(sum(c.inclusive * weight) + rounding AS INTEGER) AS inclusive
    FROM arcs
    LEFT JOIN edge_costs c ON (c.run_id, c.metric, c.from_id, c.to_id, c.from_place)
                            = (arcs.run_id, :metric, arcs.from_id, arcs.to_id, arcs.from_place)
    GROUP BY other_id
)
SELECT f.name AS function, f.symbol,
       calls, 100.0 * calls / sum(calls) OVER () AS calls_pct,
       self, inclusive,
       100.0 * inclusive / (SELECT sum(c.inclusive * weight) FROM chosen CROSS JOIN costs c USING (run_id)
                            WHERE c.metric = :metric AND c.function_id IN own) AS inclusive_pct
FROM neighbours LEFT JOIN functions f ON f.id = other_id
ORDER BY inclusive DESC, calls DESC, function;
