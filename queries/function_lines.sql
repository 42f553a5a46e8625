-- What a function costs at each line in one run. Code without a line has 0 or NULL.
--   :run        a run's id
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     such as 'branches'
SELECT file, line, total(self) AS value FROM line_costs
WHERE run_id = :run AND metric = :metric AND function_id IN (SELECT value FROM json_each(:functions))
GROUP BY file, line HAVING value > 0
ORDER BY file, line;
