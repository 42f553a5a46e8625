-- The names of the functions of one run, for suggesting the nearest to one that is misspelled.
--   :run  a run's id
SELECT f.name
FROM runs r
CROSS JOIN costs c ON c.run_id = r.id AND c.metric = r.metric
CROSS JOIN functions f ON f.id = c.function_id
WHERE r.id = :run
GROUP BY f.name
ORDER BY max(c.self) DESC;
