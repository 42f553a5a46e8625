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
-- The temporary views that read archives, but for names that are taken. SQLite looks for a name among the
-- temporary ones first, except from within a view of the file. So each view that names another of these is copied.
WITH RECURSIVE own (name, query) AS (VALUES
    ('blocks', '* FROM all_blocks'),
    ('edges', '*, CASE kind_id WHEN 0 THEN ''branch'' WHEN 1 THEN ''call'' WHEN 2 THEN ''return'' ELSE ''memory'' END
               AS kind FROM all_edges'),
    ('frames', '* FROM all_frames'),
    ('place_spans', '* FROM all_place_spans'),
    ('probes', '* FROM all_probes'),
    ('pgo_records', '*, ''["stream","trace","function","counter","bitmap","site","value","head","line","target","inlined"]''
                     ->> kind_id AS kind FROM all_pgo_records'),
    ('block_costs', '* FROM all_block_costs'),
    ('edge_costs', '* FROM all_edge_costs'),
    ('frame_costs', '* FROM all_frame_costs'),
    ('run_details', 'id, series, name, build, format, metric, id AS detail_id, build_id FROM runs')
), overlay (name, lay) AS (
    SELECT name, 'CREATE TEMP VIEW ' || name || ' AS SELECT ' || query FROM own
    UNION
    SELECT v.name, 'CREATE TEMP' || substr(v.sql, length('CREATE') + 1)
    FROM overlay JOIN main.sqlite_schema v ON v.type = 'view' AND instr(lower(v.sql), lower(overlay.name))
    WHERE v.name NOT IN (SELECT name FROM own)
)
SELECT lay, printf('DROP VIEW temp."%w"', name) AS lift FROM overlay
WHERE lower(name) NOT IN (SELECT lower(name) FROM temp.sqlite_schema);

-- name: connect
-- The virtual tables learn their columns on first use, which a caller may by then have forbidden.
SELECT 1 FROM all_blocks, all_edges, all_frames, all_place_spans, all_probes, all_pgo_records,
              all_block_costs, all_edge_costs, all_frame_costs LIMIT 0;

-- name: all_sections
SELECT id FROM main.archives WHERE name = ?1 ORDER BY run_id, section;

-- name: sections
SELECT id FROM main.archives WHERE name = ?1 AND run_id = ?2 AND (?3 IS NULL OR section = ?3) ORDER BY section;

-- name: sections_of_run
SELECT id FROM main.archives WHERE run_id = :run AND name = :table ORDER BY section;

-- name: section
SELECT packed, (SELECT series || '/' || name FROM main.runs WHERE id = run_id) AS run FROM main.archives WHERE id = :id;
