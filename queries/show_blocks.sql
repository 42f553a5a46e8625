-- A function's basic blocks, sampled addresses, source lines or LLVM's counters, hottest first.
--   :set        a set's name
--   :functions  a JSON array of function ids, which are taken as one function
--   :metric     for formats that have several metrics for a block
WITH own AS (SELECT value FROM json_each(:functions)),
blocks_of_own AS MATERIALIZED (SELECT * FROM merged_blocks WHERE run_set = :set AND function_id IN own),
way AS (SELECT EXISTS (SELECT 1 FROM blocks_of_own WHERE metric <> :metric) AS by_costs),
summed AS (
    SELECT places, place, span_id, found_span_id, instructions, sum(count) AS count
    FROM way CROSS JOIN blocks_of_own WHERE NOT by_costs
    GROUP BY hash, build, build_id, iif(places = 'offsets', function_id, NULL), place, span_id
    UNION ALL
    SELECT 'source', place, span_id, NULL, NULL, sum(self) FROM way CROSS JOIN merged_block_costs
    WHERE by_costs AND run_set = :set AND metric = :metric AND function_id IN own
    GROUP BY place, span_id
    UNION ALL
    SELECT 'counters', place, NULL, NULL, NULL, sum(count) FROM merged_counters
    WHERE run_set = :set AND function_id IN own
    GROUP BY hash, place
)
SELECT CASE WHEN span_id THEN coalesce(s.file, '') || coalesce(':' || s.line, '') || coalesce(':' || s.start_column, '')
            WHEN places = 'blocks' THEN 'block ' || place
            WHEN places = 'counters' THEN 'counter ' || place
            ELSE printf('0x%x', place) END AS location,
       place, s.file, s.line, count, instructions,
       100.0 * count * cost_of_one / total(1.0 * count * cost_of_one) OVER () AS count_pct,
       iif(found_span_id, s.file || coalesce(':' || s.line, ''), NULL) AS source
FROM (SELECT *, iif(instructions NOTNULL AND (SELECT max(metric = 'instructions') FROM selection s CROSS JOIN runs r
                                              WHERE s.name = :set AND r.id = s.run_id), instructions, 1) AS cost_of_one
      FROM summed) summed
LEFT JOIN spans s ON s.id = coalesce(found_span_id, span_id)
WHERE count IS NOT NULL
ORDER BY count_pct DESC, summed.place, s.line, s.start_column;
