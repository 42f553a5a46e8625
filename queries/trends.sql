-- The costs of many functions in each of some runs, by stable name, as history.sql gives those of one.
-- There is no row for a run that lacks the function.
--   :runs       a JSON array of run ids; `night` is a position in it
--   :families   a JSON array of arrays of stable keys; `family` is a position in it
--   :metric     such as 'branches'
WITH wanted AS MATERIALIZED (
    SELECT DISTINCT family.key AS family, CAST(given.value AS INTEGER) AS stable_key
    FROM json_each(:families) family CROSS JOIN json_each(family.value) given
),
-- Functions may have new symbols, and so new ids, in every run. Then it is faster to read all of a run's costs.
own AS MATERIALIZED (SELECT family, stable_key, same.id FROM wanted CROSS JOIN functions same USING (stable_key) LIMIT 10000),
way AS MATERIALIZED (SELECT count(*) = 10000 AS reads_all FROM own),
found AS (
    SELECT family, chosen.key AS night, stable_key, self, inclusive, nested
    FROM way CROSS JOIN json_each(:runs) chosen CROSS JOIN own
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (chosen.value, :metric, own.id)
    WHERE NOT reads_all
    UNION ALL
    SELECT family, chosen.key, f.stable_key, self, inclusive, nested
    FROM way CROSS JOIN json_each(:runs) chosen
    CROSS JOIN costs c ON (c.run_id, c.metric) = (chosen.value, :metric)
    CROSS JOIN functions f ON f.id = +c.function_id
    CROSS JOIN wanted ON wanted.stable_key = +f.stable_key
    WHERE reads_all
)
SELECT family, night, iif(combine = 'max', max(self), sum(self)) AS self,
       CASE WHEN combine = 'max' THEN max(inclusive)
            WHEN count(nested) = count(*) AND count(DISTINCT stable_key) FILTER (WHERE inclusive) < 2
            THEN sum(inclusive - nested) END AS inclusive
FROM found CROSS JOIN metrics WHERE name = :metric GROUP BY family, night ORDER BY family, night;
