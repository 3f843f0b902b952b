# Tables
CREATE TABLE pet (id INT PRIMARY KEY, name TEXT, n INT, tags SET<INT>, l LIST<INT>, m MAP<TEXT, INT>);
CREATE INDEX ON pet (name);
CREATE INDEX ON pet (n);
CREATE INDEX ON pet (tags);
CREATE TABLE line (k INT, c INT, total INT STATIC, v TEXT, n INT, PRIMARY KEY (k, c));
CREATE TABLE hits (k INT PRIMARY KEY, n COUNTER);
CREATE TABLE post (id INT PRIMARY KEY, author TEXT, title TEXT);
CREATE MATERIALIZED VIEW by_author AS SELECT * FROM post WHERE author IS NOT NULL AND id IS NOT NULL PRIMARY KEY (author, id);
!maywarn 01000
CREATE TYPE place (street TEXT, zip INT);
CREATE TABLE home (id INT PRIMARY KEY, p place);

# ROLLBACK undoes an insert, an update and a delete, and COMMIT applies them
INSERT INTO pet (id, name, n) VALUES (1, 'a', 1), (2, 'b', 2);
BEGIN;
INSERT INTO pet (id, name) VALUES (3, 'c');
UPDATE pet SET name = 'x', n = n + 10 WHERE id = 1;
!count 1
DELETE FROM pet WHERE id = 2;
!count 1
SELECT id, name, n FROM pet WHERE id IN (1, 2, 3) ORDER BY id;
> 1 | x | 11
> 3 | c | NULL
ROLLBACK;
SELECT id, name, n FROM pet WHERE id IN (1, 2, 3) ORDER BY id;
> 1 | a | 1
> 2 | b | 2
START TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE;
UPDATE pet SET n = n + 1 WHERE id = 1;
UPDATE pet SET n = n + 1 WHERE id = 1;
DELETE FROM pet WHERE id = 2;
INSERT INTO pet (id, n) VALUES (2, 20);
END;
SELECT id, name, n FROM pet WHERE id IN (1, 2, 3) ORDER BY id;
> 1 | a | 3
> 2 | NULL | 20

# Statements out of place answer as in PostgreSQL
COMMIT;
!warning 25P01
ABORT WORK;
!warning 25P01
SET TRANSACTION READ ONLY;
!warning 25P01
SAVEPOINT a;
!error 25P01 BEGIN
RELEASE a;
!error 25P01
ROLLBACK TO a;
!error 25P01
COMMIT AND CHAIN;
!error 25P01
BEGIN ISOLATION LEVEL SERIALIZABLE;
!error 0A001 SERIALIZABLE
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ;
!error 0A001 REPEATABLE
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED;
SHOW TRANSACTION ISOLATION LEVEL;
> read committed
SHOW transaction_isolation;
> read committed
BEGIN TRANSACTION;
BEGIN WORK;
!warning 25001
ROLLBACK TO SAVEPOINT missing;
!error 3B001 missing
COMMIT AND NO CHAIN;
COMMIT PREPARED 'x';
!error 0A001

# READ ONLY lasts as long as its transaction and those chained to it
BEGIN READ ONLY;
SELECT n FROM pet WHERE id = 1;
> 3
DELETE FROM pet WHERE id = 1;
!error 25006 transaction
SELECT n FROM pet WHERE id = 1 FOR UPDATE;
!error 25006
SET TRANSACTION READ WRITE;
!error 25001
COMMIT AND CHAIN;
DROP TABLE pet;
!error 25006
ROLLBACK;
UPDATE pet SET n = 4 WHERE id = 1;
!count 1

# Savepoints nest, and a name can be used again
BEGIN;
INSERT INTO line (k, c) VALUES (1, 1);
SAVEPOINT a;
INSERT INTO line (k, c) VALUES (1, 2);
SAVEPOINT b;
INSERT INTO line (k, c) VALUES (1, 3);
SAVEPOINT a;
INSERT INTO line (k, c) VALUES (1, 4);
ROLLBACK TO a;
RELEASE SAVEPOINT a;
SELECT COUNT(*) FROM line WHERE k = 1;
> 3
ROLLBACK WORK TO SAVEPOINT a;
RELEASE b;
!error 3B001
INSERT INTO line (k, c) VALUES (1, 5);
ROLLBACK TO a;
COMMIT;
SELECT c FROM line WHERE k = 1;
> 1

# A statement that fails is undone, and the transaction goes on
INSERT INTO line (k, c, n) VALUES (2, 1, 1), (2, 2, 0);
BEGIN;
INSERT INTO line (k, c, n) VALUES (2, 0, 5);
INSERT INTO line (k, c, n) SELECT 3, c, 10 / n FROM line WHERE k = 2;
!error 22012
UPDATE pet SET l[3] = 1 WHERE id = 1;
!error 22023 elements
INSERT INTO line (k, c) VALUES (3, 1) USING TIMESTAMP 5;
!error 0A001 TIMESTAMP
BEGIN BATCH DELETE FROM line USING TIMESTAMP 5 WHERE k = 2 APPLY BATCH;
!error 0A001 TIMESTAMP
COMMIT;
SELECT k, c FROM line WHERE k IN (2, 3) ORDER BY k, c;
> 2 | 0
> 2 | 1
> 2 | 2

# Slices, limits and aggregates count the held rows
!with fullScan=allow
INSERT INTO line (k, c, v, n) VALUES (4, 1, 'a', 10), (4, 2, 'b', 20), (4, 3, 'c', 30), (4, 4, 'd', 40), (5, 1, 'e', 1);
BEGIN;
DELETE FROM line WHERE k = 4 AND c <= 2;
!count 2
DELETE FROM line WHERE k = 4 AND c = 4;
INSERT INTO line (k, c, n) VALUES (4, 2, 2), (4, 4, 4), (4, 9, 9);
SELECT c, v FROM line WHERE k = 4 ORDER BY c LIMIT 2;
> 2 | NULL
> 3 | c
SELECT c FROM line WHERE k = 4 AND c < 9 ORDER BY c DESC LIMIT 2;
> 4
> 3
SELECT k, c FROM line WHERE k IN (4, 5) PER PARTITION LIMIT 1;
!rows 2
SELECT k, SUM(n), COUNT(v), MAX(n) FROM line WHERE k >= 4 GROUP BY k ORDER BY k;
> 4 | 45 | 1 | 30
> 5 | 1 | 1 | 1
COMMIT;
SELECT c, v, n FROM line WHERE k = 4;
> 2 | NULL | 2
> 3 | c | 30
> 4 | NULL | 4
> 9 | NULL | 9

# Static cells outlast their rows, and go with their partition
INSERT INTO line (k, c, total) VALUES (6, 1, 7), (6, 8, 7), (7, 1, 7);
BEGIN;
DELETE FROM line WHERE k = 6 AND c < 5;
DELETE FROM line WHERE k = 6 AND c >= 5;
SELECT c, total FROM line WHERE k = 6;
> NULL | 7
DELETE FROM line WHERE k = 7;
INSERT INTO line (k, c) VALUES (7, 2);
COMMIT;
BEGIN;
INSERT INTO line (k, c) VALUES (6, 3);
SELECT k, c, total FROM line WHERE k IN (6, 7) AND c > 1 ORDER BY k;
> 6 | 3 | 7
> 7 | 2 | NULL
UPDATE line SET total = total + 1 WHERE k = 6;
COMMIT;
SELECT c, total FROM line WHERE k = 6;
> 3 | 8

# Rows enter and leave an index
INSERT INTO pet (id, name, n, tags) VALUES (10, 'p', 110, {1}), (11, 'p', 111, {1}), (12, 'q', 112, {2}), (13, 'p', 113, {1});
BEGIN;
UPDATE pet SET name = 'q', n = 5, tags = tags - {1} WHERE id = 10;
UPDATE pet SET name = 'p', tags = tags + {1} WHERE id = 12;
UPDATE pet SET n = 150 WHERE id = 11;
DELETE FROM pet WHERE id = 13;
INSERT INTO pet (id, name, n) VALUES (14, 'p', 114);
SELECT id, n FROM pet WHERE name = 'p' ORDER BY id;
!plan INDEX
> 11 | 150
> 12 | 112
> 14 | 114
SELECT id FROM pet WHERE name = 'p' AND n + 0 > 140;
> 11
SELECT id FROM pet WHERE n BETWEEN 100 AND 120 ORDER BY id;
> 12
> 14
SELECT id FROM pet WHERE tags CONTAINS 1 ORDER BY id;
> 11
> 12
ROLLBACK;

# A materialized view shows the held writes to its table
INSERT INTO post (id, author, title) VALUES (1, 'ann', 'a'), (2, 'ann', 'b'), (3, 'bob', 'c'), (4, 'ann', 'd');
BEGIN;
UPDATE post SET author = 'ann' WHERE id = 3;
UPDATE post SET author = 'bob' WHERE id = 1;
UPDATE post SET title = 'x' WHERE id = 2;
INSERT INTO post (id, author) VALUES (0, 'ann');
SELECT id, title FROM by_author WHERE author = 'ann';
> 0 | NULL
> 2 | x
> 3 | c
> 4 | d
SELECT id FROM by_author WHERE author = 'ann' FOR UPDATE;
!error 0A001 by_author
ROLLBACK;

# Edits of elements are committed by their net effect
INSERT INTO pet (id, tags, l, m) VALUES (20, {1, 2}, [1, 2, 3], {'a': 1, 'b': 2});
INSERT INTO home (id, p) VALUES (1, {street: 'High', zip: 1});
BEGIN;
UPDATE pet SET tags = tags + {3, 4}, l = l + [4, 5], m['a'] = 9 WHERE id = 20;
UPDATE pet SET tags = tags - {1, 3}, l = [0] + l, m['a'] = 5 WHERE id = 20;
UPDATE pet SET tags = tags + {1}, l = l - [2, 5], m = m - {'b'} WHERE id = 20;
UPDATE pet SET l[3] = 30 WHERE id = 20;
UPDATE home SET p.zip = 2 WHERE id = 1;
INSERT INTO pet (id, tags, l) VALUES (21, {1}, [1]);
UPDATE pet SET tags = tags + {2}, l = [0] + l WHERE id = 21;
SELECT tags, l, m['a'], m['b'] FROM pet WHERE id IN (20, 21) ORDER BY id;
> [1,2,4] | [0,1,30,4] | 5 | NULL
> [1,2] | [0,1] | NULL | NULL
COMMIT;
SELECT tags, l, m['a'], m['b'] FROM pet WHERE id IN (20, 21) ORDER BY id;
> [1,2,4] | [0,1,30,4] | 5 | NULL
> [1,2] | [0,1] | NULL | NULL
SELECT h.p.street, h.p.zip FROM home h WHERE id = 1;
> High | 2

# Counters add up, beside other writes
UPDATE hits SET n = n + 5 WHERE k IN (1, 2);
BEGIN;
UPDATE hits SET n = n + 1 WHERE k = 1;
UPDATE hits SET n = n + 2 WHERE k IN (1, 3);
DELETE FROM hits WHERE k = 2;
UPDATE hits SET n = n + 1 WHERE k = 2;
!error 0A001 deleted
INSERT INTO pet (id) VALUES (30);
SELECT k, n FROM hits WHERE k IN (1, 2, 3) ORDER BY k;
> 1 | 8
> 3 | 2
COMMIT;
SELECT k, n FROM hits WHERE k IN (1, 2, 3) ORDER BY k;
> 1 | 8
> 3 | 2

# A time to live is shown, kept by an UPDATE, and committed
BEGIN;
INSERT INTO pet (id, name) VALUES (40, 'a') USING TTL 1000;
UPDATE pet SET name = 'b', n = 1 WHERE id = 40;
UPDATE pet USING TTL 5000 SET tags = tags + {1} WHERE id = 40;
SELECT TTL(name) BETWEEN 900 AND 1000, TTL(n) BETWEEN 900 AND 1000, WRITETIME(n) > 0 FROM pet WHERE id = 40;
> true | true | true
COMMIT;
SELECT TTL(name) BETWEEN 900 AND 1000, TTL(n) BETWEEN 900 AND 1000, WRITETIME(n) = WRITETIME(name) FROM pet WHERE id = 40;
> true | true | true

# A row that was deleted does not get its marker back
INSERT INTO line (k, c, v) VALUES (8, 1, 'a');
BEGIN;
DELETE FROM line WHERE k = 8 AND c = 1;
BEGIN BATCH UPDATE line SET n = 1 WHERE k = 8 AND c = 1 APPLY BATCH;
!only cassandra
!error 0A001 INSERT
BEGIN BATCH UPDATE line SET n = 1 WHERE k = 8 AND c = 1 APPLY BATCH;
!except cassandra
COMMIT;
SELECT v, n FROM line WHERE k = 8;
!except cassandra
> NULL | 1
UPDATE line SET n = NULL WHERE k = 8 AND c = 1;
SELECT c FROM line WHERE k = 8;

# Batches and conditions see the held writes, and a batch keeps its own rules
BEGIN;
INSERT INTO line (k, c, n) VALUES (9, 1, 1) IF NOT EXISTS;
!count 1
INSERT INTO line (k, c, n) VALUES (9, 1, 2) IF NOT EXISTS;
!count 0
BEGIN BATCH DELETE FROM line WHERE k = 9 AND c = 2; INSERT INTO line (k, c) VALUES (9, 2); INSERT INTO pet (id) VALUES (50); APPLY BATCH;
BEGIN BATCH UPDATE line SET total = 1 WHERE k = 9 IF total = NULL; UPDATE line SET n = 3 WHERE k = 9 AND c = 1 IF n = 1; APPLY BATCH;
!count 2
COMMIT;
SELECT c, total, n FROM line WHERE k = 9;
> 1 | 1 | 3

# Strict writes, ON CONFLICT and RETURNING go by the held rows
!with writes=strict
BEGIN;
INSERT INTO pet (id, n) VALUES (55, 1);
INSERT INTO pet (id) VALUES (56), (55);
!error 23505
INSERT INTO pet (id, n) VALUES (55, 5) ON CONFLICT (id) DO UPDATE SET n = pet.n + excluded.n RETURNING n;
> 6
DELETE FROM pet WHERE id = 50 RETURNING id;
> 50
INSERT INTO pet (id, n) VALUES (50, 7), (57, 8);
DELETE FROM pet WHERE id = 57;
!count 1
COMMIT;
SELECT id, n FROM pet WHERE id IN (50, 55, 56, 57) ORDER BY id;
> 50 | 7
> 55 | 6

# FOR UPDATE takes PostgreSQL's forms
SELECT n FROM pet WHERE id = 1 FOR UPDATE;
> 4
BEGIN;
SELECT p.n, x.n FROM pet p JOIN line x ON x.k = 9 WHERE p.id = 1 FOR UPDATE OF p NOWAIT FOR KEY SHARE OF x;
> 4 | 3
SELECT c FROM line WHERE k = 4 ORDER BY c DESC FOR NO KEY UPDATE LIMIT 1;
> 9
SELECT COUNT(*) FROM line WHERE k = 4 LIMIT 1 FOR SHARE;
> 4
SELECT COUNT(*) > 0 FROM (SELECT * FROM hits LIMIT 5) FOR READ ONLY;
> true
SELECT * FROM hits FOR UPDATE;
!error 54R01
SELECT n FROM pet WHERE id = 1 FOR UPDATE OF q;
!error 42P01 q
SELECT n FROM pet WHERE id = 1 FOR UPDATE SKIP LOCKED;
!error 0A001 SKIP
SELECT * FROM (SELECT n FROM pet WHERE id = 1 FOR UPDATE) x;
!error 0A001 subquery
COMMIT;

# DDL commits first, and the writes after it are held again
BEGIN;
INSERT INTO pet (id) VALUES (60);
SAVEPOINT a;
ALTER TABLE home ADD note TEXT;
!maywarn 01000
INSERT INTO pet (id) VALUES (61);
ROLLBACK TO a;
!error 3B001
ROLLBACK;
SELECT id FROM pet WHERE id IN (60, 61);
> 60

# Inserts at consistency ZERO are held too
!with consistency=ZERO
BEGIN;
INSERT INTO pet (id) VALUES (70);
SELECT id FROM pet WHERE id = 70;
> 70
ROLLBACK;
SELECT id FROM pet WHERE id = 70;
