-- The settings that hold for a series: those under its name, and those under a glob that matches it.
-- Of a key that takes one value, only the closest counts. The closest allowance comes last, and so wins.
--   :series  by default, every setting of every series
SELECT series, key, value
FROM (SELECT *, rank() OVER (PARTITION BY key ORDER BY series = :series DESC, length(series) DESC, series) AS closeness
      FROM settings WHERE :series IS NULL OR series = :series OR :series GLOB series)
WHERE :series IS NULL OR closeness = 1 OR key IN ('ignore', 'hide', 'rename', 'focus', 'exclude', 'label', 'allow')
ORDER BY iif(key = 'allow' AND :series NOTNULL, -closeness, 0), series, key, value;
