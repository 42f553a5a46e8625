-- The tables of a folder that `profdb dump` writes, for Spark 4.1. Set the variable dump to that folder:
--
--     spark-sql --define dump=/data/fleet -i tables.sql -i views.sql
--
-- docs/schema.md describes the columns, and docs/scale.md says how those of a dump differ.

CREATE OR REPLACE TEMPORARY VIEW runs (
    id STRING, name STRING, build STRING, taken_at STRING, format STRING, metric STRING, `binary` STRING,
    build_id STRING, flags STRING, origin STRING, events STRING, dfs_order INT, hash_func STRING, bolted INT,
    clock STRING, detailed INT, work DOUBLE,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/runs', mode 'FAILFAST');

-- The formats whose places belong to one binary. A dump does not hold this table.
CREATE OR REPLACE TEMPORARY VIEW formats (name, places) AS VALUES ('fdata', 'offsets'), ('yaml', 'blocks');

CREATE OR REPLACE TEMPORARY VIEW tags (
    run_id STRING, key STRING, value STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/tags', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW sources (
    run_id STRING, path STRING, size BIGINT, digest STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/sources', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW warnings (
    run_id STRING, file STRING, line BIGINT, message STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/warnings', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW totals (
    run_id STRING, metric STRING, total BIGINT, kind STRING, samples BIGINT, unit STRING, combine STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/totals', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW run_results (
    run_id STRING, benchmark STRING, measure STRING, repeat BIGINT, unit STRING, value DOUBLE,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/run_results', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW functions (
    run_id STRING, id BIGINT, stable_key BIGINT, symbol STRING, name STRING, stable_name STRING,
    module STRING, file STRING, line BIGINT, span_id BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/functions', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW spans (
    run_id STRING, id BIGINT, file STRING, line BIGINT, start_column BIGINT, end_line BIGINT,
    end_column BIGINT, start_offset BIGINT, length BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/spans', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW run_functions (
    run_id STRING, function_id BIGINT, fid BIGINT, hash BIGINT, nblocks BIGINT, entries BIGINT,
    external_entries BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/run_functions', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW costs (
    run_id STRING, metric STRING, function_id BIGINT, self BIGINT, inclusive BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/costs', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW blocks (
    run_id STRING, function_id BIGINT, fid BIGINT, place BIGINT, span_id BIGINT, count BIGINT,
    instructions BIGINT, hash BIGINT, entries BIGINT, events BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/blocks', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW edges (
    run_id STRING, from_id BIGINT, from_fid BIGINT, from_place BIGINT, call_offset BIGINT, to_fid BIGINT,
    to_id BIGINT, to_place BIGINT, kind STRING, count BIGINT, mispredicts BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/edges', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW frames (
    run_id STRING, id BIGINT, parent_id BIGINT, function_id BIGINT, thread STRING, inlined INT,
    label_set BIGINT, span_id BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/frames', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW labels (
    run_id STRING, label_set BIGINT, key STRING, value STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/labels', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW block_costs (
    run_id STRING, metric STRING, function_id BIGINT, place BIGINT, span_id BIGINT, self BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/block_costs', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW edge_costs (
    run_id STRING, metric STRING, from_id BIGINT, to_id BIGINT, from_place BIGINT, self BIGINT, inclusive BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/edge_costs', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW frame_costs (
    run_id STRING, metric STRING, frame_id BIGINT, self BIGINT, inclusive BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/frame_costs', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW place_spans (
    run_id STRING, function_id BIGINT, fid BIGINT, place BIGINT, call_offset BIGINT, span_id BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/place_spans', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW pgo_records (
    run_id STRING, id BIGINT, parent_id BIGINT, kind STRING, function_id BIGINT, name STRING, place BIGINT,
    discriminator BIGINT, hash BIGINT, count BIGINT, attributes BIGINT,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/pgo_records', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW probes (
    run_id STRING, scope INT, fid BIGINT, place BIGINT, call_offset BIGINT, to_fid BIGINT, to_place BIGINT,
    key STRING, value STRING,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/probes', mode 'FAILFAST');

CREATE OR REPLACE TEMPORARY VIEW run_sets (
    run_set STRING, run_id STRING, weight DOUBLE,
    series STRING, date STRING
) USING json OPTIONS (path '${dump}/run_sets', mode 'FAILFAST');
