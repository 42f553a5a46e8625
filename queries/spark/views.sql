-- The views of schema/views.sql, with the same names and columns, over tables.sql.
--
-- Joins include series, so that a filter on it reaches the folders of the other tables. Every view
-- joins through runs, whose file a dump writes last, so none shows half a run.

CREATE OR REPLACE TEMPORARY VIEW results AS
SELECT r.series, r.name AS run, r.build, r.taken_at, nullif(benchmark, '') AS benchmark, measure, unit, repeat, value, r.id AS run_id
FROM runs r
JOIN run_results v ON v.series = r.series AND v.run_id = r.id;

CREATE OR REPLACE TEMPORARY VIEW function_costs AS
SELECT r.series, r.name AS run, r.build, r.taken_at, t.metric, f.name AS function, f.symbol, c.self, c.inclusive,
       if(t.combine = 'max', NULL, if(t.total <> 0, 100D * c.self / t.total, 0D * c.self)) AS self_pct,
       if(t.total <> 0, 100D * c.inclusive / t.total, 0D * c.inclusive) AS inclusive_pct,
       f.stable_name, f.module, r.id AS run_id, f.id AS function_id
FROM runs r
JOIN totals t ON t.series = r.series AND t.run_id = r.id
JOIN costs c ON c.series = r.series AND c.run_id = r.id AND c.metric = t.metric
JOIN functions f ON f.series = r.series AND f.run_id = r.id AND f.id = c.function_id;

CREATE OR REPLACE TEMPORARY VIEW ranking AS
SELECT series, run, build, taken_at, metric,
       row_number() OVER (PARTITION BY run_id, series, run, build, taken_at, metric
                          ORDER BY self DESC, inclusive DESC, function, symbol, function_id) AS rank,
       function, symbol, self, inclusive, self_pct, inclusive_pct, stable_name, module, run_id, function_id
FROM function_costs;

CREATE OR REPLACE TEMPORARY VIEW call_graph AS
WITH calls AS (
    SELECT series, run_id, from_id, to_id, sum(count) AS calls FROM edges WHERE kind = 'call'
    GROUP BY series, run_id, from_id, to_id
),
along AS (
    SELECT series, run_id, metric, from_id, to_id, sum(self) AS self, sum(inclusive) AS inclusive FROM edge_costs
    GROUP BY series, run_id, metric, from_id, to_id
)
SELECT r.series, r.name AS run, source.name AS caller, target.name AS callee, e.calls, r.metric, c.self, c.inclusive,
       r.id AS run_id, e.from_id AS caller_id, e.to_id AS callee_id
FROM runs r
JOIN calls e ON e.series = r.series AND e.run_id = r.id
JOIN functions source ON source.series = r.series AND source.run_id = r.id AND source.id = e.from_id
LEFT JOIN functions target ON target.series = r.series AND target.run_id = r.id AND target.id = e.to_id
LEFT JOIN along c ON c.series = r.series AND c.run_id = r.id AND c.metric = r.metric
                 AND c.from_id = e.from_id AND c.to_id = e.to_id;

-- The merged views add counts of weight 1 as integers, which is exact. The others are added as floating
-- point and rounded once. Sets of one name in several warehouses are one set.

CREATE OR REPLACE TEMPORARY VIEW merged_costs AS
SELECT s.run_set, c.metric, f.name AS function, f.symbol,
       if(t.combine = 'max', max(c.self),
          sum(c.self * int(weight = 1)) + bigint(round(coalesce(sum(c.self * nullif(weight, 1)), 0)))) AS self,
       sum(c.inclusive * int(weight = 1)) + bigint(round(coalesce(sum(c.inclusive * nullif(weight, 1)), 0))) AS inclusive,
       count(*) AS runs, f.stable_name, f.module, c.function_id
FROM run_sets s
JOIN runs r ON r.series = s.series AND r.id = s.run_id
JOIN totals t ON t.series = r.series AND t.run_id = r.id
JOIN costs c ON c.series = r.series AND c.run_id = r.id AND c.metric = t.metric
JOIN functions f ON f.series = r.series AND f.run_id = r.id AND f.id = c.function_id
GROUP BY s.run_set, c.metric, t.combine, c.function_id, f.name, f.symbol, f.stable_name, f.module;

CREATE OR REPLACE TEMPORARY VIEW merged_edges AS
WITH members AS (
    SELECT s.run_set, s.weight, r.format, places, if(places = 'offsets', r.build, NULL) AS build, shape.hash, shape.nblocks,
           if(places = 'offsets', r.build_id, NULL) AS build_id, source.name AS from_function, target.name AS to_function,
           e.kind, e.from_id, e.from_place, e.call_offset, e.to_id, e.to_place, e.count, e.mispredicts
    FROM run_sets s
    JOIN runs r ON r.series = s.series AND r.id = s.run_id
    LEFT JOIN formats traits ON traits.name = r.format
    JOIN edges e ON e.series = r.series AND e.run_id = r.id
    JOIN functions source ON source.series = r.series AND source.run_id = r.id AND source.id = e.from_id
    LEFT JOIN functions target ON target.series = r.series AND target.run_id = r.id AND target.id = e.to_id
    LEFT JOIN run_functions shape ON shape.series = r.series AND shape.run_id = r.id
                                 AND shape.function_id = e.from_id AND shape.fid = e.from_fid
)
SELECT run_set, kind, from_function, hash, build,
       if(places IS NOT NULL, m.from_place, nullif(m.from_place, 0)) AS from_place,
       if(places = 'blocks' AND kind = 'call', m.call_offset, NULL) AS call_offset,
       to_function,
       if(places IS NOT NULL, m.to_place, NULL) AS to_place,
       sum(m.count * int(weight = 1)) + bigint(round(coalesce(sum(m.count * nullif(weight, 1)), 0))) AS count,
       sum(m.mispredicts * int(weight = 1)) + bigint(round(coalesce(sum(m.mispredicts * nullif(weight, 1)), 0))) AS mispredicts,
       from_id, to_id
FROM members m
GROUP BY run_set, from_id, from_function, format, places, hash, nblocks, build, build_id, m.from_place, m.call_offset, to_id, to_function,
         m.to_place, kind;

CREATE OR REPLACE TEMPORARY VIEW deltas AS
WITH pairs AS (
    SELECT if(base.series = new.series, base.series, NULL) AS series, base.name AS base_run, new.name AS new_run, t.metric,
           base.id AS base_run_id, new.id AS new_run_id, is_new,
           if(is_new = 1, new.series, base.series) AS side_series, if(is_new = 1, new.id, base.id) AS side_id
    FROM runs base
    JOIN runs new ON new.id <> base.id
    JOIN totals t ON t.series = base.series AND t.run_id = base.id
    JOIN totals u ON u.series = new.series AND u.run_id = new.id AND u.metric = t.metric
    CROSS JOIN (VALUES 0, 1 AS sides (is_new))
)
SELECT p.series, base_run, new_run, p.metric, f.stable_name AS function, f.module,
       sum(c.self * (1 - is_new)) AS base_value, sum(c.self * is_new) AS new_value,
       sum(if(is_new = 1, c.self, -c.self)) AS delta, base_run_id, new_run_id, f.stable_key
FROM pairs p
JOIN costs c ON c.series = side_series AND c.run_id = side_id AND c.metric = p.metric
JOIN functions f ON f.series = c.series AND f.run_id = c.run_id AND f.id = c.function_id
GROUP BY p.series, base_run, new_run, base_run_id, new_run_id, p.metric, f.stable_key, f.stable_name, f.module;
