# Tables
CREATE TYPE place (city TEXT, zip INT);
CREATE TABLE pet (id INT PRIMARY KEY, name TEXT, n INT);
CREATE TABLE bag (id INT PRIMARY KEY, s SET<INT>, l LIST<INT>, m MAP<TEXT, INT>, p place);
CREATE TABLE line (o INT, i INT, n INT, note TEXT STATIC, PRIMARY KEY (o, i));
CREATE TABLE hits (page TEXT PRIMARY KEY, n COUNTER);
CREATE TABLE odd (id INT PRIMARY KEY, returning INT, conflict INT, do INT);

# An INSERT returns its rows as they are stored
INSERT INTO pet VALUES (1, 'a', 1.6), (2, 'b', NULL) RETURNING *;
> 1 | a | 2
> 2 | b | NULL
INSERT INTO pet AS p (id, n) VALUES (1, 7), (3, 8) RETURNING p.name, n * 2 AS twice, 'x';
> a | 14 | x
> NULL | 16 | x
INSERT INTO pet (id, name) SELECT id + 10, name FROM pet WHERE id = 2 RETURNING id, UPPER(name);
> 12 | B
INSERT INTO pet (id) VALUES (3), (4) IF NOT EXISTS RETURNING id, name;
> 4 | NULL
INSERT INTO bag (id, s, l) VALUES (1, {3, 1, 3}, []) RETURNING s, l;
> [1,3] | NULL

# An UPDATE returns the new values, and a DELETE the old
UPDATE pet SET n = n + 1 WHERE id = 1 RETURNING id, name, n;
> 1 | a | 8
UPDATE pet p SET name = NULL, n = ? WHERE id = 2 RETURNING p.*, n + ?;
!bind int 5 | int 1
> 2 | NULL | 5 | 6
UPDATE pet SET n = 0 WHERE id = 99 RETURNING *;
!rows 0
DELETE FROM pet WHERE id = 2 RETURNING n, (SELECT name FROM pet o WHERE o.id = pet.n - 4);
> 5 | a
DELETE FROM pet WHERE id = 2 RETURNING *;
!rows 0

# Elements are returned with their edits
UPDATE bag SET s = s + {2}, s = s - {3}, l = l + [5, 6], m['a'] = 1, p.city = 'Oslo' WHERE id = 1 RETURNING s, l, m['a'], (p).city;
> [1,2] | [5,6] | 1 | Oslo
UPDATE bag SET l = ARRAY[4] || l, l[2] = 7 WHERE id = 1 RETURNING l;
> [4,5,7]
DELETE m['a'], l[0] FROM bag WHERE id = 1 RETURNING m, l;
> NULL | [5,7]
SELECT s, l, m FROM bag WHERE id = 1;
> [1,2] | [5,7] | NULL

# Static columns
INSERT INTO line VALUES (1, 1, 10, 'old');
INSERT INTO line (o, i, n) VALUES (1, 2, 20) RETURNING *;
> 1 | 2 | 20 | old
UPDATE line SET note = note || '!', n = n + 1 WHERE o = 1 RETURNING i, n, note;
> 1 | 11 | old!
> 2 | 21 | old!
DELETE FROM line WHERE o = 1 RETURNING i, note;
> 1 | old!
> 2 | old!

# A limit on rows cuts neither the write nor its result
INSERT INTO line (o, i) VALUES (2, 1), (2, 2), (2, 3) RETURNING i;
!except postgres
!maxrows 1
!rows 3
DELETE FROM line WHERE o = 2 RETURNING i;
!except postgres
!maxrows 2
!rows 3
SELECT COUNT(*) FROM line WHERE o = 2;
> 0

# A failure in RETURNING leaves nothing written
INSERT INTO pet (id, n) VALUES (50, 1), (51, 0) RETURNING 1 / n;
!error 22012
UPDATE pet SET n = 0 WHERE id = 1 RETURNING 1 / n;
!error 22012
SELECT id, n FROM pet WHERE id IN (1, 50, 51);
> 1 | 8

# Refusals
UPDATE pet SET n = 1 WHERE id = 1 RETURNING COUNT(*);
!error 42000 aggregate
UPDATE pet SET n = 1 WHERE id = 1 RETURNING nope;
!error 42703
UPDATE pet SET n = 1 WHERE id = 1 RETURNING WRITETIME(n);
!error 0A001 WRITETIME
UPDATE hits SET n = n + 1 WHERE page = 'a' RETURNING n;
!error 42000 counters
DELETE FROM pet RETURNING id;
!error 54R01

# Its words are still names
INSERT INTO odd (id, returning, conflict, do) VALUES (1, 2, 3, 4);
UPDATE odd SET returning = returning + 1, conflict = do WHERE id = 1 AND returning = 2;
!count 1
SELECT returning, conflict FROM odd WHERE id = 1;
> 3 | 4
