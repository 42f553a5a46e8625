-- Changing and deleting what is stored. :runs is a JSON array of run ids.

-- name: clear_set
DELETE FROM run_sets WHERE run_set = :name RETURNING run_id;

-- name: clear_set_in_series
DELETE FROM run_sets
WHERE run_set = :name AND (SELECT series FROM runs WHERE id = run_id)
                          IN (SELECT series FROM json_each(:runs) CROSS JOIN runs r ON r.id = value);

-- name: add_to_set
INSERT OR REPLACE INTO run_sets (run_set, run_id, weight)
SELECT :name, value, coalesce(:weights ->> key, 1) FROM json_each(:runs);

-- name: overflowing_metrics
-- Only weighted sums need this check: SQLite itself refuses a sum of integers that overflows.
-- Each comes with the function and the run that have its largest part.
WITH overflowing AS (
    SELECT t.metric FROM run_sets s CROSS JOIN totals t USING (run_id) WHERE s.run_set = :name
    GROUP BY t.metric HAVING max(s.weight <> 1) AND total(t.total * s.weight) >= 9223372036854775807.0
)
SELECT o.metric, f.name AS function, iif(r.series = 'default', '', r.series || '/') || r.name AS run,
       max(c.self * s.weight) AS part
FROM overflowing o
CROSS JOIN run_sets s ON s.run_set = :name
CROSS JOIN runs r ON r.id = s.run_id
LEFT JOIN costs c ON c.run_id = r.id AND c.metric = o.metric
LEFT JOIN functions f ON f.id = c.function_id
GROUP BY o.metric;

-- name: accept
-- In those of :runs that have one of :functions, or without those in all.
INSERT OR REPLACE INTO acceptances (run_id, function, reason, accepted_at)
SELECT chosen.value, :function, :reason, strftime('%Y-%m-%dT%H:%M:%SZ', 'now') FROM json_each(:runs) chosen
WHERE :functions IS NULL OR EXISTS (
    SELECT 1 FROM totals t CROSS JOIN json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value CROSS JOIN functions same USING (stable_key)
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (t.run_id, t.metric, same.id)
    WHERE t.run_id = chosen.value)
RETURNING run_id;

-- name: accept_result
-- In those of :runs that have the benchmark :function, or that measure of the run as a whole.
INSERT OR REPLACE INTO acceptances (run_id, function, reason, accepted_at)
SELECT chosen.value, :function, :reason, strftime('%Y-%m-%dT%H:%M:%SZ', 'now') FROM json_each(:runs) chosen
WHERE EXISTS (SELECT 1 FROM run_results WHERE run_id = chosen.value AND benchmark IN (:function, '')
                                          AND iif(benchmark = '', measure, benchmark) = :function)
RETURNING run_id;

-- name: delete_acceptance
DELETE FROM acceptances WHERE run_id = :run AND function = :function;

-- name: delete_tag
DELETE FROM tags WHERE key = :key AND run_id IN (SELECT value FROM json_each(:runs)) RETURNING run_id;

-- name: revise_runs
-- A new revision makes dump write them again.
UPDATE runs SET build = iif(:build IS NULL, build, nullif(:build, '')), revision = lower(hex(randomblob(8)))
WHERE id IN (SELECT value FROM json_each(:runs));

-- name: delete_setting
DELETE FROM settings WHERE series = :series AND key = :key AND (:any_value OR value = :value) RETURNING value;

-- name: add_setting
-- A measure has one allowance.
DELETE FROM settings WHERE (series, key) = (:series, :key) AND key = 'allow'
                       AND substr(value, 1, instr(value, '=')) = substr(:value, 1, instr(:value, '='));
INSERT INTO settings (series, key, value) VALUES (:series, :key, :value);

-- name: setting_fit
SELECT count(*) AS runs, max(has_stacks) AS has_stacks,
       max(EXISTS (SELECT 1 FROM totals WHERE run_id = r.id AND metric = :value)) AS has_metric
FROM runs r LEFT JOIN formats f ON f.name = format WHERE series = :series OR series GLOB :series;

-- name: deserted_set
-- A set that would be left with no run of a series which still has runs.
WITH going AS (SELECT value FROM json_each(:runs))
SELECT run_set, series, name FROM run_sets CROSS JOIN runs r ON r.id = run_id
GROUP BY run_set, series
HAVING min(run_id IN going) AND EXISTS (SELECT 1 FROM runs WHERE series = r.series AND id NOT IN going)
LIMIT 1;

-- name: setting_needing_detail
-- A setting that cannot be applied to :run without its detail, as in src/scope/scope.c. Without :run, a run that
-- has lost the detail which the setting :key of :series needs.
SELECT key, r.series, r.name FROM settings s CROSS JOIN runs r ON r.series = s.series OR r.series GLOB s.series
CROSS JOIN formats f ON f.name = format
WHERE r.id BETWEEN coalesce(:run, 0) AND coalesce(:run, 1 << 62)
  AND (:run NOTNULL OR NOT detailed AND (s.series, key) = (:series, :key))
  AND iif(key = 'by', iif(has_stacks, value = 'line' OR value GLOB 'label:*', value IN ('line', 'file', 'directory')),
          has_stacks AND key IN ('hide', 'focus', 'exclude', 'label'))
ORDER BY taken_at DESC LIMIT 1;

-- name: grows_without_detail
-- A row if the archive of :run is smaller than its pruned_calls, each of which takes under 32 bytes besides its metric.
SELECT 1 FROM archives WHERE run_id = :run GROUP BY run_id
HAVING sum(length(packed) - iif(name = 'edge_costs' OR (name = 'edges' AND section = 1), row_count * (32 + length(section)), 0)) < 0;

-- name: delete_runs
DELETE FROM runs WHERE id IN (SELECT value FROM json_each(:runs));

-- name: keep_calls
INSERT INTO pruned_calls
SELECT run_id, 'calls', from_id, to_id, sum(count), NULL FROM json_each(:runs) CROSS JOIN all_edges ON run_id = value
WHERE kind_id = 1 AND count > 0 AND to_id NOT IN (0, from_id) GROUP BY run_id, from_id, to_id;
INSERT INTO pruned_calls
SELECT run_id, metric, from_id, to_id, sum(self), sum(inclusive) FROM json_each(:runs) CROSS JOIN all_edge_costs ON run_id = value
WHERE metric <> 'calls' AND to_id NOT IN (0, from_id) GROUP BY run_id, metric, from_id, to_id;

-- name: delete_detail
DELETE FROM blocks WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM edges WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM place_spans WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM frames WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM labels WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM block_costs WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM edge_costs WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM frame_costs WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM probes WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM pgo_records WHERE run_id IN (SELECT value FROM json_each(:runs));
UPDATE totals SET checksum = 0 WHERE run_id IN (SELECT value FROM json_each(:runs));
DELETE FROM archives WHERE run_id IN (SELECT value FROM json_each(:runs));
UPDATE runs SET detailed = 0, archived = 0, checksum = 0
WHERE id IN (SELECT value FROM json_each(:runs));

-- name: delete_acceptances
-- What was accepted is the cost that the run had, and not whatever takes its place.
DELETE FROM acceptances WHERE run_id = :run;

-- name: delete_costs
DELETE FROM totals WHERE run_id = :run;
DELETE FROM pruned_calls WHERE run_id = :run;
DELETE FROM costs WHERE run_id = :run;
DELETE FROM run_functions WHERE run_id = :run;
UPDATE runs SET flaw = NULL WHERE id = :run;

-- name: delete_provenance
DELETE FROM tags WHERE run_id = :run;
DELETE FROM sources WHERE run_id = :run;
DELETE FROM warnings WHERE run_id = :run;
DELETE FROM run_results WHERE run_id = :run;
UPDATE runs SET work = NULL WHERE id = :run;

-- name: delete_unused_functions
-- Every function of a run has a row in costs.
DELETE FROM functions WHERE id NOT IN (SELECT DISTINCT function_id FROM costs);

-- name: delete_unused_spans
-- A span stays while any function is of its file, since only every frame could tell that it is unused.
-- Each list is made only if some span is in none of those before it.
WITH in_source AS (SELECT r.id FROM runs r CROSS JOIN formats f ON f.name = r.format WHERE places = 'source')
DELETE FROM spans WHERE CASE
    WHEN id IN (SELECT span_id FROM functions WHERE span_id) THEN 0
    WHEN file IN (SELECT file FROM functions WHERE file NOTNULL) THEN 0
    WHEN id IN (SELECT span_id FROM all_place_spans) THEN 0
    WHEN id IN (SELECT span_id FROM all_blocks WHERE run_id IN in_source) THEN 0
    ELSE id NOT IN (SELECT span_id FROM all_frames WHERE span_id) END;
