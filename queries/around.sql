-- Some functions with all their callers and callees in a set, as a JSON array.
--   :set        a set's name
--   :functions  a JSON array of function ids
WITH own AS MATERIALIZED (
    SELECT DISTINCT same.id FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value CROSS JOIN functions same USING (stable_key)
)
SELECT json_group_array(id) AS ids FROM (
    SELECT id FROM own
    UNION SELECT iif(to_id IN own, from_id, to_id)
    FROM selection s CROSS JOIN run_details r ON r.id = s.run_id CROSS JOIN edges e ON (e.run_id, e.kind_id) = (r.detail_id, 1)
    WHERE s.name = :set AND (+to_id IN own OR +from_id IN own));
