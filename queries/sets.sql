-- The members of the saved sets.
--   :name  one set; by default all
SELECT s.run_set, r.series, r.name AS run, r.build, r.taken_at, s.weight
FROM run_sets s JOIN runs r ON r.id = s.run_id
WHERE :name IS NULL OR s.run_set = :name
ORDER BY s.run_set, r.taken_at, r.id;
