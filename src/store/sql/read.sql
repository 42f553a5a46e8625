-- Reading a run back. The parameter is its id, unless it is a function's or a span's.

-- name: header
SELECT format, metric, binary, build_id, origin, events, flags,
       CASE dfs_order WHEN 1 THEN 'true' WHEN 0 THEN 'false' END, hash_func, clock, bolted
FROM runs WHERE id = ?;

-- name: metrics
SELECT t.metric, m.unit, m.combine = 'max', t.kind, t.total, t.samples
FROM totals t JOIN metrics m ON m.name = t.metric WHERE t.run_id = ?;

-- name: function
SELECT coalesce(symbol_bytes, symbol), symbol_kind, module, span_id, iif(symbol_kind = 3, name, NULL)
FROM functions WHERE id = ?;

-- name: span
SELECT file, line, start_column, end_line, end_column, start_offset, length FROM spans WHERE id = ?;

-- name: shapes
SELECT function_id, fid, hash, nblocks, entries, external_entries FROM run_functions WHERE run_id = ?;

-- name: costs
SELECT metric, self, inclusive, function_id FROM costs WHERE run_id = ?;

-- name: blocks
SELECT function_id, place, span_id, fid, count, instructions, hash, entries, events
FROM blocks WHERE run_id = ?;

-- name: edges
SELECT from_id, from_fid, from_place, call_offset, to_fid, to_id, to_place, kind_id, count, mispredicts
FROM edges WHERE run_id = ?;

-- name: fdata_edges
SELECT take_edge(from_id, from_place, to_id, to_place, kind_id, count, mispredicts) FROM edges WHERE run_id = ?;

-- name: frames
SELECT parent_id, function_id, thread, inlined FROM frames WHERE run_id = ? ORDER BY id;

-- name: block_costs
SELECT metric, self, NULL, function_id, place, span_id FROM block_costs WHERE run_id = ?;

-- name: edge_costs
SELECT metric, self, inclusive, from_id, to_id, from_place FROM edge_costs WHERE run_id = ?;

-- name: frame_costs
SELECT metric, self, inclusive, frame_id FROM frame_costs WHERE run_id = ?;

-- name: probes
SELECT scope, fid, place, call_offset, to_fid, to_place, key, value FROM probes WHERE run_id = ?;
