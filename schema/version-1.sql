-- Reading a warehouse of version 1. All of this is temporary: the file is neither changed nor copied.

-- name: facts
-- What version 1 did not store, for its migration and for the stand-ins below.
CREATE TEMP VIEW formats_of_version_1
    (name, has_stacks, has_calls, modules_are_binaries, places, counts_statements, tab_width) AS
VALUES ('boltcg',          0, 1, 0, 'source',  0, 1),
       ('callgrind',       0, 1, 0, 'source',  0, 1),
       ('fdata',           0, 1, 0, 'offsets', 0, 1),
       ('folded',          1, 0, 0, 'source',  0, 1),
       ('ghc',             1, 1, 0, 'source',  0, 8),
       ('jruby',           0, 1, 0, 'source',  0, 1),
       ('perf',            1, 0, 0, 'source',  0, 1),
       ('pprof',           1, 0, 1, 'source',  0, 1),
       ('swipl',           0, 1, 0, 'source',  0, 1),
       ('truffle-log',     0, 0, 0, 'source',  0, 1),
       ('truffle-sampler', 1, 0, 0, 'source',  0, 1),
       ('truffle-tracer',  0, 1, 0, 'source',  1, 1),
       ('yaml',            0, 1, 0, 'blocks',  0, 1);

-- name: stand_ins
-- The tables that later versions add or widen, as a migration would leave them. SQLite looks for a
-- name among the temporary ones first, so every query runs unchanged.
CREATE TEMP VIEW formats AS SELECT * FROM formats_of_version_1;
CREATE TEMP VIEW labels (run_id, label_set, key, value) AS SELECT 0, 0, '', '' WHERE FALSE;
CREATE TEMP VIEW frames AS SELECT *, NULL AS label_set, NULL AS span_id FROM main.frames;
CREATE TEMP VIEW totals AS SELECT *, NULL AS ranked_by FROM main.totals;
