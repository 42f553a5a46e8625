-- Taking runs from another warehouse. Each row of a their_X is given to the add_X of ours, with its columns as
-- parameters. :run is the run's id in the warehouse at hand. A function has one digest in both.

-- name: disarm
-- Leaves only tables and indexes. It goes by the text, which is what SQLite goes by.
SELECT count(*) FROM sqlite_schema;
PRAGMA writable_schema = ON;
DELETE FROM sqlite_schema WHERE NOT (sql GLOB 'CREATE TABLE *' OR sql GLOB 'CREATE INDEX *' OR sql GLOB 'CREATE UNIQUE INDEX *');
PRAGMA writable_schema = RESET;
PRAGMA ignore_check_constraints = ON;

-- name: page_size
PRAGMA page_size;

-- name: check_pages
PRAGMA quick_check(1);

-- name: forget_indexes
-- A migration would run the text of a user's index to rename it.
PRAGMA writable_schema = ON;
DELETE FROM sqlite_schema WHERE sql NOT GLOB 'CREATE TABLE *'
                            AND name NOT IN ('sources_of_run', 'warnings_of_run', 'functions_by_stable_key');
PRAGMA writable_schema = RESET;

-- name: find
SELECT id FROM runs WHERE (name, series) = (:name, :series);

-- name: fingerprint
-- What makes it this run, and lasts through `archive`, `prune --detail-only` and a change of its tags.
SELECT json_array(build, taken_at, format, work,
    (SELECT group_concat(digest) FROM (SELECT digest FROM sources WHERE run_id = :run ORDER BY 1)),
    (SELECT json_group_array(json_array(metric, total)) FROM totals WHERE run_id = :run),
    (SELECT json_group_array(json_array(benchmark, measure, value)) FROM run_results WHERE run_id = :run)) AS fingerprint
FROM runs WHERE id = :run;

-- name: knows_series
SELECT 1 FROM runs WHERE series = :our_series UNION ALL SELECT 1 FROM settings WHERE series = :our_series LIMIT 1;

-- name: add_settings
INSERT OR IGNORE INTO settings (series, key, value) VALUES (:our_series, :key, :value);

-- name: their_state
SELECT flaw, work FROM runs WHERE id = :run;

-- name: add_state
UPDATE runs SET flaw = :flaw, work = :work WHERE id = :run;

-- name: their_tags
SELECT key, value FROM tags WHERE run_id = :run;

-- name: their_sources
SELECT path, size, digest, content, decoded_size, decoded_digest FROM sources WHERE run_id = :run ORDER BY id;

-- name: their_warnings
SELECT file, line, message FROM warnings WHERE run_id = :run ORDER BY rowid;

-- name: their_results
SELECT benchmark, measure, repeat, unit, value FROM run_results WHERE run_id = :run;

-- name: add_results
INSERT INTO run_results (run_id, benchmark, measure, repeat, unit, value) VALUES (:run, :benchmark, :measure, :repeat, :unit, :value);

-- name: units_of_results
SELECT benchmark, measure, unit FROM run_results WHERE run_id = :run AND repeat = 1;

-- name: their_acceptances
SELECT function, reason, accepted_at FROM acceptances WHERE run_id = :run;

-- name: add_acceptances
INSERT OR REPLACE INTO acceptances (run_id, function, reason, accepted_at) VALUES (:run, :function, :reason, :accepted_at);

-- name: their_sets
SELECT run_set, weight FROM run_sets WHERE run_id = :run;

-- name: add_sets
INSERT OR REPLACE INTO run_sets (run_set, run_id, weight) VALUES (:run_set, :run, :weight);

-- name: their_pruned_calls
SELECT metric, a.digest AS caller, b.digest AS callee, self, inclusive
FROM pruned_calls CROSS JOIN functions a ON a.id = from_id CROSS JOIN functions b ON b.id = to_id WHERE run_id = :run;

-- name: add_pruned_calls
INSERT INTO pruned_calls (run_id, metric, from_id, to_id, self, inclusive)
VALUES (:run, :metric, (SELECT id FROM functions WHERE digest = :caller), (SELECT id FROM functions WHERE digest = :callee),
        :self, :inclusive);

-- name: clear_nesting
UPDATE costs SET nested = 0 WHERE run_id = :run AND nested IS NOT 0;

-- name: their_nesting
SELECT metric, digest, nested FROM costs CROSS JOIN functions f ON f.id = function_id WHERE run_id = :run AND nested IS NOT 0;

-- name: add_nesting
UPDATE costs SET nested = :nested WHERE (run_id, metric, function_id) = (:run, :metric, (SELECT id FROM functions WHERE digest = :digest));

-- name: their_outsiders
-- For each set that one of :runs is in, the runs of its series that are not.
SELECT run_set, r.series, name, taken_at
FROM (SELECT DISTINCT run_set, series FROM run_sets CROSS JOIN runs ON id = run_id WHERE run_id IN (SELECT value FROM json_each(:runs))) s
JOIN runs r USING (series) WHERE NOT EXISTS (SELECT 1 FROM run_sets WHERE (run_set, run_id) = (s.run_set, r.id));

-- name: drop_outsiders
DELETE FROM run_sets
WHERE (run_set, run_id) = (:run_set, (SELECT id FROM runs WHERE (name, series, taken_at) = (:name, :prefix || :series, :taken_at)));
