-- When each lasting change of a function's self cost began, over a series of runs.
--
-- Each step leaves a temporary table, changes_*, to look into. docs/regressions.md explains the method.
--   :scales      the rows of scale.sql as a JSON array of objects, oldest run first
--   :metric      such as 'branches'
--   :threshold   the least change of a function that counts, in percent; by default 5
--   :min_impact  the same, in percent of the total; by default 0.1

-- 1. The runs, numbered from 1.
DROP TABLE IF EXISTS temp.changes_runs;
CREATE TEMP TABLE changes_runs (night INTEGER PRIMARY KEY, run_id, scale, total, kind, samples_per_unit);
INSERT INTO changes_runs
SELECT key + 1, value ->> 'run_id', value ->> 'scale', value ->> 'total', value ->> 'kind', value ->> 'samples_per_unit'
FROM json_each(:scales);

-- 2. Every night's cost, at one scale, of the functions that were ever large enough to matter.
DROP TABLE IF EXISTS temp.changes_costs;
CREATE TEMP TABLE changes_costs (stable_key INTEGER, night INTEGER, value, y, PRIMARY KEY (stable_key, night)) WITHOUT ROWID;
INSERT INTO changes_costs
WITH large AS MATERIALIZED (
    SELECT DISTINCT f.stable_key
    FROM changes_runs r
    CROSS JOIN costs c ON c.run_id = r.run_id AND c.metric = :metric
    CROSS JOIN functions f ON f.id = c.function_id
    WHERE c.self >= max(1, coalesce(:min_impact, 0.1) / 200 * r.total)
),
nightly AS MATERIALIZED (
    SELECT large.stable_key, night, samples_per_unit,
           (SELECT total(c.self) FROM functions f
            CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.run_id, :metric, f.id)
            WHERE f.stable_key = large.stable_key) / scale AS value
    FROM large CROSS JOIN changes_runs r
)
SELECT stable_key, night, value, ln(value * samples_per_unit + 0.5) FROM nightly;

-- 3. Each function's noise, from its median step between neighbours, which a few changes do not move.
--    It is never taken for less than chance alone gives, with a little from run to run.
DROP TABLE IF EXISTS temp.changes_noise;
CREATE TEMP TABLE changes_noise (stable_key INTEGER PRIMARY KEY, sigma);
INSERT INTO changes_noise
WITH steps AS (
    SELECT stable_key, max(c.y, previous.y) AS y, abs(c.y - previous.y) AS step
    FROM changes_costs c JOIN changes_costs previous USING (stable_key)
    WHERE previous.night = c.night - 1
),
ranked AS (SELECT *, row_number() OVER (PARTITION BY stable_key ORDER BY step) AS place FROM steps),
plan AS (SELECT count(*) AS nights, iif(max(kind) = 'exact', 0.03, 0.10) AS tau FROM changes_runs)
SELECT stable_key, max(max(step) FILTER (WHERE place = nights / 2) / 0.954, sqrt(1 / avg(exp(y)) + tau * tau))
FROM plan CROSS JOIN ranked
GROUP BY stable_key;

-- 4. A running median of 3 removes a one-night spike and leaves a step where it is. Running sums of it
--    give the mean of any stretch in two look-ups. (Without its types, the key would not be used for them.)
DROP TABLE IF EXISTS temp.changes_sums;
CREATE TEMP TABLE changes_sums (stable_key INTEGER, night INTEGER, y, value, PRIMARY KEY (stable_key, night)) WITHOUT ROWID;
INSERT INTO changes_sums
WITH smoothed AS (
    SELECT own.stable_key, own.night,
           max(min(a.y, b.y), min(max(a.y, b.y), c.y)) AS y,
           max(min(a.value, b.value), min(max(a.value, b.value), c.value)) AS value
    FROM changes_costs own
    CROSS JOIN changes_costs b ON b.stable_key = own.stable_key
                              AND b.night = max(2, min(own.night, (SELECT count(*) - 1 FROM changes_runs)))
    CROSS JOIN changes_costs a ON (a.stable_key, a.night) = (b.stable_key, b.night - 1)
    CROSS JOIN changes_costs c ON (c.stable_key, c.night) = (b.stable_key, b.night + 1)
    UNION ALL SELECT stable_key, 0, 0.0, 0.0 FROM changes_noise
)
SELECT stable_key, night, sum(y) OVER so_far, sum(value) OVER so_far FROM smoothed
WINDOW so_far AS (PARTITION BY stable_key ORDER BY night ROWS UNBOUNDED PRECEDING);

-- 5. Split each function's nights where the means of the two parts differ most, and search both parts
--    again. A stretch is the nights after `start` up to `finish`, and has at least two.
DROP TABLE IF EXISTS temp.changes_splits;
CREATE TEMP TABLE changes_splits AS
WITH RECURSIVE stretches (stable_key, sigma, start, finish) AS (
    SELECT stable_key, sigma, 0, (SELECT count(*) FROM changes_runs) FROM changes_noise
    UNION ALL
    SELECT s.stable_key, sigma, iif(is_later, split.night, start), iif(is_later, finish, split.night)
    FROM stretches s
    CROSS JOIN changes_sums split ON split.stable_key = s.stable_key AND split.night = (
        SELECT night FROM (
            SELECT b.night, abs((c.y - b.y) / (finish - b.night) - (b.y - a.y) / (b.night - start))
                            / sqrt(1.0 / (finish - b.night) + 1.0 / (b.night - start)) / sigma AS z
            FROM changes_sums a CROSS JOIN changes_sums c CROSS JOIN changes_sums b
            WHERE (a.stable_key, a.night) = (s.stable_key, start) AND (c.stable_key, c.night) = (s.stable_key, finish)
              AND b.stable_key = s.stable_key AND b.night BETWEEN start + 2 AND finish - 2)
        WHERE z >= 3 ORDER BY z DESC LIMIT 1)
    CROSS JOIN (SELECT 0 AS is_later UNION ALL SELECT 1)
)
SELECT stable_key, sigma, start AS night FROM stretches
UNION SELECT stable_key, sigma, finish FROM stretches;

-- 6. A split is a change if the stretches that are left on its two sides differ clearly, and by enough.
--    Smoothing can join two spikes, or a spike and a step. So the unsmoothed costs must be past halfway on two
--    nights running, and the first night past halfway is the change's.
--    The program goes on to tell which costs only moved, and what caused the rest.
WITH neighbours AS (
    SELECT *, lag(night) OVER nights AS start, lead(night) OVER nights AS finish FROM changes_splits
    WINDOW nights AS (PARTITION BY stable_key ORDER BY night)
),
levels AS (
    SELECT s.stable_key, s.night AS split, finish,
           ((b.y - a.y) / (s.night - start) + (c.y - b.y) / (finish - s.night)) / 2 AS halfway,
           (b.value - a.value) / (s.night - start) AS before, (c.value - b.value) / (finish - s.night) AS after,
           ((c.y - b.y) / (finish - s.night) - (b.y - a.y) / (s.night - start))
               / sqrt(1.0 / (finish - s.night) + 1.0 / (s.night - start)) / sigma AS z,
           (SELECT avg(total / scale) FROM changes_runs WHERE night BETWEEN start + 1 AND s.night) AS total
    FROM neighbours s
    CROSS JOIN changes_sums a ON (a.stable_key, a.night) = (s.stable_key, start)
    CROSS JOIN changes_sums b ON (b.stable_key, b.night) = (s.stable_key, s.night)
    CROSS JOIN changes_sums c ON (c.stable_key, c.night) = (s.stable_key, finish)
),
past_halfway AS (
    SELECT levels.*, c.night, lead(c.night) OVER (PARTITION BY levels.stable_key, split ORDER BY c.night) AS next_night
    FROM levels CROSS JOIN changes_costs c ON c.stable_key = levels.stable_key AND c.night BETWEEN split + 1 AND finish
    WHERE abs(z) >= 4.5 AND (c.y - halfway) * z > 0
      AND abs(after - before) >= max(coalesce(:threshold, 5) * before, coalesce(:min_impact, 0.1) * total) / 100
),
lasting AS (
    SELECT stable_key, min(night) - 1 AS night, finish - min(night) + 1 AS nights, before, after, z, total
    FROM past_halfway GROUP BY stable_key, split HAVING max(next_night = night + 1)
)
SELECT r.name AS run, r.build, r.taken_at, f.stable_name AS function,
       CAST(round(before) AS INTEGER) AS before, CAST(round(after) AS INTEGER) AS after,
       100 * (after - before) / nullif(round(before), 0) AS delta_pct, 100 * (after - before) / lasting.total AS impact_pct,
       CASE WHEN after > before THEN 'regressed' WHEN round(after) = 0 THEN 'removed' ELSE 'improved' END AS verdict,
       NULL AS cause, NULL AS counterpart, nights AS runs, z, f.symbol, f.module, r.series,
       lasting.stable_key, lasting.night, lasting.total, 1 AS may_have_moved
FROM lasting
CROSS JOIN changes_runs first ON first.night = lasting.night + 1
CROSS JOIN runs r ON r.id = first.run_id
CROSS JOIN functions f ON f.id = (SELECT max(id) FROM functions WHERE stable_key = lasting.stable_key)
ORDER BY lasting.night, abs(after - before) DESC;
