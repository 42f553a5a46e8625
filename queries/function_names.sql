-- The names of the costliest functions of one run, for suggesting the nearest to one that is misspelled.
--   :run  a run's id
WITH costliest AS (
    SELECT function_id, self FROM runs r CROSS JOIN costs c ON c.run_id = r.id AND c.metric = r.metric
    WHERE r.id = :run ORDER BY self DESC LIMIT 100000
)
SELECT f.name FROM costliest CROSS JOIN functions f ON f.id = function_id
GROUP BY f.name
ORDER BY max(self) DESC;
