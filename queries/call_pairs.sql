-- The chief callers and callees of many functions at once, with the figures of show_neighbours.sql.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :functions  a JSON array of function ids
--   :metric     such as 'time'
--   :limit      how many callers, and how many callees, of each
WITH chosen AS (SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs)),
own AS MATERIALIZED (SELECT value AS id FROM json_each(:functions)),
pairs AS MATERIALIZED (
    SELECT e.from_id, e.to_id, CAST(round(sum(e.count * weight)) AS INTEGER) AS calls,
           CAST(round(sum(c.inclusive * weight)) AS INTEGER) AS inclusive
    FROM chosen CROSS JOIN edges e USING (run_id)
    LEFT JOIN edge_costs c ON (c.run_id, c.metric, c.from_id, c.to_id, c.from_place)
                            = (e.run_id, :metric, e.from_id, e.to_id, e.from_place)
    WHERE e.kind_id = 1 AND (+e.from_id IN own OR +e.to_id IN own)
    GROUP BY e.from_id, e.to_id
),
ends AS (
    SELECT to_id AS function_id, 'callers' AS direction, from_id AS other_id, calls, inclusive FROM pairs WHERE to_id IN own
    UNION ALL
    SELECT from_id, 'callees', to_id, calls, inclusive FROM pairs WHERE from_id IN own
),
ranked AS (
    SELECT *, row_number() OVER (side ORDER BY inclusive DESC, calls DESC, other_id) AS place,
           count(*) OVER side AS neighbours, 100.0 * calls / sum(calls) OVER side AS calls_pct
    FROM ends WINDOW side AS (PARTITION BY function_id, direction)
)
SELECT function_id, direction, other_id, calls, round(calls_pct, 2) AS calls_pct, inclusive, neighbours
FROM ranked WHERE place <= coalesce(:limit, place)
ORDER BY function_id, direction, place;
