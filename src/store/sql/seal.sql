-- What the seals of a run cover. The aggregate take() hands rows of up to 16 values to seal.c, each
-- after a number for its table. A migration that changes any of this must seal the runs again.

-- name: figures
SELECT take(1, format, metric, binary, build_id, flags, origin, events, dfs_order, hash_func, bolted, clock, detailed)
FROM runs WHERE id = :run;
SELECT take(2, metric, total, kind, samples, unattributed, ranked_by, unit)
FROM totals CROSS JOIN metrics m ON m.name = metric WHERE run_id = :run;
SELECT take(3, metric, function_id, self, inclusive, nested) FROM costs WHERE run_id = :run;
SELECT take(4, id, symbol, name, module, file, line)
FROM functions WHERE id IN (SELECT function_id FROM costs WHERE run_id = :run);
SELECT take(5, function_id, fid, hash, nblocks, entries, external_entries) FROM run_functions WHERE run_id = :run;
SELECT take(6, metric, from_id, to_id, self, inclusive) FROM pruned_calls WHERE run_id = :run;
SELECT take(10, label_set, key, value) FROM labels WHERE run_id = :run;
SELECT take(17, benchmark, measure, repeat, unit, value) FROM run_results WHERE run_id = :run;
SELECT take(18, work) FROM runs WHERE id = :run AND work NOTNULL;

-- name: detail
-- Part of the seal of figures. Each takes the columns of its INSERT in write.sql, in their order.
SELECT take(7, function_id, fid, place, span_id, count, instructions, hash, entries, events) FROM blocks WHERE run_id = :run;
SELECT take(8, from_id, from_fid, from_place, call_offset, to_fid, to_id, to_place, kind_id, count, mispredicts)
FROM edges WHERE run_id = :run;
SELECT take(9, id, parent_id, function_id, thread, inlined, label_set, span_id) FROM frames WHERE run_id = :run;
SELECT take(11, metric, function_id, place, span_id, self) FROM block_costs WHERE run_id = :run;
SELECT take(12, metric, from_id, to_id, from_place, self, inclusive) FROM edge_costs WHERE run_id = :run;
SELECT take(13, metric, frame_id, self, inclusive) FROM frame_costs WHERE run_id = :run;
SELECT take(14, function_id, fid, place, call_offset, span_id) FROM place_spans WHERE run_id = :run;
SELECT take(15, scope, fid, place, call_offset, to_fid, to_place, key, value) FROM probes WHERE run_id = :run;
SELECT take(16, id, parent_id, kind_id, function_id, name, place, discriminator, hash, count, attributes)
FROM pgo_records WHERE run_id = :run;

-- name: sources
SELECT take(size, digest, content) FROM sources WHERE run_id = :run;

-- name: get
SELECT figures_seal, sources_seal FROM runs WHERE id = :run;

-- name: set
UPDATE runs SET figures_seal = :figures, sources_seal = :sources WHERE id = :run;
