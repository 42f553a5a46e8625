-- What a migration does besides the SQL in schema/. The SQL functions are migrate.c's.

-- name: renew_names
-- Makes stable names by today's rules. Of a linker's symbols, only glibc's have come out otherwise.
CREATE TEMP TABLE renewed AS
WITH in_languages AS MATERIALIZED (
    SELECT DISTINCT function_id FROM runs r
    CROSS JOIN formats traits ON traits.name = r.format AND places = 'source' AND NOT modules_are_binaries
    CROSS JOIN costs ON run_id = r.id
),
named AS (
    SELECT *, iif(symbol_kind = 3, name, symbol) AS text FROM functions
    WHERE symbol_kind = 3 OR symbol_kind AND (name GLOB '__*' OR name GLOB '_dl_*')
)
SELECT id, stable_name AS old_name, renewed_name(text, symbol_kind) AS name, renewed_stable_name(text, symbol_kind) AS stable_name,
       renewed_stable_key(coalesce(symbol_bytes, text), symbol_kind, iif(module IS NOT NULL AND id IN in_languages, module, NULL))
           AS stable_key
FROM named;
UPDATE functions SET (name, stable_form, stable_key) = (r.name, nullif(r.stable_name, r.name), r.stable_key)
FROM renewed r WHERE r.id = functions.id AND r.stable_key <> functions.stable_key;
UPDATE OR REPLACE acceptances SET function = r.stable_name FROM renewed r WHERE function = old_name AND old_name <> r.stable_name;
DROP TABLE temp.renewed;

-- name: runs_with_namesakes
WITH namesakes AS MATERIALIZED (
    SELECT id, stable_key FROM functions WHERE stable_key IN (SELECT stable_key FROM functions GROUP BY 1 HAVING count(*) > 1)
)
SELECT r.id FROM runs r CROSS JOIN formats traits ON traits.name = r.format AND places = 'source' WHERE EXISTS (
    SELECT 1 FROM costs c JOIN namesakes n ON n.id = function_id WHERE run_id = r.id AND inclusive
    GROUP BY metric, stable_key HAVING count(*) > 1);

-- name: forget_nesting
UPDATE costs SET nested = NULL WHERE run_id = :run AND inclusive;

-- name: names
-- Triggers have names of their own. A table would also hide one of unpacked.c's.
SELECT json_group_array(name) AS names
FROM (SELECT (type = 'trigger') || lower(name) AS name FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'
      UNION SELECT '0' || name FROM pragma_module_list WHERE :with_modules AND name GLOB 'all_*');

-- name: released_views
-- The views of a file of :version, which views.sql no longer tells. A release adds its new ones here.
WITH released (since, names) AS (
    VALUES (1, '["function_costs", "ranking", "call_graph", "hot_blocks", "hot_edges", "jit_health",
                 "merged_costs", "merged_blocks", "merged_edges", "deltas"]'),
           (2, '["line_costs"]')
)
SELECT json_group_array(value) AS names FROM released, json_each(names) WHERE since <= :version;

-- name: next_clash
-- An object of the user's with a name that is :wanted, and the statements that give it another.
-- SQLite renames only tables. So a table stands in for a view, to make what refers to it follow.
WITH clash AS (
    SELECT type, name, sql, instr(lower(sql), type) + length(type) AS start FROM sqlite_schema
    WHERE (type = 'trigger') || lower(name) IN (SELECT value FROM json_each(:wanted) EXCEPT SELECT value FROM json_each(:had))
      AND NOT (type = 'view' AND name IN (SELECT value FROM json_each(:views)))
    LIMIT 1
),
prefixes (prefix) AS (
    SELECT 'my_' UNION ALL
    SELECT 'my_' || prefix FROM prefixes, clash WHERE lower(prefix || name) IN (SELECT lower(name) FROM sqlite_schema)
),
-- The name comes first after `start`. In a trigger on it, that is after ON.
mentions (position, sql, start) AS (
    SELECT 0, sql, start FROM clash UNION ALL
    SELECT t.rowid, t.sql, instr(replace(replace(replace(lower(t.sql), char(9), ' '), char(10), ' '), char(13), ' '), ' on ') + 3
    FROM clash c JOIN sqlite_schema t ON t.type = 'trigger' AND c.type = 'view' AND lower(t.tbl_name) = lower(c.name)
),
renamed AS (
    SELECT type, name, prefix || name AS new_name,
           group_concat(substr(m.sql, 1, m.start + instr(lower(substr(m.sql, m.start)), lower(name)) - 2) || prefix
                        || substr(m.sql, m.start + instr(lower(substr(m.sql, m.start)), lower(name)) - 1), char(10) || ';') AS creation
    FROM clash, (SELECT max(prefix) AS prefix FROM prefixes), (SELECT * FROM mentions ORDER BY position) m
    GROUP BY name
)
SELECT type, name, new_name,
       iif(type = 'view', printf('CREATE TABLE %s AS SELECT * FROM "%w" LIMIT 0', new_name, name), '') AS stand_in,
       replace(replace(CASE type
           WHEN 'table' THEN 'ALTER TABLE "$old" RENAME TO $new;'
           WHEN 'view' THEN 'CREATE TABLE IF NOT EXISTS $new (unknown); DROP VIEW "$old"; ALTER TABLE $new RENAME TO "$old";
                             ALTER TABLE "$old" RENAME TO $new; DROP TABLE $new;'
           ELSE 'DROP ' || type || ' "$old";' END, '$old', name), '$new', new_name)
       || iif(type = 'table', '', creation) AS renaming
FROM renamed;

-- name: old_views
-- The statements that drop those :views, and those that bring back a user's triggers on them.
SELECT coalesce(group_concat('DROP VIEW ' || name, ';') FILTER (WHERE type = 'view'), '') AS dropping,
       coalesce(group_concat(sql, ';') FILTER (WHERE type = 'trigger'), '') AS triggers
FROM sqlite_schema WHERE lower(tbl_name) IN (SELECT value FROM json_each(:views));
