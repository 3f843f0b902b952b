# Tables
CREATE TYPE spot (town TEXT, zip INT);
CREATE TABLE kit (k INT PRIMARY KEY, s SET<TEXT>, l LIST<INT>, m MAP<TEXT, INT>, u spot, n INT, kept FROZEN<LIST<INT>>);
CREATE TABLE crew (k INT, c INT, tags SET<TEXT> STATIC, log LIST<INT> STATIC, own SET<INT>, PRIMARY KEY (k, c));
CREATE TABLE brief (k INT PRIMARY KEY, s SET<INT>, m MAP<INT, INT>, n INT) WITH default_time_to_live = 5000;

# CQL's forms need no row, and leave none behind
UPDATE kit SET s = s + ARRAY['b', 'a'] WHERE k = 1;
!count 1
UPDATE kit SET s += ARRAY['c', 'a'] WHERE k = 1;
UPDATE kit x SET s = x.s - ARRAY['b', 'z'] WHERE k IN (1, 2);
!count 2
SELECT k, s FROM kit WHERE k IN (1, 2);
> 1 | ["a","c"]
UPDATE kit SET s = s + ? WHERE k = ?;
!bind null | int 1
!count 1
UPDATE kit SET s = s + ARRAY[], l = l - ARRAY[] WHERE k = 1;
DELETE s['a'] FROM kit WHERE k = 1;
SELECT s FROM kit WHERE k = 1;
> ["c"]
UPDATE kit SET s -= ? WHERE k = 1;
!bind text ["c"]
!except postgres
UPDATE kit SET s -= ? WHERE k = 1;
!bind text {c}
SELECT k FROM kit WHERE k = 1;
EXPLAIN UPDATE kit SET s = s + ARRAY['a'] WHERE k = 1;
!shows Update $keyspace.kit, without reading these rows

# They take CQL's literals, also with parameters and functions inside
CREATE TABLE diary (k UUID PRIMARY KEY, s SET<TEXT>, l LIST<TIMEUUID>, m MAP<TIMESTAMP, FROZEN<spot>>);
UPDATE diary SET s += {'a', ?, 'c'}, l = [now()] + l, m[1717243200000] = {town: 'Oslo'} WHERE k = 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47;
!bind text b
UPDATE diary SET s -= {'a'}, s = s + {}, l = l + [], m = m - {}, m = m + {0: {zip: 1}, 1: {zip: 2}} WHERE k = 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47;
UPDATE diary SET m = m - {1}, s = s + {UPPER('d')} WHERE k = 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47;
SELECT s, CARDINALITY(l), CARDINALITY(m) FROM diary WHERE k = 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47;
> ["D","b","c"] | 1 | 2

# A write to the key 0.0 makes one row
CREATE TABLE level (k DOUBLE PRIMARY KEY, s SET<INT>);
UPDATE level SET s = s + {1} WHERE k = 0;
!count 1
SELECT k, s FROM level WHERE k = 0;
> 0 | [1]

# They mean the same without pushdown
!with pushdown=false
UPDATE kit SET s = s + ARRAY['a'] WHERE k = 20;
!count 1

# A map's entries
UPDATE kit SET m['a'] = 1, m[?] = ?, n = 7 WHERE k = 3;
!bind text b | int 2
UPDATE kit SET m = m + MAP['b', 20, 'c', 3, 'd', 4, 'e', 5] WHERE k = 3;
UPDATE kit SET m = m - ARRAY['a', 'z'], m['c'] = NULL WHERE k = 3;
SELECT m, n FROM kit WHERE k = 3;
> {"b":20,"d":4,"e":5} | 7
DELETE m['d'], n FROM kit WHERE k = 3;
SELECT m, n FROM kit WHERE k = 3;
> {"b":20,"e":5} | NULL
UPDATE kit SET m[?] = 1 WHERE k = 3;
!bind null
!error 22023 subscript NULL
UPDATE kit SET m['a'] = 'many' WHERE k = 3;
!error 22018 'm'

# A list grows at both ends, and loses elements by value
UPDATE kit SET l = l + ARRAY[3, 4, 3] WHERE k = 4;
UPDATE kit SET l = ARRAY[1, 2] + l WHERE k = 4;
UPDATE kit SET l = ARRAY[0] + l, l = l + ARRAY[5] WHERE k = 4;
SELECT l FROM kit WHERE k = 4;
> [0,1,2,3,4,3,5]
UPDATE kit SET l = l - ARRAY[3, 0] WHERE k = 4;
SELECT l FROM kit WHERE k = 4;
> [1,2,4,5]

# A position counts from 1 where PostgreSQL takes the statement, and otherwise from 0
INSERT INTO kit (k, l) VALUES (5, ARRAY[1, 2, 3, 4]);
UPDATE kit SET l[1] = 11, l[1] = 10 WHERE k IN (5, 6);
!count 1
UPDATE kit USING TTL 0 SET l[1] = 20 WHERE k = 5;
UPDATE kit SET l[2] = 30 WHERE k = 5 IF l[0] = 10;
!count 1
SELECT l FROM kit WHERE k = 5;
> [10,20,30,4]
DELETE l[0], l[3] FROM kit WHERE k = 5;
UPDATE kit SET l[2] = l[1] + 1 WHERE k = 5;
SELECT l FROM kit WHERE k = 5;
> [20,21]
UPDATE kit SET l[0] = 1 WHERE k = 5;
!error 22023 l[1]
UPDATE kit SET l[1] = NULL WHERE k = 5;
!error 22000 DELETE l[0]
UPDATE kit SET n = 1, l[3] = 1 WHERE k = 5;
!error 22023
SELECT l, n FROM kit WHERE k = 5;
> [20,21] | NULL

# A field is set in rows that exist, unless the statement is CQL's
UPDATE kit SET u.town = 'Oslo' WHERE k = 7;
!count 0
UPDATE kit USING TTL 0 SET u.town = 'Oslo' WHERE k = 7;
!count 1
UPDATE kit SET u.zip = 150 WHERE k = 7;
SELECT (u).town, (u).zip FROM kit WHERE k = 7;
> Oslo | 150
DELETE u.town FROM kit WHERE k = 7;
SELECT (u).town, (u).zip FROM kit WHERE k = 7;
> NULL | 150
DELETE u FROM kit WHERE k = 7;
SELECT k FROM kit WHERE k = 7;

# Concatenation adds elements to the rows that exist
INSERT INTO kit (k) VALUES (8);
UPDATE kit SET s = s || ARRAY['b'], l = l || ARRAY[2], m = m || MAP['a', 1] WHERE k IN (8, 9);
!count 1
UPDATE kit SET s = ARRAY['c', 'b'] || s, l = ARRAY[0] || ARRAY[1] || l || ARRAY[3] || ARRAY[4] WHERE k = 8;
UPDATE kit SET s = COALESCE(s, ARRAY[]) || ARRAY['a'], l = l || NULL, m = m || MAP['a', 2] WHERE k = 8;
SELECT s, l, m FROM kit WHERE k IN (8, 9);
> ["a","b","c"] | [0,1,2,3,4] | {"a":2}
EXPLAIN UPDATE kit SET s = COALESCE(s, ARRAY[]) || ARRAY['a'], l = ARRAY[1] || l WHERE k = 8;
!shows Update $keyspace.kit
UPDATE kit SET l = l || ARRAY[CARDINALITY(l)], kept = kept || ARRAY[1] WHERE k = 8;
SELECT l, kept FROM kit WHERE k = 8;
> [0,1,2,3,4,5] | [1]
UPDATE kit SET l = l || ARRAY[1, NULL] WHERE k = 8;
!error 22000 NULL

# Each element has its own timestamp
UPDATE kit USING TIMESTAMP 20 SET s = s + ARRAY['new'] WHERE k = 10;
UPDATE kit USING TIMESTAMP 10 SET s = s + ARRAY['old'] WHERE k = 10;
UPDATE kit USING TIMESTAMP 15 SET s = s - ARRAY['old', 'new'] WHERE k = 10;
SELECT s FROM kit WHERE k = 10;
> ["new"]
DELETE s FROM kit USING TIMESTAMP 19 WHERE k = 10;
UPDATE kit SET s = s + ARRAY['tie'], s = s - ARRAY['tie'] WHERE k = 10;
SELECT s FROM kit WHERE k = 10;
> ["new"]

# NULL spares the elements of its own timestamp, and DELETE does not
UPDATE kit USING TIMESTAMP 20 SET s = NULL WHERE k = 10;
SELECT s FROM kit WHERE k = 10;
> ["new"]
DELETE s FROM kit USING TIMESTAMP 20 WHERE k = 10;
SELECT COUNT(*) FROM kit WHERE k = 10;
> 0
INSERT INTO kit (k, s) VALUES (10, {'a'});
DELETE s FROM kit WHERE k = 10 IF s = {'a'};
!count 1
DELETE s FROM kit WHERE k = 10 IF s = NULL;
!count 1
SELECT k, s FROM kit WHERE k = 10;
> 10 | NULL

# CQL's forms take the statement's or the table's TTL, and concatenation keeps the expiry
INSERT INTO brief (k, s, n) VALUES (1, ARRAY[1], 1), (2, ARRAY[1], 1), (3, NULL, 1) USING TTL 1000;
UPDATE brief SET s = s + ARRAY[2], n = 2 WHERE k = 1;
UPDATE brief SET s = s || ARRAY[2] WHERE k IN (2, 3);
UPDATE brief USING TTL 3000 SET m[1] = 1 WHERE k = 2;
UPDATE brief SET m[1] = 1 WHERE k = 3 IF EXISTS;
SELECT k, (TTL(s) + 500) / 1000, (TTL(m) + 500) / 1000, (TTL(n) + 500) / 1000 FROM brief WHERE k IN (1, 2, 3) ORDER BY k;
> 1 | 5 | NULL | 5
> 2 | 1 | 3 | 1
> 3 | 1 | 5 | 1

# A collection whose elements expire apart lasts as long as its last
UPDATE brief SET s = s || ARRAY[3] WHERE k = 1;
UPDATE brief SET s = s - ARRAY[1, 2] WHERE k = 1;
SELECT s, (TTL(s) + 500) / 1000 FROM brief WHERE k = 1;
> [3] | 5
UPDATE brief USING TTL 2000 SET m[2] = 2 WHERE k = 2;
UPDATE brief SET m = m WHERE k = 2;
!error 0A001 USING TTL
UPDATE brief SET m = MAP[5, 5] WHERE k = 2;
SELECT m, (TTL(m) + 500) / 1000 FROM brief WHERE k = 2;
> {"5":5} | 3

# With IF, or with a stored value, the write is conditional
UPDATE kit SET s = s + ARRAY['a'] WHERE k = 11 IF EXISTS;
!count 0
INSERT INTO kit (k, n) VALUES (11, 1);
UPDATE kit SET s = s + ARRAY['a'], m['a'] = 1, l = l + ARRAY[1] WHERE k = 11 IF n = 1;
!count 1
UPDATE kit SET m['a'] = m['a'] + 1, n += 1 WHERE k IN (11, 12);
!count 1
DELETE s['a'] FROM kit WHERE k = 11 IF n = 1;
!count 0
DELETE l FROM kit WHERE k = 11 IF n = 2;
!count 1
SELECT s, l, m, n FROM kit WHERE k IN (11, 12);
> ["a"] | NULL | {"a":2} | 2

# A missing row meets the condition of CQL's statement as if it were all NULL
UPDATE kit SET s = s + ARRAY['a'], n = 1 WHERE k = 13 IF n = 0;
!count 0
UPDATE kit SET s = s + ARRAY['a'], n = 1 WHERE k = 13 IF n = NULL AND s = ARRAY[];
!count 1
UPDATE kit SET s = s + ARRAY['b'] WHERE k IN (13, 14) IF n != 5;
!count 1
UPDATE kit SET s = s + ARRAY['c'] WHERE k = 13 IF WRITETIME(n) > 0 AND k > 0;
!count 1
UPDATE kit SET s = s + ARRAY['d'] WHERE k = 13 IF TTL(n) = NULL;
!count 1
SELECT k, s FROM kit WHERE k IN (13, 14);
> 13 | ["a","b","c","d"]
UPDATE crew SET tags = tags + ARRAY['first'] WHERE k = 2 IF tags = NULL;
!count 1
UPDATE crew SET tags = tags + ARRAY['second'] WHERE k = 2 IF tags = NULL;
!count 0

# Static elements are written once, and without the whole key only rows that exist change
UPDATE crew SET tags = tags + ARRAY['a'], log = log + ARRAY[1] WHERE k = 1;
SELECT c, tags, log FROM crew WHERE k = 1;
> NULL | ["a"] | [1]
UPDATE crew SET own = own + ARRAY[1] WHERE k = 1;
!count 0
UPDATE crew SET log = log + ARRAY[2], own = own + ARRAY[1] WHERE k = 1 AND c IN (1, 2);
!count 2
UPDATE crew SET log = log + ARRAY[3], own = own + ARRAY[2] WHERE k = 1 AND c < 9;
!count 2
UPDATE crew SET log = log || ARRAY[4], own = own || ARRAY[c + 10] WHERE k = 1;
UPDATE crew SET log = log + ARRAY[5] WHERE k = 1 IF tags = ARRAY['a'];
DELETE tags['a'], log[0] FROM crew WHERE k = 1;
SELECT c, tags, log, own FROM crew WHERE k = 1;
> 1 | NULL | [2,3,4,5] | [1,2,11]
> 2 | NULL | [2,3,4,5] | [1,2,12]
UPDATE crew SET log = log - [2] WHERE k = 1 AND c = 1 IF own != NULL;
!count 1
SELECT DISTINCT log FROM crew WHERE k = 1;
> [3,4,5]
UPDATE crew SET own = own + ARRAY[1] WHERE c = 1;
!error 54R01

# A form that does not fit its column says what does
UPDATE kit SET kept = kept + ARRAY[1] WHERE k = 1;
!error 42000 frozen whole
UPDATE kit SET s = ARRAY['a'] + s WHERE k = 1;
!error 42000 {element}
UPDATE kit SET s['a'] = 'b' WHERE k = 1;
!error 42000 {element}
UPDATE kit SET l = kept + ARRAY[1] WHERE k = 1;
!error 42000 [element]
UPDATE kit SET m.a = 1 WHERE k = 1;
!error 42000 m[key]
UPDATE kit SET u['town'] = 'a' WHERE k = 1;
!error 42000 u.town
UPDATE kit SET u.land = 'a' WHERE k = 1;
!error 42703 land town
UPDATE kit SET m['a'] += 1 WHERE k = 1;
!error 42601 whole
UPDATE kit SET m = NULL, m['a'] = 1 WHERE k = 1;
!error 42701 twice
UPDATE kit SET n = 1 WHERE k = 1 IF NOT EXISTS;
!error 42601 INSERT
DELETE k FROM kit WHERE k = 1;
!error 42000 DELETE FROM

# After IF, a position counts from 0 whatever the statement changes
INSERT INTO kit (k, l) VALUES (90, [7, 8]);
UPDATE kit SET n = 1 WHERE k = 90 IF l[0] = 7;
!count 1
DELETE FROM kit WHERE k = 90 IF l[1] = 7;
!count 0
DELETE FROM kit WHERE k = 90 IF l[1] = 8;
!count 1
UPDATE kit SET n = 1 WHERE k = 90 IF n IN ?;
!except postgres
!bind int 1
!error 0A001 each
