-- The edges that start in a function of a BOLT profile, hottest first.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :functions  a JSON array of function ids, which are taken as one function
WITH chosen AS (
    SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight, iif(:weights IS NULL, 0, 0.5) AS rounding
    FROM json_each(:runs)
),
summed AS (
    SELECT places = 'blocks' AS in_blocks, e.kind, e.from_id, e.from_place, e.call_offset, e.to_id, e.to_place,
           iif(min(p.span_id) = max(p.span_id), max(p.span_id), NULL) AS span_id,  -- where the runs agree
           CAST(sum(e.count * weight) + rounding AS INTEGER) AS count,
           CAST(sum(iif(m.total, e.mispredicts, NULL) * weight) + rounding AS INTEGER) AS mispredicts
    FROM chosen
    CROSS JOIN runs r ON r.id = chosen.run_id
    CROSS JOIN formats traits ON traits.name = r.format AND places <> 'source'
    LEFT JOIN totals m ON m.run_id = r.id AND m.metric = 'mispredicts'
    CROSS JOIN edges e ON e.run_id = r.id AND e.kind_id IN (0, 1, 2, 3)
                      AND e.from_id IN (SELECT value FROM json_each(:functions))
    LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id, shape.fid) = (r.id, e.from_id, e.from_fid)
    LEFT JOIN place_spans p ON (p.run_id, p.function_id, p.fid, p.place, p.call_offset)
                             = (r.id, e.from_id, e.from_fid, e.from_place, e.call_offset)
    GROUP BY shape.hash, iif(places = 'offsets', r.build, NULL), e.from_place, e.call_offset, e.to_id, e.to_place, e.kind_id
)
SELECT kind,
       printf(iif(in_blocks, 'block %d', '0x%x'), from_place) AS from_location,
       CASE kind WHEN 'branch' THEN printf(iif(in_blocks, 'block %d', '0x%x'), to_place)
                 WHEN 'call' THEN coalesce(f.name, '[unknown]')
                 ELSE printf('%s+0x%x', f.name, to_place) END AS to_location,
       from_place, iif(in_blocks AND kind = 'call', call_offset, NULL) AS call_offset,
       f.name AS to_function, to_place,
       count, 100.0 * count / total(count) OVER () AS count_pct,
       mispredicts, 100.0 * mispredicts / count AS mispredict_pct,
       s.file, s.line, s.file || coalesce(':' || s.line, '') AS source
FROM summed LEFT JOIN functions f ON f.id = to_id
LEFT JOIN spans s ON s.id = summed.span_id
ORDER BY count DESC, from_place, to_place, to_function;
