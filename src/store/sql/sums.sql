-- Putting a request in place of the saved sets, under the merged views. See sums.h.

-- name: is_laid
SELECT 1 FROM temp.sqlite_schema WHERE type = 'table' AND name = :table;

-- name: lay
-- SQLite looks for a name among the temporary ones first, except from within a view of the file. So this ends
-- with the statements that make a temporary copy of each merged view.
DROP VIEW IF EXISTS temp.selection;
DROP VIEW IF EXISTS temp.selected_functions;
CREATE TEMP TABLE selection (name TEXT, run_id INTEGER, weight REAL, share REAL, PRIMARY KEY (name, run_id)) WITHOUT ROWID;
CREATE TEMP TABLE selected_functions (first_id INTEGER PRIMARY KEY, last_id INTEGER);
SELECT 'CREATE TEMP' || substr(sql, length('CREATE') + 1) AS sql FROM main.sqlite_schema
WHERE type = 'view' AND name GLOB 'merged_*' AND name NOT IN (SELECT name FROM temp.sqlite_schema);

-- name: bind
-- :sets is a JSON object of arrays of [run id, weight, share].
DELETE FROM temp.selection;
INSERT OR IGNORE INTO temp.selection
SELECT named.key, run.value ->> 0, run.value ->> 1, run.value ->> 2 FROM json_each(:sets) named CROSS JOIN json_each(named.value) run;
DELETE FROM temp.selected_functions;
INSERT OR IGNORE INTO temp.selected_functions
SELECT * FROM main.selected_functions WHERE :functions IS NULL
UNION ALL SELECT id, id FROM functions
WHERE stable_key IN (SELECT stable_key FROM json_each(:functions) CROSS JOIN functions f ON f.id = value)
  -- One key can have an id for every night of the warehouse.
  AND EXISTS (SELECT 1 FROM selection s CROSS JOIN runs r ON r.id = s.run_id
              CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, r.metric, functions.id));

-- name: around
-- The selected functions with all their callers and callees, as a JSON array.
WITH own AS (SELECT first_id FROM selected_functions),
calling AS (SELECT detail_id FROM selection s CROSS JOIN run_details r ON r.id = s.run_id WHERE s.name = :set)
SELECT json_group_array(id) AS ids FROM (
    SELECT first_id AS id FROM own
    UNION SELECT to_id FROM calling CROSS JOIN edges ON (run_id, kind_id) = (detail_id, 1) AND from_id IN own
    UNION SELECT from_id FROM calling CROSS JOIN edges ON (run_id, kind_id) = (detail_id, 1) AND +to_id IN own);

-- name: heirs
-- A compiler looks a function up by its exact symbol, so those of LLVM's profiles stay apart.
SELECT function_id, heir_id FROM merged_functions
WHERE run_set = :set AND metric = :metric AND function_id <> heir_id
  AND NOT EXISTS (SELECT 1 FROM selection s CROSS JOIN pgo_records p USING (run_id) WHERE s.name = :set);

-- name: other_build
-- Two runs with offsets that are of different binaries: by their build ids if both have one, else by their builds.
WITH builds AS MATERIALIZED (
    SELECT min(r.name) AS run, build, build_id FROM selection s CROSS JOIN runs r ON r.id = s.run_id
    CROSS JOIN formats traits ON traits.name = r.format AND places = 'offsets'
    WHERE s.name = :set AND weight > 0 GROUP BY build, build_id
)
SELECT a.run, iif(a.build <> b.build, a.build, 'id ' || a.build_id) AS build,
       b.run AS other_run, iif(a.build <> b.build, b.build, 'id ' || b.build_id) AS other_build
FROM builds a CROSS JOIN builds b WHERE coalesce(a.build_id <> b.build_id, a.build <> b.build) LIMIT 1;

-- name: overflow
-- Why a sum of costs overflowed: the function with the largest part of it, beside each of its runs,
-- largest first. The sum is over a selection, or without :set perhaps over all runs.
WITH members (selection, run_id) AS (
    SELECT name, run_id FROM selection UNION ALL SELECT '*', id FROM runs WHERE :set IS NULL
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
    ORDER BY selection = '*', metric IS NOT :metric, self DESC, inclusive DESC LIMIT 1
)
SELECT l.metric, f.name AS function, iif(r.series = 'default', '', r.series || '/') || r.name AS run
FROM largest l
CROSS JOIN functions f ON f.id = l.function_id
CROSS JOIN members USING (selection)
CROSS JOIN runs r ON r.id = members.run_id
CROSS JOIN totals t ON t.run_id = r.id AND t.metric = l.metric
ORDER BY t.total DESC, r.id;
