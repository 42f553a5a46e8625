-- What the SQL table functions and libprofdb.so ask.

-- name: host
-- A row if the main database is a warehouse of a known format that can have archives.
SELECT query_only FROM pragma_query_only, pragma_application_id, pragma_user_version
WHERE application_id = 0x50524F46 AND user_version BETWEEN 2 AND :newest;

-- name: options
-- A row for each value in the JSON object :options, and for each element of a list in it. A name
-- may be spelled with _ for -. It is NULL if :options is no object.
WITH object AS (SELECT iif(json_valid(:options), iif(json_type(:options) = 'object', :options, NULL), NULL) AS json)
SELECT replace(member.key, '_', '-') AS name, coalesce(element.type, member.type) AS type,
       CAST(coalesce(element.atom, member.atom) AS TEXT) AS value, member.type = 'array' AS is_listed
FROM object CROSS JOIN json_each(object.json) member
LEFT JOIN json_each(iif(member.type = 'array', member.value, '[]')) element
WHERE member.type <> 'array' OR element.type IS NOT NULL
UNION ALL SELECT NULL, NULL, NULL, NULL FROM object WHERE json IS NULL;
