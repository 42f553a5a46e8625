-- Functions by cost, added over some runs. Inclusive cost breaks ties, and so ranks a profile that
-- has no self cost.
--   :runs       a JSON array of run ids
--   :weights    a JSON array of their weights; by default all 1
--   :metric     such as 'branches'
--   :inclusive  1 to rank by inclusive cost
--   :limit      by default all
WITH chosen AS (
    SELECT value AS run_id, coalesce(:weights ->> key, 1) AS weight FROM json_each(:runs)
),
rules AS MATERIALIZED (
    SELECT combine = 'max' AS by_maximum, iif(:weights IS NULL, 0, 0.5) AS rounding,
           (SELECT sum(t.total * weight)
            FROM chosen CROSS JOIN totals t USING (run_id) WHERE t.metric = :metric) AS total
    FROM metrics WHERE name = :metric
),
-- A function can make the list only if some run gives it its share of the Nth cost in the last run.
-- The bar is a little lower than that, for what rounding and floating point may add.
bar AS MATERIALIZED (
    SELECT (iif(:inclusive, inclusive, self) * coalesce(:weights ->> '$[#-1]', 1) * (1 - 1e-9) - 1)
           / json_array_length(:runs) AS least
    FROM costs
    WHERE run_id = :runs ->> '$[#-1]' AND metric = :metric AND :limit AND NOT (SELECT by_maximum FROM rules)
    ORDER BY iif(:inclusive, inclusive, self) DESC LIMIT 1 OFFSET coalesce(:limit, 1) - 1
),
contenders AS MATERIALIZED (
    SELECT DISTINCT function_id FROM chosen CROSS JOIN costs USING (run_id)
    WHERE metric = :metric
      AND coalesce(iif(:inclusive, inclusive, self), 0) * weight >= coalesce((SELECT least FROM bar), 0)
),
-- Between runs, one function can get another line, lambda number or binary, and so another id. Those of
-- one stable name and file are the same function, unless some run has two of them.
families AS MATERIALIZED (
    SELECT json_group_array(DISTINCT kin.id) AS ids, max(kin.id) AS newest
    FROM (SELECT DISTINCT stable_key, file FROM contenders CROSS JOIN functions ON id = function_id
          WHERE json_array_length(:runs) > 1
            AND EXISTS (SELECT 1 FROM functions other WHERE other.stable_key = functions.stable_key AND other.id <> function_id)) own
    CROSS JOIN functions kin ON kin.stable_key = own.stable_key AND kin.file IS own.file
    CROSS JOIN chosen CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (chosen.run_id, :metric, kin.id)
    GROUP BY own.stable_key, own.file HAVING count(*) = count(DISTINCT c.run_id) AND min(kin.id) < max(kin.id)
),
members AS MATERIALIZED (SELECT value AS id, newest FROM families CROSS JOIN json_each(ids)),
listed AS MATERIALIZED (
    SELECT function_id,
           (SELECT iif(by_maximum, max(self), CAST(sum(self * weight) + rounding AS INTEGER))
            FROM chosen CROSS JOIN costs c USING (run_id)
            WHERE metric = :metric AND c.function_id = contenders.function_id) AS self,
           (SELECT CAST(sum(inclusive * weight) + rounding AS INTEGER)
            FROM chosen CROSS JOIN costs c USING (run_id)
            WHERE metric = :metric AND c.function_id = contenders.function_id) AS inclusive,
           NULL AS family_calls
    FROM rules CROSS JOIN contenders WHERE function_id NOT IN (SELECT id FROM members)
    UNION ALL
    SELECT newest, iif(by_maximum, max(c.self), CAST(sum(c.self * weight) + rounding AS INTEGER)),
           CAST(sum(c.inclusive * weight) + rounding AS INTEGER), CAST(sum(calls.self * weight) + rounding AS INTEGER)
    FROM rules CROSS JOIN members CROSS JOIN chosen
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (chosen.run_id, :metric, members.id)
    LEFT JOIN costs calls ON (calls.run_id, calls.metric, calls.function_id) = (chosen.run_id, 'calls', members.id)
    GROUP BY newest
)
SELECT row_number() OVER (ORDER BY iif(:inclusive, inclusive, self) DESC, inclusive DESC, f.name, f.symbol, f.digest) AS rank,
       f.name AS function, f.symbol,
       self, iif(by_maximum, NULL, iif(total, 100.0 * self / total, 0.0 * self)) AS self_pct,
       inclusive, iif(total, 100.0 * inclusive / total, 0.0 * inclusive) AS inclusive_pct,
       coalesce(family_calls, (SELECT CAST(sum(c.self * weight) + rounding AS INTEGER)
                               FROM chosen CROSS JOIN costs c USING (run_id)
                               WHERE c.metric = 'calls' AND c.function_id = f.id)) AS calls,
       f.module, f.file, f.line, f.id AS function_id
FROM rules CROSS JOIN listed CROSS JOIN functions f ON f.id = listed.function_id
ORDER BY rank
LIMIT coalesce(:limit, -1);
