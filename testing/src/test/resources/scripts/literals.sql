# Tables
CREATE TYPE spot (town TEXT, zip INT, "Since" TIMESTAMP, "end" UUID);
CREATE TABLE kit (k INT PRIMARY KEY, id UUID, b BLOB, t TEXT, x DOUBLE, f FLOAT, seen TIMESTAMP, d DURATION,
  s SET<TEXT>, l LIST<INT>, m MAP<TEXT, INT>, v VECTOR<FLOAT, 2>, pair TUPLE<INT, TEXT, INT>, one TUPLE<INT>,
  site FROZEN<spot>, loose spot, sites LIST<FROZEN<spot>>, deep MAP<TIMESTAMP, FROZEN<SET<INT>>>, ds LIST<DURATION>);
CREATE TABLE keyed (id UUID, at TIMESTAMP, n INT, PRIMARY KEY (id, at));
CREATE TYPE place (town TEXT, zip INT);
CREATE TABLE nested (site FROZEN<place>, tags FROZEN<SET<INT>>, n INT, PRIMARY KEY (site, tags));
CREATE TABLE odd (nan INT PRIMARY KEY, p1d INT, json INT);

# Constants without quotes
INSERT INTO kit (k, id, b, t, x, f) VALUES (1, 7C1E52AA-09d4-4b6f-9a31-0d5e8f2b6c47, 0XCafe, $$it's; -- $ $$, NaN, -Infinity);
SELECT id, b, t || '.', x, f FROM kit WHERE k = 1 AND b = 0xcafe AND x = NaN AND t = $$it's; -- $ $$;
> 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47 | 0xcafe | it's; -- $ . | NaN | -Infinity
11111111-1111-1111-1111-111111111111 => 11111111-1111-1111-1111-111111111111 :: UUID
1e234567-1111-1111-1111-111111111111 => 1e234567-1111-1111-1111-111111111111 :: UUID
0x => 0x :: BLOB
0xabc => error 22018
$$a'b$$ => 'a''b'
Infinity => Infinity :: DOUBLE
SELECT 1 // to the end of the line
  + 1;
!except postgres
> 2

# A column wins over a constant of its name
INSERT INTO odd (nan, p1d, json) VALUES (1, 2, 3);
SELECT json, NaN, P1D, P2D FROM odd WHERE nan = 1;
!except postgres
> 3 | 1 | 2 | 2d
SELECT json * 2 AS infinity FROM odd WHERE nan = 1 ORDER BY infinity;
> 6

# Milliseconds are a timestamp, also in a key
INSERT INTO keyed (id, at, n) VALUES (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa, 1717243200000, 1),
  (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa, 0, 2), (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa, '1717243200001', 3),
  (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa, '2011-02-03T04:05:00.000+0100', 4), (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa, '2011-02-03+0000', 5);
EXPLAIN SELECT at FROM keyed WHERE id = aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa AND at > -1 AND at <= 1717243200000;
!shows slices: at > TIMESTAMP
SELECT at FROM keyed WHERE id = aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa AND at > -1 AND at <= 1717243200000;
> 1970-01-01 00:00:00
> 2011-02-03 00:00:00
> 2011-02-03 03:05:00
> 2024-06-01 12:00:00
SELECT n FROM keyed WHERE id IN (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa) AND at IN (0, 1717243200001) ORDER BY n;
> 2
> 3
SELECT n FROM keyed WHERE id = aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa AND at IN (0, '2011-02-03') ORDER BY n;
> 2
> 5
SELECT n FROM keyed WHERE id = aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa AND at = ?;
!bind long 1717243200000
> 1
INSERT INTO kit (k, seen) VALUES (2, '20240601');
!error 22007
INSERT INTO kit (k, seen) VALUES (2, 1.5);
!error 42804

# Collections
INSERT INTO kit (k, s, l, m, v, deep) VALUES (2, {'b', 'a', 'b'}, [2, 1, 2], {'y': 2, 'x': -1}, [0.1, 2], {0: {2, 1}, '2024-02-03': {}});
SELECT s, l, m, v, deep, m['x'], s['a'], s['z'] FROM kit WHERE k = 2;
!except postgres
> ["a","b"] | [2,1,2] | {"x":-1,"y":2} | [0.1,2] | {"1970-01-01 00:00:00":[1,2],"2024-02-03 00:00:00":[]} | -1 | a | NULL
SELECT k FROM kit WHERE k = 2 AND s = {'b', 'a'} AND l = [2, 1, 2] AND m = {'x': -1, 'y': 2} AND v = [0.1, 2]
  AND deep = {0: {1, 2}, '2024-02-03': {}};
> 2
SELECT s = {'b', 'a'}, l = [1], m = {}, deep = {0: {1, 2}, '2024-02-03': {}} FROM kit WHERE k = 2;
> true | false | false | true
SELECT k FROM kit WHERE k = 2 AND deep CONTAINS {2, 1} AND deep CONTAINS KEY 0 AND deep[0] = {1, 2};
> 2
UPDATE kit SET s = {}, l = [], m = {} WHERE k = 2;
SELECT s, l, m FROM kit WHERE k = 2;
> NULL | NULL | NULL
INSERT INTO kit (k, s, l, m) VALUES (?, {?, 'a'}, [?, 1 + 1], {?: ?});
!bind int 3 | text z | int 7 | text key | long 8
SELECT s, l, m FROM kit WHERE k = 3;
> ["a","z"] | [7,2] | {"key":8}
{2, 1, 2} => [1,2]
SELECT 1 WHERE {2, 1, 2} = {1, 2};
> 1
[] => []
{'a': [1]} => {"a":[1]}
INSERT INTO kit (k, m) VALUES (4, {x: 1});
!error 42804 quotes
INSERT INTO kit (k, l) VALUES (4, [1, NULL]);
!error 22000
INSERT INTO kit (k, m) VALUES (4, {'a': 1, 'b'});
!error 42601
SELECT m['a'..'c'] FROM kit WHERE k = 2;
!error 42601 UNNEST
SELECT k FROM kit WHERE k = :k;
!error 42601 Parameters
SELECT k FROM kit WHERE k IN ();
SELECT k FROM kit WHERE k IN ?;
!bind int 3
> 3

# User types are written by field name, and tuples by position
INSERT INTO kit (k, site, loose, sites, pair, one) VALUES (5, {zip: 150, TOWN: 'Oslo', "Since": 0}, {end: aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa},
  [{town: 'Lund'}, {zip: 1 + 1}], (1, 'a'), (7));
SELECT site.zip, (site).town, kit.site."Since", loose."end", sites[2].zip, pair, pair.f2, one FROM kit WHERE k = 5 AND site.zip > 100;
> 150 | Oslo | 1970-01-01 00:00:00 | aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa | 2 | {"f1":1,"f2":"a","f3":null} | a | {"f1":7}
SELECT site.town, COUNT(*) FROM kit WHERE k = 5 AND pair = (1, 'a') GROUP BY site.town ORDER BY site.town;
> Oslo | 1
SELECT b.k FROM kit a JOIN kit b ON b.k = a.k AND b.site.zip = 150 WHERE a.k = 5;
> 5
SELECT k FROM kit WHERE k = 5 AND sites CONTAINS {town: 'Lund'};
> 5
UPDATE kit SET site = {town: ?, zip: ?} WHERE k = 5;
!bind text Bergen | null
SELECT site = {town: 'Bergen'}, site = {town: 'Oslo'} FROM kit WHERE k = 5;
> true | false
INSERT INTO nested (site, tags, n) VALUES ({town: 'Oslo', zip: 1}, {2, 1}, 1), ({town: 'Lund', zip: 2}, {}, 2);
SELECT n FROM nested WHERE site = {zip: 1, town: 'Oslo'} AND tags = {1, 2};
> 1
SELECT n FROM nested WHERE site IN ({town: 'Lund', zip: 2}, {town: 'Rome', zip: 3});
> 2
INSERT INTO kit (k, site) VALUES (6, {twon: 'Oslo'});
!error 42804 twon
INSERT INTO kit (k, site) VALUES (6, {zip: 1, zip: 2});
!error 42701
INSERT INTO kit (k, pair) VALUES (6, (1, 'a', 2, 3));
!error 42804

# Braces that start as JDBC's escapes do
{d: 1, t: 2, ts: 3, fn : 4, limit: 5, oj: 6, escape: 7} => {"d":1,"t":2,"ts":3,"fn":4,"limit":5,"oj":6,"escape":7}
!except postgres
{true, false} => [false,true]
{dddddddd-dddd-dddd-dddd-dddddddddddd} => ["dddddddd-dddd-dddd-dddd-dddddddddddd"]
{{d '2024-02-03'}, {d'2024-02-02'}} => ["2024-02-02","2024-02-03"]
{fn UCASE('a')} => 'A'

# A duration has one spelling
INSERT INTO kit (k, d, ds) VALUES (7, 90M, [14mo, 1w2d, -1001us, P1Y2M3DT4H5M6S, P2W, P0001-02-03T04:05:06, 0d, '1000ms']);
SELECT d, ds FROM kit WHERE k = 7;
!except postgres
> 1h30m | ["1y2mo","9d","-1ms1us","1y2mo3d4h5m6s","14d","1y2mo3d4h5m6s","0s","1s"]
SELECT k FROM kit WHERE k = 7 AND d = PT90M AND d = '5400s' AND d IN (1h, 90m) AND d > 10m AND d < 10h AND d = INTERVAL '90' MINUTE;
> 7
SELECT k FROM kit WHERE k = 7 AND ds CONTAINS 2w AND ds CONTAINS '1000ms';
> 7
UPDATE kit SET d = INTERVAL '1 day 2 hours' WHERE k = 7;
SELECT d, -d, TIMESTAMPTZ '2024-02-03' + d FROM kit WHERE k = 7;
!except postgres
> 1d2h | -1d2h | 2024-02-04 02:00:00
UPDATE kit SET d = 'soon' WHERE k = 7;
!error 22018 duration
UPDATE kit SET d = 1m1h WHERE k = 7;
!error 22018 largest
UPDATE kit SET d = 999999999y WHERE k = 7;
!error 22008
UPDATE kit SET d = INTERVAL '1 day -2 hours' WHERE k = 7;
!error 22018 sign

# Type hints
(int) 1 => 1 :: INT
(bigint) -1 => -1 :: BIGINT
(float) 1.1 => 1.1 :: FLOAT
(timestamp) 0 => 1970-01-01 00:00:00
(time) 3600000000000 => 01:00:00
(date) 2147483649 => 1970-01-02
(date) 20240203 => error 42804 quotes
(set<int>) {2, 1} => [1,2]
(tuple<int, text>) (1, 'a') => {"f1":1,"f2":"a"}
(tinyint) 300 => error 22003
(nothing) 1 => error 42804
INSERT INTO kit (k, t, site) VALUES ((int) ?, (text) 'a', (frozen<spot>) {zip: 8});
!except postgres
!bind int 8
SELECT t, site.zip, (k) - 1 FROM kit WHERE k = (int) 8;
!except postgres
> a | 8 | 7

# Durations are ordered by length
CREATE TABLE stays (k INT, c INT, d DURATION, PRIMARY KEY (k, c));
INSERT INTO stays (k, c, d) VALUES (1, 1, 10h), (1, 2, 2h), (1, 3, 24h), (1, 4, 1d), (1, 5, -5m), (1, 6, -1h), (1, 7, NULL);
SELECT d FROM stays WHERE k = 1 ORDER BY d;
!except postgres
> -1h
> -5m
> 2h
> 10h
> 1d
> 24h
> NULL
SELECT MIN(d), MAX(d), COUNT(DISTINCT d) FROM stays WHERE k = 1 AND c < 3;
!except postgres
> 2h | 10h | 2
SELECT GREATEST(d, 3h), LEAST(d, 3h), [d] < [3h], d > ALL (SELECT d FROM stays WHERE k = 1 AND c = 2) FROM stays WHERE k = 1 AND c = 1;
!except postgres
> 10h | 3h | false | true
SELECT c, RANK() OVER (ORDER BY d) FROM stays WHERE k = 1 AND c < 3 ORDER BY c;
> 1 | 2
> 2 | 1

# A number that is written straight to a column keeps its digits and its sign
CREATE TABLE exact (k INT PRIMARY KEY, d DECIMAL, v VARINT, b BIGINT, x DOUBLE, f FLOAT, ds LIST<DECIMAL>, m MAP<INT, DOUBLE>);
INSERT INTO exact (k, d, v, b, x, f, ds, m)
  VALUES (1, 1.2345678901234567890123e5, -1.2345678901234567890123E22, 9.007199254740993e15, -0.0, -0.00, [1.50e1, 1.0000000000000000001e0], {1: -0.0});
SELECT d, v, b, x, f, ds[1], ds[2], m[1] FROM exact WHERE k = 1 AND d = 1.2345678901234567890123e5;
> 123456.78901234567890123 | -12345678901234567890123 | 9007199254740993 | -0 | -0 | 15.0 | 1.0000000000000000001 | -0
UPDATE exact SET d = -0.00, v = 1.0000000000000000001e19, x = 1e-3 WHERE k = 1 IF EXISTS;
BEGIN BATCH UPDATE exact SET m[2] = -0.0, ds = ds + [2.0000000000000000001e0] WHERE k = 1
  INSERT INTO exact (k, d) VALUES (2, 1.0E-7); APPLY BATCH;
INSERT INTO exact (k, d) VALUES (3, 0E-8) IF NOT EXISTS;
SELECT d, v, x, m[2], ds[3] FROM exact WHERE k IN (1, 2, 3) ORDER BY k;
> 0.00 | 10000000000000000001 | 0.001 | -0 | 2.0000000000000000001
> 0.00000010 | NULL | NULL | NULL | NULL
> 0.00000000 | NULL | NULL | NULL | NULL

# A row with a NULL field names a key
CREATE TABLE partial (k FROZEN<place>, c TUPLE<INT, TEXT>, n INT, s SET<INT>, PRIMARY KEY (k, c));
INSERT INTO partial (k, c, n) VALUES ({town: 'Oslo'}, (1, NULL), 1), ({town: 'Oslo'}, (1, 'a'), 2),
  ({town: 'Oslo'}, (NULL, 'a'), 3), ({town: 'Oslo', zip: 1}, (1, NULL), 4), ({zip: 1}, (1, NULL), 5);
SELECT n FROM partial WHERE k = {town: 'Oslo'} ORDER BY c;
!plan PARTITIONS
> 2
> 1
> 3
SELECT n FROM partial WHERE k IN ({town: 'Oslo'}, {zip: 1}) AND c = (1, NULL) ORDER BY n;
> 1
> 5
UPDATE partial SET s = s + {7} WHERE k = {town: 'Oslo'} AND c = (1, NULL);
BEGIN BATCH DELETE FROM partial WHERE k = {town: 'Oslo', zip: NULL} AND c = (NULL, 'a'); APPLY BATCH;
SELECT n, s FROM partial WHERE k = {town: 'Oslo'} AND c <> (1, 'a');
> 1 | [7]
CREATE TABLE paired (k TUPLE<INT, INT> PRIMARY KEY, n INT);
INSERT INTO paired (k, n) VALUES ((NULL, 1), 1), ((1, NULL), 2);
SELECT n FROM paired WHERE k = (NULL, 1);
> 1
SELECT n FROM paired WHERE k = (1, NULL);
!error 54R01
SELECT n FROM paired WHERE k = (1, NULL) ALLOW FILTERING;
!warning 01R01
> 2

# Dollar quotes with a tag
SELECT $a$$a$ = '', $q$it's $$ or $Q$$q$, 1 AS a$b$c;
> true | it's $$ or $Q$ | 1
