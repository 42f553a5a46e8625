-- Version 2 of the warehouse. It rewrites no run, so it is quick even on a large file.

-- What a format is like. Views go by these traits, never by a format's name.
CREATE TABLE formats (
    name              TEXT PRIMARY KEY,  -- runs.format
    has_stacks        INTEGER NOT NULL,  -- 1 if it can hold a call tree
    has_calls         INTEGER NOT NULL,  -- 1 if it can count calls
    modules_are_binaries INTEGER NOT NULL,  -- 1 if a module is a file, whose name is no part of a stable_key
    places            TEXT NOT NULL,     -- source; or offsets or blocks, which belong to one binary
    counts_statements INTEGER NOT NULL,  -- 1 if blocks.count is the metric statements
    tab_width         INTEGER NOT NULL   -- how many columns a tab takes in its spans
) STRICT, WITHOUT ROWID;
INSERT INTO formats
VALUES ('boltcg',          0, 1, 0, 'source',  0, 1),
       ('callgrind',       0, 1, 1, 'source',  0, 1),
       ('fdata',           0, 1, 0, 'offsets', 0, 1),
       ('folded',          1, 0, 0, 'source',  0, 1),
       ('ghc',             1, 1, 0, 'source',  0, 8),
       ('jruby',           0, 1, 0, 'source',  0, 1),
       ('perf',            1, 0, 1, 'source',  0, 1),
       ('pprof',           1, 0, 1, 'source',  0, 1),
       ('swipl',           0, 1, 0, 'source',  0, 1),
       ('truffle-log',     0, 0, 0, 'source',  0, 1),
       ('truffle-sampler', 1, 0, 0, 'source',  0, 1),
       ('truffle-tracer',  0, 1, 0, 'source',  1, 1),
       ('yaml',            0, 1, 0, 'blocks',  0, 1);
DELETE FROM formats WHERE NOT EXISTS (SELECT 1 FROM runs WHERE format = formats.name);

-- A label on the samples of a run. Samples that have the same labels share a set.
CREATE TABLE labels (
    run_id    INTEGER NOT NULL,  -- runs.id
    label_set INTEGER NOT NULL,  -- from 1 within the run
    key       TEXT NOT NULL,     -- such as route
    value     TEXT NOT NULL,     -- such as /pay
    PRIMARY KEY (run_id, label_set, key, value)
) STRICT, WITHOUT ROWID;

-- Who calls whom in a run whose detail is pruned. Comparisons need it to tell moves and causes.
CREATE TABLE pruned_calls (
    run_id    INTEGER NOT NULL,  -- runs.id
    metric    TEXT NOT NULL,     -- metrics.name, or calls for how often
    from_id   INTEGER NOT NULL,  -- functions.id
    to_id     INTEGER NOT NULL,  -- functions.id
    self      INTEGER,           -- in the callee itself
    inclusive INTEGER,           -- with all that the callee calls
    PRIMARY KEY (run_id, metric, from_id, to_id)
) STRICT, WITHOUT ROWID;

-- Where a place of a BOLT profile is in the source, as `--binary` found it.
CREATE TABLE place_spans (
    run_id      INTEGER NOT NULL,  -- runs.id
    function_id INTEGER NOT NULL,  -- functions.id
    fid         INTEGER NOT NULL,  -- YAML: run_functions.fid; else 0
    place       INTEGER NOT NULL,  -- fdata: an offset; YAML: a bid
    call_offset INTEGER NOT NULL,  -- YAML: a call's offset within its block; else 0
    span_id     INTEGER NOT NULL,  -- spans.id: the innermost line, or only a file where the compiler gives no line
    PRIMARY KEY (run_id, function_id, fid, place, call_offset)
) STRICT, WITHOUT ROWID;

-- A record of one of LLVM's PGO profiles. They form a tree like that of its text, which export writes from them.
CREATE TABLE pgo_records (
    run_id        INTEGER NOT NULL,  -- runs.id
    id            INTEGER NOT NULL,  -- from 1 within the run; greater than its parent's
    parent_id     INTEGER,           -- pgo_records.id; NULL for a function, a trace or the stream of traces
    kind_id       INTEGER NOT NULL,  -- kind as it is stored, 0 to 10
    function_id   INTEGER,           -- functions.id, for a function or an inlined call
    name          TEXT,              -- a value, a call's target, a function's calling context, or a trace's functions
    place         INTEGER NOT NULL,  -- an index, a probe, or a line counted from the function's first; else 0
    discriminator INTEGER NOT NULL,  -- a line's; a site's value kind; a digest of an instrumented function's layout
    hash          INTEGER NOT NULL,  -- a function's hash or checksum, as a 64-bit pattern; else 0
    count         INTEGER NOT NULL,  -- its count, samples or total; a bitmap's byte; how many records a site adds up
    attributes    INTEGER NOT NULL,  -- a sampled function's !Attributes; else 0
    kind          TEXT GENERATED ALWAYS AS (CASE kind_id
                      WHEN 0 THEN 'stream' WHEN 1 THEN 'trace' WHEN 2 THEN 'function' WHEN 3 THEN 'counter'
                      WHEN 4 THEN 'bitmap' WHEN 5 THEN 'site' WHEN 6 THEN 'value' WHEN 7 THEN 'head'
                      WHEN 8 THEN 'line' WHEN 9 THEN 'target' ELSE 'inlined'
                  END),              -- stream, trace, function, counter, bitmap, site, value, head, line, target or inlined
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- The packed rows that an archived run has in one table of detail. Only profdb reads them.
CREATE TABLE archives (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again
    run_id    INTEGER NOT NULL,  -- runs.id
    name      TEXT NOT NULL,     -- the table's
    section   ANY NOT NULL,      -- of edges, their kind_id; of costs, their metric; else 0
    row_count INTEGER NOT NULL,  -- how many rows it holds
    packed    BLOB NOT NULL,     -- in the form that src/base/columns.c describes
    UNIQUE (run_id, name, section)
) STRICT;

-- A function's cost in a run that a user has accepted. Prune spares the run.
CREATE TABLE acceptances (
    run_id      INTEGER NOT NULL,  -- runs.id
    function    TEXT NOT NULL,     -- functions.stable_name, or [all functions]
    reason      TEXT NOT NULL,     -- as given to --reason
    accepted_at TEXT NOT NULL,     -- UTC, ISO 8601
    PRIMARY KEY (run_id, function)
) STRICT, WITHOUT ROWID;

-- A default of a series. A flag of the same name wins over it.
CREATE TABLE settings (
    series TEXT NOT NULL,  -- runs.series, or a glob over it
    key    TEXT NOT NULL,  -- threshold, min-impact, metric, ignore, hide or rename
    value  TEXT NOT NULL,  -- as the flag takes it. The last three keys can have several
    PRIMARY KEY (series, key, value)
) STRICT, WITHOUT ROWID;

ALTER TABLE runs ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;  -- 1 while its detail is packed in archives
ALTER TABLE frames ADD COLUMN label_set INTEGER;  -- labels.label_set; NULL if its samples have none
ALTER TABLE frames ADD COLUMN span_id INTEGER;    -- spans.id: the line that was sampled or that made the call
ALTER TABLE totals ADD COLUMN ranked_by TEXT;     -- the metric that ranked the input which had this one, if known

CREATE TRIGGER delete_run_2 AFTER DELETE ON runs BEGIN
    DELETE FROM acceptances WHERE run_id = old.id;
    DELETE FROM archives WHERE run_id = old.id;
    DELETE FROM labels WHERE run_id = old.id;
    DELETE FROM pgo_records WHERE run_id = old.id;
    DELETE FROM place_spans WHERE run_id = old.id;
    DELETE FROM pruned_calls WHERE run_id = old.id;
END;

ALTER TABLE sources ADD COLUMN decoded_size INTEGER;  -- in bytes, after decompression; NULL if version 1 stored it
ALTER TABLE sources ADD COLUMN decoded_digest TEXT;   -- XXH3-128 of those bytes, in hex; NULL likewise
ALTER TABLE totals ADD COLUMN checksum INTEGER;  -- of the costs of its blocks, edges and frames, for verify; NULL if unknown
ALTER TABLE warehouse ADD COLUMN last_migrated_run INTEGER;  -- runs.id of the last that version 1 stored, if any
UPDATE warehouse SET last_migrated_run = (SELECT max(id) FROM runs);
