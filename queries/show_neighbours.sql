-- A function's callers or callees, with each one's share of the calls and of the cost.
--   :set        a set's name
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     such as 'time'
--   :inclusive  the function's inclusive cost
--   :callers    1 for callers, else callees
WITH family AS MATERIALIZED (  -- the functions of a single run all stand alone
    SELECT function_id, heir_id FROM merged_functions
    WHERE run_set = :set AND metric = :metric AND function_id <> heir_id
    LIMIT (SELECT -(count(*) > 1) FROM selection WHERE name = :set)
),
neighbours AS (
    SELECT coalesce(heir_id, iif(:callers, caller_id, callee_id)) AS id, sum(calls) AS calls, sum(self) AS self, sum(inclusive) AS inclusive
    FROM merged_calls LEFT JOIN family ON function_id = iif(:callers, caller_id, callee_id)
    WHERE run_set = :set AND metric = :metric AND iif(:callers, callee_id, caller_id) IN (SELECT value FROM json_each(:functions))
    GROUP BY 1
)
SELECT f.name AS function, f.symbol, calls, 100.0 * calls / sum(calls) OVER () AS calls_pct,
       self, inclusive, 100.0 * inclusive / :inclusive AS inclusive_pct
FROM neighbours LEFT JOIN functions f USING (id)
ORDER BY inclusive DESC, calls DESC, function;
