-- The stable keys of functions that a user has declared to be one.
--   :renames  a JSON array of 'OLD=NEW'. A name may hold = itself, and may leave out its parameters
WITH labels AS MATERIALIZED (
    SELECT pair.value AS pair, stable_key, module, label, substr(stable_name, length(label) + 1) AS parameters
    FROM (SELECT stable_key, module, stable_name, stable_name AS label FROM functions
          UNION ALL SELECT stable_key, module, stable_name, substr(stable_name, 1, instr(stable_name, '(') - 1)
          FROM functions WHERE instr(stable_name, '(') > 1)
    CROSS JOIN json_each(:renames) pair
    WHERE instr(pair.value, label || '=') = 1 OR instr(pair.value, '=' || label)
)
SELECT old.stable_key AS old_key, new.stable_key AS new_key,
       max(2 * (old.parameters = new.parameters) + (old.module IS new.module)) AS likeness
FROM labels old JOIN labels new USING (pair)
WHERE pair = old.label || '=' || new.label AND old.stable_key <> new.stable_key
GROUP BY old.stable_key;
