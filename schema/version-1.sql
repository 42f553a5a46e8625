-- Reading a warehouse of version 1. All of this is temporary: the file is not changed, and no run is copied.

-- name: facts
-- What version 1 did not store, for its migration and for the stand-ins below.
CREATE TEMP VIEW formats_of_version_1
    (name, has_stacks, has_calls, modules_are_binaries, places, counts_statements, tab_width) AS
VALUES ('boltcg',          0, 1, 0, 'source',  0, 1),
       ('callgrind',       0, 1, 1, 'source',  0, 1),
       ('fdata',           0, 1, 0, 'offsets', 0, 1),
       ('folded',          1, 0, 0, 'source',  0, 1),
       ('ghc',             1, 1, 0, 'source',  0, 8),
       ('jruby',           0, 1, 0, 'source',  0, 1),
       ('perf',            1, 0, 1, 'source',  0, 1),
       ('pprof',           1, 0, 1, 'source',  0, 1),
       ('swipl',           0, 1, 0, 'source',  0, 1),
       ('truffle-log',     0, 0, 0, 'source',  0, 1),
       ('truffle-sampler', 1, 0, 0, 'source',  0, 1),
       ('truffle-tracer',  0, 1, 0, 'source',  1, 1),
       ('yaml',            0, 1, 0, 'blocks',  0, 1);

-- The functions whose names are made by better rules now. BOLT's are not among them. The SQL functions
-- are migrate.c's. Only two formats had modules that are no binaries.
CREATE TEMP TABLE renewed_names (id INTEGER PRIMARY KEY, name, stable_form, stable_key);
WITH in_languages AS MATERIALIZED (
    SELECT DISTINCT function_id FROM main.runs r CROSS JOIN main.costs ON run_id = r.id WHERE format IN ('ghc', 'swipl')
),
renewed AS (
    SELECT f.*, renewed_name(name) AS new_name, renewed_stable_name(name) AS new_stable_name,
           renewed_stable_key(name, iif(module IS NOT NULL AND id IN in_languages, module, NULL)) AS new_key
    FROM (SELECT 1 FROM main.runs JOIN formats_of_version_1 traits ON traits.name = format WHERE places = 'source' LIMIT 1)
    CROSS JOIN main.functions f WHERE symbol_kind = 3
)
INSERT INTO renewed_names
SELECT id, new_name, nullif(new_stable_name, new_name), new_key FROM renewed WHERE new_key <> stable_key;

-- name: any_renewed
SELECT 1 FROM renewed_names LIMIT 1;

-- name: stand_in_for_functions
-- This one table is copied, and only if a name has changed: a view of it could use no index.
CREATE TEMP TABLE functions (
    id INTEGER PRIMARY KEY, digest INTEGER, stable_key INTEGER, symbol TEXT, name TEXT,
    stable_name TEXT GENERATED ALWAYS AS (coalesce(stable_form, name)), module TEXT, file TEXT, line INTEGER,
    span_id INTEGER, symbol_kind INTEGER, symbol_bytes BLOB, stable_form TEXT
);
INSERT INTO temp.functions
SELECT id, digest, coalesce(r.stable_key, f.stable_key), symbol, coalesce(r.name, f.name), module, file, line,
       span_id, symbol_kind, symbol_bytes, iif(r.id IS NULL, f.stable_form, r.stable_form)
FROM main.functions f LEFT JOIN renewed_names r USING (id);
CREATE INDEX temp.functions_by_stable_key ON functions (stable_key);
CREATE INDEX temp.functions_by_digest ON functions (digest);
CREATE TEMP TRIGGER no_insert BEFORE INSERT ON temp.functions BEGIN SELECT raise(ABORT, 'to write, add --write'); END;
CREATE TEMP TRIGGER no_update BEFORE UPDATE ON temp.functions BEGIN SELECT raise(ABORT, 'to write, add --write'); END;
CREATE TEMP TRIGGER no_delete BEFORE DELETE ON temp.functions BEGIN SELECT raise(ABORT, 'to write, add --write'); END;

-- name: stand_ins
-- The tables that later versions add or widen, as a migration would leave them. SQLite looks for a
-- name among the temporary ones first, so every query runs unchanged.
CREATE TEMP VIEW formats AS SELECT * FROM formats_of_version_1;
CREATE TEMP VIEW labels (run_id, label_set, key, value) AS SELECT 0, 0, '', '' WHERE FALSE;
CREATE TEMP VIEW pruned_calls (run_id, metric, from_id, to_id, self, inclusive) AS SELECT 0, '', 0, 0, 0, 0 WHERE FALSE;
CREATE TEMP VIEW place_spans (run_id, function_id, fid, place, call_offset, span_id) AS SELECT 0, 0, 0, 0, 0, 0 WHERE FALSE;
CREATE TEMP VIEW pgo_records (run_id, id, parent_id, kind_id, function_id, name, place, discriminator, hash, count, attributes, kind)
AS SELECT 0, 0, 0, 0, 0, '', 0, 0, 0, 0, 0, '' WHERE FALSE;
CREATE TEMP VIEW acceptances (run_id, function, reason, accepted_at) AS SELECT 0, '', '', '' WHERE FALSE;
CREATE TEMP VIEW settings (series, key, value) AS SELECT '', '', '' WHERE FALSE;
CREATE TEMP VIEW line_costs AS
SELECT run_id, metric, function_id, span_id, self FROM main.block_costs WHERE span_id
UNION ALL SELECT run_id, 'statements', function_id, span_id, count
FROM main.runs r CROSS JOIN formats_of_version_1 traits ON traits.name = r.format CROSS JOIN main.blocks ON run_id = r.id
WHERE counts_statements;
CREATE TEMP VIEW archives (id, run_id, name, section, row_count, packed) AS SELECT 0, 0, '', 0, 0, x'' WHERE FALSE;
CREATE TEMP VIEW runs AS SELECT *, 0 AS archived FROM main.runs;
CREATE TEMP VIEW frames AS SELECT *, NULL AS label_set, NULL AS span_id FROM main.frames;
CREATE TEMP VIEW totals AS SELECT *, NULL AS ranked_by, NULL AS checksum FROM main.totals;
CREATE TEMP VIEW sources AS SELECT *, NULL AS decoded_size, NULL AS decoded_digest FROM main.sources;
CREATE TEMP VIEW warehouse AS SELECT *, (SELECT max(id) FROM main.runs) AS last_migrated_run FROM main.warehouse;
