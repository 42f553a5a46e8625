-- Some functions, and those that they were renamed from or to between two successive runs.
-- As in a comparison, a hash must belong to exactly one function that went and one that came.
--   :runs       a JSON array of run ids
--   :functions  a JSON array of function ids
WITH own AS MATERIALIZED (
    SELECT DISTINCT same.id
    FROM json_each(:functions) given
    CROSS JOIN functions f ON f.id = given.value
    CROSS JOIN functions same USING (stable_key)
),
hashes AS MATERIALIZED (
    SELECT r.id, r.taken_at, (SELECT hash FROM own CROSS JOIN run_functions ON (run_id, function_id) = (r.id, own.id)) AS hash
    FROM json_each(:runs) chosen CROSS JOIN runs r ON r.id = chosen.value
    WHERE EXISTS (SELECT 1 FROM run_functions WHERE run_id = r.id)
      AND r.format IN (SELECT name FROM formats WHERE places = 'blocks')  -- LLVM's hashes are of control flow alone
),
borders AS (  -- a run that has it, beside one that does not
    SELECT id AS has_it, hash, lag(id) OVER in_time AS lacks_it FROM hashes WINDOW in_time AS (ORDER BY taken_at, id)
    UNION ALL
    SELECT id, hash, lead(id) OVER in_time FROM hashes WINDOW in_time AS (ORDER BY taken_at, id)
),
same_code AS MATERIALIZED (
    SELECT has_it, lacks_it, f.stable_key, max(f.id) AS id, max(run_id = lacks_it) AS came
    FROM borders b
    CROSS JOIN run_functions code ON run_id IN (has_it, lacks_it) AND code.hash = b.hash
    CROSS JOIN functions f ON f.id = function_id
    WHERE b.hash AND lacks_it IN (SELECT id FROM hashes WHERE hash IS NULL)
    GROUP BY has_it, lacks_it, f.stable_key HAVING count(DISTINCT run_id) = 1
),
renamed AS (
    SELECT max(id) FILTER (WHERE came) AS id FROM same_code
    GROUP BY has_it, lacks_it HAVING count(*) = 2 AND sum(came) = 1
)
SELECT json_group_array(id) AS ids FROM (
    SELECT id FROM own
    UNION SELECT id FROM renamed  -- two functions that ever ran together are not one
    WHERE NOT EXISTS (SELECT 1 FROM hashes h CROSS JOIN run_functions ON (run_id, function_id) = (h.id, renamed.id)
                      WHERE h.hash IS NOT NULL)
    ORDER BY id);
