-- The control flow of a function in a BOLT profile: a row for each place, and one for each arc between two.
-- The hottest, and those that changed most, come first.
--   :set        a set's name
--   :function   a function id
--   :base       the name of a set to compare with, if any
--   :functions  a JSON array of the ids that the function has on both sides
--   :scale      what the new runs' figures are divided by; by default 1
--
-- Places add only where the code is the same, so `count` is of the runs that have the newest code. `before`
-- and `after` are means of all runs, matched as in diff_places.sql. They are NULL where the code has changed
-- and a block cannot be told from another. Where there are no blocks, a place counts the branches that leave
-- it or those that reach it, whichever are more. A block of changed code that only the base has is at -1 - its place.
WITH sides AS MATERIALIZED (
    SELECT run_id, name = :set AS is_new, weight * (name = :set) AS weight, share / iif(name = :set, coalesce(:scale, 1), 1) AS part
    FROM selection WHERE name IN (:base, :set)
),
versions AS MATERIALIZED (
    SELECT sides.*, r.taken_at, own.value AS function_id, coalesce(shape.fid, 0) AS fid, shape.hash, shape.entries,
           coalesce(shape.hash, r.build_id, r.build) AS code, m.total > 0 AS has_mispredicts, is_new AND own.value = :function AS is_own
    FROM sides CROSS JOIN runs r ON r.id = sides.run_id
    CROSS JOIN json_each(:functions) own
    LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id) = (r.id, own.value)
    LEFT JOIN totals m ON m.run_id = r.id AND m.metric = 'mispredicts'
    WHERE EXISTS (SELECT 1 FROM costs c WHERE (c.run_id, c.metric, c.function_id) = (r.id, r.metric, own.value))
),
bodies AS MATERIALIZED (
    SELECT *, coalesce(min(hash) OVER () <> max(hash) OVER (), 0) AS has_changed,
           is_own AND code IS first_value(code) OVER (ORDER BY is_own DESC, taken_at DESC, run_id DESC, entries DESC) AS is_drawn
    FROM versions
),
found_spots AS (
    SELECT bodies.*, b.hash IS NOT NULL AS has_opcodes, b.place, b.count, b.instructions,
           iif(has_changed, coalesce((b.hash >> 16 & 0xFFFF) || '*' || b.instructions, bodies.hash || ':' || b.place), b.place) AS identity,
           has_changed AND (b.hash IS NULL OR count(*) OVER (PARTITION BY b.run_id, b.hash >> 16 & 0xFFFF, b.instructions) > 1) AS is_vague
    FROM bodies CROSS JOIN blocks b USING (run_id, function_id, fid)
),
-- `shown` is where a block is drawn. One that is gone is like no other.
spots AS MATERIALIZED (
    SELECT run_id, function_id, fid, is_new, is_drawn, has_changed, weight, part, place, count, instructions,
           iif(is_gone, identity || '@' || place, identity) AS identity, is_vague AND NOT is_gone AS is_vague,
           CASE WHEN is_gone THEN -1 - place WHEN has_changed AND NOT is_new THEN drawn_place ELSE place END AS shown
    FROM (SELECT *, has_changed AND has_opcodes AND NOT max(is_new) OVER alike AS is_gone,
                 max(iif(is_drawn, place, NULL)) OVER alike AS drawn_place
          FROM found_spots WINDOW alike AS (PARTITION BY identity))
),
arcs AS MATERIALIZED (
    SELECT bodies.*, iif(source.place IS NULL, e.from_place, source.shown) AS from_place,
           iif(target.place IS NULL, e.to_place, target.shown) AS to_place, e.count, iif(bodies.has_mispredicts, e.mispredicts, NULL) AS mispredicts,
           coalesce(source.identity, e.from_place) || ' ' || coalesce(target.identity, e.to_place) AS identity,
           bodies.has_changed AND coalesce(source.is_vague OR target.is_vague, 1) AS is_vague
    FROM bodies
    CROSS JOIN edges e ON (e.run_id, e.kind_id, e.from_id, e.from_fid) = (bodies.run_id, 0, bodies.function_id, bodies.fid)
    LEFT JOIN spots source ON (source.run_id, source.function_id, source.fid, source.place) = (e.run_id, e.from_id, e.from_fid, e.from_place)
    LEFT JOIN spots target ON (target.run_id, target.function_id, target.fid, target.place) = (e.run_id, e.from_id, e.from_fid, e.to_place)
),
items AS (
    SELECT 'block' AS kind, identity, is_vague, is_new, is_drawn, has_changed, weight, part,
           shown AS place, NULL AS to_place, count, instructions, NULL AS mispredicts FROM spots
    UNION ALL
    SELECT 'arc', identity, is_vague, is_new, is_drawn, has_changed, weight, part,
           from_place, to_place, count, NULL, mispredicts FROM arcs
),
summed AS (
    SELECT kind, place, to_place, has_changed, max(kind = 'block') OVER () AS has_blocks,
           max(iif(is_drawn OR place < 0, instructions, NULL)) AS instructions,
           total(count * weight * is_drawn) AS count, sum(iif(is_drawn, mispredicts * weight, NULL)) AS mispredicts,
           iif(max(is_unmatched), NULL, max(before)) AS before, iif(max(is_unmatched), NULL, max(after)) AS after
    FROM (SELECT *, max(is_vague) OVER alike OR :base IS NULL AS is_unmatched,
                 total(count * part * NOT is_new) OVER alike AS before, total(count * part * is_new) OVER alike AS after
          FROM items WINDOW alike AS (PARTITION BY kind, identity))
    WHERE is_drawn OR (NOT is_new AND NOT has_changed) OR min(place, coalesce(to_place, place)) < 0
    GROUP BY kind, place, to_place
),
-- An arc stands for itself, and also for each of its ends.
roles (role) AS (VALUES ('itself'), ('start'), ('end')),
tallied AS (
    SELECT iif(role = 'itself', kind, 'end') AS kind, iif(role = 'end', to_place, place) AS place,
           iif(role = 'itself', to_place, NULL) AS to_place, has_changed, instructions, total(count) AS count,
           iif(role = 'itself', 100.0 * mispredicts / count, NULL) AS mispredict_pct, sum(before) AS before, sum(after) AS after
    FROM summed CROSS JOIN roles WHERE role = 'itself' OR NOT has_blocks
    GROUP BY role, 1, 2, 3
),
rounded AS (
    SELECT kind, place, to_place, has_changed, instructions, mispredict_pct, CAST(round(max(count)) AS INTEGER) AS count,
           CAST(round(max(before)) AS INTEGER) AS before, CAST(round(max(after)) AS INTEGER) AS after
    FROM tallied GROUP BY kind, place, to_place
)
SELECT *, 100.0 * (after - before) / before AS delta_pct,
       (SELECT count(DISTINCT run_id) FROM bodies WHERE is_own AND NOT is_drawn) AS other_runs
FROM rounded
WHERE count OR before
ORDER BY min(row_number() OVER (PARTITION BY kind ORDER BY count DESC, place, to_place),
             row_number() OVER (PARTITION BY kind ORDER BY abs(after - before) DESC, count DESC, place, to_place)),
         kind, count DESC, place, to_place;
