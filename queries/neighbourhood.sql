-- Some functions with all their callers and callees in a set, as a JSON array.
--   :set        a set's name
--   :functions  a JSON array of function ids
WITH own AS MATERIALIZED (
    SELECT DISTINCT same.id FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value CROSS JOIN functions same USING (stable_key)
),
calling AS (SELECT detail_id FROM selection s CROSS JOIN run_details r ON r.id = s.run_id WHERE s.name = :set)
SELECT json_group_array(id) AS ids FROM (
    SELECT id FROM own
    UNION SELECT to_id FROM calling CROSS JOIN edges ON (run_id, kind_id) = (detail_id, 1) AND from_id IN own
    UNION SELECT from_id FROM calling CROSS JOIN edges ON (run_id, kind_id) = (detail_id, 1) AND +to_id IN own);
