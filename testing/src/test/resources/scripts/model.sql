# A column family is a table of keys, names and values
CREATE COLUMN FAMILY gear (KEY TEXT, NAME TEXT, VALUE TEXT);
CREATE COLUMN FAMILY IF NOT EXISTS gear (KEY INT, NAME INT, VALUE INT);
INSERT INTO gear (key, name, value) VALUES
  ('tent', 'weight', '2 kg'), ('tent', 'colour', 'green'), ('tent', 'poles', '3'),
  ('stove', 'weight', '400 g'), ('stove', 'fuel', 'gas'), ('rope', 'length', '60 m');
SELECT * FROM gear WHERE key = 'stove';
> stove | fuel | gas
> stove | weight | 400 g
CREATE COLUMN FAMILY broken (KEY TEXT, VALUE TEXT);
!error 42601 NAME SUPER

# Names sort by their type, within super columns that sort by theirs
CREATE COLUMN FAMILY splits (KEY TEXT, SUPER DATE, NAME INT, VALUE DOUBLE)
  WITH CLUSTERING ORDER BY (super_name DESC);
INSERT INTO splits (key, super_name, name, value) VALUES
  ('ida', '2024-05-01', 10, 4.5), ('ida', '2024-05-01', 9, 4.25), ('ida', '2024-05-08', -1, 5.5);
SELECT super_name, name, value FROM splits WHERE key = 'ida';
> 2024-05-08 | -1 | 5.5
> 2024-05-01 | 9 | 4.25
> 2024-05-01 | 10 | 4.5
DELETE FROM splits WHERE key = 'ida' AND super_name = '2024-05-01';
!count 2
DROP COLUMN FAMILY splits;

# PIVOT makes ordinary columns, and a key filter outside it reaches the store
SELECT key, weight, fuel FROM gear
  PIVOT (MAX(value) FOR name IN ('weight' AS weight, 'fuel' AS fuel))
  WHERE key IN ('tent', 'stove') ORDER BY key;
!plan PARTITIONS
> stove | 400 g | gas
> tent | 2 kg | NULL
SELECT colour FROM (SELECT * FROM gear PIVOT (MAX(value) FOR name IN ('colour' AS colour))) AS wide
  WHERE key = ?;
!bind text tent
!plan PARTITIONS
> green

# The words of these statements are still names
CREATE TABLE family (index INT PRIMARY KEY, super TEXT, custom TEXT);
INSERT INTO family (index, super, custom) VALUES (1, 'a', 'b');
SELECT super, family.custom index FROM family WHERE index = 1;
> a | b

# Time UUIDs bound a slice by time
CREATE TABLE alarm (site TEXT, id TIMEUUID, cause TEXT, PRIMARY KEY (site, id));
INSERT INTO alarm (site, id, cause) VALUES
  ('mill', 'a747c000-1dd2-11b2-8000-000000000001', 'early'),
  ('mill', MIN_TIMEUUID('2024-06-01 12:00:00'), 'first'),
  ('mill', MAX_TIMEUUID('2024-06-01 12:00:00'), 'last'),
  ('mill', MIN_TIMEUUID('2024-06-01 12:00:00.001'), 'next');
SELECT cause FROM alarm WHERE site = 'mill'
  AND id >= MIN_TIMEUUID('2024-06-01 12:00:00') AND id <= MAX_TIMEUUID('2024-06-01 12:00:00');
> first
> last
EXPLAIN ANALYZE SELECT cause FROM alarm WHERE site = 'mill' AND id > MAX_TIMEUUID(?);
!bind instant 2024-06-01T12:00:00Z
!shows slices: id > | rows read: 1,
SELECT cause FROM alarm WHERE site = 'mill' AND TO_TIMESTAMP(id) = TIMESTAMP '2024-06-01 12:00:00';
> first
> last
SELECT MIN_TIMEUUID('1970-01-01'), MAX_TIMEUUID('1970-01-01');
> 13814000-1dd2-11b2-8080-808080808080 | 1381670f-1dd2-11b2-7f7f-7f7f7f7f7f7f
SELECT TO_TIMESTAMP(?) = TIMESTAMP '1969-12-31 23:59:59.999';
!bind uuid 13813fff-1dd2-11b2-8000-000000000001
> true
SELECT MIN_TIMEUUID('1500-01-01');
!error 22008 1582

# New time UUIDs rise
INSERT INTO alarm (site, id, cause) VALUES
  ('dam', TIMEUUID(), 'c'), ('dam', TIMEUUID(), 'a'), ('dam', TIMEUUID(), 'd');
INSERT INTO alarm (site, id, cause) VALUES ('dam', TIMEUUID(), 'b');
SELECT cause FROM alarm WHERE site = 'dam' AND id > MIN_TIMEUUID(NOW() - INTERVAL '1 hour');
> c
> a
> d
> b
SELECT COUNT(DISTINCT TIMEUUID()) FROM alarm WHERE site = 'dam';
> 4

# A random UUID has no time
INSERT INTO alarm (site, id) VALUES ('weir', UUID());
!error 22018 TIMEUUID version
INSERT INTO alarm (site, id) VALUES ('weir', ?);
!bind uuid 7d444840-9dc0-41d1-b245-5ffdce74fad2
!error 22018 TIMEUUID version
SELECT TO_TIMESTAMP(UUID());
!error 22018 TIMEUUID version
SELECT cause FROM alarm WHERE site = 'weir';

# A token depends on the key's values and types
SELECT TOKEN(index), TOKEN(1) = TOKEN(index), TOKEN(1::bigint) FROM family WHERE index = 1;
> -4069959284402364209 | true | 6292367497774912474
SELECT TOKEN(1, 'a') = TOKEN(X'0004000000010000016100'), TOKEN(1, NULL);
> true | NULL
SELECT TOKEN(ARRAY[1]);
!error 42804 TOKEN

# A constant in TOKEN takes the type of the key that it is compared with
!with fullScan=allow
CREATE TABLE parcel (id BIGINT PRIMARY KEY);
INSERT INTO parcel VALUES (1), (2), (3), (4), (5);
SELECT id FROM parcel WHERE TOKEN(id) > TOKEN(3) ORDER BY TOKEN(id);
> 4
> 5
> 1
SELECT id FROM parcel WHERE TOKEN('5') <= TOKEN(id) ORDER BY id;
> 1
> 5
SELECT id FROM parcel WHERE TOKEN(id) BETWEEN TOKEN(3) AND TOKEN(2 + 2) ORDER BY id;
> 3
> 4
SELECT id FROM parcel WHERE TOKEN(id) > COALESCE(TOKEN(5), 0);
> 1
SELECT id FROM parcel WHERE TOKEN(id) = CASE WHEN id > 0 THEN TOKEN(3) END;
> 3
SELECT id FROM parcel WHERE (TOKEN(id), id) > (TOKEN(5), 5);
> 1
CREATE TABLE crate (weight SMALLINT, packed TIMESTAMP, PRIMARY KEY ((weight, packed)));
INSERT INTO crate VALUES (7, TIMESTAMP '2024-02-03 04:05:06'), (8, TIMESTAMP '2024-02-03 04:05:06');
SELECT weight FROM crate WHERE TOKEN(weight, packed) IN (TOKEN(7, TIMESTAMP '2024-02-03 04:05:06'), TOKEN(9, '2024-02-03'));
> 7
SELECT weight FROM crate WHERE TOKEN(weight, packed) > TOKEN(7);
!error 42000 TOKEN columns

# A cell shows when it was written and how long it has left
INSERT INTO gear (key, name, value) VALUES ('map', 'scale', 'kept') USING TIMESTAMP 50 AND TTL 900;
INSERT INTO gear (key, name, value) VALUES ('map', 'scale', 'lost') USING TIMESTAMP 49;
SELECT value, WRITETIME(value), TTL(value) BETWEEN 1 AND 900 FROM gear WHERE key = 'map';
> kept | 50 | true
