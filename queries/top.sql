-- The functions of a set, by cost. Inclusive cost breaks ties, and so ranks a profile that has no self cost.
--   :set        a set's name
--   :metric     such as 'branches'
--   :inclusive  1 to rank by inclusive cost
--   :limit      by default all
-- A maximum has no share, and a share of a total of 0 is 0.
WITH whole AS MATERIALIZED (
    SELECT iif(combine = 'max', NULL, coalesce(nullif(total, 0), 1e999)) AS total
    FROM merged_totals WHERE run_set = :set AND metric = :metric
),
called AS MATERIALIZED (
    SELECT CAST(function_id AS INTEGER) AS id, self AS calls FROM merged_costs WHERE run_set = :set AND metric = 'calls'
)
SELECT row_number() OVER (ORDER BY iif(:inclusive, inclusive, self) DESC, inclusive DESC, function, symbol, digest) AS rank,
       function, symbol, self, 100.0 * self / total AS self_pct, inclusive, 100.0 * inclusive / total AS inclusive_pct,
       calls, module, file, line, function_id
FROM merged_costs LEFT JOIN called ON id = function_id CROSS JOIN whole
WHERE run_set = :set AND metric = :metric
ORDER BY rank
LIMIT coalesce(:limit, -1);
