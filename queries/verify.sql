-- What is wrong between the tables of a warehouse. No rows means nothing.
--   :plain_only  1 to pass over the detail of archived runs
WITH run_references (name, run_id) AS (
    SELECT 'tags', run_id FROM tags UNION SELECT 'sources', run_id FROM sources
    UNION SELECT 'warnings', run_id FROM warnings UNION SELECT 'run_sets', run_id FROM run_sets
    UNION SELECT 'totals', run_id FROM totals UNION SELECT 'run_functions', run_id FROM run_functions
    UNION SELECT DISTINCT 'run_results', run_id FROM run_results
    UNION SELECT DISTINCT 'costs', run_id FROM costs UNION SELECT DISTINCT 'blocks', run_id FROM blocks
    UNION SELECT DISTINCT 'edges', run_id FROM edges UNION SELECT DISTINCT 'frames', run_id FROM frames
    UNION SELECT DISTINCT 'block_costs', run_id FROM block_costs UNION SELECT DISTINCT 'edge_costs', run_id FROM edge_costs
    UNION SELECT DISTINCT 'frame_costs', run_id FROM frame_costs UNION SELECT DISTINCT 'probes', run_id FROM probes
    UNION SELECT DISTINCT 'labels', run_id FROM labels UNION SELECT DISTINCT 'pruned_calls', run_id FROM pruned_calls
    UNION SELECT DISTINCT 'place_spans', run_id FROM place_spans UNION SELECT 'archives', run_id FROM archives UNION SELECT DISTINCT 'pgo_records', run_id FROM pgo_records
),
function_ids AS (SELECT id FROM functions),
dangling (run_id, name, target) AS (
    SELECT run_id, name, 'run' FROM run_references WHERE run_id NOT IN (SELECT id FROM runs)
    UNION SELECT run_id, 'totals', 'metric' FROM totals WHERE metric NOT IN (SELECT name FROM metrics)
    UNION SELECT id, 'runs', 'total' FROM runs r
          WHERE metric IS NOT NULL AND NOT EXISTS (SELECT 1 FROM totals WHERE run_id = r.id AND metric = r.metric)
    UNION SELECT run_id, 'costs', 'total' FROM (SELECT DISTINCT run_id, metric FROM costs) c
          WHERE NOT EXISTS (SELECT 1 FROM totals WHERE run_id = c.run_id AND metric = c.metric)
    UNION SELECT run_id, 'costs', 'function' FROM costs WHERE function_id NOT IN function_ids
    UNION SELECT run_id, 'run_functions', 'function' FROM run_functions WHERE function_id NOT IN function_ids
    UNION SELECT run_id, 'blocks', 'function' FROM blocks b
          WHERE function_id NOT IN function_ids OR (fid AND NOT EXISTS (
              SELECT 1 FROM run_functions s WHERE (s.run_id, s.function_id, s.fid) = (b.run_id, b.function_id, b.fid)))
    UNION SELECT run_id, 'blocks', 'span' FROM blocks WHERE span_id AND span_id NOT IN (SELECT id FROM spans)
    UNION SELECT NULL, 'functions', 'span' FROM functions WHERE span_id NOT IN (SELECT id FROM spans) AND span_id
    UNION SELECT run_id, 'edges', 'function' FROM edges
          WHERE from_id NOT IN function_ids OR (to_id AND to_id NOT IN function_ids)
    UNION SELECT run_id, 'pruned_calls', 'function' FROM pruned_calls WHERE from_id NOT IN function_ids OR to_id NOT IN function_ids
    UNION SELECT run_id, 'place_spans', 'function' FROM place_spans WHERE function_id NOT IN function_ids
    UNION SELECT run_id, 'place_spans', 'span' FROM place_spans WHERE span_id NOT IN (SELECT id FROM spans)
    UNION SELECT run_id, 'pgo_records', 'function' FROM pgo_records WHERE function_id AND function_id NOT IN function_ids
    UNION SELECT run_id, 'pgo_records', 'parent' FROM pgo_records p
          WHERE parent_id AND NOT EXISTS (SELECT 1 FROM pgo_records WHERE run_id = p.run_id AND id = p.parent_id AND id < p.id)
    UNION SELECT run_id, 'frames', 'function' FROM frames WHERE function_id NOT IN function_ids
    UNION SELECT run_id, 'frames', 'span' FROM frames WHERE span_id AND span_id NOT IN (SELECT id FROM spans)
    UNION SELECT run_id, 'frames', 'label' FROM frames f
          WHERE label_set AND NOT EXISTS (SELECT 1 FROM labels WHERE run_id = f.run_id AND label_set = f.label_set)
    UNION SELECT run_id, 'frames', 'parent' FROM frames f
          WHERE parent_id AND NOT EXISTS (SELECT 1 FROM frames WHERE run_id = f.run_id AND id = f.parent_id AND id < f.id)
    UNION SELECT run_id, 'frame_costs', 'frame' FROM frame_costs c
          WHERE NOT EXISTS (SELECT 1 FROM frames WHERE run_id = c.run_id AND id = c.frame_id)
    UNION SELECT run_id, 'edge_costs', 'edge' FROM edge_costs c
          WHERE NOT EXISTS (SELECT 1 FROM edges e WHERE (e.run_id, e.kind_id, e.from_id, e.from_fid, e.from_place, e.call_offset, e.to_fid, e.to_id)
                                                      = (c.run_id, 1, c.from_id, 0, c.from_place, 0, 0, c.to_id))
    UNION SELECT run_id, 'block_costs', 'block' FROM block_costs c
          WHERE NOT EXISTS (SELECT 1 FROM blocks b WHERE (b.run_id, b.function_id, b.fid, b.place, b.span_id)
                                                       = (c.run_id, c.function_id, 0, c.place, c.span_id))
),
sums AS (
    SELECT t.*, (SELECT coalesce(iif(m.combine = 'max', max(self), sum(self)), 0) FROM costs c
                 WHERE c.run_id = t.run_id AND c.metric = t.metric) + t.unattributed AS expected
    FROM totals t JOIN metrics m ON m.name = t.metric
),
-- A cost adds 1 to its metric's checksum, and its figures times a number for its owner, modulo a prime.
checksums AS (
    SELECT run_id, metric, checksum,
           (SELECT count(*) + coalesce(sum((coalesce(self, -1) % 1000000007 + coalesce(inclusive, -1) % 1000000007 * 31)
                                           * (owner % 1000003 + 1) % 1000000007), 0)
            FROM (SELECT function_id AS owner, self, NULL AS inclusive FROM block_costs
                  WHERE run_id = t.run_id AND metric = t.metric
                  UNION ALL SELECT from_id * 31 + to_id, self, inclusive FROM edge_costs
                  WHERE run_id = t.run_id AND metric = t.metric
                  UNION ALL SELECT frame_id, self, inclusive FROM frame_costs
                  WHERE run_id = t.run_id AND metric = t.metric)) AS expected
    FROM totals t WHERE checksum IS NOT NULL AND NOT (:plain_only IS 1 AND run_id IN (SELECT id FROM runs WHERE archived))
),
problems (run_id, problem) AS (
    SELECT run_id, printf('a row of %s refers to a missing %s', name, target) FROM dangling
    UNION ALL
    SELECT run_id, printf('the total of %s is %d, but its costs give %d', metric, total, expected)
    FROM sums WHERE coalesce(total, 0) <> expected
    UNION ALL
    SELECT run_id, printf('the costs in %s of its blocks, edges or frames are not those that were stored', metric)
    FROM checksums WHERE checksum <> expected
    UNION ALL
    -- The checksum is the number of rows plus their counts, each modulo a prime.
    SELECT id, 'its blocks, edges or frames are not those that were stored' FROM runs r
    WHERE checksum <> (SELECT count(*) + coalesce(sum(count % 1000000007), 0) FROM blocks WHERE run_id = r.id)
                    + (SELECT count(*) + coalesce(sum(count % 1000000007), 0) FROM edges WHERE run_id = r.id)
                    + (SELECT count(*) FROM frames WHERE run_id = r.id)
                    + (SELECT count(*) + coalesce(sum(count % 1000000007), 0) FROM pgo_records WHERE run_id = r.id)
      AND NOT (:plain_only IS 1 AND archived)
)
SELECT r.series, r.name AS run, problem, run_id
FROM problems LEFT JOIN runs r ON r.id = run_id
ORDER BY run_id, problem;
