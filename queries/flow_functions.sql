-- The ids that a function has on both sides of a comparison: its own, and that of its counterpart in the base.
-- There is no row if the base has several of its stable name and none is the function itself.
--   :function  a function id
--   :base      a JSON array of run ids
--   :renames   a JSON array of objects with old_key and new_key
WITH keys AS (
    SELECT stable_key FROM functions WHERE id = :function
    UNION
    SELECT value ->> 'old_key' FROM json_each(:renames)
    WHERE value ->> 'new_key' = (SELECT stable_key FROM functions WHERE id = :function)
),
found AS MATERIALIZED (
    SELECT f.id, r.id AS run_id
    FROM keys CROSS JOIN functions f USING (stable_key)
    CROSS JOIN json_each(:base) base CROSS JOIN runs r ON r.id = base.value
    CROSS JOIN costs c ON (c.run_id, c.metric, c.function_id) = (r.id, r.metric, f.id)
),
facts AS (
    SELECT EXISTS (SELECT 1 FROM found GROUP BY run_id HAVING count(*) > 1) AS has_namesakes
)
SELECT (SELECT json_group_array(id)
        FROM (SELECT :function AS id UNION SELECT id FROM found WHERE NOT has_namesakes)) AS ids
FROM facts
WHERE NOT has_namesakes OR :function IN (SELECT id FROM found);
