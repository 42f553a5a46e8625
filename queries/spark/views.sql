-- The views of schema/views.sql, with the same names and columns, over tables.sql. merged_costs lacks nested,
-- function_ids and digest, and merged_edges lacks found_span_id.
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
       if(t.combine = 'max', NULL, if(t.total <> 0, 100D * c.inclusive / t.total, 0D * c.inclusive)) AS inclusive_pct,
       f.stable_name, f.module, r.id AS run_id, f.id AS function_id, f.file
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
       r.id AS run_id, e.from_id AS caller_id, e.to_id AS callee_id,
       source.stable_name AS caller_stable_name, target.stable_name AS callee_stable_name
FROM runs r
JOIN calls e ON e.series = r.series AND e.run_id = r.id
JOIN functions source ON source.series = r.series AND source.run_id = r.id AND source.id = e.from_id
LEFT JOIN functions target ON target.series = r.series AND target.run_id = r.id AND target.id = e.to_id
LEFT JOIN along c ON c.series = r.series AND c.run_id = r.id AND c.metric = r.metric
                 AND c.from_id = e.from_id AND c.to_id = e.to_id;

-- The merged views add counts of weight 1 as integers, which is exact. The others are added as floating
-- point and rounded once. Sets of one name in several warehouses are one set.

-- Functions of one stable key and file have one row, under that of the newest run, unless some run has two of them.
CREATE OR REPLACE TEMPORARY VIEW merged_costs AS
WITH members AS (
    SELECT s.run_set, s.weight, t.metric, t.combine, r.taken_at, f.stable_key, f.file, c.run_id, c.self, c.inclusive,
           struct(f.id, f.name, f.symbol, f.stable_name, f.module, f.line) AS f,
           count(*) OVER (PARTITION BY s.run_set, t.metric, f.stable_key, f.file, r.id) AS namesakes
    FROM run_sets s
    JOIN runs r ON r.series = s.series AND r.id = s.run_id
    JOIN totals t ON t.series = r.series AND t.run_id = r.id
    JOIN costs listed ON listed.series = r.series AND listed.run_id = r.id AND listed.metric = r.metric
    JOIN functions f ON f.series = r.series AND f.run_id = r.id AND f.id = listed.function_id
    LEFT JOIN costs c ON c.series = r.series AND c.run_id = r.id AND c.metric = t.metric AND c.function_id = f.id
),
families AS (
    SELECT run_set, metric, file, max_by(f, taken_at) AS f, count(run_id) AS runs,
           if(combine = 'max', max(self),
              sum(self * int(weight = 1)) + bigint(round(coalesce(sum(self * nullif(weight, 1)), 0)))) AS self,
           if(combine = 'max', max(inclusive),
              sum(inclusive * int(weight = 1)) + bigint(round(coalesce(sum(inclusive * nullif(weight, 1)), 0)))) AS inclusive
    FROM (SELECT *, if(max(namesakes) OVER (PARTITION BY run_set, metric, stable_key, file) > 1, f.id, NULL) AS apart FROM members)
    GROUP BY run_set, metric, combine, stable_key, file, apart
)
SELECT run_set, metric, f.name AS function, f.symbol, self, inclusive, runs, f.stable_name, f.module, f.id AS function_id, file, f.line
FROM families WHERE runs > 0;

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
       from_id, to_id, coalesce(places, 'source') AS places, build_id
FROM members m
GROUP BY run_set, from_id, from_function, format, places, hash, nblocks, build, build_id, m.from_place, m.call_offset, to_id, to_function,
         m.to_place, kind;

CREATE OR REPLACE TEMPORARY VIEW deltas AS
WITH pairs AS (
    SELECT if(base.series = new.series, base.series, NULL) AS series, base.name AS base_run, new.name AS new_run, t.metric, t.combine,
           base.id AS base_run_id, new.id AS new_run_id, is_new,
           if(is_new = 1, new.series, base.series) AS side_series, if(is_new = 1, new.id, base.id) AS side_id
    FROM runs base
    JOIN runs new ON new.id <> base.id
    JOIN totals t ON t.series = base.series AND t.run_id = base.id
    JOIN totals u ON u.series = new.series AND u.run_id = new.id AND u.metric = t.metric
    CROSS JOIN (VALUES 0, 1 AS sides (is_new))
    WHERE NOT EXISTS (SELECT 1 FROM runs own WHERE own.name = new.name AND own.series = base.series
                                               AND own.id <> base.id AND own.id <> new.id)
)
SELECT p.series, base_run, new_run, p.metric, f.stable_name AS function, f.module,
       if(combine = 'max', max(c.self * (1 - is_new)), sum(c.self * (1 - is_new))) AS base_value,
       if(combine = 'max', max(c.self * is_new), sum(c.self * is_new)) AS new_value,
       if(combine = 'max', max(c.self * is_new) - max(c.self * (1 - is_new)), sum(if(is_new = 1, c.self, -c.self))) AS delta,
       base_run_id, new_run_id, f.stable_key
FROM pairs p
JOIN costs c ON c.series = side_series AND c.run_id = side_id AND c.metric = p.metric
JOIN functions f ON f.series = c.series AND f.run_id = c.run_id AND f.id = c.function_id
GROUP BY p.series, base_run, new_run, base_run_id, new_run_id, p.metric, combine, f.stable_key, f.stable_name, f.module;
