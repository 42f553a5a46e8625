-- Writing a run. A statement that ends in a row of question marks is given many rows at a time.

-- name: run
INSERT INTO runs (id, series, name, build, taken_at, format, metric, binary, build_id, flags, origin,
                  events, dfs_order, hash_func, bolted, clock, detailed, checksum, revision)
VALUES (:id, :series, :name, :build, :taken_at, :format, :metric, :binary, :build_id, :flags, :origin,
        :events, :dfs_order = 'true', :hash_func, :bolted, :clock, 1, :checksum, lower(hex(randomblob(8))))
ON CONFLICT (id) DO UPDATE SET
    (build, taken_at, format, metric, binary, build_id, flags, origin, events, dfs_order, hash_func,
     bolted, clock, detailed, checksum, revision)
  = (excluded.build, excluded.taken_at, excluded.format, excluded.metric, excluded.binary,
     excluded.build_id, excluded.flags, excluded.origin, excluded.events, excluded.dfs_order,
     excluded.hash_func, excluded.bolted, excluded.clock, 1, excluded.checksum, excluded.revision)
RETURNING id;

-- name: format
INSERT OR REPLACE INTO formats (name, has_stacks, has_calls, modules_are_binaries, places, counts_statements, tab_width)
VALUES (:name, :has_stacks, :has_calls, :modules_are_binaries, :places, :counts_statements, :tab_width);

-- name: tag
INSERT OR REPLACE INTO tags (run_id, key, value) VALUES (:run, :key, :value);

-- name: source
INSERT INTO sources (run_id, path, size, digest, content, decoded_size, decoded_digest)
VALUES (:run, :path, :size, :digest, :content, :decoded_size, :decoded_digest);

-- name: warning
INSERT INTO warnings (run_id, file, line, message) VALUES (:run, :file, nullif(:line, 0), :message);

-- name: other_unit
-- A metric has one unit for all runs. This gives a run that has it in another.
SELECT m.unit, r.series || '/' || r.name AS run
FROM metrics m CROSS JOIN totals t ON t.metric = m.name CROSS JOIN runs r ON r.id = t.run_id
WHERE m.name = :metric AND m.unit <> :unit LIMIT 1;

-- name: total
INSERT INTO metrics (name, unit, combine) VALUES (:metric, :unit, :combine)
ON CONFLICT (name) DO UPDATE SET unit = excluded.unit WHERE unit <> excluded.unit;
INSERT INTO totals (run_id, metric, total, kind, samples, unattributed, ranked_by, checksum)
SELECT :run, :metric, coalesce(:total, attributed), :kind, :samples, coalesce(:total - coalesce(attributed, 0), 0),
       :ranked_by, :checksum
FROM (SELECT iif(:combine = 'max', max(self), sum(self)) AS attributed
      FROM costs WHERE run_id = :run AND metric = :metric);

-- name: find_span
SELECT id FROM spans WHERE digest = ?;

-- name: last_span
SELECT max(id) AS id FROM spans;

-- name: spans
INSERT OR FAIL INTO spans (id, digest, file, line, start_column, end_line, end_column, start_offset, length)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: find_function
SELECT id FROM functions WHERE digest = ?;

-- name: keys
SELECT take(key, stable_key) FROM json_each(:ids) CROSS JOIN functions f ON f.id = value;

-- name: nested
UPDATE costs SET nested = :nested WHERE (run_id, metric, function_id) = (:run, :metric, :function);

-- name: last_function
SELECT max(id) AS id FROM functions;

-- name: functions
INSERT OR FAIL INTO functions (id, digest, symbol, name, stable_form, stable_key, module, file, line, span_id,
                               symbol_kind, symbol_bytes)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: shapes
INSERT OR FAIL INTO run_functions (run_id, function_id, fid, hash, nblocks, entries, external_entries)
VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: costs
INSERT OR FAIL INTO costs (run_id, metric, function_id, self, inclusive) VALUES (?, ?, ?, ?, ?);

-- name: blocks
INSERT OR FAIL INTO blocks (run_id, function_id, fid, place, span_id, count, instructions, hash, entries, events)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: edges
INSERT OR FAIL INTO edges (run_id, from_id, from_fid, from_place, call_offset, to_fid, to_id, to_place, kind_id,
                   count, mispredicts)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: place_spans
INSERT OR FAIL INTO place_spans (run_id, function_id, fid, place, call_offset, span_id) VALUES (?, ?, ?, ?, ?, ?);

-- name: frames
INSERT OR FAIL INTO frames (run_id, id, parent_id, function_id, thread, inlined, label_set, span_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: labels
INSERT OR IGNORE INTO labels (run_id, label_set, key, value) VALUES (?, ?, ?, ?);

-- name: block_costs
INSERT OR FAIL INTO block_costs (run_id, metric, function_id, place, span_id, self) VALUES (?, ?, ?, ?, ?, ?);

-- name: edge_costs
INSERT OR FAIL INTO edge_costs (run_id, metric, from_id, to_id, from_place, self, inclusive)
VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: frame_costs
INSERT OR FAIL INTO frame_costs (run_id, metric, frame_id, self, inclusive) VALUES (?, ?, ?, ?, ?);

-- name: probes
INSERT OR FAIL INTO probes (run_id, scope, fid, place, call_offset, to_fid, to_place, key, value)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: pgo_records
INSERT OR FAIL INTO pgo_records (run_id, id, parent_id, kind_id, function_id, name, place, discriminator, hash, count, attributes)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: result
INSERT INTO run_results (run_id, benchmark, measure, repeat, unit, value)
SELECT :run, :benchmark, :measure, held + key + 1, :unit, value
FROM (SELECT coalesce(max(repeat), 0) AS held FROM run_results WHERE (run_id, benchmark, measure) = (:run, :benchmark, :measure))
CROSS JOIN json_each(:values);

-- name: other_unit_of_result
-- A result has one unit in a series. All that is stored agrees, so the newest run that has it speaks for the rest.
SELECT * FROM (
    SELECT unit, r.series || '/' || r.name AS run
    FROM runs r CROSS JOIN run_results ON (run_id, benchmark, measure, repeat) = (r.id, :benchmark, :measure, 1)
    WHERE +r.series = (SELECT series FROM runs WHERE id = :run) ORDER BY r.id DESC LIMIT 1)
WHERE unit <> :unit;

-- name: work
UPDATE runs SET work = coalesce(work, 0) + :work WHERE id = :run;
