-- The stable keys of functions that were renamed between two successive runs, told from the hash of their code.
-- Small functions often share a hash, so it must belong to exactly one that went and one that came. Two
-- functions that ever ran together are not one.
--   :runs       a JSON array of run ids, oldest first
--   :functions  optional: a JSON array of function ids. Only where one of them comes or goes is looked at
WITH coded AS MATERIALIZED (
    SELECT chosen.key AS position, r.id, hash_func, iif(build_id GLOB '*[^0-9a-f]*', NULL, nullif(build_id, '')) AS binary_id,
           EXISTS (SELECT 1 FROM run_functions WHERE run_id = r.id AND function_id IN (SELECT value FROM json_each(:functions))) AS has_it
    FROM json_each(:runs) chosen CROSS JOIN runs r ON r.id = chosen.value
    WHERE r.format IN (SELECT name FROM formats WHERE places = 'blocks')  -- LLVM's hashes are of control flow alone
),
steps AS MATERIALIZED (
    SELECT old, new FROM (SELECT lag(id) OVER in_time AS old, id AS new, lag(hash_func) OVER in_time IS hash_func AS are_alike,
                                 lag(binary_id) OVER in_time = binary_id AS is_one_binary, lag(has_it) OVER in_time <> has_it AS is_border
                          FROM coded WINDOW in_time AS (ORDER BY position))
    WHERE old AND are_alike AND is_one_binary IS NOT 1 AND (is_border OR :functions IS NULL)
),
-- A function that has only got another symbol is on both sides here.
went_or_came AS (
    SELECT new, stable_key, max(code.run_id = new) AS came, sum(DISTINCT hash >> 16) AS code
    FROM steps CROSS JOIN run_functions code ON code.run_id IN (old, new) CROSS JOIN functions f ON f.id = function_id
    WHERE NOT EXISTS (SELECT 1 FROM run_functions other WHERE (other.run_id, other.function_id) = (old + new - code.run_id, code.function_id))
    GROUP BY new, stable_key HAVING min(code.run_id) = max(code.run_id)
),
paired AS MATERIALIZED (
    SELECT max(stable_key) FILTER (WHERE NOT came) AS old_key, max(stable_key) FILTER (WHERE came) AS new_key
    FROM went_or_came WHERE code GROUP BY new, code HAVING count(*) = 2 AND sum(came) = 1
)
SELECT DISTINCT old_key, new_key FROM paired
WHERE NOT EXISTS (SELECT 1 FROM coded WHERE (
    SELECT count(DISTINCT stable_key) FROM functions f CROSS JOIN run_functions ON (run_id, function_id) = (coded.id, f.id)
    WHERE stable_key IN (old_key, new_key)) = 2);
