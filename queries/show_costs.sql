-- What a function costs in every metric. The inclusive costs of several rows of top.sql may overlap, and their
-- sum is known only where `nested` is about just those rows.
--   :set        a set's name
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     the one to list first
WITH kin AS MATERIALIZED (
    SELECT c.*, stable_key, function_id IN (SELECT value FROM json_each(:functions)) AS is_own
    FROM merged_costs c CROSS JOIN functions f ON f.id = function_id
    WHERE run_set = :set AND stable_key IN (SELECT stable_key FROM json_each(:functions) CROSS JOIN functions own ON own.id = value)
),
summed AS (
    SELECT metric, unit, iif(combine = 'max', NULL, coalesce(nullif(total, 0), 1e999)) AS total,
           iif(combine = 'max', max(self) FILTER (WHERE is_own), sum(self) FILTER (WHERE is_own)) AS self,
           CASE WHEN sum(is_own) = 1 OR combine = 'max' THEN max(inclusive) FILTER (WHERE is_own)
                WHEN min(stable_key) = max(stable_key) AND count(nested) = count(*) AND (min(is_own) OR NOT max(nested))
                THEN sum(inclusive - nested) FILTER (WHERE is_own) END AS inclusive
    FROM merged_totals CROSS JOIN kin USING (run_set, metric)
    WHERE run_set = :set GROUP BY metric HAVING max(is_own)
)
SELECT metric, self, 100.0 * self / total AS self_pct, inclusive, 100.0 * inclusive / total AS inclusive_pct, unit
FROM summed
ORDER BY metric = :metric DESC, metric;
