-- The only functions that can be among the first :limit of top.sql, as a JSON array; NULL if all can.
-- Some run must give each its share of the Nth cost in one run. The bar is a little lower than that, for what
-- rounding and floating point may add.
--   :set, :metric, :inclusive, :limit  as for top.sql
WITH chosen AS MATERIALIZED (SELECT run_id, weight FROM selection WHERE name = :set),
heaviest AS (SELECT * FROM chosen ORDER BY weight DESC, run_id DESC LIMIT 1),
bar AS MATERIALIZED (
    SELECT (iif(:inclusive, inclusive, self) * weight * (1 - 1e-9) - 1) / (SELECT count(*) FROM chosen) AS least
    FROM metrics m CROSS JOIN heaviest CROSS JOIN costs USING (run_id)
    WHERE m.name = :metric AND combine = 'sum' AND metric = :metric
    ORDER BY iif(:inclusive, inclusive, self) DESC LIMIT 1 OFFSET coalesce(:limit, 1) - 1
)
SELECT nullif(json_group_array(DISTINCT function_id), '[]') AS ids
FROM bar CROSS JOIN chosen CROSS JOIN costs USING (run_id)
WHERE least > 0 AND metric = :metric AND iif(:inclusive, inclusive, self) * weight >= least;
