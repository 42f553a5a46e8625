-- Setting up a connection. Each "name:" line starts a statement, or a few, for the C code.

-- name: configure
PRAGMA trusted_schema = OFF;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = OFF;
PRAGMA temp_store = MEMORY;
PRAGMA cache_size = -32768;

-- name: configure_new
-- With auto_vacuum, deleting runs shrinks the file within the same transaction.
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
-- SQLite has turned the cache's size into a number of the smaller pages.
PRAGMA cache_size = -32768;

-- name: configure_copy
-- A copy that is not finished is thrown away.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;

-- name: begin_reading
-- Mapping the file saves copying each page that is read.
PRAGMA mmap_size = 2147418112;
BEGIN;

-- name: expect_scattered_reads
-- For pages that are each read once, from all over the file, mapping costs more than copying, and
-- so does the fresh memory of a large cache.
PRAGMA mmap_size = 0;
PRAGMA cache_size = 32;

-- name: one_pass
-- Mapped pages stay with the process, which would then grow with all that it has read.
PRAGMA mmap_size = 0;
PRAGMA cache_size = 256;

-- name: keep_writes_in_memory
-- Until they are committed, or pass 1 GiB of pages: once some are in the file, no one else can read it.
PRAGMA cache_spill = 65537;

-- name: identify
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects
FROM pragma_application_id, pragma_user_version;

-- name: integrity
SELECT NULL AS series, NULL AS run, integrity_check AS problem, NULL AS run_id
FROM pragma_integrity_check WHERE integrity_check <> 'ok';

-- name: descent
SELECT uuid, (SELECT seq FROM sqlite_sequence WHERE name = 'runs') AS last_run FROM warehouse;

-- name: backup
-- The path is bound as a blob, because it need not be UTF-8.
VACUUM INTO CAST(:path AS TEXT);
