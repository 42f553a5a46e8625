-- What each stretch of source costs, in every metric: lines and statements where a format has them, else
-- the spans of its functions.
--   :set        a set's name
--   :functions  a JSON array of function ids; by default all
WITH chosen AS MATERIALIZED (
    SELECT r.id AS run_id, tab_width, weight
    FROM selection s CROSS JOIN runs r ON r.id = s.run_id CROSS JOIN formats traits ON traits.name = r.format
    WHERE s.name = :set AND (places = 'source' OR EXISTS (SELECT 1 FROM place_spans WHERE run_id = r.id))
),
in_blocks AS MATERIALIZED (
    SELECT span_id, function_id, metric, self * weight AS value FROM chosen CROSS JOIN line_costs USING (run_id)
),
placed AS (
    SELECT * FROM in_blocks
    UNION ALL
    SELECT f.span_id, f.id, c.metric, c.self * weight
    FROM chosen CROSS JOIN costs c USING (run_id) CROSS JOIN functions f ON f.id = c.function_id
    CROSS JOIN metrics m ON m.name = c.metric
    WHERE f.line AND m.combine = 'sum' AND c.metric NOT IN (SELECT DISTINCT metric FROM in_blocks)
),
by_function AS (SELECT span_id, function_id, metric, sum(value) AS value FROM placed GROUP BY span_id, metric, function_id),
whole AS MATERIALIZED (SELECT metric, total FROM merged_totals WHERE run_set = :set)
SELECT s.file, s.line, s.start_column, s.end_line, s.end_column, s.start_offset, s.length, s.id AS span_id,
       (SELECT max(tab_width) FROM chosen) AS tab_width,  -- in the tool's columns
       -- With one max() in a query, SQLite takes the bare columns from its row: the costliest function's.
       max(value) AS most, function_id, f.module, count(*) AS functions,
       sum(:functions IS NULL OR function_id IN (SELECT value FROM json_each(:functions))) > 0 AS is_wanted,
       metric, CAST(round(sum(value)) AS INTEGER) AS value, iif(total, 100.0 * sum(value) / total, 0.0) AS pct
FROM by_function CROSS JOIN spans s ON s.id = by_function.span_id CROSS JOIN functions f ON f.id = function_id JOIN whole USING (metric)
WHERE s.file IS NOT NULL AND s.line
GROUP BY s.id, metric
ORDER BY s.file, s.id, metric;
