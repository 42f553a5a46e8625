-- The chief callers and callees of many functions at once, with the figures of show_neighbours.sql.
--   :set        a set's name
--   :functions  a JSON array of function ids
--   :metric     such as 'time'
--   :limit      how many callers, and how many callees, of each
WITH family AS MATERIALIZED (  -- the functions of a single run all stand alone
    SELECT function_id, heir_id FROM merged_functions
    WHERE run_set = :set AND metric = :metric AND function_id <> heir_id
    LIMIT (SELECT -(count(*) > 1) FROM selection WHERE name = :set)
),
own AS MATERIALIZED (
    SELECT value AS id, CAST(coalesce(heir_id, value) AS INTEGER) AS heir_id FROM json_each(:functions) LEFT JOIN family ON function_id = value
),
pairs AS MATERIALIZED (
    SELECT coalesce(caller.heir_id, caller_id) AS caller_id, coalesce(callee.heir_id, callee_id) AS callee_id,
           sum(calls) AS calls, sum(inclusive) AS inclusive
    FROM merged_calls
    LEFT JOIN family caller ON caller.function_id = caller_id LEFT JOIN family callee ON callee.function_id = callee_id
    WHERE run_set = :set AND metric = :metric
      AND (coalesce(caller.heir_id, caller_id) IN (SELECT heir_id FROM own) OR coalesce(callee.heir_id, callee_id) IN (SELECT heir_id FROM own))
    GROUP BY 1, 2
),
ends AS (
    SELECT id AS function_id, 'callers' AS direction, caller_id AS other_id, calls, inclusive FROM pairs JOIN own ON heir_id = callee_id
    UNION ALL
    SELECT id, 'callees', coalesce(callee_id, 0), calls, inclusive FROM pairs JOIN own ON heir_id = caller_id
),
ranked AS (
    SELECT *, row_number() OVER (side ORDER BY inclusive DESC, calls DESC, other_id) AS place,
           count(*) OVER side AS neighbours, 100.0 * calls / sum(calls) OVER side AS calls_pct
    FROM ends WINDOW side AS (PARTITION BY function_id, direction)
)
SELECT function_id, direction, other_id, calls, round(calls_pct, 2) AS calls_pct, inclusive, neighbours
FROM ranked WHERE place <= coalesce(:limit, place)
ORDER BY function_id, direction, place;
