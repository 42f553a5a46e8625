-- The metrics that some runs have, with their totals. A total beyond 2^63-1 is in floating point.
--   :runs     a JSON array of run ids
--   :weights  a JSON array of their weights; by default all 1
WITH chosen AS (SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs))
SELECT t.metric, m.unit, m.combine, count(*) AS runs, max(t.kind) AS kind,
       CASE WHEN m.combine = 'max' THEN max(t.total)
            WHEN :weights IS NOT NULL THEN sum(t.total * weight) FILTER (WHERE :weights IS NOT NULL)
            -- In halves, because sum() fails on overflow, where * and + turn to floating point.
            ELSE sum(t.total >> 32) * 0x100000000 + sum(t.total & 0xFFFFFFFF) END AS total
FROM chosen
CROSS JOIN totals t USING (run_id)
CROSS JOIN metrics m ON m.name = t.metric
GROUP BY t.metric;
