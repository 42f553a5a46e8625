-- The runs of fdata in which a function is other code than in the newest run, as far as its offsets tell.
--   :set        a set's name
--   :base       the name of a set of older runs, if any
--   :functions  a JSON array of function ids, which are taken as one function; by default each hot one
--
-- Runs of one binary can take different paths through a function that is seldom run. So unless the runs are
-- known to be of two builds, the function must be hot in both, and have hardly an offset in common.
WITH members AS MATERIALIZED (
    SELECT r.id AS run_id, r.name AS run, build, build_id, r.metric, total,
           row_number() OVER (ORDER BY s.name = :set DESC, taken_at DESC, r.id DESC) AS age
    FROM selection s CROSS JOIN runs r ON r.id = s.run_id
    CROSS JOIN formats traits ON traits.name = r.format AND places = 'offsets'
    CROSS JOIN totals t ON (t.run_id, t.metric) = (r.id, r.metric)
    WHERE s.name IN (:base, :set) AND weight > 0
),
chosen AS MATERIALIZED (
    SELECT age, run_id, function_id, iif(:functions IS NULL, function_id, 0) AS code, self, self >= total / 10000 AS is_hot
    FROM members CROSS JOIN selected_functions
    CROSS JOIN costs c USING (run_id, metric)
    WHERE function_id BETWEEN first_id AND last_id
      AND iif(:functions IS NULL, is_hot, function_id IN (SELECT value FROM json_each(:functions)))
),
-- Sorting all offsets is slow, and a look at the busiest edges clears nearly every function.
doubted AS MATERIALIZED (
    SELECT * FROM chosen WHERE code IN (
        SELECT code FROM (SELECT code, min(age) AS age, run_id FROM chosen GROUP BY code) n JOIN chosen c USING (code)
        WHERE c.age > n.age AND NOT (
            SELECT total(count) FILTER (WHERE count > c.self / 1000 AND EXISTS (
                       SELECT 1 FROM edges o WHERE (o.run_id, o.kind_id, o.from_id, o.from_fid, o.from_place)
                                                 = (n.run_id, e.kind_id, e.from_id, 0, e.from_place))) > 0.8 * total(count)
            FROM edges e WHERE e.run_id = c.run_id AND kind_id IN (0, 1, 2) AND from_id = c.function_id))
),
counts AS MATERIALIZED (
    SELECT code, age, place, total(count) AS count
    FROM (SELECT code, age, from_place AS place, count FROM doubted
          CROSS JOIN edges e ON e.run_id = doubted.run_id AND kind_id IN (0, 1, 2) AND from_id = function_id
          UNION ALL SELECT code, age, place, count FROM doubted CROSS JOIN blocks USING (run_id, function_id))
    WHERE count GROUP BY code, age, place
),
-- A few samples would miss each other by chance.
bodies AS MATERIALIZED (
    SELECT code, age, count(*) AS places, total(count) AS whole FROM counts GROUP BY code, age
    HAVING places >= 3 AND whole >= max(100, 10 * places)
),
newest AS MATERIALIZED (SELECT code, min(age) AS age, places, whole FROM bodies GROUP BY code),
newest_counts AS MATERIALIZED (SELECT code, place, count FROM newest JOIN counts USING (code, age)),
overlaps AS MATERIALIZED (
    SELECT code, age, count(n.count) AS common, total(c.count) FILTER (WHERE n.count) AS shared, total(n.count) AS newest_shared
    FROM counts c LEFT JOIN newest_counts n USING (code, place) GROUP BY code, age
),
shares AS MATERIALIZED (
    SELECT code, b.age, n.age AS newest, b.whole, 1.0 * common / min(b.places, n.places) AS of_places,
           max(shared / b.whole, newest_shared / n.whole) AS of_counts
    FROM overlaps JOIN bodies b USING (code, age) JOIN newest n USING (code)
    WHERE of_counts < 0.8
)
SELECT own.run_id, own.run, other.run AS newest_run, min(f.name) AS function
FROM shares s CROSS JOIN members own ON own.age = s.age CROSS JOIN members other ON other.age = newest
JOIN chosen c ON c.code = s.code AND c.age IN (s.age, newest) CROSS JOIN functions f ON f.id = function_id
WHERE coalesce(own.build_id <> other.build_id, 1)
GROUP BY s.code, s.age
HAVING coalesce(own.build_id <> other.build_id, own.build <> other.build)
    OR count(DISTINCT c.age) FILTER (WHERE is_hot) = 2 AND of_counts < 0.25 AND of_places <= 0.5
ORDER BY whole DESC, s.age;
