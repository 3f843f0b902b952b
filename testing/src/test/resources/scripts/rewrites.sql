# Summaries with a grace period answer other queries
CREATE TABLE visit (site TEXT, at TIMESTAMP, id INT, page TEXT, ms INT, PRIMARY KEY (site, at, id));
CREATE TABLE site (name TEXT PRIMARY KEY, owner TEXT) WITH scannable = true;
SET TIME ZONE 'Europe/Oslo';
INSERT INTO site VALUES ('a', 'ann'), ('b', 'ann'), ('c', 'cy');
INSERT INTO visit VALUES ('a', '2024-01-31 23:30', 1, '/', 10), ('a', '2024-02-01 00:30', 2, '/', 25),
  ('a', '2024-02-01 09:00', 3, '/buy', NULL), ('b', '2024-02-02 09:00', 4, '/', 100);
CREATE MATERIALIZED VIEW daily GRACE PERIOD INTERVAL '1 hour' AS
  SELECT /*+ FULL_SCAN */ site, page, DATE_TRUNC('day', at) AS day, COUNT(*) AS n, SUM(ms) AS total,
    COUNT(ms) AS timed, COUNT(*) FILTER (WHERE ms < 20) AS quick FROM visit GROUP BY 1, 2, 3;
!warning 01R01
SELECT COUNT(*), AVG(ms), COUNT(DISTINCT page), COUNT(*) FILTER (WHERE ms < 20) FROM visit;
!warning 01R03
!plan FULL_SCAN
> 4 | 45 | 2 | 1
EXPLAIN SELECT COUNT(*) FROM visit;
!shows Answered from the summary | daily
## The same shape with another literal is another question.
SELECT COUNT(*), AVG(ms), COUNT(DISTINCT page), COUNT(*) FILTER (WHERE ms < 21) FROM visit;
!error 54R01
SELECT EXTRACT(month FROM at), COUNT(*) FROM visit WHERE page = '/' GROUP BY 1 ORDER BY 1;
!warning 01R03
> 1 | 1
> 2 | 2
SELECT COUNT(*) FROM visit WHERE at >= '2024-02-01';
!warning 01R03
> 3
SELECT COUNT(*) FROM visit WHERE at >= '2024-02-01 00:15';
!error 54R01
SELECT owner, COUNT(ms) FROM site LEFT JOIN visit ON site = name GROUP BY 1 ORDER BY 1;
!warning 01R03
> ann | 3
> cy | 0
SELECT name FROM site WHERE (SELECT SUM(ms) FROM visit WHERE site = name) > (SELECT AVG(ms) FROM visit);
!warning 01R03
> b
SELECT TO_CHAR(at, 'YYYY-MM'), COUNT(*) FROM visit GROUP BY 1 ORDER BY 1;
!warning 01R03
> 2024-01 | 1
> 2024-02 | 3
SELECT TO_CHAR(at, 'DD HH24'), COUNT(*) FROM visit GROUP BY 1;
!error 54R01
SELECT DATE_TRUNC('month', at::timestamp)::date, COUNT(*) FROM visit GROUP BY 1 ORDER BY 1;
!warning 01R03
> 2024-01-01 | 1
> 2024-02-01 | 3
## Groups stand for rows only where repeats do not matter.
SELECT name FROM site WHERE name NOT IN (SELECT site FROM visit);
!warning 01R03
> c
SELECT name FROM site EXCEPT SELECT site FROM visit;
!warning 01R03
> c
SELECT name FROM site EXCEPT ALL SELECT site FROM visit;
!error 54R01
## The answer is as old as the summary, unless the query asks to scan.
INSERT INTO visit VALUES ('c', '2024-02-03', 5, '/', 1);
SELECT COUNT(*) FROM visit;
!warning 01R03
> 4
SELECT /*+ FULL_SCAN */ COUNT(*) FROM visit;
!warning 01R01
> 5
## Rows are never written from a summary that the statement does not name.
INSERT INTO site SELECT 'all', COUNT(*)::text FROM visit;
!error 54R01
BEGIN;
INSERT INTO site VALUES ('d', 'di');
SELECT COUNT(*) FROM visit;
!warning 01R03
> 4
INSERT INTO visit VALUES ('d', '2024-02-03', 6, '/', 1);
SELECT COUNT(*) FROM visit;
!error 54R01
ROLLBACK;
SET TIME ZONE 'UTC';
SELECT COUNT(*) FROM visit;
!error 54R01 Europe/Oslo
SET TIME ZONE 'Europe/Oslo';
## A copy has neither the write times of the table's cells, nor a query's names for a row's fields.
CREATE MATERIALIZED VIEW whole GRACE PERIOD INTERVAL '1 hour' AS SELECT /*+ FULL_SCAN */ * FROM visit;
!warning 01R01
SELECT id FROM visit WHERE ms = 100;
!warning 01R03
> 4
SELECT WRITETIME(ms) FROM visit WHERE ms = 100;
!error 54R01
DROP MATERIALIZED VIEW whole;
CREATE MATERIALIZED VIEW documents GRACE PERIOD INTERVAL '1 hour' AS
  SELECT /*+ FULL_SCAN */ MAX(TO_JSON(v)::text) AS last FROM (SELECT id AS a FROM visit) v;
!warning 01R01
SELECT MAX(TO_JSON(v)::text) FROM (SELECT id AS b FROM visit) v;
!error 54R01
TRUNCATE visit;
SELECT COUNT(*) FROM visit;
!error 54R01 refreshed
CREATE MATERIALIZED VIEW recent GRACE PERIOD INTERVAL '1 hour' AS
  SELECT /*+ FULL_SCAN */ COUNT(*) FROM visit WHERE at > NOW() - INTERVAL '1 day';
!error 0A001 NOW
CREATE MATERIALIZED VIEW recent GRACE PERIOD INTERVAL '1 hour' AS
  SELECT name FROM site WHERE name IN (SELECT site FROM visit WHERE site = 'a' AND at > NOW());
!error 0A001 NOW
