-- A function's basic blocks, sampled addresses, source lines or LLVM's counters, hottest first.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     for formats that have several metrics for a block
WITH chosen AS (
    SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight, iif(:weights IS NULL, 0, 0.5) AS rounding
    FROM json_each(:runs)
),
summed AS (
    SELECT places, b.place, b.span_id, b.instructions,
           iif(min(p.span_id) = max(p.span_id), max(p.span_id), NULL) AS found_span_id,  -- where the runs agree
           iif(r.metric = 'instructions', coalesce(b.instructions, 1), 1) AS cost_of_one,
           CAST(sum(iif(:metric = r.metric OR places <> 'source' OR counts_statements, b.count, c.self)
                    * weight) + rounding AS INTEGER) AS count
    FROM chosen
    CROSS JOIN runs r ON r.id = chosen.run_id
    CROSS JOIN formats traits ON traits.name = r.format
    CROSS JOIN blocks b ON b.run_id = r.id AND b.function_id IN (SELECT value FROM json_each(:functions))
    LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id, shape.fid) = (r.id, b.function_id, b.fid)
    LEFT JOIN block_costs c ON (c.run_id, c.metric, c.function_id, c.place, c.span_id)
                             = (r.id, :metric, b.function_id, b.place, b.span_id)
    LEFT JOIN place_spans p ON (p.run_id, p.function_id, p.fid, p.place, p.call_offset) = (r.id, b.function_id, b.fid, b.place, 0)
    GROUP BY shape.hash, iif(places = 'offsets', r.build, NULL), b.place, b.span_id
    UNION ALL
    SELECT 'counters', counter.place, NULL, NULL, NULL, 1, CAST(sum(counter.count * weight) + rounding AS INTEGER)
    FROM chosen
    CROSS JOIN runs r ON r.id = chosen.run_id AND r.metric = 'count'  -- sampled runs have no counters
    CROSS JOIN pgo_records owner ON owner.run_id = r.id AND owner.function_id IN (SELECT value FROM json_each(:functions))
    CROSS JOIN pgo_records counter ON counter.run_id = owner.run_id AND counter.id > owner.id AND counter.parent_id = owner.id
    WHERE counter.kind = 'counter'
    GROUP BY owner.hash, counter.place
)
SELECT CASE WHEN span_id THEN coalesce(s.file, '') || coalesce(':' || s.line, '') || coalesce(':' || s.start_column, '')
            WHEN places = 'blocks' THEN 'block ' || place
            WHEN places = 'counters' THEN 'counter ' || place
            ELSE printf('0x%x', place) END AS location,
       iif(span_id, NULL, place) AS place, s.file, s.line, count, instructions,
       100.0 * count * cost_of_one / total(1.0 * count * cost_of_one) OVER () AS count_pct,
       iif(found_span_id, s.file || coalesce(':' || s.line, ''), NULL) AS source
FROM summed LEFT JOIN spans s ON s.id = coalesce(found_span_id, span_id)
WHERE count IS NOT NULL
ORDER BY count_pct DESC, summed.place, s.line, s.start_column;
