-- The metrics that some runs have, with their totals.
--   :runs     a JSON array of run ids
--   :weights  a JSON array of their weights; by default all 1
WITH chosen AS (SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs))
SELECT t.metric, m.unit, m.combine, count(*) AS runs, max(t.kind) AS kind,
       iif(m.combine = 'max', max(t.total), sum(t.total * weight)) AS total
FROM chosen
CROSS JOIN totals t USING (run_id)
CROSS JOIN metrics m ON m.name = t.metric
GROUP BY t.metric;
