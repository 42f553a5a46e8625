-- What all functions cost in a mean run. In runs that were narrowed, that is the total of the scope.
-- It is NULL if they have costs, but no self cost.
--   :runs     a JSON array of run ids
--   :weights  a JSON array of their weights; by default all 1
--   :metric   such as 'time'
WITH chosen AS (SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs)),
summed AS (
    SELECT weight, (SELECT CASE WHEN count(*) = 0 THEN 0 WHEN combine = 'max' THEN max(self) ELSE sum(self) END
                    FROM costs c WHERE (c.run_id, c.metric) = (chosen.run_id, :metric)) AS cost
    FROM chosen CROSS JOIN metrics WHERE name = :metric
)
SELECT iif(count(cost) = count(*), total(1.0 * cost * weight) / total(weight), NULL) AS total FROM summed;
