-- How much longer, or slower, each run is than the base as a whole: the first step of a comparison.
--
-- Dividing by totals would make every function look changed when one is. The median ratio of the
-- well-measured functions does not move when a few of them do.
--   :runs       a JSON array of run ids
--   :base       a JSON array of some of them, whose scales are to average 1; the last is the yardstick
--   :metric     such as 'branches'
--   :normalize  'median' (the default), 'total' or 'none'
WITH measured AS MATERIALIZED (
    SELECT chosen.key AS position, t.run_id, t.total, t.kind,
           -- Noise follows the number of samples, never of nanoseconds. Where a tool gives no number,
           -- take a sample to be 10 ms, and a millisecond of measured time to be as good as one.
           CASE WHEN t.samples AND t.total THEN 1.0 * t.samples / t.total
                WHEN m.unit <> 'nanoseconds' THEN 1.0
                WHEN t.kind = 'sampled' THEN 1e-7
                ELSE 1e-6 END AS samples_per_unit
    FROM json_each(:runs) chosen
    CROSS JOIN totals t ON t.run_id = chosen.value AND t.metric = :metric
    CROSS JOIN metrics m ON m.name = t.metric
),
yardstick AS MATERIALIZED (SELECT * FROM measured WHERE run_id = :base ->> '$[#-1]'),
-- Only the hottest: start-up code runs equally often in a short run and a long one.
hottest AS (
    SELECT c.function_id
    FROM yardstick CROSS JOIN costs c ON c.run_id = yardstick.run_id AND c.metric = :metric
    WHERE c.self * samples_per_unit >= 25
    ORDER BY c.self DESC LIMIT 200
),
well_measured AS MATERIALIZED (
    SELECT DISTINCT stable_key FROM hottest CROSS JOIN functions f ON f.id = function_id
),
their_costs AS MATERIALIZED (
    SELECT run_id, stable_key,
           (SELECT total(c.self) FROM functions f
            CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (measured.run_id, :metric, f.id)
            WHERE f.stable_key = well_measured.stable_key) AS value
    FROM well_measured CROSS JOIN measured
),
ratios AS (
    SELECT run_id, value / max(iif(run_id = :base ->> '$[#-1]', value, 0)) OVER (PARTITION BY stable_key) AS ratio
    FROM their_costs WHERE value > 0
),
medians AS MATERIALIZED (
    SELECT run_id, avg(ratio) AS ratio
    FROM (SELECT *, row_number() OVER (PARTITION BY run_id ORDER BY ratio) AS place,
                 count(*) OVER (PARTITION BY run_id) AS n FROM ratios)
    WHERE n >= 10 AND place IN ((n + 1) / 2, n / 2 + 1)
    GROUP BY run_id
),
method AS (
    SELECT CASE WHEN :normalize IN ('total', 'none') THEN :normalize
                WHEN count(*) >= 20 THEN 'median' ELSE 'none' END AS normalize
    FROM well_measured
),
-- A run that shares few functions with the yardstick is scaled by its total.
unbalanced AS (
    SELECT measured.*, normalize,
           coalesce(iif(normalize = 'none', 1.0, NULL), iif(normalize = 'median', medians.ratio, NULL),
                    nullif(1.0 * measured.total / (SELECT total FROM yardstick), 0), 1.0) AS scale
    FROM method CROSS JOIN measured LEFT JOIN medians USING (run_id)
)
SELECT run_id, scale / avg(scale) FILTER (WHERE run_id IN (SELECT value FROM json_each(:base))) OVER () AS scale,
       total, kind, samples_per_unit, normalize
FROM unbalanced
ORDER BY position;
