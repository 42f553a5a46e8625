-- The edges that start in a function of a BOLT profile, hottest first.
--   :set        a set's name
--   :functions  a JSON array of function ids, which are taken as one function
WITH own AS (
    SELECT kind, from_place, call_offset, to_function, to_place, max(found_span_id) AS found_span_id, places = 'blocks' AS in_blocks,
           sum(count) AS count,
           iif((SELECT total FROM merged_totals WHERE run_set = :set AND metric = 'mispredicts'), sum(mispredicts), NULL) AS missed
    FROM merged_edges WHERE run_set = :set AND places <> 'source' AND from_id IN (SELECT value FROM json_each(:functions))
    GROUP BY hash, build, build_id, iif(places = 'offsets', from_id, NULL), from_place, call_offset, to_id, to_place, kind
)
SELECT kind,
       printf(iif(in_blocks, 'block %d', '0x%x'), from_place) AS from_location,
       CASE kind WHEN 'branch' THEN printf(iif(in_blocks, 'block %d', '0x%x'), to_place)
                 WHEN 'call' THEN coalesce(to_function, '[unknown]')
                 ELSE printf('%s+0x%x', to_function, to_place) END AS to_location,
       from_place, call_offset, to_function, to_place,
       count, 100.0 * count / total(count) OVER () AS count_pct,
       missed AS mispredicts, 100.0 * missed / count AS mispredict_pct,
       s.file, s.line, s.file || coalesce(':' || s.line, '') AS source
FROM own LEFT JOIN spans s ON s.id = found_span_id
ORDER BY count DESC, from_place, to_place, to_function;
