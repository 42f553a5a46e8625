-- The rises that were accepted, oldest first.
--   :series    by default all
--   :function  a stable name, with or without its parameters, or a glob; by default all
--   :runs      a JSON array of run ids; by default all
SELECT series, r.name AS run, build, function, reason, accepted_at, run_id
FROM acceptances a CROSS JOIN runs r ON r.id = run_id
WHERE (:series IS NULL OR series = :series)
  AND (:function IS NULL OR function = :function OR instr(function, :function || '(') = 1 OR function GLOB :function)
  AND (:runs IS NULL OR run_id IN (SELECT value FROM json_each(:runs)))
ORDER BY accepted_at, function, reason, taken_at, run_id;
