-- Which functions changed between two groups of runs, by more than their noise.
--
-- Each step leaves a temporary table, diff_*, to look into. docs/regressions.md explains the method.
--   :scales      the rows of scale.sql as a JSON array of objects, for all the runs below
--   :base, :new  JSON arrays of run ids, oldest first
--   :metric      such as 'branches'
--   :inclusive   1 to compare inclusive costs
--   :threshold   the least change of a function that counts, in percent; by default 5
--   :min_impact  the same, in percent of the base total; by default 0.1
--   :all         1 to list every function
-- A run in :scales that is on neither side is an earlier one, which only tells about noise.

-- 1. The runs. is_new is NULL for an earlier one.
DROP TABLE IF EXISTS temp.diff_runs;
CREATE TEMP TABLE diff_runs AS
WITH sides AS (
    SELECT value AS run_id, 0 AS is_new FROM json_each(:base)
    UNION ALL SELECT value, 1 FROM json_each(:new)
)
SELECT key AS position, value ->> 'run_id' AS run_id, is_new, value ->> 'scale' AS scale,
       value ->> 'total' AS total, value ->> 'kind' AS kind, value ->> 'samples_per_unit' AS samples_per_unit
FROM json_each(:scales) LEFT JOIN sides ON sides.run_id = value ->> 'run_id';

-- 2. What holds for the whole comparison.
DROP TABLE IF EXISTS temp.diff_plan;
CREATE TEMP TABLE diff_plan AS
SELECT *, base_runs + new_runs - 2 AS df,
       coalesce(:min_impact, 0.1) / 100 * base_total AS least_delta,
       kind <> 'exact' AND min(base_runs, new_runs) = 1 AS thin,
       iif(kind = 'exact', 0.05, 0.10) AS assumed_tau
FROM (SELECT total(NOT is_new) AS base_runs, total(is_new) AS new_runs, max(kind) AS kind,
             avg(total) FILTER (WHERE NOT is_new) AS base_total, avg(total) FILTER (WHERE is_new) AS new_total,
             avg(scale) FILTER (WHERE is_new) AS scale,
             avg(samples_per_unit) FILTER (WHERE NOT is_new) AS base_rate,
             avg(samples_per_unit) FILTER (WHERE is_new) AS new_rate
      FROM diff_runs WHERE is_new IS NOT NULL);

-- 3. Code, by the hashes in the last YAML run of each side: what changed, and what was only renamed.
DROP TABLE IF EXISTS temp.diff_code;
CREATE TEMP TABLE diff_code (stable_key INTEGER PRIMARY KEY, base_hash, new_hash);
INSERT INTO diff_code
SELECT f.stable_key, sum(shape.hash >> 16) FILTER (WHERE NOT is_new), sum(shape.hash >> 16) FILTER (WHERE is_new)
FROM (SELECT :base ->> '$[#-1]' AS run_id, 0 AS is_new UNION ALL SELECT :new ->> '$[#-1]', 1)
CROSS JOIN run_functions shape USING (run_id)
CROSS JOIN functions f ON f.id = shape.function_id
WHERE (SELECT hash_func FROM runs WHERE id = :base ->> '$[#-1]')
    = (SELECT hash_func FROM runs WHERE id = :new ->> '$[#-1]')
GROUP BY f.stable_key;

-- Small functions often share a hash, so it must belong to one function that went and one that came.
DROP TABLE IF EXISTS temp.diff_renames;
CREATE TEMP TABLE diff_renames (old_key INTEGER PRIMARY KEY, new_key INTEGER UNIQUE);
INSERT INTO diff_renames
SELECT max(stable_key) FILTER (WHERE new_hash IS NULL), max(stable_key) FILTER (WHERE base_hash IS NULL)
FROM diff_code WHERE base_hash IS NULL OR new_hash IS NULL
GROUP BY coalesce(base_hash, new_hash)
HAVING count(base_hash) = 1 AND count(new_hash) = 1;

-- 4. Each function's mean cost on each side, at the base's scale, by stable name. Adding up in place takes
--    little more than half the time of GROUP BY.
DROP TABLE IF EXISTS temp.diff_means;
CREATE TEMP TABLE diff_means (stable_key INTEGER PRIMARY KEY, base_value, new_value, samples);
INSERT INTO diff_means
WITH weights AS MATERIALIZED (
    SELECT run_id, (NOT is_new) / base_runs / r.scale AS to_base, is_new / new_runs / r.scale AS to_new,
           iif(is_new, new_rate, base_rate) / (base_runs + new_runs) / r.scale AS to_samples
    FROM (SELECT * FROM diff_plan LIMIT 1) CROSS JOIN diff_runs r WHERE is_new IS NOT NULL
),
shares AS (
    SELECT function_id, iif(:inclusive, c.inclusive, c.self) AS value, to_base, to_new, to_samples
    FROM weights CROSS JOIN costs c ON c.run_id = weights.run_id AND c.metric = :metric
)
SELECT coalesce(new_key, f.stable_key), value * to_base, value * to_new, value * to_samples
FROM shares CROSS JOIN functions f ON f.id = function_id LEFT JOIN diff_renames ON old_key = f.stable_key
WHERE value > iif(:all, -1, 0)
ON CONFLICT DO UPDATE SET base_value = base_value + excluded.base_value, new_value = new_value + excluded.new_value,
                          samples = samples + excluded.samples;

-- 5. The scatter of y = ln(samples + 0.5) between the runs of a side, and its shift between the sides. It is
--    needed only of the functions that are large enough to matter, and of some hot and some cold ones.
DROP TABLE IF EXISTS temp.diff_scatter;
CREATE TEMP TABLE diff_scatter AS
WITH hot AS MATERIALIZED (SELECT * FROM diff_means WHERE samples >= 25 ORDER BY samples DESC LIMIT 200),
examined AS MATERIALIZED (
    SELECT stable_key, base_value, new_value, samples, max(is_hot) AS is_hot, max(is_cold) AS is_cold
    FROM (SELECT *, 1 AS is_hot, 0 AS is_cold FROM hot
          UNION ALL SELECT *, 0, 1 FROM (SELECT * FROM diff_means WHERE samples BETWEEN 10 AND 100 LIMIT 1000)
          UNION ALL SELECT m.*, 0, 0 FROM diff_plan CROSS JOIN diff_means m
                    WHERE max(base_value, new_value) >= least_delta)
    GROUP BY stable_key
),
logarithms AS MATERIALIZED (
    SELECT e.*, is_new, ln(0.5 + samples_per_unit / scale * (
               SELECT total(iif(:inclusive, c.inclusive, c.self)) FROM functions f
               CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.run_id, :metric, f.id)
               WHERE f.stable_key IN (e.stable_key, old_key))) AS y
    FROM examined e LEFT JOIN diff_renames ON new_key = e.stable_key CROSS JOIN diff_runs r
    WHERE is_new IS NOT NULL
),
sums AS (
    SELECT *, total(y * NOT is_new) AS base_y, total(y * is_new) AS new_y, total(y * y) AS squares
    FROM logarithms GROUP BY stable_key
)
SELECT stable_key, base_value, new_value, samples, is_hot, is_cold, new_y / new_runs - base_y / base_runs AS shift,
       max(0, squares - base_y * base_y / base_runs - new_y * new_y / new_runs) / nullif(df, 0) AS variance
FROM diff_plan CROSS JOIN sums;

-- 6. The typical noise: variance = dispersion / samples + tau². Cold functions show how counts cluster,
--    and hot ones how runs differ. A median of variances falls short of their mean by a known factor.
DROP TABLE IF EXISTS temp.diff_noise;
CREATE TEMP TABLE diff_noise AS
WITH plan AS (SELECT *, pow(1 - 2.0 / (9 * max(df, 1)), 3) AS shortfall FROM diff_plan),
hottest AS MATERIALIZED (SELECT * FROM diff_scatter WHERE is_hot),
-- With one run a side there is no variance, but most functions have not changed: their shifts scatter as much.
centre AS MATERIALIZED (
    SELECT iif(count(*) < 20, 0,
               (SELECT shift FROM hottest ORDER BY shift LIMIT 1 OFFSET (SELECT count(*) / 2 FROM hottest))) AS usual_shift
    FROM hottest
),
cold AS MATERIALIZED (
    SELECT coalesce(variance, pow(shift - usual_shift, 2) / 2) * samples AS x
    FROM centre, diff_scatter WHERE is_cold
),
clusters AS MATERIALIZED (
    SELECT max(1, iif((SELECT count(*) FROM cold) < 20, 1,
                      (SELECT x FROM cold ORDER BY x LIMIT 1 OFFSET (SELECT count(*) / 2 FROM cold)) / shortfall))
           AS dispersion FROM plan
),
hot AS MATERIALIZED (
    SELECT coalesce(variance, pow(shift - usual_shift, 2) / 2) / shortfall - dispersion / samples AS x
    FROM plan, centre, clusters, hottest
),
learned AS (
    SELECT count(*) >= 20 AS has_many,
           max(0, coalesce((SELECT x FROM hot ORDER BY x LIMIT 1 OFFSET (SELECT count(*) / 2 FROM hot)), 0)) AS tau2
    FROM hot
)
-- Few runs may widen the assumed noise, but not narrow it. One run a side cannot tell which functions are
-- noisier than the typical one, so each is allowed twice its variance.
SELECT dispersion,
       max(CASE WHEN df THEN tau2 WHEN has_many THEN 2 * tau2 ELSE 0 END,
           iif(min(base_runs, new_runs) >= 3, 0, assumed_tau * assumed_tau)) AS tau2
FROM plan, clusters, learned;

-- 7. The functions that are large enough to matter, each with its own noise in earlier runs, from the
--    median step between neighbours. That too only widens what is assumed.
DROP TABLE IF EXISTS temp.diff_tested;
CREATE TEMP TABLE diff_tested AS
WITH large AS MATERIALIZED (
    SELECT s.* FROM diff_plan CROSS JOIN diff_scatter s WHERE max(base_value, new_value) >= least_delta AND samples > 0
),
earlier AS MATERIALIZED (
    SELECT stable_key, r.position, ln((
               SELECT sum(iif(:inclusive, c.inclusive, c.self)) FROM functions f
               CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.run_id, :metric, f.id)
               WHERE f.stable_key = large.stable_key) / r.scale) AS y
    FROM diff_plan CROSS JOIN large CROSS JOIN diff_runs r
    WHERE r.is_new IS NULL AND abs(new_value - base_value) >= least_delta
),
steps AS (SELECT stable_key, abs(y - lag(y) OVER (PARTITION BY stable_key ORDER BY position)) AS step FROM earlier),
own_noise AS MATERIALIZED (
    SELECT stable_key, pow(step / 0.954, 2) AS variance
    FROM (SELECT *, row_number() OVER (PARTITION BY stable_key ORDER BY step) AS place,
                 count(*) OVER (PARTITION BY stable_key) AS n FROM steps WHERE step IS NOT NULL)
    WHERE n >= 3 AND place = (n + 1) / 2
)
SELECT large.*, dispersion, max(tau2, coalesce(own_noise.variance - dispersion / samples, 0)) AS tau2
FROM diff_noise CROSS JOIN large LEFT JOIN own_noise USING (stable_key);

-- 8. How many standard deviations each change is. One run a side compares counts. Several use Student's t
--    with the function's variance shrunk toward the typical one, which counts as 4 degrees of freedom.
DROP TABLE IF EXISTS temp.diff_scores;
CREATE TEMP TABLE diff_scores AS
WITH terms AS (
    SELECT stable_key, df, df + 4 AS nu, dispersion, tau2, scale * new_rate / base_rate AS s,
           base_value * base_rate AS a, new_value * scale * new_rate AS b,
           shift / sqrt((4 * (dispersion / samples + tau2) + df * variance) / (4 + df)
                        * (1 / base_runs + 1 / new_runs)) AS t
    FROM diff_plan CROSS JOIN diff_tested
)
SELECT stable_key,
       iif(df, sign(t) * sqrt(nu * ln(1 + t * t / nu)) * (8 * nu + 1) / (8 * nu + 3),
           (b - s * a) / sqrt(dispersion * s * (a + b) + 2 * tau2 * pow(s * (a + b) / (1 + s), 2))) AS z
FROM terms;

-- 9. Which are more than chance, given how many were tested: Benjamini-Hochberg at 5%. The p-value is
--    Börjesson and Sundberg's bound for the normal tail, which is within 0.3%. One run a side must also
--    pass a fixed bar, which is lower where the verdict can only be "suspect".
DROP TABLE IF EXISTS temp.diff_evidence;
CREATE TEMP TABLE diff_evidence (stable_key INTEGER PRIMARY KEY, z, is_real);
INSERT INTO diff_evidence
WITH ranked AS (
    SELECT *, 2 * exp(-z * z / 2) / sqrt(2 * pi()) / (0.661 * abs(z) + 0.339 * sqrt(z * z + 5.51))
              <= 0.05 * row_number() OVER (ORDER BY abs(z) DESC) / count(*) OVER () AS passes
    FROM diff_scores
)
SELECT stable_key, z, coalesce(abs(z) >= min(abs(z)) FILTER (WHERE passes) OVER (), 0)
                      AND (df OR abs(z) > iif(thin, 3, 3.5))
FROM diff_plan CROSS JOIN ranked;

-- 10. The summary. Overlap is the sum of each function's smaller share.
DROP TABLE IF EXISTS temp.diff_summary;
CREATE TEMP TABLE diff_summary AS
WITH sums AS MATERIALIZED (SELECT total(base_value) AS base_sum, total(new_value) AS new_sum FROM diff_means)
SELECT :metric AS metric, (SELECT unit FROM metrics WHERE name = :metric) AS unit, kind,
       CAST(base_runs AS INTEGER) AS base_runs, CAST(new_runs AS INTEGER) AS new_runs,
       CAST(round(base_total) AS INTEGER) AS base_total, CAST(round(new_total) AS INTEGER) AS new_total,
       100 * (new_total - base_total) / base_total AS total_pct, scale, :scales ->> '$[0].normalize' AS normalize,
       (SELECT 100 * total(min(base_value / base_sum, new_value / new_sum)) FROM diff_means) AS overlap_pct,
       (SELECT 100 * sum(iif(base_hash <> new_hash, base_value, 0)) / base_sum
        FROM diff_means JOIN diff_code USING (stable_key)) AS stale_pct,
       (SELECT sum(coalesce(base_hash <> new_hash, 0)) FROM diff_code) AS edited,
       iif(:inclusive, 'inclusive', 'self') AS cost, thin
FROM diff_plan, sums;

-- 11. The verdicts. The program goes on to tell which costs only moved, and what caused the rest. For that
--     it also gets falls that are not listed: most of a small cost, as in a function that is inlined, or a
--     likely part of a large one, as in a function that some code is taken out of.
WITH judged AS (
    SELECT m.stable_key, base_value, new_value, z, old_key, base_total, scale, kind, thin,
           abs(new_value - base_value) >= least_delta AND (base_value = 0 OR new_value = 0) AS came_or_went,
           coalesce(is_real AND abs(new_value - base_value)
                                >= max(least_delta, coalesce(:threshold, 5) / 100.0 * base_value), 0) AS is_change,
           old_key IS NOT NULL AND new_value >= least_delta AS is_rename,
           new_value < base_value / 2 AND base_value >= least_delta / 10
               OR coalesce(z, 0) < -1.5 AND base_value - new_value >= least_delta / 2 AS has_faded
    FROM diff_plan CROSS JOIN diff_means m
    LEFT JOIN diff_evidence USING (stable_key)
    LEFT JOIN diff_renames ON new_key = m.stable_key
    WHERE :all OR max(base_value, new_value) >= least_delta / 10
),
verdicts AS (
    SELECT *, CASE WHEN is_change AND new_value > base_value THEN iif(thin, 'suspect', 'regressed')
                   WHEN (is_change OR kind = 'exact') AND new_value = 0 AND base_value > 0 THEN 'removed'
                   WHEN is_change THEN 'improved'
                   WHEN old_key IS NOT NULL THEN 'moved'
                   WHEN kind = 'exact' AND base_value = 0 AND new_value > 0 THEN 'added'
                   ELSE 'unchanged' END AS verdict,
           is_change OR is_rename OR (came_or_went AND kind = 'exact') AS is_notable
    FROM judged
)
SELECT f.stable_name AS function,
       CAST(round(base_value) AS INTEGER) AS base_value, CAST(round(new_value) AS INTEGER) AS new_value,
       CAST(round(new_value) - round(base_value) AS INTEGER) AS delta,
       100 * (new_value - base_value) / base_value AS delta_pct,
       100 * (new_value - base_value) / base_total AS impact_pct,
       verdict, NULL AS cause,
       (SELECT stable_name FROM functions WHERE stable_key = old_key) AS counterpart,
       base_hash <> new_hash AS edited, z, f.symbol, f.module,
       v.stable_key, is_notable, coalesce(:all, 0) OR is_notable AS is_listed, is_change OR has_faded AS may_have_moved
FROM verdicts v
CROSS JOIN functions f ON f.id = (SELECT max(id) FROM functions WHERE stable_key = v.stable_key)
LEFT JOIN diff_code USING (stable_key)
WHERE :all OR is_notable OR has_faded
ORDER BY abs(new_value - base_value) DESC, f.stable_name;
