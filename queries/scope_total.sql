-- What all functions cost in a mean run of a set. In runs that were narrowed, that is the total of the scope.
-- It is NULL if they have costs, but no self cost.
--   :set     a set's name
--   :metric  such as 'time'
SELECT CASE WHEN count(*) = 0 THEN 0
            WHEN (SELECT combine FROM metrics WHERE name = :metric) = 'max' THEN max(self)
            ELSE sum(self) / (SELECT total(weight) FROM selection WHERE name = :set) END AS total
FROM merged_costs WHERE run_set = :set AND metric = :metric;
