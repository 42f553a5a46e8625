-- The rows of top.sql that some functions are in, with all the ids that each stands for as a JSON array.
--   :set        a set's name
--   :functions  a JSON array of function ids
WITH family AS MATERIALIZED (SELECT DISTINCT function_id, heir_id FROM merged_functions WHERE run_set = :set),
heirs AS MATERIALIZED (
    SELECT DISTINCT coalesce(heir_id, value) AS id FROM json_each(:functions) LEFT JOIN family ON function_id = value
)
SELECT name, symbol, stable_name, module, file, line, count(*) OVER () AS matched,
       min(symbol) OVER () < max(symbol) OVER () AS is_ambiguous,
       (SELECT json_group_array(id) FROM (SELECT id FROM heirs UNION SELECT function_id FROM family WHERE heir_id IN heirs)) AS ids
FROM heirs CROSS JOIN functions USING (id)
ORDER BY name, symbol, id;
