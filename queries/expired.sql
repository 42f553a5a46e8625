-- The runs that prune would take: in each series, those past every limit that is given, and in no set.
-- One with an acceptance may lose its detail, but stays as the measure of what was accepted.
-- Age alone does not take a series' last run while others go on, since the gate would then not miss it.
--   :keep_last    how many of the newest runs to keep
--   :older_than   in days
--   :detail_only  1 to leave out those that have lost their detail already
--   :archiving    1 to leave out those that are archived too
--   :series       by default all
SELECT series, name, build, taken_at, id AS run_id
FROM (SELECT *, row_number() OVER (PARTITION BY series ORDER BY taken_at DESC, id DESC) AS age_rank FROM runs)
WHERE coalesce(:keep_last, :older_than) IS NOT NULL
  AND age_rank > coalesce(:keep_last, :series IS NULL AND :detail_only IS NOT 1
                                      AND julianday('now') - (SELECT julianday(max(taken_at)) FROM runs) <= :older_than)
  AND (:older_than IS NULL OR julianday('now') - julianday(taken_at) > :older_than)
  AND (:series IS NULL OR series = :series)
  AND (detailed OR :detail_only IS NOT 1)
  AND NOT (archived AND :archiving IS 1)
  AND id NOT IN (SELECT run_id FROM run_sets)
  AND (:detail_only OR id NOT IN (SELECT run_id FROM acceptances))
ORDER BY series, taken_at, id;
