# Tables
CREATE TABLE tick (k INT, c INT, d INT, v INT, s INT STATIC, PRIMARY KEY (k, c, d));
INSERT INTO tick (k, c, d, v) VALUES
  (1, 1, 1, 10), (1, 1, 2, 20), (1, 2, 1, 30), (1, 3, 1, 40), (2, 5, 1, 50), (2, 6, 1, 60), (2, 7, 1, 70);
INSERT INTO tick (k, s) VALUES (3, 9);
CREATE TABLE newest (k INT, b INT, c INT, PRIMARY KEY ((k, b), c)) WITH CLUSTERING ORDER BY (c DESC);
INSERT INTO newest (k, b, c) VALUES (1, 1, 1), (1, 1, 2), (1, 1, 3), (1, 2, 4), (1, 2, 5), (2, 1, 6), (2, 1, 7);

# The values of a partition key, or of part of it, take a row from each partition
!with fullScan=allow
EXPLAIN ANALYZE SELECT k FROM tick GROUP BY k;
!shows kind=FULL_SCAN | rows read: 3,
EXPLAIN ANALYZE SELECT COUNT(DISTINCT k) FROM tick;
!shows rows read: 3,
EXPLAIN ANALYZE SELECT DISTINCT k FROM newest;
!shows rows read: 3,
SELECT COUNT(DISTINCT k), MAX(s) FROM tick;
> 3 | 9
SELECT COUNT(DISTINCT k), COUNT(*) FROM tick;
> 3 | 8

# DISTINCT ON takes a row from each partition, in either direction
!with fullScan=allow
SELECT DISTINCT ON (k) k, v FROM tick ORDER BY k, c DESC;
> 1 | 40
> 2 | 70
> 3 | NULL
EXPLAIN ANALYZE SELECT DISTINCT ON (k) k, v FROM tick ORDER BY k, c DESC;
!shows limit: 1 from each partition, reversed | rows read: 3,
SELECT DISTINCT ON (k) k, c, d FROM tick ORDER BY k, c DESC, d DESC;
> 1 | 3 | 1
> 2 | 7 | 1
> 3 | NULL | NULL
EXPLAIN ANALYZE SELECT DISTINCT ON (k) k, v FROM tick ORDER BY k, c, d;
!shows rows read: 3,
SELECT DISTINCT ON (k) k, c FROM newest ORDER BY k, c DESC;
> 1 | 5
> 2 | 7
EXPLAIN ANALYZE SELECT DISTINCT ON (k) k, c FROM newest ORDER BY k, c DESC;
!shows rows read: 3,

# A top N takes N rows from each partition
!with fullScan=allow
SELECT k, c, n FROM (SELECT k, c, ROW_NUMBER() OVER (PARTITION BY k ORDER BY c DESC) AS n FROM tick) WHERE n <= 2 ORDER BY k, n;
> 1 | 3 | 1
> 1 | 2 | 2
> 2 | 7 | 1
> 2 | 6 | 2
> 3 | NULL | 1
EXPLAIN ANALYZE SELECT * FROM (SELECT k, c, ROW_NUMBER() OVER (PARTITION BY k ORDER BY c DESC) AS n FROM tick) WHERE n < 3;
!shows rows read: 5,
EXPLAIN ANALYZE SELECT v FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d) <= ?;
!bind int 2
!shows rows read: 5,
EXPLAIN ANALYZE SELECT v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d) AS n FROM tick QUALIFY n = 1;
!shows rows read: 3,
EXPLAIN ANALYZE SELECT v FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d) BETWEEN 1 AND 2;
!shows rows read: 5,
SELECT v FROM tick QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c) <= 0;

# Other windows, orders and ranks see every row
SELECT v, COUNT(*) OVER (PARTITION BY k) FROM tick WHERE k = 1 QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d) = 1;
> 10 | 4
SELECT v FROM tick WHERE k = 1 QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d DESC) = 1;
> 20
SELECT v FROM tick WHERE k = 1 QUALIFY RANK() OVER (PARTITION BY k ORDER BY c) = 1 ORDER BY v;
> 10
> 20

# MIN and MAX take a row from the ends of each partition
!with fullScan=allow
SELECT k, MIN(c), MAX(c) FROM tick GROUP BY k ORDER BY k;
> 1 | 1 | 3
> 2 | 5 | 7
> 3 | NULL | NULL
EXPLAIN ANALYZE SELECT k, MIN(c), MAX(c) FROM tick GROUP BY k;
!shows limit: 1 from each partition, at both ends | rows read: 6,
SELECT MIN(c), MAX(c) FROM newest;
> 1 | 7
EXPLAIN ANALYZE SELECT MIN(c) FROM newest;
!shows rows read: 3,
EXPLAIN ANALYZE SELECT MAX(c) FROM newest;
!shows rows read: 3,
EXPLAIN ANALYZE SELECT MAX(c) FROM tick WHERE k = 1 AND c < 3;
!shows rows read: 1,
EXPLAIN ANALYZE SELECT MAX(d) FROM tick WHERE k = 1 AND c = 1;
!shows rows read: 1,
SELECT MAX(d) FROM tick WHERE k = 1;
> 2

# Only rows that meet the conditions count
SELECT MIN(c), MAX(c) FROM tick WHERE k IN (1, 2) AND v > 20 AND v < 70;
> 2 | 6
SELECT MAX(c) FROM tick WHERE k = 1 AND MOD(v, 30) = 0;
> 2
SELECT MAX(c) FILTER (WHERE v < 40) FROM tick WHERE k = 1;
> 2
EXPLAIN ANALYZE SELECT MIN(c), MAX(c) FROM tick WHERE k IN (1, 2) AND MOD(v, 30) = 0;
!shows rows read: 7,

# A scan stays a scan
SELECT MAX(c) FROM tick;
!error 54R01
SELECT DISTINCT ON (k) k, v FROM tick ORDER BY k, c LIMIT 1;
!error 54R01

# A transaction's own writes move the ends
!with fullScan=allow
BEGIN;
DELETE FROM tick WHERE k = 1 AND c = 3 AND d = 1;
INSERT INTO tick (k, c, d, v) VALUES (2, 0, 1, 0), (3, 4, 1, 0);
SELECT k, MIN(c), MAX(c) FROM tick GROUP BY k ORDER BY k;
> 1 | 1 | 2
> 2 | 0 | 7
> 3 | 4 | 4
SELECT DISTINCT ON (k) k, c FROM tick WHERE k IN (1, 2) ORDER BY k, c DESC;
> 1 | 2
> 2 | 7
ROLLBACK;

# Many short partitions each give their last row
!with fullScan=allow
INSERT INTO newest (k, b, c)
  WITH RECURSIVE n (i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < 1199) SELECT 9, i / 2, i FROM n;
SELECT COUNT(*), SUM(c) FROM (SELECT DISTINCT ON (k, b) k, c FROM newest ORDER BY k, b, c) WHERE k + 0 = 9;
> 600 | 359400
SELECT COUNT(*), SUM(low), SUM(high) FROM (SELECT MIN(c) AS low, MAX(c) AS high FROM newest GROUP BY k, b);
> 603 | 359411 | 360015
