# Tables
CREATE TABLE stop (route INT, seq INT, town TEXT, wait INT, PRIMARY KEY (route, seq));
INSERT INTO stop VALUES (1, 1, 'Ely', 1), (1, 2, 'Rye', 2), (1, 3, 'Ely', 3), (2, 1, 'Ely', 4), (2, 2, 'Ely', 5), (3, 1, 'Ely', 6);
CREATE INDEX ON stop (town);
CREATE TABLE pass (id INT, route INT, PRIMARY KEY (id, route));
INSERT INTO pass VALUES (7, 1), (7, 3), (8, 2);

# A statement may examine as many rows as maxReadRows, and each has its own count
!with maxReadRows=4
SELECT SUM(wait) FROM stop WHERE route IN (1, 3);
> 12
SELECT SUM(wait) FROM stop WHERE route IN (1, 3);
> 12
SELECT seq FROM stop WHERE route IN (1, 2) AND seq <= 2;
!rows 4
SELECT * FROM stop LIMIT 4;
!rows 4
SELECT SUM(wait) FROM pass JOIN stop USING (route) WHERE id = 8;
> 9
SELECT wait FROM stop WHERE route = 1 AND wait > 0 LIMIT 1;
> 1

# Every kind of read counts, whether or not its rows match or leave the store
!with maxReadRows=4
!with fullScan=allow
SELECT seq FROM stop WHERE route IN (1, 2);
!error 54R02 maxReadRows stop
SELECT seq FROM stop WHERE route IN (1, 2) AND seq > 0;
!error 54R02
SELECT seq FROM stop WHERE route IN (1, 2) AND wait < 0;
!error 54R02
SELECT COUNT(*) FROM stop WHERE route IN (1, 2);
!error 54R02
SELECT seq FROM stop WHERE town = 'Ely';
!error 54R02
SELECT * FROM stop LIMIT 5;
!error 54R02
SELECT /*+ FULL_SCAN */ MAX(wait) FROM stop;
!error 54R02
EXPLAIN ANALYZE SELECT seq FROM stop WHERE route IN (1, 2);
!error 54R02

# The reads of one statement add up
!with maxReadRows=4
SELECT seq FROM stop WHERE route = 1 UNION SELECT seq FROM stop WHERE route = 2;
!error 54R02
SELECT wait FROM pass JOIN stop USING (route) WHERE id = 7;
!error 54R02
SELECT (SELECT SUM(wait) FROM stop s WHERE s.route = p.route) FROM pass p WHERE id = 7;
!error 54R02
WITH RECURSIVE walk (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM walk, stop WHERE route = n - n + 3 AND n < 9)
SELECT MAX(n) FROM walk;
!error 54R02

# A write that would examine too many rows changes none
!with maxReadRows=4
UPDATE stop SET wait = 0 WHERE route IN (1, 2);
!error 54R02
UPDATE stop SET wait = wait + 1 WHERE route IN (1, 2);
!error 54R02
DELETE FROM stop WHERE route IN (1, 2);
!error 54R02
DELETE FROM stop WHERE route IN (1, 2) AND wait = 1;
!error 54R02
INSERT INTO pass SELECT 9, wait FROM stop WHERE route IN (1, 2);
!error 54R02
INSERT INTO pass VALUES (9, (SELECT MAX(wait) FROM stop WHERE route IN (1, 2)));
!error 54R02
SELECT SUM(wait) FROM stop WHERE route = 1;
> 6
SELECT route FROM pass WHERE id = 9;
UPDATE stop SET wait = wait + 1 WHERE route = 2;
!count 2
