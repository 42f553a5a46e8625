-- Finding runs, and what they were read from.

-- name: runs
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places
FROM runs r LEFT JOIN formats f ON f.name = format
WHERE :name IS NULL OR (r.name = :name AND series = :series)
ORDER BY taken_at, id;

-- name: neighbours
WITH alike AS (
    SELECT other.*, (other.taken_at, other.id) < (own.taken_at, own.id) AS is_earlier
    FROM runs own CROSS JOIN runs other USING (series, format) WHERE own.id = :run AND other.id <> :run
)
SELECT id, series, r.name, build, taken_at, format, metric, detailed, places
FROM (SELECT * FROM (SELECT * FROM alike WHERE is_earlier ORDER BY taken_at DESC, id DESC LIMIT :before)
      UNION ALL SELECT * FROM (SELECT * FROM alike WHERE NOT is_earlier ORDER BY taken_at, id LIMIT :after)) r
LEFT JOIN formats f ON f.name = format
ORDER BY taken_at, id;

-- name: tagged
SELECT id AS run_id, 1.0 AS weight FROM runs WHERE :key = 'build' AND (build = :value OR build GLOB :value)
UNION SELECT run_id, 1.0 FROM tags WHERE key = :key AND (value = :value OR value GLOB :value);

-- name: members
SELECT run_id, weight FROM run_sets WHERE run_set = :name;

-- name: sources
SELECT id, path, size, digest, content IS NOT NULL AS kept FROM sources WHERE run_id = :run ORDER BY id;

-- name: source_content
SELECT content FROM sources WHERE id = :source;

-- name: runs_with_source
SELECT DISTINCT r.id, r.name FROM runs r CROSS JOIN sources s ON s.run_id = r.id
WHERE r.series = :series AND s.digest = :digest
  AND r.build IS :build AND r.taken_at = coalesce(:taken_at, r.taken_at);
