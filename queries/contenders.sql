-- The only functions that can be among the first :limit of top.sql, as a JSON array; NULL if all can.
-- The leaders of one run show what the last of them must at least cost in all, and some run must give each its share
-- of that. The bar is a little lower, for what rounding and floating point may add.
--   :set, :metric, :inclusive, :limit  as for top.sql
WITH chosen AS MATERIALIZED (SELECT run_id, weight FROM selection WHERE name = :set),
heaviest AS (SELECT * FROM chosen ORDER BY weight DESC, run_id DESC LIMIT 1),
leaders AS (
    SELECT function_id FROM metrics m CROSS JOIN heaviest CROSS JOIN costs USING (run_id)
    WHERE m.name = :metric AND combine = 'sum' AND metric = :metric
    ORDER BY iif(:inclusive, inclusive, self) DESC LIMIT coalesce(:limit, 0)
),
bar AS MATERIALIZED (
    SELECT (min(cost) * (1 - 1e-9) - 1) / (SELECT count(*) FROM chosen) AS least
    FROM (SELECT (SELECT total(iif(:inclusive, inclusive, self) * weight) FROM chosen CROSS JOIN costs c USING (run_id)
                  WHERE metric = :metric AND c.function_id = leaders.function_id) AS cost FROM leaders)
    HAVING count(*) = :limit
)
SELECT nullif(json_group_array(DISTINCT function_id), '[]') AS ids
FROM bar CROSS JOIN chosen CROSS JOIN costs USING (run_id)
WHERE least > 0 AND metric = :metric AND iif(:inclusive, inclusive, self) * weight >= least;
