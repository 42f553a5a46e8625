-- The ids that a function has on both sides of a comparison: its own, and that of its counterpart in the base.
-- There is no row if the base has several of its stable name and none is the function itself.
--   :function  a function id
--   :base      a set's name
--   :functions a JSON array of the ids of all that is one function with it
WITH found AS MATERIALIZED (
    SELECT c.function_id AS id, r.id AS run_id
    FROM selection s CROSS JOIN runs r ON r.id = s.run_id CROSS JOIN json_each(:functions)
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, r.metric, value)
    WHERE s.name = :base
),
facts AS (
    SELECT EXISTS (SELECT 1 FROM found GROUP BY run_id HAVING count(*) > 1) AS has_namesakes
)
SELECT (SELECT json_group_array(id)
        FROM (SELECT :function AS id UNION SELECT id FROM found WHERE NOT has_namesakes)) AS ids
FROM facts
WHERE NOT has_namesakes OR :function IN (SELECT id FROM found);
