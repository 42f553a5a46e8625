-- What a function costs at each line in one run. Code without a line has 0 or NULL.
--   :run        a run's id
--   :functions  a JSON array of function ids, which stand for all with their stable name
--   :metric     such as 'branches'
WITH own AS MATERIALIZED (
    SELECT DISTINCT same.id FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value CROSS JOIN functions same USING (stable_key)
)
SELECT s.file, s.line, total(self) AS value
FROM line_costs CROSS JOIN spans s ON s.id = span_id
WHERE run_id = :run AND metric = :metric AND function_id IN own
GROUP BY s.file, s.line HAVING value > 0
ORDER BY s.file, s.line;
