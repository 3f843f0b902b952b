## Up to "What PostgreSQL lacks", the rows are PostgreSQL 15's.

# A table of posts
CREATE TABLE post (blog TEXT, id INT, title TEXT, likes INT, tags LIST<TEXT>, PRIMARY KEY (blog, id));
INSERT INTO post VALUES ('a', 1, 'one', 2, ARRAY['x', 'y']), ('a', 2, 'two', 0, NULL), ('a', 4, 'one', 3, ARRAY['y']);

# A series in FROM
SELECT * FROM GENERATE_SERIES(1, 3);
> 1
> 2
> 3
SELECT generate_series.generate_series FROM GENERATE_SERIES(5, 1, -3);
> 5
> 2
SELECT g, g.g FROM pg_catalog.generate_series(1, 2) g;
> 1 | 1
> 2 | 2
SELECT s.n FROM GENERATE_SERIES(1.5, 2.5, 0.50) AS s (n);
> 1.5
> 2.00
> 2.50
SELECT * FROM GENERATE_SERIES(2147483646, 2147483647);
> 2147483646
> 2147483647
SELECT * FROM GENERATE_SERIES(9223372036854775806, 9223372036854775807, 5);
> 9223372036854775806
SELECT * FROM GENERATE_SERIES(3, 1);
SELECT * FROM GENERATE_SERIES(1, NULL);
SELECT * FROM GENERATE_SERIES(1, 3, 0);
!error 22023
SELECT * FROM GENERATE_SERIES(1::float8, 3);
!error 42804
SELECT g, ordinality FROM GENERATE_SERIES(7, 8) WITH ORDINALITY g;
> 7 | 1
> 8 | 2
SELECT n, i FROM GENERATE_SERIES(7, 8) WITH ORDINALITY AS g (n, i);
> 7 | 1
> 8 | 2
SELECT * FROM GENERATE_SERIES(TIMESTAMP '2024-01-31', '2024-04-01', '1 month');
> 2024-01-31 00:00:00
> 2024-02-29 00:00:00
> 2024-03-29 00:00:00
SELECT * FROM GENERATE_SERIES(DATE '2024-01-02', DATE '2024-01-01', INTERVAL '-1 day');
> 2024-01-02 00:00:00
> 2024-01-01 00:00:00
SELECT * FROM GENERATE_SERIES(DATE '2024-01-02', DATE '2024-01-01', INTERVAL '0 days');
!error 22023
SELECT g, likes FROM GENERATE_SERIES(1, (SELECT MAX(id) FROM post WHERE blog = 'a')) g LEFT JOIN post ON blog = 'a' AND id = g ORDER BY g;
> 1 | 2
> 2 | 0
> 3 | NULL
> 4 | 3
SELECT id, g FROM post, GENERATE_SERIES(1, likes) g WHERE blog = 'a' AND g > 1 ORDER BY id, g;
> 1 | 2
> 4 | 2
> 4 | 3
SELECT id, g FROM post LEFT JOIN LATERAL GENERATE_SERIES(2, likes) g ON TRUE WHERE blog = 'a' ORDER BY id, g;
> 1 | 2
> 2 | NULL
> 4 | 2
> 4 | 3
SELECT a, b FROM GENERATE_SERIES(1, 2) a CROSS JOIN GENERATE_SERIES(a, 2) b ORDER BY a, b;
> 1 | 1
> 1 | 2
> 2 | 2
SELECT id, (SELECT SUM(g) FROM GENERATE_SERIES(1, likes) g) FROM post WHERE blog = 'a' ORDER BY id;
> 1 | 3
> 2 | NULL
> 4 | 6
SELECT g FROM GENERATE_SERIES(1, 4) g WHERE NOT EXISTS (SELECT 1 FROM post WHERE blog = 'a' AND id = g);
> 3

# A series follows the session's clocks
!with timeZone=America/New_York
SELECT * FROM GENERATE_SERIES(DATE '2024-03-10', DATE '2024-03-11', INTERVAL '1 day');
> 2024-03-10 00:00:00-05
> 2024-03-11 00:00:00-04
SELECT * FROM GENERATE_SERIES(TIMESTAMPTZ '2024-03-10 01:00', '2024-03-10 04:00', '1 hour');
> 2024-03-10 01:00:00-05
> 2024-03-10 03:00:00-04
> 2024-03-10 04:00:00-04

# Series and UNNEST in the select list
SELECT GENERATE_SERIES(1, 3), UNNEST(ARRAY['a', 'b']) || '!';
> 1 | a!
> 2 | b!
> 3 | NULL
SELECT id, UNNEST(tags) FROM post WHERE blog = 'a' ORDER BY unnest DESC, id LIMIT 2;
> 1 | y
> 4 | y
SELECT p.*, GENERATE_SERIES(1, id) FROM (SELECT id FROM post WHERE blog = 'a' AND id < 3) p ORDER BY 1, 2;
> 1 | 1
> 2 | 1
> 2 | 2
SELECT DISTINCT UNNEST(ARRAY[1, 1]);
> 1
SELECT DISTINCT blog, UNNEST(ARRAY[1, 1]) FROM post WHERE blog = 'a' GROUP BY blog;
> a | 1
SELECT UNNEST(tags) AS tag, COUNT(*) FROM post WHERE blog = 'a' GROUP BY tag ORDER BY tag;
> x | 1
> y | 2
SELECT GENERATE_SERIES(1, 2), COUNT(*) FROM post WHERE blog = 'a' GROUP BY 1 ORDER BY 1;
> 1 | 3
> 2 | 3
SELECT GENERATE_SERIES(MIN(id), MAX(id), 3), COUNT(*) FROM post WHERE blog = 'a';
> 1 | 3
> 4 | 3
SELECT UNNEST(tags), COUNT(*) OVER () FROM post WHERE blog = 'a' AND id < 3 ORDER BY 1;
> x | 2
> y | 2
SELECT GENERATE_SERIES(1, GENERATE_SERIES(1, 2));
> 1
> 1
> 2
SELECT GENERATE_SERIES(2, (SELECT p.likes)), (SELECT p.id) FROM post p WHERE blog = 'a' ORDER BY 2, 1;
> 2 | 1
> 2 | 4
> 3 | 4
SELECT COUNT(*), COUNT(DISTINCT u) FROM (SELECT GENERATE_SERIES(1, 5), GEN_RANDOM_UUID() AS u) s;
> 5 | 5
SELECT COUNT(*) FROM (SELECT UNNEST(ARRAY[1, 2]) FROM post WHERE blog = 'a') s;
> 6
SELECT id FROM post WHERE blog = 'a' AND id IN (SELECT GENERATE_SERIES(2, 4)) ORDER BY id;
> 2
> 4
SELECT id FROM post WHERE blog = 'a' AND EXISTS (SELECT UNNEST(tags)) ORDER BY id;
> 1
> 4
SELECT id FROM post WHERE blog = 'a' AND 'x' IN (SELECT UNNEST(tags));
> 1
SELECT * FROM (SELECT UNNEST(tags) AS tag, id FROM post WHERE blog = 'a') t WHERE tag = 'y' ORDER BY id;
> y | 1
> y | 4
SELECT (SELECT GENERATE_SERIES(1, 2));
!error 21000
SELECT UNNEST(1);
!error 42804

# Where a call cannot return rows
SELECT 1 WHERE GENERATE_SERIES(1, 2) = 1;
!error 0A001
SELECT SUM(GENERATE_SERIES(1, 2));
!error 0A001
SELECT CASE WHEN TRUE THEN UNNEST(ARRAY[1]) END;
!error 0A001
SELECT COALESCE(UNNEST(ARRAY[1]), 2);
!error 0A001
DELETE FROM post WHERE blog = 'z' AND id = 1 RETURNING GENERATE_SERIES(1, 2);
!error 0A001

# A primary key fixes its table's other columns
SELECT id, title, COUNT(*) FROM post, GENERATE_SERIES(1, 2) WHERE blog = 'a' GROUP BY blog, id HAVING likes > 0 ORDER BY likes DESC;
> 4 | one | 2
> 1 | one | 2
SELECT p.id, UPPER(p.title), CARDINALITY(tags), SUM(g) FROM post p, GENERATE_SERIES(1, likes) g WHERE blog = 'a' GROUP BY 1, blog ORDER BY 1;
> 1 | ONE | 2 | 3
> 4 | ONE | 1 | 6
SELECT id, (SELECT p.likes + 1), SUM(likes) OVER (ORDER BY id) FROM post p WHERE blog = 'a' GROUP BY (blog, id) ORDER BY id;
> 1 | 3 | 2
> 2 | 1 | 2
> 4 | 4 | 5
SELECT title, n FROM (SELECT p.*, COUNT(*) AS n FROM post p WHERE blog = 'a' GROUP BY blog, id) s ORDER BY id;
> one | 1
> two | 1
> one | 1
SELECT title FROM post WHERE blog = 'a' GROUP BY id;
!error 42000
SELECT title FROM post WHERE blog = 'a' GROUP BY blog, ROLLUP (id);
!error 42000
SELECT title FROM post WHERE blog = 'a' AND id = 1 GROUP BY blog, id, ROLLUP (title) ORDER BY 1;
> one
> NULL
SELECT title FROM (SELECT * FROM post WHERE blog = 'a') p GROUP BY blog, id;
!error 42000
SELECT b.title FROM post a JOIN post b USING (blog) WHERE blog = 'a' GROUP BY a.blog, a.id;
!error 42000
SELECT title, COUNT(*) FROM post WHERE blog = 'a' GROUP BY ALL title ORDER BY 1;
> one | 2
> two | 1

# What PostgreSQL lacks: endless series, JDBC's forms and maps
SELECT * FROM GENERATE_SERIES(1, 9000000000000000000) LIMIT 1;
> 1
SELECT GENERATE_SERIES(id, 9000000000000000000) FROM post WHERE blog = 'a' AND id = 4 LIMIT 2;
> 4
> 5
SELECT g FROM GENERATE_SERIES(?, ?) g;
!bind int 2 | int 3
> 2
> 3
SELECT {fn GENERATE_SERIES(1, 2)};
!except postgres
!error 0A001 returns rows
UPDATE post SET likes = GENERATE_SERIES(1, 2) WHERE blog = 'a' AND id = 1;
!error 0A001 returns rows
SELECT COUNT(*) FROM (GENERATE_SERIES(DATE '2024-01-01', DATE '2024-01-02', '1 day') a CROSS JOIN TABLE(GENERATE_SERIES(1, 2)) b);
> 4
EXPLAIN SELECT GENERATE_SERIES(1, 9000000000000000000), g FROM GENERATE_SERIES(1, 9000000000000000000) g;
!shows GENERATE_SERIES
SELECT UNNEST(ARRAY[ROW(1, 'x')]) IS NULL;
> false
SELECT UNNEST(MAP['k', 1]);
!error 42804 FROM
INSERT INTO post (blog, id) SELECT 'b', GENERATE_SERIES(1, 3);
!count 3

# GROUP BY ALL
SELECT UPPER(title) AS title, 'k', SUM(likes) + 1, RANK() OVER (ORDER BY SUM(likes)) FROM post WHERE blog = 'a' GROUP BY ALL ORDER BY 1;
> ONE | k | 6 | 2
> TWO | k | 1 | 1
SELECT title, (SELECT 1), COUNT(*) FROM post WHERE blog = 'a' GROUP BY ALL ORDER BY 1 LIMIT 1;
> one | 1 | 2
SELECT COUNT(*) FROM post WHERE blog = 'z' GROUP BY ALL;
> 0
SELECT *, COUNT(*) FROM (SELECT title FROM post WHERE blog = 'a') GROUP BY ALL HAVING COUNT(*) > 1 LIMIT 5;
> one | 2
SELECT UNNEST(tags), COUNT(*) FROM post WHERE blog = 'a' GROUP BY ALL ORDER BY 1;
> x | 1
> y | 2
SELECT COUNT(*) FROM (VALUES (1), (2)) v ("all") GROUP BY ALL;
> 1
> 1
SELECT id + COUNT(*) FROM post WHERE blog = 'a' GROUP BY ALL;
!error 42000 grouped

# MEDIAN
SELECT MEDIAN(id), MEDIAN(likes) FILTER (WHERE likes > 0), MEDIAN(DISTINCT id / 4), MEDIAN(id * INTERVAL '1 hour') FROM post WHERE blog = 'a';
> 2 | 2.5 | 0.5 | 02:00:00
SELECT MEDIAN(id) FROM post WHERE blog = 'z';
> NULL
SELECT MEDIAN(likes) OVER (ORDER BY id), MEDIAN(likes) OVER (PARTITION BY title), MEDIAN(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM post WHERE blog = 'a' ORDER BY id;
> 2 | 2.5 | 1
> 1 | 0 | 1.5
> 2 | 2.5 | 3
SELECT MEDIAN(title) FROM post WHERE blog = 'a';
!error 42804 PERCENTILE_DISC

# DISTINCT ON takes a function that returns rows only as a key
SELECT DISTINCT ON (t) UNNEST(ARRAY[1, 2]) AS t, k FROM (VALUES (7), (8)) v (k) ORDER BY t, k;
> 1 | 7
> 2 | 7
SELECT DISTINCT ON (k) k, UNNEST(ARRAY[1, 2]) FROM (VALUES (7), (8)) v (k) ORDER BY k;
!error 0A001 must be a key

# A row for each part of JSON
SELECT JSONB_ARRAY_ELEMENTS('[1, "a", null]'), JSON_OBJECT_KEYS('{"b": 1, "a": 2}');
> 1 | b
> "a" | a
> null | NULL
SELECT value, ordinality FROM JSON_ARRAY_ELEMENTS_TEXT('["a", null]') WITH ORDINALITY;
> a | 1
> NULL | 2
SELECT f FROM JSONB_ARRAY_ELEMENTS('[{"a": [1, 2]}, {}]') e, LATERAL JSONB_ARRAY_ELEMENTS(e -> 'a') f;
> 1
> 2
SELECT JSONB_ARRAY_ELEMENTS('{}');
!error 22023 not an array
