-- Packing a run's detail, and reading it packed. The tables all_edges and so on are unpacked.c's.

-- name: columns
-- Generated columns are not among them.
SELECT name, type, pk FROM pragma_table_info(:table, 'main') ORDER BY cid;

-- name: add
INSERT INTO archives (run_id, name, section, row_count, packed) VALUES (:run, :table, :section, :rows, :packed);

-- name: mark_archived
UPDATE runs SET archived = 1 WHERE id = :run AND detailed;

-- name: mark_restored
DELETE FROM archives WHERE run_id = :run;
UPDATE runs SET archived = 0 WHERE id = :run;

-- name: any
SELECT 1 FROM runs WHERE :runs IS NULL AND archived
UNION ALL SELECT 1 FROM json_each(:runs) CROSS JOIN runs r ON r.id = value WHERE archived
LIMIT 1;

-- name: overlay
-- SQLite looks for a name among the temporary ones first, except from within a view of the file. So this
-- ends with the statements that make a temporary copy of each of those.
CREATE TEMP VIEW blocks AS SELECT * FROM all_blocks;
CREATE TEMP VIEW edges AS
SELECT *, CASE kind_id WHEN 0 THEN 'branch' WHEN 1 THEN 'call' WHEN 2 THEN 'return' ELSE 'memory' END AS kind FROM all_edges;
CREATE TEMP VIEW frames AS SELECT * FROM all_frames;
CREATE TEMP VIEW place_spans AS SELECT * FROM all_place_spans;
CREATE TEMP VIEW probes AS SELECT * FROM all_probes;
CREATE TEMP VIEW pgo_records AS
SELECT *, '["stream","trace","function","counter","bitmap","site","value","head","line","target","inlined"]' ->> kind_id AS kind
FROM all_pgo_records;
CREATE TEMP VIEW block_costs AS SELECT * FROM all_block_costs;
CREATE TEMP VIEW edge_costs AS SELECT * FROM all_edge_costs;
CREATE TEMP VIEW frame_costs AS SELECT * FROM all_frame_costs;
-- They learn their columns on first use, which a caller may by then have forbidden.
SELECT 1 FROM blocks, edges, frames, place_spans, probes, pgo_records, block_costs, edge_costs, frame_costs LIMIT 0;
SELECT 'CREATE TEMP' || substr(sql, length('CREATE') + 1) AS sql FROM main.sqlite_schema WHERE type = 'view';

-- name: all_sections
SELECT id FROM main.archives WHERE name = ?1 ORDER BY run_id, section;

-- name: sections
SELECT id FROM main.archives WHERE name = ?1 AND run_id = ?2 AND (?3 IS NULL OR section = ?3) ORDER BY section;

-- name: section
SELECT packed, (SELECT series || '/' || name FROM runs WHERE id = run_id) AS run FROM main.archives WHERE id = :id;
