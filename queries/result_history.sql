-- What one run says of a benchmark, or of a measure of the run as a whole: a row for each measure.
--   :run      a run's id
--   :name     the benchmark or measure
--   :measure  by default all
SELECT r.name AS run, build, taken_at, nullif(benchmark, '') AS benchmark, measure, unit,
       avg(value) AS mean, min(value) AS least, max(value) AS most, count(*) AS repeats, series
FROM runs r CROSS JOIN run_results ON run_id = r.id
WHERE r.id = :run AND benchmark IN (:name, '') AND iif(benchmark = '', measure, benchmark) = :name
  AND measure = coalesce(:measure, measure)
GROUP BY benchmark, measure;
