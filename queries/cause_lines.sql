-- Where in the source a function is in one run: its first line, and each line that has a cost.
--   :run    a run's id
--   :cause  a stable name
WITH own AS MATERIALIZED (
    SELECT DISTINCT f.id, f.file, f.line
    FROM runs r CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, r.metric) CROSS JOIN functions f ON f.id = function_id
    WHERE r.id = :run AND f.stable_name = :cause
)
SELECT file, line, line AS declared FROM own WHERE file IS NOT NULL
UNION
SELECT c.file, c.line, iif(c.file = own.file, own.line, NULL)
FROM line_costs c CROSS JOIN own ON own.id = function_id
WHERE run_id = :run AND c.file IS NOT NULL
ORDER BY 1, 2;
