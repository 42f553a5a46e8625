-- One row for each series: its latest run, how old that is, and how its total compares with the 7 before.
-- wall_trend_pct does the same for its results of `wall`, as a geometric mean over the benchmarks.
-- A series is late if it has missed two of its usual turns while another went on. The gate goes by this too.
-- The time after a run that prune spares is no turn if runs have been deleted there.
--   :runs    a JSON array of run ids; by default all
--   :metric  by default that of each series' latest run
WITH ranked AS MATERIALIZED (
    SELECT id, series, name, build, taken_at, coalesce(:metric, metric) AS metric,
           row_number() OVER newest_first AS place, count(*) OVER (PARTITION BY series) AS runs,
           first_value(coalesce(:metric, metric)) OVER newest_first AS latest_metric,
           julianday(lag(taken_at) OVER newest_first) - julianday(taken_at) AS turn, lag(id) OVER newest_first AS next_id
    FROM runs WHERE :runs IS NULL OR id IN (SELECT value FROM json_each(:runs))
    WINDOW newest_first AS (PARTITION BY series ORDER BY taken_at DESC, id DESC)
),
recent AS (
    SELECT series, runs, min(place), name AS latest, build, taken_at, latest_metric AS metric, t.total,
           avg(t.total) FILTER (WHERE place > 1) AS usual_total,
           avg(turn) FILTER (WHERE r.id NOT IN (SELECT run_id FROM run_sets UNION SELECT run_id FROM acceptances)
                                OR (SELECT count(*) FROM runs WHERE id BETWEEN r.id AND next_id) > abs(next_id - r.id)) AS usual_turn
    FROM ranked r LEFT JOIN totals t ON (t.run_id, t.metric) = (r.id, latest_metric)
    WHERE place <= 8 GROUP BY series
),
walls AS (
    SELECT series AS timed, avg(value) FILTER (WHERE place = 1) / avg(value) FILTER (WHERE place > 1) AS ratio
    FROM ranked r CROSS JOIN run_results ON run_id = r.id WHERE place <= 8 AND measure = 'wall' GROUP BY series, benchmark
),
wall_trends AS (SELECT timed, 100 * (exp(avg(ln(ratio))) - 1) AS wall_trend_pct FROM walls GROUP BY timed)
SELECT series, runs, latest, taken_at, total, build, metric, m.unit,
       round(julianday('now') - julianday(taken_at), 1) AS age_days,
       100.0 * (total - usual_total) / nullif(usual_total, 0) AS trend_pct,
       max(julianday(taken_at)) OVER () - julianday(taken_at) >= 2 * max(1, coalesce(usual_turn, 0)) - 0.25 AS late,
       wall_trend_pct
FROM recent LEFT JOIN metrics m ON m.name = metric LEFT JOIN wall_trends ON timed = series
ORDER BY late DESC, series;
