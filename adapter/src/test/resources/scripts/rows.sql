# Projection, filter, order and limit
SELECT name, pay * 2 FROM emp WHERE pay > 20;
> dee | 80
> fay | 120
SELECT x FROM (VALUES (1), (2.5), (NULL)) t(x);
> 1
> 2.5
> NULL
## Nulls sort high, and ties keep their order.
SELECT id FROM emp ORDER BY pay DESC;
> 5
> 6
> 4
> 2
> 3
> 1
SELECT id FROM emp ORDER BY dept NULLS FIRST, pay DESC NULLS LAST LIMIT 4 OFFSET 1;
> 2
> 3
> 1
> 4
SELECT id FROM emp LIMIT 2 OFFSET 3;
> 4
> 5
SELECT id FROM emp OFFSET 7 ROWS;
SELECT id FROM emp ORDER BY id LIMIT 9223372036854775807 OFFSET 5;
> 6

# Set operations
SELECT dept FROM emp UNION SELECT dept FROM dept ORDER BY 1;
> a
> b
> c
> NULL
SELECT 1 UNION ALL SELECT CAST(1 AS BIGINT) UNION ALL SELECT 1.5;
> 1
> 1
> 1.5
SELECT 1.0 UNION SELECT 1.00 UNION SELECT 1;
> 1.0
SELECT dept FROM emp INTERSECT SELECT dept FROM dept;
> a
> NULL
SELECT dept FROM emp INTERSECT ALL SELECT * FROM (VALUES ('a'), ('a'), ('b'), ('z'));
> a
> a
> b
SELECT dept FROM emp EXCEPT SELECT dept FROM dept;
> b
SELECT dept FROM emp EXCEPT ALL SELECT dept FROM dept;
> a
> a
> b
> b

# Collections
SELECT * FROM UNNEST(ARRAY['x', NULL, 'z']) WITH ORDINALITY;
> x | 1
> NULL | 2
> z | 3
SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['x']);
> 1 | x
> 2 | NULL
SELECT * FROM UNNEST(MAP['k', 1, 'l', 2]) WITH ORDINALITY;
> k | 1 | 1
> l | 2 | 2
SELECT * FROM UNNEST(ARRAY[ROW(1, 'x'), ROW(2, 'y')]);
> 1 | x
> 2 | y
SELECT * FROM UNNEST(CAST(NULL AS INT ARRAY));
SELECT * FROM UNNEST(MULTISET[7, 8]);
> 7
> 8

# Recursion
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t WHERE n < 100)
SELECT SUM(n) FROM t;
> 5050
WITH RECURSIVE t(n) AS (VALUES (0) UNION SELECT MOD(n + 1, 3) FROM t) SELECT n FROM t;
> 0
> 1
> 2
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t) SELECT n FROM t LIMIT 2;
> 1
> 2
WITH RECURSIVE t(id, path) AS (
  SELECT id, name FROM emp WHERE id = 1
  UNION ALL SELECT e.id, t.path || '/' || e.name FROM t JOIN emp e ON e.id = t.id * 2)
SELECT path FROM t;
> ann
> ann/bob
> ann/bob/dee
## Both uses run at once, since neither fits in the join's head start.
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t WHERE n < 1000)
SELECT COUNT(*), SUM(a.n) FROM t a JOIN t b ON a.n = b.n + 1;
> 999 | 500499
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 0.5 FROM t WHERE n < 3) SELECT n FROM t;
!error 42804

# Time windows
SELECT id, window_start, window_end
FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(seen), INTERVAL '10' MINUTE));
> 1 | 1969-12-31 23:50:00 | 1970-01-01 00:00:00
> 2 | 1970-01-01 00:00:00 | 1970-01-01 00:10:00
> 3 | 1970-01-01 00:00:00 | 1970-01-01 00:10:00
> 4 | 1970-01-01 00:10:00 | 1970-01-01 00:20:00
SELECT window_start, COUNT(*)
FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(seen), INTERVAL '10' MINUTE, INTERVAL '5' MINUTE))
GROUP BY window_start;
> 1969-12-31 23:55:00 | 3
> 1970-01-01 00:05:00 | 1
SELECT window_start, window_end
FROM TABLE(HOP(TABLE clicks, DESCRIPTOR(seen), INTERVAL '5' MINUTE, INTERVAL '10' MINUTE))
WHERE id = 4 ORDER BY 1;
> 1970-01-01 00:05:00 | 1970-01-01 00:15:00
> 1970-01-01 00:10:00 | 1970-01-01 00:20:00
SELECT id, window_start, window_end
FROM TABLE(SESSION(TABLE clicks, DESCRIPTOR(seen), DESCRIPTOR(visitor), INTERVAL '7' MINUTE))
ORDER BY id;
> 1 | 1969-12-31 23:59:00 | 1970-01-01 00:10:00
> 2 | 1970-01-01 00:00:00 | 1970-01-01 00:07:00
> 3 | 1969-12-31 23:59:00 | 1970-01-01 00:10:00
> 4 | 1970-01-01 00:10:00 | 1970-01-01 00:17:00
SELECT * FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(seen), INTERVAL '0' MINUTE));
!error 22023
SELECT * FROM emp MATCH_RECOGNIZE (ORDER BY id MEASURES up.id AS id PATTERN (up) DEFINE up AS up.pay > 0);
!error 0A001

# ORDER BY a name that several result columns have
SELECT id, id FROM (VALUES (2), (1)) AS t (id) ORDER BY id;
> 1 | 1
> 2 | 2
SELECT DISTINCT v, t.id, id FROM (VALUES (1, 9), (2, 8)) AS t (id, v) ORDER BY id DESC NULLS LAST;
> 8 | 2 | 2
> 9 | 1 | 1
SELECT *, id FROM (VALUES (9, 1), (8, 2)) AS t (v, id) ORDER BY id LIMIT 1;
> 9 | 1 | 1
SELECT DISTINCT ON (id) id, id FROM (VALUES (1), (1)) AS t (id) ORDER BY id;
> 1 | 1
SELECT id, v AS id FROM (VALUES (1, 2)) AS t (id, v) ORDER BY id;
!error 42000 ambiguous
