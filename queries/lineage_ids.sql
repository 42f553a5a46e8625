-- The ids of some functions and of all that are one with them, as a JSON array.
--   :functions  a JSON array of function ids
--   :heirs      a JSON array of [stable key, the key that stands for it], for each key of a rename
WITH given AS (SELECT stable_key FROM json_each(:functions) CROSS JOIN functions f ON f.id = value),
heirs AS MATERIALIZED (SELECT value ->> 0 AS stable_key, value ->> 1 AS heir FROM json_each(:heirs))
SELECT json_group_array(id) AS ids FROM functions
WHERE stable_key IN (SELECT stable_key FROM given
                     UNION SELECT stable_key FROM heirs WHERE heir IN (SELECT heir FROM heirs WHERE stable_key IN given));
