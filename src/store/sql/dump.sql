-- One run as the rows of a dump. queries/spark/tables.sql has the same columns.
--
-- Ids are local to a warehouse, so a run is known by :key, and a function or span by its digest.
-- :run is the run's id. Its series and date are in the path of each file.

-- name: warehouse
SELECT substr(uuid, 1, 16) AS warehouse FROM warehouse;

-- name: state
SELECT (SELECT substr(uuid, 1, 16) FROM warehouse) AS warehouse, series, name, substr(taken_at, 1, 10) AS date,
       id <= (SELECT last_migrated_run FROM warehouse) AS is_migrated,
       revision, detailed, (SELECT group_concat(quote(run_set) || weight) FROM run_sets WHERE run_id = :run) AS sets
FROM runs WHERE id = :run;

-- name: runs
SELECT :key AS id, name, build, taken_at, format, metric, binary, build_id, flags, origin, events, dfs_order,
       hash_func, bolted, clock, detailed, work
FROM runs WHERE id = :run;

-- name: tags
SELECT :key AS run_id, key, value FROM tags WHERE run_id = :run;

-- name: sources
SELECT :key AS run_id, path, size, digest FROM sources WHERE run_id = :run;

-- name: warnings
SELECT :key AS run_id, file, line, message FROM warnings WHERE run_id = :run;

-- name: totals
SELECT :key AS run_id, metric, total, kind, samples, unit, combine
FROM totals JOIN metrics ON name = metric WHERE run_id = :run;

-- name: run_results
SELECT :key AS run_id, benchmark, measure, repeat, unit, value FROM run_results WHERE run_id = :run;

-- name: functions
SELECT :key AS run_id, f.digest AS id, stable_key, symbol, name, stable_name, module, f.file, f.line, s.digest AS span_id
FROM functions f LEFT JOIN spans s ON s.id = f.span_id
WHERE f.id IN (SELECT function_id FROM costs WHERE run_id = :run);

-- name: spans
SELECT :key AS run_id, digest AS id, file, line, start_column, end_line, end_column, start_offset, length
FROM spans
WHERE id IN (SELECT span_id FROM blocks WHERE run_id = :run AND span_id
             UNION SELECT span_id FROM frames WHERE run_id = :run
             UNION SELECT span_id FROM place_spans WHERE run_id = :run
             UNION SELECT span_id FROM costs CROSS JOIN functions ON id = function_id WHERE run_id = :run);

-- name: run_functions
SELECT :key AS run_id, f.digest AS function_id, fid, hash, nblocks, entries, external_entries
FROM run_functions CROSS JOIN functions f ON f.id = function_id WHERE run_id = :run;

-- name: costs
SELECT :key AS run_id, metric, f.digest AS function_id, self, inclusive
FROM costs CROSS JOIN functions f ON f.id = function_id WHERE run_id = :run;

-- name: blocks
SELECT :key AS run_id, f.digest AS function_id, fid, place, s.digest AS span_id, count, instructions, hash, entries, events
FROM blocks b CROSS JOIN functions f ON f.id = function_id LEFT JOIN spans s ON s.id = b.span_id WHERE run_id = :run;

-- name: edges
SELECT :key AS run_id, source.digest AS from_id, from_fid, from_place, call_offset, to_fid, target.digest AS to_id,
       to_place, kind, count, mispredicts
FROM edges CROSS JOIN functions source ON source.id = from_id LEFT JOIN functions target ON target.id = edges.to_id
WHERE run_id = :run;

-- name: place_spans
SELECT :key AS run_id, f.digest AS function_id, fid, place, call_offset, s.digest AS span_id
FROM place_spans p CROSS JOIN functions f ON f.id = function_id CROSS JOIN spans s ON s.id = p.span_id WHERE run_id = :run;

-- name: frames
SELECT :key AS run_id, frames.id, parent_id, f.digest AS function_id, thread, inlined, label_set, s.digest AS span_id
FROM frames CROSS JOIN functions f ON f.id = function_id LEFT JOIN spans s ON s.id = frames.span_id WHERE run_id = :run;

-- name: labels
SELECT :key AS run_id, label_set, key, value FROM labels WHERE run_id = :run;

-- name: block_costs
SELECT :key AS run_id, metric, f.digest AS function_id, place, s.digest AS span_id, self
FROM block_costs c CROSS JOIN functions f ON f.id = function_id LEFT JOIN spans s ON s.id = c.span_id WHERE run_id = :run;

-- name: edge_costs
SELECT :key AS run_id, metric, source.digest AS from_id, target.digest AS to_id, from_place, self, inclusive
FROM edge_costs CROSS JOIN functions source ON source.id = from_id LEFT JOIN functions target ON target.id = edge_costs.to_id
WHERE run_id = :run;

-- name: frame_costs
SELECT :key AS run_id, metric, frame_id, self, inclusive FROM frame_costs WHERE run_id = :run;

-- name: probes
SELECT :key AS run_id, scope, fid, place, call_offset, to_fid, to_place, key, value FROM probes WHERE run_id = :run;

-- name: pgo_records
SELECT :key AS run_id, p.id, parent_id, kind, f.digest AS function_id, p.name, place, discriminator, hash, count, attributes
FROM pgo_records p LEFT JOIN functions f ON f.id = p.function_id WHERE run_id = :run;

-- name: run_sets
SELECT run_set, :key AS run_id, weight FROM run_sets WHERE run_id = :run;
