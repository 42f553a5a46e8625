-- Version 1 of the warehouse.
--
-- The comments on tables and columns are the source of docs/schema.md. Large tables are keyed by
-- run first, so that an ingest only appends. Their keys cannot be NULL and use 0 for "none".

-- This file's identity. It has one row.
CREATE TABLE warehouse (
    uuid TEXT NOT NULL  -- random; tells warehouses apart in a folder that several dump into
) STRICT;
INSERT INTO warehouse VALUES (lower(hex(randomblob(16))));

-- One profile.
CREATE TABLE runs (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,  -- in order of ingest; never used again
    series       TEXT NOT NULL,     -- the line of comparable runs that it belongs to
    name         TEXT NOT NULL,     -- unique within the series
    build        TEXT,              -- what was profiled, such as a commit
    taken_at     TEXT NOT NULL,     -- UTC, ISO 8601; runs are ordered by this, then by id
    format       TEXT,              -- what it was read from; NULL for a blank file
    metric       TEXT,              -- the one to rank by
    binary       TEXT,              -- the program's name
    build_id     TEXT,              -- the binary's build id
    flags        TEXT,              -- BOLT: lbr, sample and memevent, joined by spaces
    origin       TEXT,              -- the tool that wrote it
    events       TEXT,              -- the sampled events, joined by spaces
    dfs_order    INTEGER,           -- YAML: 1 if blocks are numbered in depth-first order
    hash_func    TEXT,              -- YAML: std-hash or xxh3
    bolted       INTEGER NOT NULL,  -- fdata: 1 if recorded on a binary that BOLT had optimized
    clock        TEXT,              -- what its time is, if known: cpu or wall
    detailed     INTEGER NOT NULL,  -- 0 once its blocks, edges and frames are pruned
    checksum     INTEGER NOT NULL,  -- of the counts of its blocks and edges, for verify
    revision     TEXT NOT NULL,     -- random, and new whenever the run is replaced or appended to
    UNIQUE (name, series)
) STRICT;

-- A label on a run.
CREATE TABLE tags (
    run_id INTEGER NOT NULL,  -- runs.id
    key    TEXT NOT NULL,     -- as given to --tag
    value  TEXT NOT NULL,     -- as given to --tag
    PRIMARY KEY (run_id, key)
) STRICT, WITHOUT ROWID;

-- An input that a run was read from.
CREATE TABLE sources (
    id      INTEGER PRIMARY KEY,  -- in order of reading
    run_id  INTEGER NOT NULL,     -- runs.id
    path    TEXT NOT NULL,        -- as given to ingest
    size    INTEGER NOT NULL,     -- in bytes, as on disk
    digest  TEXT NOT NULL,        -- XXH3-128 of those bytes, in hex
    content BLOB                  -- those bytes compressed with zstd, if kept
) STRICT;
CREATE INDEX sources_of_run ON sources (run_id);

-- Something that an ingest skipped or doubted.
CREATE TABLE warnings (
    run_id  INTEGER NOT NULL,  -- runs.id
    file    TEXT,              -- the input, if one is at fault
    line    INTEGER,           -- its line, if one is at fault
    message TEXT NOT NULL      -- what happened
) STRICT;
CREATE INDEX warnings_of_run ON warnings (run_id);

-- Something that is measured.
CREATE TABLE metrics (
    name    TEXT PRIMARY KEY,  -- such as branches or time
    unit    TEXT NOT NULL,     -- count, nanoseconds, bytes, or a tool's own
    combine TEXT NOT NULL CHECK (combine IN ('sum', 'max'))  -- how two figures become one
) STRICT, WITHOUT ROWID;

-- A run's total of one metric.
CREATE TABLE totals (
    run_id       INTEGER NOT NULL,  -- runs.id
    metric       TEXT NOT NULL,     -- metrics.name
    total        INTEGER,           -- as the tool reports it, else the sum of self costs
    kind         TEXT NOT NULL CHECK (kind IN ('exact', 'sampled', 'timed')),  -- how it was measured
    samples      INTEGER,           -- how many samples stand behind a sampled total
    unattributed INTEGER,           -- the part of the total that is no function's self cost
    PRIMARY KEY (run_id, metric)
) STRICT, WITHOUT ROWID;

-- A stretch of source text. Lines and columns count from 1, and the end is included.
CREATE TABLE spans (
    id           INTEGER PRIMARY KEY,  -- for functions and blocks to refer to
    file         TEXT,                 -- as the profiler gives it
    line         INTEGER,              -- the first line
    start_column INTEGER,              -- in characters
    end_line     INTEGER,              -- the last line
    end_column   INTEGER,              -- in characters
    start_offset INTEGER,              -- in characters of the file, where a tool gives no columns
    length       INTEGER,              -- in characters, with start_offset
    digest       INTEGER NOT NULL UNIQUE  -- of all the above; the same in every warehouse
) STRICT;

-- A function, once for the whole warehouse. Symbol, module and source position identify it.
CREATE TABLE functions (
    id           INTEGER PRIMARY KEY,  -- for other tables to refer to
    digest       INTEGER NOT NULL UNIQUE,  -- of its identity; the same in every warehouse
    stable_key   INTEGER NOT NULL,     -- a digest of stable_name and module; comparisons group by it
    symbol       TEXT NOT NULL,        -- the text in the file, with \xNN for a byte that is not UTF-8
    name         TEXT NOT NULL,        -- what a person reads
    stable_name  TEXT GENERATED ALWAYS AS (coalesce(stable_form, name)),  -- what lasts between builds
    module       TEXT,                 -- its module, library or executable
    file         TEXT,                 -- its source file
    line         INTEGER,              -- its first line
    span_id      INTEGER,              -- spans.id: its whole extent
    symbol_kind  INTEGER NOT NULL,     -- fdata's 0 (no symbol), 1 or 2 (local); 3 for a tool's label
    symbol_bytes BLOB,                 -- the symbol's bytes, if they are not UTF-8
    stable_form  TEXT                  -- stable_name, where it differs from name
) STRICT;
CREATE INDEX functions_by_stable_key ON functions (stable_key);

-- What one YAML profile says of a function. One name can occur under two fids.
CREATE TABLE run_functions (
    run_id           INTEGER NOT NULL,  -- runs.id
    function_id      INTEGER NOT NULL,  -- functions.id
    fid              INTEGER NOT NULL,  -- its number within the binary
    hash             INTEGER NOT NULL,  -- of its code, as a 64-bit pattern: printf('%X', hash)
    nblocks          INTEGER NOT NULL,  -- how many basic blocks it has
    entries          INTEGER NOT NULL,  -- YAML's exec
    external_entries INTEGER NOT NULL,  -- YAML's extern: entries from outside the binary
    PRIMARY KEY (run_id, function_id, fid)
) STRICT, WITHOUT ROWID;

-- What a function costs in a run.
CREATE TABLE costs (
    run_id      INTEGER NOT NULL,  -- runs.id
    metric      TEXT NOT NULL,     -- metrics.name
    function_id INTEGER NOT NULL,  -- functions.id
    self        INTEGER,           -- in the function itself
    inclusive   INTEGER,           -- with all that it calls, recursion counted once
    PRIMARY KEY (run_id, metric, function_id)
) STRICT, WITHOUT ROWID;

-- A place in a function: a YAML basic block, a sampled address, or a source line or span.
CREATE TABLE blocks (
    run_id       INTEGER NOT NULL,  -- runs.id
    function_id  INTEGER NOT NULL,  -- functions.id
    fid          INTEGER NOT NULL,  -- YAML: run_functions.fid; else 0
    place        INTEGER NOT NULL,  -- a YAML block's bid, or an offset as a 64-bit pattern; 0 for a span
    span_id      INTEGER NOT NULL,  -- spans.id, or 0
    count        INTEGER,           -- how often it ran, or its cost in the run's own metric
    instructions INTEGER,           -- YAML's insns
    hash         INTEGER,           -- YAML: of its code, as a 64-bit pattern
    entries      INTEGER,           -- YAML's exec: entries from outside the function only
    events       INTEGER,           -- YAML's events
    PRIMARY KEY (run_id, function_id, fid, place, span_id)
) STRICT, WITHOUT ROWID;

-- A branch, call, return or memory access, from a place in one function to a place in another.
CREATE TABLE edges (
    run_id      INTEGER NOT NULL,  -- runs.id
    from_id     INTEGER NOT NULL,  -- functions.id
    from_fid    INTEGER NOT NULL,  -- YAML: run_functions.fid; else 0
    from_place  INTEGER NOT NULL,  -- fdata: an offset; YAML: a bid; callgrind: a line; else 0
    call_offset INTEGER NOT NULL,  -- YAML: a call's offset within its block; else 0
    to_fid      INTEGER NOT NULL,  -- YAML: a callee's fid, even if it has no name; else 0
    to_id       INTEGER NOT NULL,  -- functions.id, or 0 for a callee that the profile does not name
    to_place    INTEGER NOT NULL,  -- fdata: an offset; YAML: a bid, or a call's disc; else 0
    kind_id     INTEGER NOT NULL,  -- kind as it is stored, 0 to 3; the faster one to filter by
    count       INTEGER,           -- how often it was taken; NULL from a stack sampler
    mispredicts INTEGER,           -- how often it was mispredicted, as the file has it
    kind        TEXT GENERATED ALWAYS AS (CASE kind_id
                    WHEN 0 THEN 'branch' WHEN 1 THEN 'call' WHEN 2 THEN 'return' ELSE 'memory'
                END),              -- branch, call, return or memory
    PRIMARY KEY (run_id, kind_id, from_id, from_fid, from_place, call_offset, to_fid, to_id, to_place)
) STRICT, WITHOUT ROWID;

-- A node of a run's call tree.
CREATE TABLE frames (
    run_id      INTEGER NOT NULL,  -- runs.id
    id          INTEGER NOT NULL,  -- from 1 within the run; greater than its parent's
    parent_id   INTEGER,           -- frames.id; NULL for a root
    function_id INTEGER NOT NULL,  -- functions.id
    thread      TEXT,              -- the thread's name
    inlined     INTEGER NOT NULL,  -- 1 if the function was inlined into its parent
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- What a source line, span or address costs, where a format has several metrics for it.
CREATE TABLE block_costs (
    run_id      INTEGER NOT NULL,  -- runs.id
    metric      TEXT NOT NULL,     -- metrics.name
    function_id INTEGER NOT NULL,  -- blocks.function_id
    place       INTEGER NOT NULL,  -- blocks.place
    span_id     INTEGER NOT NULL,  -- blocks.span_id
    self        INTEGER,           -- the cost there
    PRIMARY KEY (run_id, metric, function_id, place, span_id)
) STRICT, WITHOUT ROWID;

-- What a callee costs under one caller.
CREATE TABLE edge_costs (
    run_id     INTEGER NOT NULL,  -- runs.id
    metric     TEXT NOT NULL,     -- metrics.name
    from_id    INTEGER NOT NULL,  -- edges.from_id
    to_id      INTEGER NOT NULL,  -- edges.to_id
    from_place INTEGER NOT NULL,  -- edges.from_place
    self       INTEGER,           -- in the callee itself
    inclusive  INTEGER,           -- with all that the callee calls
    PRIMARY KEY (run_id, metric, from_id, to_id, from_place)
) STRICT, WITHOUT ROWID;

-- What a node of the call tree costs.
CREATE TABLE frame_costs (
    run_id    INTEGER NOT NULL,  -- runs.id
    metric    TEXT NOT NULL,     -- metrics.name
    frame_id  INTEGER NOT NULL,  -- frames.id
    self      INTEGER,           -- in the node itself
    inclusive INTEGER,           -- in its whole subtree
    PRIMARY KEY (run_id, metric, frame_id)
) STRICT, WITHOUT ROWID;

-- One YAML key about pseudo probes. Probes describe the binary and hold no counts.
CREATE TABLE probes (
    run_id      INTEGER NOT NULL,  -- runs.id
    scope       INTEGER NOT NULL,  -- whose key it is: 0 the profile, 1 a function, 2 a block, 3 a call
    fid         INTEGER NOT NULL,  -- the function, or 0
    place       INTEGER NOT NULL,  -- the block's bid, or 0
    call_offset INTEGER NOT NULL,  -- the call's edges.call_offset, or 0
    to_fid      INTEGER NOT NULL,  -- the call's edges.to_fid, or 0
    to_place    INTEGER NOT NULL,  -- the call's edges.to_place, or 0
    key         TEXT NOT NULL,     -- such as probes, inline_tree or pseudo_probe_desc
    value       TEXT NOT NULL,     -- as YAML on one line
    PRIMARY KEY (run_id, scope, fid, place, call_offset, to_fid, to_place, key)
) STRICT, WITHOUT ROWID;

-- A run's membership of a named set.
CREATE TABLE run_sets (
    run_set TEXT NOT NULL,     -- the set's name
    run_id  INTEGER NOT NULL,  -- runs.id
    weight  REAL NOT NULL DEFAULT 1 CHECK (weight >= 0),  -- what its counts are multiplied by
    PRIMARY KEY (run_set, run_id)
) STRICT, WITHOUT ROWID;

-- A trigger, unlike a foreign key, works in every client and costs an ingest nothing.
CREATE TRIGGER delete_run AFTER DELETE ON runs BEGIN
    DELETE FROM tags WHERE run_id = old.id;
    DELETE FROM sources WHERE run_id = old.id;
    DELETE FROM warnings WHERE run_id = old.id;
    DELETE FROM run_sets WHERE run_id = old.id;
    DELETE FROM totals WHERE run_id = old.id;
    DELETE FROM costs WHERE run_id = old.id;
    DELETE FROM run_functions WHERE run_id = old.id;
    DELETE FROM blocks WHERE run_id = old.id;
    DELETE FROM edges WHERE run_id = old.id;
    DELETE FROM frames WHERE run_id = old.id;
    DELETE FROM block_costs WHERE run_id = old.id;
    DELETE FROM edge_costs WHERE run_id = old.id;
    DELETE FROM frame_costs WHERE run_id = old.id;
    DELETE FROM probes WHERE run_id = old.id;
END;

-- The sizes of a typical warehouse, in place of ANALYZE: with them the planner starts from
-- `functions` when a view is filtered by function, and no index on long names is needed. The size of
-- `costs` is overstated, or the planner may read all of it to build a Bloom filter for a join.
-- tests/test_query_plans.py notices if it still does.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('runs', 'sqlite_autoindex_runs_1', '365 1 1'),
    ('totals', 'totals', '1000 3 1'),
    ('functions', 'sqlite_autoindex_functions_1', '20000 1'),
    ('functions', 'functions_by_stable_key', '20000 1'),
    ('costs', 'costs', '4000000000 60000 20000 1');
ANALYZE sqlite_schema;
