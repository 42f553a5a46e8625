-- Repairing the runs that older releases stored, or marking them. The temporary tables last until `finish`.

-- name: begin
-- Only version 1 left the decoded size of an input out. That shows even after an append or a prune.
CREATE TEMP TABLE old_runs AS
SELECT * FROM runs WHERE id IN (SELECT run_id FROM sources WHERE decoded_size IS NULL);
CREATE TEMP TABLE old_acceptances AS SELECT * FROM acceptances;  -- writing a run again deletes its own
SELECT id FROM sources WHERE decoded_size IS NULL AND content IS NOT NULL;

-- name: set_decoded
UPDATE sources SET (decoded_size, decoded_digest) = (:size, :digest) WHERE id = :source;

-- name: doubtful_yaml
-- The runs whose costs may come out otherwise today, each with its flaw if that is certain.
WITH judged AS (
    SELECT id, series, name, build, taken_at, detailed, archived, origin, CASE
        WHEN metric = 'samples' AND (instr(origin, 'branch profile reader') OR instr(origin, 'YAML profile reader'))
        THEN 'profdb 0.1.0 stored its samples as llvm-bolt had scaled them, and its blocks are pruned'
        WHEN metric = 'instructions' AND EXISTS (
            SELECT 1 FROM costs i CROSS JOIN costs b ON (b.run_id, b.metric, b.function_id) = (r.id, 'branches', i.function_id)
            WHERE (i.run_id, i.metric) = (r.id, 'instructions') AND i.self = 0 AND b.self > 0)
        THEN 'profdb 0.1.0 counted no instructions in blocks of unknown length, and its blocks are pruned'
        END AS flaw
    FROM old_runs r WHERE format = 'yaml'
)
SELECT * FROM judged
WHERE flaw IS NOT NULL OR detailed AND (instr(origin, 'YAML profile reader') OR EXISTS (
    SELECT 1 FROM costs i CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (judged.id, 'calls', i.function_id)
    WHERE (i.run_id, i.metric) = (judged.id, 'instructions') AND i.self = 0 AND c.self > 0));

-- name: mark
UPDATE runs SET flaw = :flaw WHERE id = :run;

-- name: uneven_periods
-- Ranks perf's runs as src/profile/periods.h says. Gives those that may have lines, whose counts follow the ranking.
UPDATE runs AS r SET metric = events, revision = lower(hex(randomblob(8)))
WHERE format = 'perf' AND metric = 'samples' AND (
    SELECT max(abs(1.0 * samples / all_samples - 1.0 * periods / all_periods)) > 0.05
        OR max(periods) FILTER (WHERE samples = most_samples) < max(periods)
    FROM (SELECT c.self AS samples, p.self AS periods, sum(c.self) OVER () AS all_samples, sum(p.self) OVER () AS all_periods,
                 max(c.self) OVER () AS most_samples
          FROM costs c CROSS JOIN costs p ON (p.run_id, p.metric, p.function_id) = (r.id, r.events, c.function_id)
          WHERE (c.run_id, c.metric) = (r.id, 'samples')));
SELECT id, series, name, build, taken_at, archived FROM runs r
WHERE format = 'perf' AND metric = events AND detailed AND (archived OR EXISTS (SELECT 1 FROM blocks WHERE run_id = r.id));

-- name: pprof_units
-- The metrics that only old pprof runs have. Another format's unit is the one that it has today.
SELECT m.name, m.unit FROM metrics m JOIN totals t ON t.metric = m.name LEFT JOIN old_runs r ON r.id = t.run_id
GROUP BY m.name HAVING min(r.format IS 'pprof') ORDER BY m.name IN ('cpu', 'wall'), m.name;

-- name: change_unit
-- Gives the runs to scale. The first clock of each is the metric `time`.
UPDATE metrics SET unit = :unit WHERE name = :metric;
INSERT OR IGNORE INTO metrics SELECT 'time', :unit, 'sum' WHERE :metric IN ('cpu', 'wall') AND :unit = 'nanoseconds';
UPDATE runs SET flaw = printf('its %s is too large to count in %s', :metric, :unit)
WHERE id IN (SELECT run_id FROM totals WHERE metric = :metric AND total > 9223372036854775807 / :factor);
SELECT r.id, r.archived,
       iif(:metric IN ('cpu', 'wall') AND :unit = 'nanoseconds' AND (SELECT unit FROM metrics WHERE name = 'time') = :unit
           AND NOT EXISTS (SELECT 1 FROM totals WHERE run_id = r.id AND metric = 'time'), 'time', :metric) AS new_name
FROM runs r CROSS JOIN totals t ON (t.run_id, t.metric) = (r.id, :metric) WHERE flaw IS NULL;

-- name: scale
UPDATE costs SET metric = :new_name, self = self * :factor, inclusive = inclusive * :factor WHERE (run_id, metric) = (:run, :metric);
UPDATE edge_costs SET metric = :new_name, self = self * :factor, inclusive = inclusive * :factor WHERE (run_id, metric) = (:run, :metric);
UPDATE frame_costs SET metric = :new_name, self = self * :factor, inclusive = inclusive * :factor WHERE (run_id, metric) = (:run, :metric);
UPDATE pruned_calls SET metric = :new_name, self = self * :factor, inclusive = inclusive * :factor WHERE (run_id, metric) = (:run, :metric);
UPDATE block_costs SET metric = :new_name, self = self * :factor WHERE (run_id, metric) = (:run, :metric);
UPDATE totals SET metric = :new_name, total = total * :factor, unattributed = unattributed * :factor, checksum = NULL,
                  kind = iif(kind = 'exact' AND :unit = 'nanoseconds', 'timed', kind)
WHERE (run_id, metric) = (:run, :metric);
-- A block's count is its cost in the run's own metric, and is part of the run's checksum.
UPDATE runs SET checksum = checksum + (SELECT coalesce(sum(count * :factor % 1000000007 - count % 1000000007), 0)
                                       FROM blocks WHERE run_id = :run)
WHERE id = :run AND metric = :metric;
UPDATE blocks SET count = count * :factor WHERE run_id = (SELECT id FROM runs WHERE id = :run AND metric = :metric);
UPDATE runs SET metric = iif(metric = :metric, :new_name, metric), clock = iif(:new_name = :metric, clock, :metric),
                revision = lower(hex(randomblob(8)))
WHERE id = :run;

-- name: finish
-- The names that were lost cannot be had again.
UPDATE runs SET flaw = 'profdb 0.1.0 named its functions by their load addresses'
WHERE id IN (SELECT r.id FROM old_runs r CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, r.metric)
             CROSS JOIN functions f ON f.id = c.function_id WHERE format = 'pprof' GROUP BY r.id
             HAVING 2 * total(self) FILTER (WHERE symbol GLOB '0x*' AND ltrim(substr(symbol, 3), '0123456789abcdef') = ' in ' || module)
                    > total(self));
-- perf pads an address, so it has spaces before it, unless it opens the symbol or follows an object.
UPDATE runs SET flaw = 'profdb 0.1.0 took the addresses of its samples for parts of function names'
WHERE id IN (SELECT r.id FROM old_runs r CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, r.metric)
             CROSS JOIN functions f ON f.id = c.function_id
             WHERE format = 'perf' AND (symbol GLOB '[0-9]*' AND ltrim(symbol, '0123456789abcdef') GLOB ' *'
                                        OR symbol GLOB 'ffff???????????? *' OR symbol GLOB '* ffff???????????? *'
                                        OR symbol GLOB '*  [0-9][0-9a-f][0-9a-f][0-9a-f]* *'));
-- An event such as cpu_core/cycles:P/ kept its modifiers, and so passed for a tracepoint, which has no frame.
UPDATE runs SET flaw = 'profdb 0.1.0 lost the functions of its samples, which are from a hybrid CPU'
WHERE id IN (SELECT id FROM old_runs r WHERE format = 'perf' AND rtrim(events, 'ukhIGHpPSDWe') GLOB '*:'
             AND (SELECT count(*) FROM costs WHERE run_id = r.id AND metric = r.metric) <= 1);

UPDATE runs AS r SET flaw = 'profdb 0.2.0 gave the own time of its functions to a frame such as CPU_TIME or [self]'
WHERE format IN ('speedscope', 'trace-event') AND EXISTS (
    SELECT 1 FROM costs c CROSS JOIN functions f ON f.id = c.function_id WHERE (c.run_id, c.metric) = (r.id, r.metric)
    AND self > 0 AND symbol IN ('CPU_TIME', 'UNMANAGED_CODE_TIME', '[self]', '[await]', '[out-of-context]'));
UPDATE runs AS r SET flaw = 'profdb 0.2.0 took each line that Hermes sampled for a function'
WHERE format = 'trace-event' AND (
    SELECT max(symbol = '[root]') AND max(symbol GLOB '*(*:[0-9]*:[0-9]*)')
    FROM costs c CROSS JOIN functions f ON f.id = c.function_id WHERE (c.run_id, c.metric) = (r.id, r.metric));
-- No thread that runs is mostly found in these.
UPDATE runs AS r SET flaw = 'profdb 0.2.0 counted its sleeping threads as running'
WHERE format = 'jfr' AND (
    SELECT 2 * total(inclusive) FROM costs c CROSS JOIN functions f ON f.id = c.function_id
    WHERE (c.run_id, c.metric) = (r.id, 'samples') AND (
        name IN ('jdk.internal.misc.Unsafe.park', 'sun.misc.Unsafe.park') AND self = 0
        OR name IN ('java.lang.ref.Reference.waitForReferencePendingList', 'Monitor::wait_without_safepoint_check', 'JVM_MonitorWait', 'JavaThread::sleep', 'JavaThread::sleep_nanos'))
    ) > (SELECT total FROM totals WHERE (run_id, metric) = (r.id, 'samples'));

-- Version 2 left the functions that cProfile does not save out of the total.
CREATE TEMP TABLE lost_time AS
SELECT r.id, max(inclusive) - total AS amount
FROM runs r CROSS JOIN totals t ON (t.run_id, t.metric) = (r.id, 'time') CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, 'time')
WHERE format = 'pstats' GROUP BY r.id HAVING amount > 0;
UPDATE totals SET total = total + amount, unattributed = unattributed + amount FROM lost_time WHERE (run_id, metric) = (id, 'time');
UPDATE runs SET revision = lower(hex(randomblob(8))) WHERE id IN (SELECT id FROM lost_time);
DROP TABLE temp.lost_time;

-- As in queries/verify.sql.
UPDATE totals AS t SET checksum = (
    SELECT count(*) + coalesce(sum((coalesce(self, -1) % 1000000007 + coalesce(inclusive, -1) % 1000000007 * 31)
                                   * (owner % 1000003 + 1) % 1000000007), 0)
    FROM (SELECT function_id AS owner, self, NULL AS inclusive FROM all_block_costs WHERE run_id = t.run_id AND metric = t.metric
          UNION ALL SELECT from_id * 31 + to_id, self, inclusive FROM all_edge_costs WHERE run_id = t.run_id AND metric = t.metric
          UNION ALL SELECT frame_id, self, inclusive FROM all_frame_costs WHERE run_id = t.run_id AND metric = t.metric))
WHERE checksum IS NULL;

-- An input that was not compressed is its own decoding. pprof's are compressed whatever their names.
UPDATE sources SET (decoded_size, decoded_digest) = (size, digest)
WHERE decoded_size IS NULL AND NOT (path GLOB '*.gz' OR path GLOB '*.zst' OR path GLOB '*.zstd')
  AND run_id IN (SELECT id FROM old_runs WHERE format IS NOT 'pprof');

INSERT OR IGNORE INTO acceptances SELECT * FROM old_acceptances;
DROP TABLE temp.old_acceptances;
DROP TABLE temp.old_runs;
