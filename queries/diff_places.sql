-- Which blocks, or branches, of a function account for its change between two groups of runs.
--   :base, :set  the names of two sets: the base, and the new side
--   :scale       what the new runs' figures are divided by; by default 1
--   :functions   a JSON array of function ids, which are taken as one function
--   :metric      for formats that have several metrics for a block, and to count mispredicts of branches
--   :edges       1 for branches, else blocks
--   :other_code  1 if offsets of the two sides are not to be matched: see other_code.sql
--
-- Where YAML shows that the code changed, block numbers mean nothing across builds. Blocks are then matched
-- by the part of their hash that covers their opcodes alone, and by their length.
WITH sides AS (
    SELECT run_id, name = :set AS is_new, share / iif(name = :set, coalesce(:scale, 1), 1) AS weight
    FROM selection WHERE name IN (:base, :set) AND share > 0
),
own AS MATERIALIZED (SELECT value AS id FROM json_each(:functions)),
code AS MATERIALIZED (
    SELECT count(DISTINCT hash) > 1 AS has_changed
    FROM sides CROSS JOIN own CROSS JOIN run_functions s ON s.run_id = sides.run_id AND s.function_id = own.id
),
spots AS MATERIALIZED (
    SELECT b.run_id, b.function_id, b.fid, b.place, is_new, weight,
           CASE WHEN b.span_id THEN s.file || ':' || s.line || coalesce(':' || s.start_column, '')
                WHEN places = 'blocks' THEN 'block ' || b.place ELSE printf('0x%x', b.place) END AS label,
           iif(has_changed OR :other_code, coalesce((b.hash >> 16 & 0xFFFF) || '*' || b.instructions, is_new || ':' || b.place), NULL) AS signature,
           iif(:metric = r.metric OR places <> 'source' OR counts_statements, b.count,
               (SELECT self FROM block_costs c
                WHERE (c.run_id, c.metric, c.function_id, c.place, c.span_id) = (r.id, :metric, b.function_id, b.place, b.span_id)))
               * iif(:metric = 'instructions', coalesce(b.instructions, 1), 1) AS value
    FROM code CROSS JOIN sides CROSS JOIN runs r ON r.id = sides.run_id
    CROSS JOIN formats traits ON traits.name = r.format CROSS JOIN own
    CROSS JOIN blocks b ON b.run_id = r.id AND b.function_id = own.id
    LEFT JOIN spans s ON s.id = b.span_id
),
items AS (
    SELECT is_new, label, coalesce(signature, label) AS identity, value * weight AS value FROM spots WHERE :edges IS NOT 1
    UNION ALL
    SELECT sides.is_new,
           printf(iif(source.label IS NULL, '0x%x to 0x%x', 'block %d to %d'), e.from_place, e.to_place),
           coalesce(source.signature, e.from_place) || ' ' || coalesce(target.signature, e.to_place)
               || iif(:other_code, ' ' || sides.is_new, ''),
           iif(:metric = 'mispredicts', e.mispredicts, e.count) * sides.weight
    FROM sides CROSS JOIN own
    CROSS JOIN edges e ON e.run_id = sides.run_id AND e.from_id = own.id AND e.kind_id = 0
    LEFT JOIN spots source ON (source.run_id, source.function_id, source.fid, source.place) = (e.run_id, e.from_id, e.from_fid, e.from_place)
    LEFT JOIN spots target ON (target.run_id, target.function_id, target.fid, target.place) = (e.run_id, e.from_id, e.from_fid, e.to_place)
    WHERE :edges
),
compared AS (
    SELECT min(label) FILTER (WHERE is_new) AS new_label, min(label) FILTER (WHERE NOT is_new) AS base_label,
           CAST(round(total(value * NOT is_new)) AS INTEGER) AS base_value,
           CAST(round(total(value * is_new)) AS INTEGER) AS new_value
    FROM items GROUP BY identity
)
SELECT coalesce(new_label, base_label) AS location, iif(new_label <> base_label, base_label, NULL) AS base_location,
       base_value, new_value, new_value - base_value AS delta, 100.0 * (new_value - base_value) / base_value AS delta_pct
FROM compared
WHERE base_value OR new_value
ORDER BY abs(delta) DESC, location;
