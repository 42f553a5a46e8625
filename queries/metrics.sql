-- The metrics that the runs of a set have, with their totals.
--   :set  a set's name
SELECT metric, unit, combine, runs, kind, total FROM merged_totals WHERE run_set = :set;
