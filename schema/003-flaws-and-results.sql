-- Version 3 of the warehouse. What it works out for stored runs is in the steps of src/store/migrate.c.

ALTER TABLE runs ADD COLUMN flaw TEXT;  -- why its figures cannot be trusted, else NULL
ALTER TABLE runs ADD COLUMN figures_seal INTEGER;  -- a digest of all its figures, by which profdb notices damage; NULL if unknown
ALTER TABLE runs ADD COLUMN sources_seal INTEGER;  -- the same for its rows of sources
ALTER TABLE costs ADD COLUMN nested INTEGER DEFAULT 0;  -- the part of inclusive that arose under another function of the same stable key; NULL if the profile cannot tell

ALTER TABLE runs ADD COLUMN work REAL;  -- how much work it did, as given to --work

-- One repeat of a figure for a whole benchmark. The view `results` is easier to read.
CREATE TABLE run_results (
    run_id    INTEGER NOT NULL,  -- runs.id
    benchmark TEXT NOT NULL,     -- its name; empty for the run as a whole
    measure   TEXT NOT NULL,     -- wall, cpu, peak_rss, alloc, allocations, or a harness's own
    repeat    INTEGER NOT NULL,  -- from 1, in the order of reading
    unit      TEXT NOT NULL,     -- nanoseconds, bytes, count, or a harness's own
    value     REAL NOT NULL,     -- for one operation
    PRIMARY KEY (run_id, benchmark, measure, repeat)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER delete_run_3 AFTER DELETE ON runs BEGIN
    DELETE FROM run_results WHERE run_id = old.id;
END;
