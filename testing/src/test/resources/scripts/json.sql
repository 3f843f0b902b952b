# Tables
CREATE TYPE spot (town TEXT, "Zip" INT);
CREATE TYPE like_tuple (f1 INT, f2 TEXT);
CREATE TABLE every_type (k INT PRIMARY KEY, t TEXT, a ASCII, big BIGINT, vi VARINT, de DECIMAL, f FLOAT, x DOUBLE, bo BOOLEAN, b BLOB,
  ip INET, da DATE, ti TIME, ts TIMESTAMP, id UUID, du DURATION, "Odd" TINYINT);
CREATE TABLE parts (k INT PRIMARY KEY, l LIST<TIMESTAMP>, s SET<INT>, m MAP<INT, TEXT>, mm MAP<FROZEN<LIST<TEXT>>, BOOLEAN>,
  v VECTOR<FLOAT, 2>, pair TUPLE<INT, TEXT>, site spot, near FROZEN<like_tuple>);
CREATE TABLE ev (p INT, c INT, z INT STATIC, v INT, tag TEXT, PRIMARY KEY (p, c));

# Every type is read and written as Cassandra does
INSERT INTO every_type JSON $${"k": 1, "T": "a\"\n\u00e9", "a": "x", "big": "9007199254740993", "vi": 123456789012345678901234567890,
  "de": "0.000000010", "f": 1e10, "x": 2, "bo": true, "b": "0xCAFE", "ip": "::1", "da": "2024-02-03", "ti": "04:05:06.5", "ts": 1717243200000,
  "id": "7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47", "du": "90m", "\"Odd\"": -1}$$;
SELECT JSON * FROM every_type WHERE k = 1;
> {"k": 1, "\"Odd\"": -1, "a": "x", "b": "0xcafe", "big": 9007199254740993, "bo": true, "da": "2024-02-03", "de": 1.0E-8, "du": "1h30m", "f": 1.0E10, "id": "7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47", "ip": "0:0:0:0:0:0:0:1", "t": "a\"\né", "ti": "04:05:06.500000000", "ts": "2024-06-01 12:00:00.000Z", "vi": 123456789012345678901234567890, "x": 2.0}
INSERT INTO every_type (k, x, du) VALUES (2, NaN, 0s);
SELECT JSON x, du, t FROM every_type WHERE k = 2;
> {"x": null, "du": "", "t": null}
INSERT INTO parts JSON $${"k": 1, "l": ["2024-06-01 12:00:00.001Z", "5"], "s": "[2, 1]", "m": {"10": "a", "9": "b"}, "mm": {"[\"a\"]": false},
  "v": [0.1, 2], "pair": [1, null], "site": {"TOWN": "Oslo", "\"Zip\"": 150}, "near": {"f2": "a"}}$$;
SELECT JSON * FROM parts WHERE k = 1;
> {"k": 1, "l": ["2024-06-01 12:00:00.001Z", "1970-01-01 00:00:00.005Z"], "m": {"9": "b", "10": "a"}, "mm": {"[\"a\"]": false}, "near": {"f1": null, "f2": "a"}, "pair": [1, null], "s": [1, 2], "site": {"town": "Oslo", "\"Zip\"": 150}, "v": [0.1, 2.0]}
SELECT JSON site.town, m[9], toJson(s) AS j, collection_count(s), TTL(pair) FROM parts WHERE k = 1;
> {"site.town": "Oslo", "m[9]": "b", "j": "[1, 2]", "system.collection_count(s)": 2, "ttl(pair)": null}

# A column that the JSON leaves out is set to NULL, or kept with DEFAULT UNSET
INSERT INTO ev JSON '{"p": 1, "c": 1, "v": 1, "tag": "a", "z": 9}';
INSERT INTO ev JSON '{"p": 1, "c": 2, "v": 2, "tag": "b"}' DEFAULT UNSET USING TIMESTAMP 5;
INSERT INTO ev JSON ? DEFAULT UNSET;
!bind text {"c": 1, "p": 1, "v": null}
SELECT JSON * FROM ev WHERE p = 1 ORDER BY c DESC;
> {"p": 1, "c": 2, "z": 9, "tag": "b", "v": 2}
> {"p": 1, "c": 1, "z": 9, "tag": "a", "v": null}
SELECT JSON WRITETIME(v) FROM ev WHERE p = 1 AND c = 2;
> {"writetime(v)": 5}
INSERT INTO ev JSON ? DEFAULT NULL;
!bind text {"p": 1, "c": 1, "v": 3}
INSERT INTO ev JSON '{"p": 1, "c": 1, "v": 4}' IF NOT EXISTS;
!count 0
SELECT JSON z, tag, v FROM ev WHERE p = 1 LIMIT 1;
> {"z": null, "tag": null, "v": 3}
SELECT JSON COUNT(*), MAX(v) FROM ev WHERE p = 1;
> {"count": 2, "system.max(v)": 3}
SELECT JSON DISTINCT p FROM ev WHERE p = 1;
> {"p": 1}
SELECT JSON c, (c, v) AS pair FROM ev WHERE p IN (1, 2) PER PARTITION LIMIT 1;
> {"c": 1, "pair": [1, 3]}
CREATE TABLE span (offset INT PRIMARY KEY, end INT);
INSERT INTO span JSON '{"offset": 1, "end": 2}';
SELECT JSON offset, end FROM span WHERE offset = 1;
> {"offset": 1, "end": 2}

# JSON that does not fit is refused
INSERT INTO ev JSON '{"p": 2, "c": 1, "w": 1}';
!error 42703 w
INSERT INTO ev JSON '{"p": 2, "c": 1, "v": 1.5}';
!error 22018
INSERT INTO ev JSON '{"p": 2, "c": 1, "tag": 1}';
!error 42804
INSERT INTO ev JSON '{"c": 1}' DEFAULT UNSET;
!error 23502
INSERT INTO ev JSON '{"p": 2, "c": 1';
!error 22018 JSON
INSERT INTO ev JSON '[1]';
!error 22018 object
INSERT INTO ev (p, c) JSON '{"p": 2, "c": 1}';
!error 42000 list
INSERT INTO ev JSON ?;
!except postgres
!bind null
!error 42804
SELECT c FROM ev WHERE p = 2;

# fromJson takes the type of its column
INSERT INTO parts (k, s, site) VALUES (fromJson('2'), from_json('[3, 1]'), {town: fromJson('"Lund"')});
UPDATE parts SET l = fromJson(?) WHERE k = fromJson('2');
!bind text [0]
SELECT to_json(s), toJson(site), toJson(l), toJson(m) FROM parts WHERE k = 2;
> [1, 3] | {"town": "Lund", "\"Zip\"": null} | ["1970-01-01 00:00:00.000Z"] | null
toJson('::ffff:1.2.3.4'::inet) => '"1.2.3.4"'
(list<int>) fromJson('[1]') => [1]
fromJson('1') => error 42804 column

# A batch takes JSON
BEGIN BATCH INSERT INTO ev JSON '{"p": 3, "c": 1}'; INSERT INTO ev JSON ? DEFAULT UNSET; APPLY BATCH;
!bind text {"p": 3, "c": 2, "v": 7}
SELECT JSON c, v FROM ev WHERE p = 3;
> {"c": 1, "v": null}
> {"c": 2, "v": 7}
