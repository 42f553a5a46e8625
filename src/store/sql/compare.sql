-- What a comparison reads. The aggregate take() hands each row to the C code: see store_visit.
-- Those rows are a caller's id or 0, a function's id, and two figures.

-- name: hottest_files
SELECT file FROM runs r CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, r.metric) CROSS JOIN functions f ON f.id = function_id
WHERE r.id = :run AND file IS NOT NULL GROUP BY file ORDER BY total(self) DESC LIMIT 50;

-- name: totals
-- Where a tool gives no number of samples, take a sample to be 10 ms, and a millisecond of measured
-- time to be as good as one. `losses` are the warnings which say that a run lacks part of its input.
WITH losses(loss) AS (VALUES ('skipped the whole file: *'), ('skipped the rest of the archive: *'), ('the file is empty'),
                             ('skipped the last line, *'), ('skipped * NUL bytes at the end'))
SELECT t.total, t.kind, m.unit, m.combine = 'max' AS by_maximum, ranked_by, r.hash_func, r.work,
       CASE WHEN t.samples AND t.total THEN 1.0 * t.samples / t.total
            WHEN m.unit <> 'nanoseconds' THEN 1.0
            WHEN t.kind = 'sampled' THEN 1e-7
            ELSE 1e-6 END AS samples_per_unit,
       NOT r.detailed AND NOT EXISTS (SELECT 1 FROM pruned_calls WHERE run_id = :run) AS has_lost_callers,
       EXISTS (SELECT 1 FROM warnings JOIN losses ON message GLOB loss WHERE run_id = :run) AS is_partial
FROM runs r CROSS JOIN totals t ON t.run_id = r.id AND t.metric = :metric CROSS JOIN metrics m ON m.name = t.metric
WHERE r.id = :run;

-- name: functions
SELECT take(f.id, stable_key, name = '[unknown]') FROM json_each(:ids) CROSS JOIN functions f ON f.id = value;

-- name: code
-- The low bits of a hash are left out, so that it fits a double. LLVM's hashes may have only those bits, so
-- there they are folded in.
SELECT take(0, function_id, iif(places = 'blocks', hash >> 16, (hash >> 16) + (hash & 0xFFFF) * 4294967311 + 1), NULL)
FROM runs r CROSS JOIN formats traits ON traits.name = r.format CROSS JOIN run_functions ON run_id = r.id WHERE r.id = :run;

-- name: costs
SELECT take(0, function_id, self, iif(nested NOTNULL, inclusive - nested, -1)) FROM costs WHERE run_id = :run AND metric = :metric;

-- name: calls
SELECT take(from_id, to_id, count, NULL) FROM edges WHERE run_id = :run AND kind_id = 1 AND count > 0;
SELECT take(from_id, to_id, self, NULL) FROM pruned_calls WHERE run_id = :run AND metric = 'calls';

-- name: call_costs
SELECT take(from_id, to_id, self, inclusive) FROM edge_costs WHERE run_id = :run AND metric = :metric;
SELECT take(from_id, to_id, self, inclusive) FROM pruned_calls WHERE run_id = :run AND metric = :metric AND metric <> 'calls';

-- name: names
-- One row for each id in :ids, in order. :ignore is a JSON array of globs.
SELECT stable_name, symbol, module, stable_key,
       EXISTS (SELECT 1 FROM json_each(:ignore) glob
               WHERE glob.value IN (f.stable_name, f.name, f.symbol)
                  OR f.stable_name GLOB glob.value OR f.name GLOB glob.value OR f.symbol GLOB glob.value
                  OR substr(f.name, 1, length(glob.value) + 1) = glob.value || '(') AS is_ignored
FROM json_each(:ids) given LEFT JOIN functions f ON f.id = given.value;

-- name: any_line
SELECT 1 FROM line_costs WHERE run_id = :run AND metric = :metric LIMIT 1;

-- name: results
SELECT nullif(benchmark, '') AS benchmark, measure, unit, count(*) AS repeats FROM run_results r WHERE run_id = :run
GROUP BY r.benchmark, measure ORDER BY r.benchmark, measure;

-- name: repeats
SELECT value FROM run_results WHERE run_id = :run ORDER BY benchmark, measure;

-- name: any_result
SELECT 1 FROM run_results WHERE run_id = :run LIMIT 1;

-- name: machine
SELECT value FROM tags WHERE run_id = :run AND key = 'machine';

-- name: metrics
-- `leads` if it ranks one of the run's kinds of profile, and `is_time` if it measures what a wall time does.
SELECT t.metric, unit, r.events, t.metric = coalesce(ranked_by, r.metric) AS leads,
       t.metric = r.metric AND kind <> 'exact' AND unit <> 'bytes' AS is_time
FROM runs r CROSS JOIN totals t ON t.run_id = r.id CROSS JOIN metrics m ON m.name = t.metric WHERE r.id = :run;
