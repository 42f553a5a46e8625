-- Reading a run back. The aggregate take() hands rows to read.c, rows in the order of their keys.

-- name: function
SELECT coalesce(symbol_bytes, symbol), symbol_kind, module, span_id, iif(symbol_kind = 3, name, NULL)
FROM functions WHERE id = ?;

-- name: span
SELECT file, line, start_column, end_line, end_column, start_offset, length FROM spans WHERE id = ?;

-- name: header
SELECT take(format, metric, binary, build_id, origin, events, flags,
            CASE dfs_order WHEN 1 THEN 'true' WHEN 0 THEN 'false' END, hash_func, clock, bolted,
            has_stacks, has_calls, modules_are_binaries, places, counts_statements, tab_width)
FROM runs LEFT JOIN formats f ON f.name = format WHERE id = :run;

-- name: metrics
SELECT take(t.metric, m.unit, m.combine = 'max', t.kind, t.total, t.samples, t.ranked_by)
FROM totals t CROSS JOIN metrics m ON m.name = t.metric WHERE t.run_id = :run;

-- name: shapes
SELECT take(function_id, fid, hash, nblocks, entries, external_entries) FROM run_functions WHERE run_id = :run;

-- name: costs
SELECT take(metric, self, inclusive, function_id) FROM costs WHERE run_id = :run;

-- name: blocks
SELECT take(function_id, place, span_id, fid, count, instructions, hash, entries, events)
FROM blocks WHERE run_id = :run;

-- name: edges
-- All of them, or only the calls. The last three columns are read only where they can be other than 0.
SELECT take(from_id, from_place, to_id, to_place, kind_id, count, mispredicts) FROM edges
WHERE NOT :has_shapes AND run_id = :run AND kind_id BETWEEN iif(:places, 0, 1) AND iif(:places, 3, 1);
SELECT take(from_id, from_place, to_id, to_place, kind_id, count, mispredicts, from_fid, call_offset, to_fid) FROM edges
WHERE :has_shapes AND run_id = :run AND kind_id BETWEEN iif(:places, 0, 1) AND iif(:places, 3, 1);

-- name: place_spans
SELECT take(function_id, fid, place, call_offset, span_id) FROM place_spans WHERE run_id = :run;

-- name: labels
SELECT take(label_set, key, value) FROM labels WHERE run_id = :run;

-- name: bare_frames
SELECT take(parent_id, function_id) FROM main.frames WHERE :bare AND run_id = :run;

-- name: frames
SELECT take(parent_id, function_id, thread, inlined, label_set, span_id, id) FROM main.frames
WHERE NOT :bare AND run_id = :run AND (:levels <> 1 OR parent_id IS NULL);

-- name: block_costs
SELECT take(metric, self, NULL, function_id, place, span_id) FROM block_costs WHERE run_id = :run;

-- name: edge_costs
SELECT take(metric, self, inclusive, from_id, to_id, from_place) FROM edge_costs WHERE run_id = :run;

-- name: frame_costs
-- A scope needs only the stacks that cost something, all calls, and some row of each metric.
SELECT take(metric, self, inclusive, frame_id) FROM main.frame_costs
WHERE NOT :for_scope AND run_id = :run AND (NOT :levels OR frame_id <= :last_frame);
SELECT take(c.metric, self, inclusive, frame_id) FROM totals t CROSS JOIN main.frame_costs c USING (run_id, metric)
WHERE :for_scope AND t.run_id = :run AND frame_id = 1;
SELECT take(c.metric, self, inclusive, frame_id) FROM totals t CROSS JOIN main.frame_costs c USING (run_id, metric)
WHERE :for_scope AND t.run_id = :run AND t.metric <> 'calls' AND frame_id > 1 AND self > 0;
SELECT take(metric, self, inclusive, frame_id) FROM main.frame_costs
WHERE :for_scope AND run_id = :run AND metric = 'calls' AND frame_id > 1;

-- name: probes
SELECT take(scope, fid, place, call_offset, to_fid, to_place, key, value) FROM probes WHERE run_id = :run;

-- name: pgo_records
SELECT take(id, parent_id, kind_id, function_id, name, place, discriminator, hash, count, attributes)
FROM pgo_records WHERE run_id = :run;
