-- Finding runs, and what they were read from.

-- name: runs
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places, flaw
FROM runs r LEFT JOIN formats f ON f.name = format
WHERE :name IS NULL OR (r.name = :name AND series = :series)
ORDER BY taken_at, id;

-- name: mixed_clocks
-- A run of CPU time and one of wall time, if :runs has both.
SELECT max(iif(clock = 'cpu', name, NULL)) AS cpu, max(iif(clock = 'wall', name, NULL)) AS wall
FROM runs WHERE id IN (SELECT value FROM json_each(:runs))
HAVING cpu IS NOT NULL AND wall IS NOT NULL;

-- name: mixed_events
-- Two runs of fdata that sampled different events, modifiers aside, if :runs has such.
WITH sampled AS (
    SELECT r.name, substr(events, 1, instr(events || ':', ':') - 1) AS event
    FROM json_each(:runs) CROSS JOIN runs r ON r.id = value CROSS JOIN formats traits ON traits.name = r.format
    WHERE places = 'offsets' AND events <> ''
)
SELECT * FROM (SELECT name AS run, min(event) AS event FROM sampled), (SELECT name AS other_run, max(event) AS other_event FROM sampled)
WHERE event <> other_event;

-- name: neighbours
WITH alike AS (
    SELECT other.*, (other.taken_at, other.id) < (own.taken_at, own.id) AS is_earlier
    FROM runs own CROSS JOIN runs other USING (series, format) WHERE own.id = :run AND other.id <> :run
)
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places, flaw
FROM (SELECT * FROM (SELECT * FROM alike WHERE is_earlier ORDER BY taken_at DESC, id DESC LIMIT :before)
      UNION ALL SELECT * FROM (SELECT * FROM alike WHERE NOT is_earlier ORDER BY taken_at, id LIMIT :after)) r
LEFT JOIN formats f ON f.name = format
ORDER BY taken_at, id;

-- name: earlier
-- Those of another branch than the run :base are other code, and say nothing of its noise.
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places, flaw
FROM (SELECT * FROM runs
      WHERE series = :series AND format = :format
        AND (NOT :end OR (taken_at, id) < (SELECT taken_at, id FROM runs WHERE id = :end))
        AND NOT EXISTS (SELECT 1 FROM tags WHERE :base AND run_id = runs.id AND key = 'branch'
                        AND value IS NOT (SELECT value FROM tags WHERE run_id = :base AND key = 'branch'))
      ORDER BY taken_at DESC, id DESC LIMIT :count) r
LEFT JOIN formats f ON f.name = format
ORDER BY taken_at, id;

-- name: place_for_file
-- An id that no stored run has, and the newest run of the series that was read from those bytes alone.
SELECT coalesce((SELECT max(id) FROM runs), 0) + 1 AS free_id, twin.id AS twin, twin.taken_at
FROM (SELECT 1) LEFT JOIN (
    SELECT r.id, taken_at FROM runs r CROSS JOIN sources s ON s.run_id = r.id WHERE series = :series
    GROUP BY r.id HAVING count(*) = 1 AND (digest = :digest OR decoded_digest = :decoded)
    ORDER BY taken_at DESC, r.id DESC LIMIT 1) twin;

-- name: tagged
SELECT id AS run_id, 1.0 AS weight FROM runs WHERE :key = 'build' AND (build = :value OR build GLOB :value)
UNION SELECT run_id, 1.0 FROM tags WHERE key = :key AND (value = :value OR value GLOB :value);

-- name: has_tag
SELECT 1 FROM tags WHERE run_id = :run AND key || '=' || value = :tag;

-- name: members
SELECT run_id, weight FROM run_sets WHERE run_set = :name;

-- name: sources
SELECT id, path, size, digest, decoded_size, decoded_digest, content IS NOT NULL AS kept
FROM sources WHERE run_id = :run ORDER BY id;

-- name: source_content
SELECT content FROM sources WHERE id = :source;

-- name: runs_with_source
SELECT DISTINCT r.id, r.name FROM runs r CROSS JOIN sources s ON s.run_id = r.id
WHERE r.series = :series AND s.digest = :digest
  AND r.build IS :build AND r.taken_at = coalesce(:taken_at, r.taken_at);

-- name: metrics
-- Those of the JSON array :runs, and how many of the runs have each.
SELECT metric, unit, count(*) AS runs FROM json_each(:runs) CROSS JOIN run_totals ON run_id = value GROUP BY metric;

-- name: periods
-- The metric that adds up the periods of the samples of :runs, as in src/profile/periods.h. No row if their counts will do.
SELECT min(p.metric) AS metric
FROM json_each(:runs) CROSS JOIN runs r ON r.id = value CROSS JOIN totals c ON (c.run_id, c.metric) = (r.id, r.metric)
LEFT JOIN totals p ON (p.run_id, p.samples) = (r.id, c.samples)
    AND p.metric = CASE r.metric WHEN 'samples' THEN coalesce(r.events, 'time') WHEN 'wall_samples' THEN 'wall_time' ELSE r.metric END
GROUP BY NULL
HAVING count(p.metric) = count(*) AND min(p.metric) = max(p.metric) AND min(r.format) = max(r.format)
   AND (min(r.metric) <> max(r.metric) OR max(1.0 * p.total / c.total) > 1.01 * min(1.0 * p.total / c.total));

-- name: keys
SELECT DISTINCT stable_key FROM json_each(:functions) CROSS JOIN functions f ON f.id = value;

-- name: ids
SELECT json_group_array(id) AS ids FROM functions WHERE stable_key IN (SELECT value FROM json_each(:keys));
