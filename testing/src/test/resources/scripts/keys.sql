# Tables
CREATE TABLE sale (shop INT, seq INT, item TEXT, qty INT, PRIMARY KEY (shop, seq));
INSERT INTO sale (shop, seq, item, qty) VALUES
  (10, 1, 'tea', 5), (10, 2, 'jam', 7), (10, 3, 'tea', NULL), (11, 1, 'rye', 2), (12, 4, 'jam', 9);
CREATE TABLE meter (site TEXT, day DATE, kwh INT, PRIMARY KEY ((site, day)));
INSERT INTO meter (site, day, kwh) VALUES
  ('mill', '2019-12-30', 1), ('mill', '2020-01-01', 10), ('mill', '2020-01-04', 100),
  ('dock', '2020-01-01', 1000);
CREATE TABLE phrase (words TEXT PRIMARY KEY, id INT);
INSERT INTO phrase (words, id) VALUES ('o''clock', 1), ('a;b -- c', 2), ('Ωμέγα', 3), ('end', 4), ('?', 5);
CREATE TABLE alarm (rang TIMESTAMP PRIMARY KEY, id INT);
INSERT INTO alarm (rang, id) VALUES ('2021-11-07 01:15:00.042', 1);
CREATE TABLE device (id UUID PRIMARY KEY, label TEXT);
INSERT INTO device (id, label) VALUES ('3f2a8c10-77b1-4c5e-9d01-0a1b2c3d4e5f', 'pump');

# Equality, written either way round
SELECT item FROM sale WHERE shop = 10 AND seq = 2;
> jam
!plan PARTITIONS
SELECT item FROM sale WHERE 11 = shop;
> rye
!plan PARTITIONS
SELECT item FROM sale WHERE NOT (shop <> 11);
> rye
!plan PARTITIONS

# A parameter of any numeric class
SELECT item FROM sale WHERE shop = ?;
!bind int 11
> rye
!plan PARTITIONS
SELECT item FROM sale WHERE shop = ?;
!bind long 12
> jam
SELECT item FROM sale WHERE shop = ?;
!bind decimal 12.0
> jam

# A null key reads nothing
SELECT item FROM sale WHERE shop = ?;
!bind null
!plan EMPTY
SELECT item FROM sale WHERE shop = NULL;

# No key is null, except on Cassandra, where one of no bytes reads as null
SELECT item FROM sale WHERE shop IS NULL;
!except cassandra
SELECT item FROM sale WHERE shop IS NULL;
!only cassandra
!error 54R01

# Lists give each row once
SELECT qty FROM sale WHERE shop IN (12, NULL, 11, 12) ORDER BY qty;
> 2
> 9
!plan PARTITIONS
SELECT SUM(qty) FROM sale WHERE shop IN (?, ?, 11);
!bind int 11 | int 12
> 11
!plan PARTITIONS
SELECT COUNT(*) FROM sale WHERE shop IN (11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
  25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40);
> 2
!plan PARTITIONS

# OR of keys, and of keys with their own slices
SELECT COUNT(*) FROM sale WHERE shop = 10 OR shop = 11 OR shop = 12;
> 5
!plan PARTITIONS
SELECT shop, seq FROM sale WHERE (shop = 10 AND seq = 3) OR (shop = 12 AND seq > 1) ORDER BY shop;
> 10 | 3
> 12 | 4
!plan PARTITIONS
SELECT qty FROM sale WHERE (shop = 10 AND item = 'jam') OR (shop = 11 AND item = 'tea');
> 7
!plan PARTITIONS

# A range of up to 1,000 integers or dates
SELECT COUNT(*) FROM sale WHERE shop BETWEEN 11 AND 1010;
> 2
!plan PARTITIONS
SELECT COUNT(*) FROM sale WHERE shop BETWEEN 11 AND 1011;
!error 54R01
SELECT COUNT(*) FROM sale WHERE shop > 9.5 AND shop < 12;
> 4
!plan PARTITIONS
SELECT SUM(kwh) FROM meter WHERE site = 'mill' AND day >= ? AND day < ?;
!bind date 2019-12-30 | date 2020-01-04
> 11
!plan PARTITIONS

# Casts and expressions of constants
SELECT item FROM sale WHERE shop = CAST(? AS INT);
!bind text 11
> rye
!plan PARTITIONS
SELECT item FROM sale WHERE CAST(shop AS BIGINT) = 11;
> rye
!plan PARTITIONS
SELECT item FROM sale WHERE shop = 2 * 5 + ?;
!bind int 1
> rye
!plan PARTITIONS
SELECT kwh FROM meter WHERE site = LOWER('MI') || 'll' AND day = DATE '2020-01-03' + INTERVAL '1' DAY;
> 100
!plan PARTITIONS

# A constant that the key cannot hold matches nothing
SELECT item FROM sale WHERE shop = 10.5;
!plan EMPTY
SELECT item FROM sale WHERE shop = 4294967306;
!plan EMPTY
SELECT item FROM sale WHERE shop = ?;
!bind long 4294967306
SELECT item FROM sale WHERE shop = 10 AND shop = 11;

# Composite keys, by cross product and by tuple
SELECT SUM(kwh) FROM meter WHERE site IN ('mill', 'dock') AND day IN ('2020-01-01', '2020-01-04');
> 1110
!plan PARTITIONS
SELECT SUM(kwh) FROM meter
WHERE (site, day) IN (('dock', DATE '2020-01-01'), ('mill', DATE '2020-01-04'));
> 1100
!plan PARTITIONS
SELECT kwh FROM meter WHERE (site, day) = (?, ?);
!bind text mill | date 2020-01-01
> 10
!plan PARTITIONS

# Text keys are taken exactly
SELECT id FROM phrase WHERE words IN ('o''clock', 'a;b -- c', 'Ωμέγα', '?') ORDER BY id;
> 1
> 2
> 3
> 5
SELECT id FROM phrase WHERE words = 'end ';
SELECT id FROM phrase WHERE words = 'END';
SELECT id FROM phrase WHERE words = '';
SELECT id FROM phrase WHERE words IN ('', 'end');
> 4

# A timestamp or UUID key in each spelling
SELECT id FROM alarm WHERE rang = TIMESTAMP '2021-11-07 01:15:00.042';
> 1
!plan PARTITIONS
SELECT id FROM alarm WHERE rang = '2021-11-07 01:15:00.042';
> 1
SELECT id FROM alarm WHERE rang = ?;
!bind instant 2021-11-07T01:15:00.042Z
> 1
SELECT id FROM alarm WHERE rang = '2021-11-07 01:15:00';
SELECT label FROM device WHERE id = '3F2A8C10-77B1-4C5E-9D01-0A1B2C3D4E5F';
> pump
!plan PARTITIONS
SELECT label FROM device WHERE id = ?;
!bind uuid 3f2a8c10-77b1-4c5e-9d01-0a1b2c3d4e5f
> pump

# A key reaches the table through subqueries, groups and unions
SELECT sold FROM (SELECT shop, SUM(qty) AS sold FROM sale GROUP BY shop) AS totals WHERE shop = 10;
> 12
!plan PARTITIONS
WITH twice AS (SELECT shop, qty FROM sale UNION ALL SELECT shop, -qty FROM sale)
SELECT qty FROM twice WHERE shop = 11 ORDER BY qty;
> -2
> 2
!plan PARTITIONS PARTITIONS

# An optional key, when it is given
SELECT item FROM sale WHERE CAST(? AS INT) IS NULL OR shop = ?;
!bind int 11 | int 11
> rye
!plan PARTITIONS

# An absent partition still gives a total
SELECT COUNT(*), MAX(qty) FROM sale WHERE shop = 404 AND item = 'tea';
> 0 | NULL

# A cached plan keeps none of the first statement's literals
SELECT qty * 2, 'kg' FROM sale WHERE shop = 10 AND item = 'tea' LIMIT 1;
> 10 | kg
SELECT qty * 0.5, 'litres' FROM sale WHERE shop = 12 AND item = 'jam' LIMIT 1;
> 4.5 | litres
SELECT qty * 2, 'kg' FROM sale WHERE shop = 11 AND item = 'rye' LIMIT 1;
> 4 | kg
SELECT qty * 2, 'kg' FROM sale WHERE shop = 10 AND item = 'tea' LIMIT 0;
