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
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places, flaw
FROM (SELECT * FROM runs
      WHERE series = :series AND format = :format
        AND (NOT :end OR (taken_at, id) < (SELECT taken_at, id FROM runs WHERE id = :end))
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

-- name: overflow
-- Why a sum of costs overflowed: the function with the largest part of it, beside each of its runs,
-- largest first. The sum is over :runs or :base, or without those, over a set or over all runs.
WITH members (selection, run_id) AS (
    SELECT 'runs', value FROM json_each(:runs)
    UNION ALL SELECT 'base', value FROM json_each(:base)
    UNION ALL SELECT '@' || run_set, run_id FROM run_sets WHERE :runs IS NULL
    UNION ALL SELECT 'all', id FROM runs WHERE :runs IS NULL
),
parts AS (
    SELECT selection, c.metric, function_id, total(self) AS self, total(inclusive) AS inclusive
    FROM members CROSS JOIN costs c USING (run_id) CROSS JOIN metrics m ON m.name = c.metric
    WHERE m.combine = 'sum' GROUP BY selection, c.metric, function_id
),
sums AS (
    SELECT selection, metric FROM parts GROUP BY selection, metric
    HAVING max(total(self), max(inclusive)) >= 9223372036854775807.0
    UNION SELECT selection, metric FROM members CROSS JOIN totals USING (run_id)
    GROUP BY selection, metric HAVING total(total) >= 9223372036854775807.0
),
largest AS (
    SELECT * FROM sums JOIN parts USING (selection, metric)
    ORDER BY selection = 'all', metric IS NOT :metric, self DESC, inclusive DESC LIMIT 1
)
SELECT l.metric, f.name AS function, iif(r.series = 'default', '', r.series || '/') || r.name AS run
FROM largest l
CROSS JOIN functions f ON f.id = l.function_id
CROSS JOIN members USING (selection)
CROSS JOIN runs r ON r.id = members.run_id
CROSS JOIN totals t ON t.run_id = r.id AND t.metric = l.metric
ORDER BY t.total DESC, r.id;
