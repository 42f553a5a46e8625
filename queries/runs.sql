-- The runs, oldest first, each with its total.
--   :runs    a JSON array of run ids; by default all
--   :metric  by default each run's own
SELECT r.series, r.name, r.build, r.taken_at, r.format,
       coalesce(:metric, r.metric) AS metric, t.total, m.unit, t.kind,
       (SELECT group_concat(key || '=' || value, ' ') FROM tags WHERE run_id = r.id) AS tags,
       r.id AS run_id, r.archived, r.flaw,
       (SELECT nullif(count(*), 0) FROM run_results WHERE run_id = r.id AND repeat = 1) AS results
FROM runs r
LEFT JOIN totals t ON t.run_id = r.id AND t.metric = coalesce(:metric, r.metric)
LEFT JOIN metrics m ON m.name = t.metric
WHERE :runs IS NULL OR r.id IN (SELECT value FROM json_each(:runs))
ORDER BY r.taken_at, r.id;
