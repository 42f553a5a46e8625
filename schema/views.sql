-- The public views. They hold no data, and are all made anew after any migration.
--
-- CROSS JOIN fixes the order of a join: runs first, so that a filter on a run reads only that run.
-- A filter reaches into a grouped or windowed view only through its GROUP BY or PARTITION BY
-- columns, so those list every column that names a run.
--
-- SQLite 3.40 allows no JSON function but json_each in a view of a schema that is not trusted.

-- The runs, as the other views reach their blocks, edges and frames. To read those of an archived run is
-- an error that names it, unless profdb or its extension is there to unpack them.
DROP VIEW IF EXISTS run_details;
CREATE VIEW run_details AS
SELECT r.id,                 -- runs.id
       r.series,             -- the run's series
       r.name,               -- the run's name
       r.build,              -- the run's build
       r.format,             -- what it was read from
       r.metric,             -- the one to rank by
       iif(archived, (SELECT 0 FROM json_each('{}', 'run ' || series || '/' || name || ' is archived: load libprofdb.so,'
                                                    || ' or use profdb sql or profdb restore')), r.id)
           AS detail_id,     -- what to join the run_id of a table of detail to
       r.build_id            -- the binary's build id
FROM runs r;

-- Each repeat of each result: a figure for a whole benchmark, such as its wall time.
DROP VIEW IF EXISTS results;
CREATE VIEW results AS
SELECT r.series,                           -- the run's series
       r.name AS run,                      -- the run's name
       r.build,                            -- the run's build
       r.taken_at,                         -- the run's time
       nullif(benchmark, '') AS benchmark, -- its name; NULL for the run as a whole
       measure,                            -- wall, cpu, peak_rss, alloc, allocations, or a harness's own
       unit,                               -- nanoseconds, bytes, count, or a harness's own
       repeat,                             -- from 1
       value,                              -- for one operation
       run_id                              -- runs.id
FROM runs r CROSS JOIN run_results ON run_id = r.id;

-- Each run's total in each metric.
DROP VIEW IF EXISTS run_totals;
CREATE VIEW run_totals AS
SELECT r.series,       -- the run's series
       r.name AS run,  -- the run's name
       r.build,        -- the run's build
       r.taken_at,     -- the run's time
       t.metric,       -- what is measured
       t.total,        -- as the tool reports it, else the sum of self costs
       m.unit,         -- count, nanoseconds, bytes, or a tool's own
       r.id AS run_id  -- runs.id
FROM runs r
CROSS JOIN totals t ON t.run_id = r.id
CROSS JOIN metrics m ON m.name = t.metric;

-- Each function's cost in each run. It is made of joins only, so any filter is fast.
DROP VIEW IF EXISTS function_costs;
CREATE VIEW function_costs AS
SELECT r.series,                                        -- the run's series
       r.name AS run,                                   -- the run's name
       r.build,                                         -- the run's build
       r.taken_at,                                      -- the run's time
       t.metric,                                        -- what is measured
       f.name AS function,                              -- the readable name
       f.symbol,                                        -- the name in the file
       c.self,                                          -- the cost in the function itself
       c.inclusive,                                     -- the cost with all that it calls
       iif(m.combine = 'max', NULL, iif(t.total, 100.0 * c.self / t.total, 0.0 * c.self))
           AS self_pct,                                 -- self, in percent of the run; NULL for a maximum
       iif(m.combine = 'max', NULL, iif(t.total, 100.0 * c.inclusive / t.total, 0.0 * c.inclusive))
           AS inclusive_pct,                            -- inclusive, in percent of the run
       f.stable_name,                                   -- the name that lasts between builds
       f.module,                                        -- its module, library or executable
       r.id AS run_id,                                  -- runs.id
       f.id AS function_id,                             -- functions.id
       f.file                                           -- its source file
FROM runs r
CROSS JOIN totals t ON t.run_id = r.id
CROSS JOIN metrics m ON m.name = t.metric
CROSS JOIN costs c ON c.run_id = r.id AND c.metric = t.metric
JOIN functions f ON f.id = c.function_id;

-- Functions by self cost, within each run and metric. Filter it by run.
DROP VIEW IF EXISTS ranking;
CREATE VIEW ranking AS
SELECT r.series,            -- the run's series
       r.name AS run,       -- the run's name
       r.build,             -- the run's build
       r.taken_at,          -- the run's time
       t.metric,            -- what is measured
       row_number() OVER (PARTITION BY r.id, r.series, r.name, r.build, r.taken_at, t.metric
                          ORDER BY c.self DESC, c.inclusive DESC, f.name, f.symbol, f.digest)
           AS rank,         -- 1 is the costliest
       f.name AS function,  -- the readable name
       f.symbol,            -- the name in the file
       c.self,              -- the cost in the function itself
       c.inclusive,         -- the cost with all that it calls
       iif(m.combine = 'max', NULL, iif(t.total, 100.0 * c.self / t.total, 0.0 * c.self))
           AS self_pct,     -- self, in percent of the run; NULL for a maximum
       iif(m.combine = 'max', NULL, iif(t.total, 100.0 * c.inclusive / t.total, 0.0 * c.inclusive))
           AS inclusive_pct,  -- inclusive, in percent of the run
       f.stable_name,       -- the name that lasts between builds
       f.module,            -- its module, library or executable
       r.id AS run_id,      -- runs.id
       f.id AS function_id  -- functions.id
FROM runs r
CROSS JOIN totals t ON t.run_id = r.id
CROSS JOIN metrics m ON m.name = t.metric
CROSS JOIN costs c ON c.run_id = r.id AND c.metric = t.metric
CROSS JOIN functions f ON f.id = c.function_id;

-- Who calls whom, with all call sites of a pair added up. Filter it by run.
DROP VIEW IF EXISTS call_graph;
CREATE VIEW call_graph AS
SELECT r.series,                                                     -- the run's series
       r.name AS run,                                                -- the run's name
       (SELECT name FROM functions WHERE id = e.from_id) AS caller,  -- the readable name
       (SELECT name FROM functions WHERE id = e.to_id) AS callee,    -- the readable name; NULL if the profile gives none
       sum(e.count) AS calls,                                        -- how often; NULL from a stack sampler
       r.metric,                                                     -- the run's own metric
       (SELECT sum(self) FROM edge_costs c
        WHERE (c.run_id, c.metric, c.from_id, c.to_id) = (r.id, r.metric, e.from_id, e.to_id)
       ) AS self,                                                    -- the callee's self cost under this caller
       (SELECT sum(inclusive) FROM edge_costs c
        WHERE (c.run_id, c.metric, c.from_id, c.to_id) = (r.id, r.metric, e.from_id, e.to_id)
       ) AS inclusive,                                               -- its inclusive cost under this caller
       r.id AS run_id,                                               -- runs.id
       e.from_id AS caller_id,                                       -- functions.id
       nullif(e.to_id, 0) AS callee_id,                              -- functions.id
       (SELECT stable_name FROM functions WHERE id = e.from_id) AS caller_stable_name,  -- the name that lasts between builds
       (SELECT stable_name FROM functions WHERE id = e.to_id) AS callee_stable_name     -- the name that lasts between builds
FROM run_details r
CROSS JOIN edges e ON e.run_id = r.detail_id AND e.kind_id = 1
GROUP BY r.id, r.series, r.name, e.from_id, e.to_id;

-- Blocks with their names and shares. Order it by count or count_pct.
DROP VIEW IF EXISTS hot_blocks;
CREATE VIEW hot_blocks AS
SELECT r.series,                               -- the run's series
       r.name AS run,                          -- the run's name
       f.name AS function,                     -- the readable name
       f.symbol,                               -- the name in the file
       iif(b.span_id, NULL, b.place) AS place, -- a YAML block's bid, or an offset
       s.file,                                 -- its source file
       s.line,                                 -- its first line
       b.count,                                -- how often it ran, or its cost in the run's own metric
       b.instructions,                         -- YAML: how many instructions it has
       100.0 * b.count * iif(t.metric = 'instructions', coalesce(b.instructions, 1), 1) / t.total
           AS count_pct,                       -- its share of the run's instructions, samples or statements
       r.id AS run_id,                         -- runs.id
       f.id AS function_id,                    -- functions.id
       nullif(b.fid, 0) AS fid,                -- YAML: the function's fid
       s.id AS span_id                         -- spans.id
FROM run_details r
CROSS JOIN formats traits ON traits.name = r.format
CROSS JOIN totals t ON t.run_id = r.id AND t.metric = iif(counts_statements, 'statements', r.metric)
CROSS JOIN blocks b ON b.run_id = r.detail_id
JOIN functions f ON f.id = b.function_id
LEFT JOIN spans s ON s.id = coalesce((
    SELECT p.span_id FROM place_spans p
    WHERE (p.run_id, p.function_id, p.fid, p.place, p.call_offset) = (r.id, b.function_id, b.fid, b.place, 0)), b.span_id);

-- What each function costs at each line of source, where a run knows its lines. Filter it by run.
DROP VIEW IF EXISTS line_costs;
CREATE VIEW line_costs AS
SELECT run_id,              -- runs.id
       metric,              -- metrics.name
       function_id,         -- functions.id: the function that the code ran in, even if it was inlined there
       placed.span_id,      -- spans.id; one line can have several rows
       self,                -- the cost there
       series,              -- the run's series
       run,                 -- the run's name
       f.name AS function,  -- the readable name
       s.file,              -- the source file
       s.line               -- the first line of the span
FROM (
    SELECT r.id AS run_id, r.series, r.name AS run, c.metric, function_id, span_id, self
    FROM run_details r CROSS JOIN block_costs c ON c.run_id = r.detail_id WHERE span_id
    UNION ALL
    -- The casts give each column one affinity, without which no join reaches into the parts.
    SELECT r.id, r.series, r.name, CAST('statements' AS TEXT), function_id, span_id, count
    FROM run_details r CROSS JOIN formats traits ON traits.name = r.format AND counts_statements
    CROSS JOIN blocks ON run_id = r.detail_id
    UNION ALL
    -- BOLT: a sample stands at its offset, and all of a YAML block at its first instruction.
    SELECT r.id, r.series, r.name, t.metric, p.function_id, p.span_id,
           CAST(count * iif(t.metric = 'samples', 1, instructions) AS INTEGER)
    FROM run_details r CROSS JOIN totals t ON t.run_id = r.id AND t.metric IN ('samples', 'instructions')
    CROSS JOIN place_spans p ON p.run_id = r.detail_id AND call_offset = 0
    CROSS JOIN blocks b ON (b.run_id, b.function_id, b.fid, b.place) = (p.run_id, p.function_id, p.fid, p.place)
    WHERE count
    UNION ALL
    -- An edge stands where it starts. YAML's calls are no branches.
    SELECT r.id, r.series, r.name, t.metric, p.function_id, p.span_id,
           CAST(iif(t.metric = 'mispredicts', mispredicts, count) AS INTEGER)
    FROM run_details r CROSS JOIN totals t ON t.run_id = r.id AND t.metric IN ('branches', 'mispredicts', 'accesses')
    CROSS JOIN place_spans p ON p.run_id = r.detail_id AND p.call_offset = 0
    CROSS JOIN edges e ON (e.run_id, from_id, from_fid, from_place) = (p.run_id, p.function_id, p.fid, p.place)
                      AND kind_id IN (0, 1, 2, 3)
    WHERE (kind_id = 3) = (t.metric = 'accesses') AND iif(t.metric = 'mispredicts', mispredicts, count)
      AND (kind_id = 0 OR NOT EXISTS (SELECT 1 FROM run_functions WHERE run_id = t.run_id))
    UNION ALL
    -- The calls of a function stand at its first instruction.
    SELECT r.id, r.series, r.name, c.metric, p.function_id, p.span_id, CAST(coalesce(entries, self) AS INTEGER)
    FROM run_details r CROSS JOIN costs c ON (c.run_id, c.metric) = (r.id, 'calls')
    CROSS JOIN place_spans p ON (p.run_id, p.function_id) = (r.detail_id, c.function_id)
    LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id, shape.fid) = (p.run_id, p.function_id, p.fid)
    WHERE place = 0 AND call_offset = 0 AND coalesce(entries, self)
) placed
CROSS JOIN functions f ON f.id = function_id
LEFT JOIN spans s ON s.id = placed.span_id;

-- Edges with their names and shares. Order it by count or mispredicts.
DROP VIEW IF EXISTS hot_edges;
CREATE VIEW hot_edges AS
SELECT r.series,                     -- the run's series
       r.name AS run,                -- the run's name
       e.kind,                       -- branch, call, return or memory
       source.name AS from_function, -- the readable name
       iif(places <> 'source', e.from_place, nullif(e.from_place, 0))
           AS from_place,            -- fdata: an offset; YAML: a bid; callgrind: a line
       iif(places = 'blocks' AND e.kind_id = 1, e.call_offset, NULL)
           AS call_offset,           -- YAML: a call's offset within its block
       target.name AS to_function,   -- the readable name; NULL if the profile gives none
       iif(places <> 'source', e.to_place, NULL)
           AS to_place,              -- fdata: an offset; YAML: a bid, or a call's disc
       e.count,                      -- how often it was taken
       100.0 * e.count / t.total AS count_pct,  -- its share of the run's branches, calls or accesses
       iif(m.total, e.mispredicts, NULL) AS mispredicts,  -- how often it was mispredicted; NULL if not measured
       iif(m.total, 100.0 * e.mispredicts / e.count, NULL) AS mispredict_pct,  -- mispredicts, in percent of count
       r.id AS run_id,               -- runs.id
       e.from_id,                    -- functions.id
       target.id AS to_id,           -- functions.id
       s.file,                       -- with --binary: the source file that it starts in
       s.line                        -- and the line
FROM run_details r
CROSS JOIN formats traits ON traits.name = r.format
LEFT JOIN totals m ON m.run_id = r.id AND m.metric = 'mispredicts'
CROSS JOIN edges e ON e.run_id = r.detail_id
JOIN functions source ON source.id = e.from_id
LEFT JOIN functions target ON target.id = e.to_id
LEFT JOIN spans s ON s.id = (
    SELECT p.span_id FROM place_spans p
    WHERE (p.run_id, p.function_id, p.fid, p.place, p.call_offset) = (r.id, e.from_id, e.from_fid, e.from_place, e.call_offset))
LEFT JOIN totals t ON t.run_id = r.id AND t.metric = CASE
    WHEN e.kind_id = 3 THEN 'accesses'
    WHEN e.kind_id = 1 AND places <> 'offsets' THEN 'calls'
    ELSE 'branches' END;

-- How each function in a Truffle compilation log fares: how far it is from its thresholds, and
-- whether it keeps being thrown away and recompiled. Filter it by run.
DROP VIEW IF EXISTS jit_health;
CREATE VIEW jit_health AS
SELECT j.series,            -- the run's series
       j.run,               -- the run's name
       f.name AS function,  -- the readable name
       f.file,              -- its source file
       f.line,              -- its first line
       CASE WHEN compilations >= 3 AND max(invalidations, deopts) >= 2 THEN 'churning'
            WHEN compile_failures THEN 'failed'
            WHEN invalidations OR deopts THEN 'discarded'
            WHEN compilations THEN 'compiled'
            ELSE 'waiting' END
           AS state,        -- churning (3 compilations, and 2 invalidations or deopts, or more), else failed, discarded, compiled or waiting
       j.calls,             -- the highest call count logged
       j.calls_threshold,   -- the highest threshold logged for it
       100.0 * calls / calls_threshold AS calls_pct,  -- calls, in percent of their threshold
       j.calls_and_loops,            -- the highest count of calls plus loop iterations logged
       j.calls_and_loops_threshold,  -- the highest threshold logged for it
       100.0 * calls_and_loops / calls_and_loops_threshold
           AS calls_and_loops_pct,   -- calls_and_loops, in percent of their threshold
       j.compilations,      -- how often it was compiled, in any tier
       j.compile_failures,  -- how often compiling it failed
       j.compile_time,      -- of the compilations that succeeded, in nanoseconds
       j.invalidations,     -- how often its compiled code was thrown away
       j.deopts,            -- how often its compiled code fell back to the interpreter
       j.node_replaces,     -- how many of its nodes were rewritten
       j.run_id,            -- runs.id
       j.function_id        -- functions.id
FROM (SELECT r.series, r.name AS run, r.id AS run_id, c.function_id,
             max(c.self) FILTER (WHERE c.metric = 'jit_calls') AS calls,
             max(c.self) FILTER (WHERE c.metric = 'jit_calls_threshold') AS calls_threshold,
             max(c.self) FILTER (WHERE c.metric = 'jit_calls_and_loops') AS calls_and_loops,
             max(c.self) FILTER (WHERE c.metric = 'jit_calls_and_loops_threshold')
                 AS calls_and_loops_threshold,
             max(c.self) FILTER (WHERE c.metric = 'compilations') AS compilations,
             max(c.self) FILTER (WHERE c.metric = 'compile_failures') AS compile_failures,
             max(c.self) FILTER (WHERE c.metric = 'compile_time') AS compile_time,
             max(c.self) FILTER (WHERE c.metric = 'invalidations') AS invalidations,
             max(c.self) FILTER (WHERE c.metric = 'deopts') AS deopts,
             max(c.self) FILTER (WHERE c.metric = 'node_replaces') AS node_replaces
      FROM runs r
      CROSS JOIN totals t ON t.run_id = r.id AND t.metric = 'compilations'
      CROSS JOIN costs c ON c.run_id = r.id
      GROUP BY r.id, r.series, r.name, c.function_id) j
CROSS JOIN functions f ON f.id = j.function_id;

-- Plain differences in self cost between two runs, by stable name. Filter it by both runs. It pairs two
-- series only where the base's own series has no other run of the new run's name.
DROP VIEW IF EXISTS deltas;
CREATE VIEW deltas AS
SELECT iif(base.series = new.series, base.series, NULL) AS series,  -- the runs' series; NULL if they differ
       base.name AS base_run,                         -- the first run's name
       new.name AS new_run,                           -- the second run's name
       t.metric,                                      -- one that both runs have
       f.stable_name AS function,                     -- the name that lasts between builds
       f.module,                                      -- its module, library or executable
       iif(m.combine = 'max', max(c.self * NOT is_new), sum(c.self * NOT is_new))
           AS base_value,                             -- its self cost in the first run, or 0
       iif(m.combine = 'max', max(c.self * is_new), sum(c.self * is_new))
           AS new_value,                              -- its self cost in the second run, or 0
       iif(m.combine = 'max', max(c.self * is_new) - max(c.self * NOT is_new), sum(iif(is_new, c.self, -c.self)))
           AS delta,                                  -- new_value - base_value
       base.id AS base_run_id,                        -- runs.id
       new.id AS new_run_id,                          -- runs.id
       f.stable_key                                   -- functions.stable_key
FROM runs base
CROSS JOIN runs new ON new.id <> base.id AND NOT EXISTS (
    SELECT 1 FROM runs own WHERE (own.name, own.series) = (new.name, base.series) AND own.id NOT IN (base.id, new.id))
CROSS JOIN totals t ON t.run_id = base.id
CROSS JOIN totals u ON u.run_id = new.id AND u.metric = t.metric
CROSS JOIN metrics m ON m.name = t.metric
CROSS JOIN (SELECT 0 AS is_new UNION ALL SELECT 1)
CROSS JOIN costs c ON c.run_id = iif(is_new, new.id, base.id) AND c.metric = t.metric
CROSS JOIN functions f ON f.id = c.function_id
GROUP BY base.id, new.id, iif(base.series = new.series, base.series, NULL), base.name, new.name,
         t.metric, f.stable_key;

-- The weighted sum of runs.
--
-- These views are written over `selection` and `selected_functions`, which here stand for the saved sets. A
-- command lays temporary tables of those names over them, and reads the same views: see src/store/sums.h.
--
-- Counts of weight 1 are added as integers, which is exact. The others are added as floating point and
-- rounded once.

-- The runs that the merged views add up. A command puts the runs that it was given in place of these.
DROP VIEW IF EXISTS selection;
CREATE VIEW selection AS
SELECT run_set AS name,  -- the set's name
       run_id,           -- runs.id
       weight,           -- what its counts are multiplied by
       weight / (SELECT total(weight) FROM run_sets other WHERE other.run_set = s.run_set)
           AS share      -- the same in a mean run of the set
FROM run_sets s;

-- The functions that the merged views add up, as ranges. A command puts those that it asks about in place of these.
DROP VIEW IF EXISTS selected_functions;
CREATE VIEW selected_functions AS
SELECT 0 AS first_id,                  -- functions.id
       9223372036854775807 AS last_id  -- functions.id
FROM (SELECT 1);

-- Totals added over the runs of each set, by weight.
DROP VIEW IF EXISTS merged_totals;
CREATE VIEW merged_totals AS
SELECT s.name AS run_set,    -- the set's name
       t.metric,             -- what is measured
       iif(m.combine = 'max', max(t.total),
           sum(t.total * (weight = 1)) + CAST(round(total(t.total * nullif(weight, 1))) AS INTEGER))
           AS total,         -- the weighted sum, or the maximum for a metric that combines so
       m.unit,               -- count, nanoseconds, bytes, or a tool's own
       m.combine,            -- sum or max
       max(t.kind) AS kind,  -- exact, sampled or timed: the noisiest of the runs
       count(*) AS runs      -- how many of the set's runs have the metric
FROM selection s
CROSS JOIN totals t ON t.run_id = s.run_id
CROSS JOIN metrics m ON m.name = t.metric
GROUP BY s.name, t.metric;

-- Function costs added over the runs of each set, by weight, as `top` gives them. Filter it by run_set.
-- Between runs, a function can get another suffix, line or binary, and so another id. Those of one stable key
-- and file have one row, under the newest, unless some run has two of them.
DROP VIEW IF EXISTS merged_costs;
CREATE VIEW merged_costs AS
SELECT run_set,             -- the set's name
       metric,              -- what is measured
       f.name AS function,  -- the readable name
       f.symbol,            -- the name in the file
       iif(is_one, self, (SELECT iif(by_maximum, max(self), sum(self * (weight = 1)) + CAST(round(total(self * nullif(weight, 1))) AS INTEGER))
                          FROM selection s CROSS JOIN costs c USING (run_id)
                          WHERE (s.name, c.metric, c.function_id) = (run_set, family.metric, f.id)))
           AS self,         -- the weighted sum, or the maximum for a metric that combines so
       iif(is_one, inclusive, (SELECT iif(by_maximum, max(inclusive), sum(inclusive * (weight = 1)) + CAST(round(total(inclusive * nullif(weight, 1))) AS INTEGER))
                               FROM selection s CROSS JOIN costs c USING (run_id)
                               WHERE (s.name, c.metric, c.function_id) = (run_set, family.metric, f.id)))
           AS inclusive,    -- the same of the cost with all that it calls
       iif(is_one, runs, (SELECT count(*)
                          FROM selection s CROSS JOIN costs c USING (run_id)
                          WHERE (s.name, c.metric, c.function_id) = (run_set, family.metric, f.id)))
           AS runs,         -- how many of the set's runs have the function
       f.stable_name,       -- the name that lasts between builds
       f.module,            -- its module, library or executable
       f.id AS function_id, -- functions.id
       f.file,              -- its source file
       f.line,              -- its first line
       iif(is_one, nested, (SELECT iif(count(c.nested) = count(c.run_id), CAST(round(total(c.nested * weight)) AS INTEGER), NULL)
                            FROM selection s CROSS JOIN costs c USING (run_id)
                            WHERE (s.name, c.metric, c.function_id) = (run_set, family.metric, f.id)))
           AS nested,       -- the weighted sum of costs.nested; NULL if a run cannot tell
       '[' || iif(is_one, ids, f.id) || ']'
           AS function_ids, -- a JSON array of all the functions.id that it stands for
       f.digest             -- functions.digest
FROM (SELECT *, iif(oldest = newest, newest, (SELECT group_concat(DISTINCT value) FROM json_each('[' || all_ids || ']'))) AS ids,
             iif(oldest = newest, 1, (SELECT count(*) = count(DISTINCT value) FROM json_each('[' || run_ids || ']'))) AS is_one
      FROM (SELECT s.name AS run_set, t.metric, m.combine = 'max' AS by_maximum, min(f.id) AS oldest, max(f.id) AS newest,
                   group_concat(f.id) AS all_ids, group_concat(r.id) AS run_ids, count(c.run_id) AS runs,
                   iif(m.combine = 'max', max(c.self), sum(c.self * (weight = 1)) + CAST(round(total(c.self * nullif(weight, 1))) AS INTEGER)) AS self,
                   iif(m.combine = 'max', max(c.inclusive),
                       sum(c.inclusive * (weight = 1)) + CAST(round(total(c.inclusive * nullif(weight, 1))) AS INTEGER)) AS inclusive,
                   iif(count(c.nested) = count(c.run_id), CAST(round(total(c.nested * weight)) AS INTEGER), NULL) AS nested
            FROM selection s
            CROSS JOIN runs r ON r.id = s.run_id
            CROSS JOIN totals t ON t.run_id = r.id
            CROSS JOIN metrics m ON m.name = t.metric
            CROSS JOIN selected_functions
            -- Every function of a run has a row in the metric that ranks it, so all metrics get the same families.
            CROSS JOIN costs listed ON (listed.run_id, listed.metric) = (r.id, r.metric) AND listed.function_id BETWEEN first_id AND last_id
            CROSS JOIN functions f ON f.id = listed.function_id
            LEFT JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, t.metric, f.id)
            GROUP BY s.name, t.metric, f.stable_key, f.file HAVING count(c.run_id))
      ) family
-- A filter reaches no view under a second GROUP BY, so a family that is not one is taken apart here.
CROSS JOIN json_each('[' || iif(is_one, newest, ids) || ']') member
CROSS JOIN functions f ON f.id = member.value
WHERE is_one OR EXISTS (SELECT 1
                        FROM selection s CROSS JOIN costs c USING (run_id)
                        WHERE (s.name, c.metric, c.function_id) = (run_set, family.metric, f.id));

-- The functions that have one row in merged_costs. Filter it by run_set and metric.
DROP VIEW IF EXISTS merged_functions;
CREATE VIEW merged_functions AS
SELECT run_set,                                -- the set's name
       metric,                                 -- what is measured
       CAST(value AS INTEGER) AS function_id,  -- functions.id
       c.function_id AS heir_id                -- merged_costs.function_id of the row that it is in
FROM merged_costs c CROSS JOIN json_each(function_ids);

-- Who calls whom, added over the runs of each set, by weight. Filter it by run_set and metric.
DROP VIEW IF EXISTS merged_calls;
CREATE VIEW merged_calls AS
SELECT s.name AS run_set,                                 -- the set's name
       t.metric,                                          -- what self and inclusive measure
       e.from_id AS caller_id,                            -- functions.id
       nullif(e.to_id, 0) AS callee_id,                   -- functions.id; NULL if the profile names none
       sum(e.count * (weight = 1)) + CAST(round(total(e.count * nullif(weight, 1))) AS INTEGER)
           AS calls,                                      -- how often; NULL from a stack sampler
       sum((SELECT c.self * (weight = 1) FROM edge_costs c
            WHERE (c.run_id, c.metric, c.from_id, c.to_id, c.from_place) = (r.id, t.metric, e.from_id, e.to_id, e.from_place)))
           + CAST(round(total((SELECT c.self * weight FROM edge_costs c WHERE weight <> 1
               AND (c.run_id, c.metric, c.from_id, c.to_id, c.from_place) = (r.id, t.metric, e.from_id, e.to_id, e.from_place)))) AS INTEGER)
           AS self,                                       -- the callee's self cost under this caller
       sum((SELECT c.inclusive * (weight = 1) FROM edge_costs c
            WHERE (c.run_id, c.metric, c.from_id, c.to_id, c.from_place) = (r.id, t.metric, e.from_id, e.to_id, e.from_place)))
           + CAST(round(total((SELECT c.inclusive * weight FROM edge_costs c WHERE weight <> 1
               AND (c.run_id, c.metric, c.from_id, c.to_id, c.from_place) = (r.id, t.metric, e.from_id, e.to_id, e.from_place)))) AS INTEGER)
           AS inclusive                                   -- its inclusive cost under this caller
FROM selection s
CROSS JOIN run_details r ON r.id = s.run_id
CROSS JOIN totals t ON t.run_id = r.id
CROSS JOIN selected_functions
CROSS JOIN edges e ON (e.run_id, e.kind_id) = (r.detail_id, 1) AND e.from_id BETWEEN first_id AND last_id
GROUP BY 1, 2, 3, 4;

-- Blocks added over the runs of each set, by weight. Those of different code stay apart.
-- Filter it by run_set.
DROP VIEW IF EXISTS merged_blocks;
CREATE VIEW merged_blocks AS
SELECT s.name AS run_set,                           -- the set's name
       f.name AS function,                          -- the readable name
       f.symbol,                                    -- the name in the file
       shape.hash,                                  -- YAML: the function's hash
       iif(places = 'offsets', r.build, NULL) AS build,  -- fdata: the build that the offsets belong to
       iif(b.span_id, NULL, b.place) AS place,      -- a YAML block's bid, or an offset
       sum(b.count * (weight = 1)) + CAST(round(total(b.count * nullif(weight, 1))) AS INTEGER)
           AS count,                                -- the weighted sum
       b.instructions,                              -- YAML: how many instructions it has
       f.id AS function_id,                         -- functions.id
       nullif(b.span_id, 0) AS span_id,             -- spans.id
       places,                                      -- formats.places
       iif(min(found.id) = max(found.id), max(found.id), NULL)
           AS found_span_id,                        -- with --binary: place_spans.span_id, where the runs agree
       iif(places = 'source' AND NOT counts_statements, r.metric, NULL)
           AS metric,                               -- what count measures; NULL if it is how often the block ran
       iif(places = 'offsets', r.build_id, NULL) AS build_id  -- fdata, with --binary: the binary that the offsets belong to
FROM selection s
CROSS JOIN run_details r ON r.id = s.run_id
CROSS JOIN formats traits ON traits.name = r.format
CROSS JOIN selected_functions
CROSS JOIN blocks b ON b.run_id = r.detail_id AND b.function_id BETWEEN first_id AND last_id
CROSS JOIN functions f ON f.id = b.function_id
LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id, shape.fid) = (r.id, b.function_id, b.fid)
LEFT JOIN spans found ON found.id = (
    SELECT p.span_id FROM place_spans p
    WHERE (p.run_id, p.function_id, p.fid, p.place, p.call_offset) = (r.id, b.function_id, b.fid, b.place, 0))
GROUP BY s.name, f.id, r.format, iif(places = 'source', r.metric, NULL), shape.hash, shape.nblocks,
         iif(places = 'offsets', r.build, NULL), iif(places = 'offsets', r.build_id, NULL), b.place, b.span_id, b.instructions;

-- block_costs added over the runs of each set, by weight. Filter it by run_set and metric.
DROP VIEW IF EXISTS merged_block_costs;
CREATE VIEW merged_block_costs AS
SELECT s.name AS run_set,                                -- the set's name
       t.metric,                                         -- what is measured
       c.function_id,                                    -- functions.id
       iif(c.span_id, NULL, c.place) AS place,           -- a sampled address
       nullif(c.span_id, 0) AS span_id,                  -- spans.id
       sum(c.self * (weight = 1)) + CAST(round(total(c.self * nullif(weight, 1))) AS INTEGER)
           AS self                                       -- the weighted sum
FROM selection s
CROSS JOIN run_details r ON r.id = s.run_id
CROSS JOIN totals t ON t.run_id = r.id
CROSS JOIN selected_functions
CROSS JOIN block_costs c ON (c.run_id, c.metric) = (r.detail_id, t.metric) AND c.function_id BETWEEN first_id AND last_id
GROUP BY 1, 2, 3, 4, 5;

-- The counters of LLVM's instrumented profiles, added over the runs of each set, by weight. Filter it by run_set.
DROP VIEW IF EXISTS merged_counters;
CREATE VIEW merged_counters AS
SELECT s.name AS run_set,  -- the set's name
       owner.function_id,  -- functions.id
       owner.hash,         -- of the function's control flow
       counter.place,      -- the counter's index
       sum(counter.count * (weight = 1)) + CAST(round(total(counter.count * nullif(weight, 1))) AS INTEGER)
           AS count        -- the weighted sum
FROM selection s
CROSS JOIN run_details r ON r.id = s.run_id AND r.metric = 'count'
CROSS JOIN pgo_records counter ON counter.run_id = r.detail_id AND counter.kind_id = 3
CROSS JOIN pgo_records owner ON (owner.run_id, owner.id) = (r.id, counter.parent_id)
WHERE EXISTS (SELECT 1 FROM selected_functions WHERE owner.function_id BETWEEN first_id AND last_id)
GROUP BY 1, 2, 3, 4;

-- Edges added over the runs of each set, by weight. Those of different code stay apart.
-- Filter it by run_set.
DROP VIEW IF EXISTS merged_edges;
CREATE VIEW merged_edges AS
SELECT s.name AS run_set,                       -- the set's name
       e.kind,                                  -- branch, call, return or memory
       (SELECT name FROM functions WHERE id = e.from_id)
           AS from_function,                    -- the readable name
       shape.hash,                              -- YAML: that function's hash
       iif(places = 'offsets', r.build, NULL) AS build,  -- fdata: the build that the offsets belong to
       iif(places <> 'source', e.from_place, nullif(e.from_place, 0))
           AS from_place,                       -- fdata: an offset; YAML: a bid; callgrind: a line
       iif(places = 'blocks' AND e.kind_id = 1, e.call_offset, NULL)
           AS call_offset,                      -- YAML: a call's offset within its block
       (SELECT name FROM functions WHERE id = e.to_id)
           AS to_function,                      -- the readable name; NULL if the profile gives none
       iif(places <> 'source', e.to_place, NULL)
           AS to_place,                         -- fdata: an offset; YAML: a bid, or a call's disc
       sum(e.count * (weight = 1)) + CAST(round(total(e.count * nullif(weight, 1))) AS INTEGER)
           AS count,                            -- the weighted sum
       sum(e.mispredicts * (weight = 1)) + CAST(round(total(e.mispredicts * nullif(weight, 1))) AS INTEGER)
           AS mispredicts,                      -- the weighted sum, as an export would have it
       e.from_id,                               -- functions.id
       nullif(e.to_id, 0) AS to_id,             -- functions.id
       places,                                  -- formats.places
       iif(min(found.id) = max(found.id), max(found.id), NULL)
           AS found_span_id,                    -- with --binary: place_spans.span_id, where the runs agree
       iif(places = 'offsets', r.build_id, NULL) AS build_id  -- fdata, with --binary: the binary that the offsets belong to
FROM selection s
CROSS JOIN run_details r ON r.id = s.run_id
CROSS JOIN formats traits ON traits.name = r.format
CROSS JOIN selected_functions
CROSS JOIN edges e ON e.run_id = r.detail_id AND e.kind_id IN (0, 1, 2, 3) AND e.from_id BETWEEN first_id AND last_id
LEFT JOIN run_functions shape ON (shape.run_id, shape.function_id, shape.fid) = (r.id, e.from_id, e.from_fid)
LEFT JOIN spans found ON found.id = (
    SELECT p.span_id FROM place_spans p
    WHERE (p.run_id, p.function_id, p.fid, p.place, p.call_offset) = (r.id, e.from_id, e.from_fid, e.from_place, e.call_offset))
GROUP BY s.name, e.from_id, r.format, shape.hash, shape.nblocks, iif(places = 'offsets', r.build, NULL),
         iif(places = 'offsets', r.build_id, NULL), e.from_place, e.call_offset, e.to_id, e.to_place, e.kind_id;
