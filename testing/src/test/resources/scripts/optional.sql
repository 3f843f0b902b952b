# Tables
CREATE TABLE bin (aisle TEXT, slot INT, label TEXT, PRIMARY KEY (aisle, slot));
CREATE INDEX ON bin (label);
CREATE TABLE stock (slot INT, site TEXT, units INT, PRIMARY KEY ((slot, site)));
CREATE TABLE host (address INET PRIMARY KEY);
INSERT INTO bin VALUES ('a', 1, 'nuts'), ('a', 2, NULL), ('a%', 3, 'bolts'), ('a\', 4, 'nuts'), ('b', 5, '5_mm');
INSERT INTO stock VALUES (1, 'north', 10), (1, 'south', 20), (2, 'north', 40), (5, 'north', 80);
INSERT INTO host VALUES ('::1');

# A key with a default of itself is named if the argument is given
SELECT slot FROM bin WHERE aisle = COALESCE(?, aisle);
!bind text b
!plan PARTITIONS
> 5
SELECT slot FROM bin WHERE aisle = COALESCE(?, aisle);
!bind null
!error 54R01
SELECT COUNT(*) FROM (SELECT slot FROM bin WHERE aisle = COALESCE(?, aisle) LIMIT 2);
!bind null
!plan PREVIEW
> 2
SELECT slot FROM bin WHERE aisle = LOWER(COALESCE(?, aisle));
!bind text B
!plan PARTITIONS
> 5
SELECT slot FROM bin WHERE aisle = 'b' AND 10 / COALESCE(CHAR_LENGTH(label), 0) = 2;
> 5
SELECT slot FROM bin WHERE IFNULL(?, aisle) = aisle;
!bind text b
> 5
SELECT slot FROM bin WHERE aisle = NVL(NULLIF(?, ''), aisle);
!bind text b
> 5
SELECT slot FROM bin WHERE aisle = COALESCE(?, ?, aisle);
!bind null | text b
> 5
SELECT units FROM stock WHERE slot = COALESCE(?, slot) AND site = COALESCE(?, site);
!bind long 1 | text south
> 20
SELECT slot FROM bin WHERE NOT (aisle <> COALESCE('b', aisle));
> 5
SELECT slot FROM bin WHERE aisle <> COALESCE(NULL, aisle);
!plan EMPTY

# So are a slice and an indexed value, and a column does not equal itself where it is null
EXPLAIN SELECT label FROM bin WHERE aisle = 'a' AND slot BETWEEN COALESCE(2, slot) AND COALESCE(NULL, slot);
!shows slices: slot >= 2
SELECT slot FROM bin WHERE label = COALESCE(?, label);
!bind text bolts
!plan INDEX
> 3
SELECT slot FROM bin WHERE aisle = 'a' AND label = COALESCE(?, label);
!bind null
> 1

# A CASE names the keys of the branch that its arguments pick
SELECT slot FROM bin WHERE aisle = CASE WHEN ? = 'all' THEN aisle ELSE ? END;
!bind text b | text b
> 5
SELECT slot FROM bin WHERE aisle = CASE WHEN ? = 'all' THEN aisle ELSE ? END;
!bind text all | text all
!error 54R01
SELECT slot FROM bin WHERE CASE ? WHEN 1 THEN aisle = 'b' WHEN 2 THEN label = 'bolts' ELSE TRUE END;
!bind int 2
!plan INDEX
> 3
SELECT slot FROM bin WHERE CASE ? WHEN 1 THEN aisle ELSE label END IN ('b', 'c');
!bind int 1
!plan PARTITIONS
> 5
SELECT slot FROM bin WHERE CASE WHEN 1 = 2 THEN aisle = 'b' END;
!plan EMPTY
SELECT slot FROM bin WHERE 1 = CASE WHEN ? = '' THEN 1 WHEN aisle = ? THEN 1 ELSE 0 END;
!bind text b | text b
!plan PARTITIONS
> 5

# A branch that no row takes is not evaluated
SELECT slot FROM bin WHERE aisle = 'b' AND slot = CASE WHEN 0 = 0 THEN slot ELSE 1 / 0 END;
> 5
SELECT slot FROM bin WHERE aisle = 'b' AND slot = CASE WHEN label = 'none' THEN 1 / 0 ELSE 5 END;
> 5

# A pattern without wildcards names a key
SELECT slot FROM bin WHERE aisle LIKE 'b';
!plan PARTITIONS
> 5
SELECT slot FROM bin WHERE aisle LIKE ?;
!bind text a\%
> 3
SELECT slot FROM bin WHERE aisle LIKE 'a\\';
> 4
SELECT slot FROM bin WHERE aisle LIKE 'a\' ESCAPE '';
> 4
SELECT slot FROM bin WHERE aisle LIKE 'a!%' ESCAPE '!' OR aisle LIKE 'b' ORDER BY 1;
> 3
> 5
SELECT slot FROM bin WHERE label LIKE '5\_mm';
!plan INDEX
> 5
SELECT slot FROM bin WHERE aisle LIKE ?;
!bind null
!plan EMPTY
SELECT slot FROM bin WHERE aisle LIKE 'a_';
!error 54R01
SELECT slot FROM bin WHERE aisle NOT LIKE 'b';
!error 54R01
SELECT slot FROM bin WHERE aisle ILIKE 'B';
!error 54R01
SELECT /*+ FULL_SCAN */ address FROM host WHERE address LIKE '::0001';
!warning 01R01

# They give the rest of a key that a join or a subquery looks up
SELECT units FROM bin JOIN stock USING (slot) WHERE aisle LIKE 'a' AND site = COALESCE(?, site);
!bind text south
!plan PARTITIONS LOOKUP
> 20
SELECT SUM(units) FROM bin JOIN stock USING (slot) WHERE aisle = 'a' AND site LIKE 'north';
> 50
SELECT (SELECT SUM(units) FROM stock s WHERE s.slot = b.slot AND site LIKE ?) FROM bin b WHERE aisle = 'a' ORDER BY 1;
!bind text north
!plan PARTITIONS LOOKUP
> 10
> 40
SELECT SUM(units) FROM stock s JOIN bin b ON s.slot = b.slot AND site = 'north' WHERE label LIKE 'nuts';
!plan INDEX LOOKUP
> 10
SELECT SUM(units) FROM bin b JOIN stock s ON CASE WHEN ? THEN s.slot = b.slot ELSE s.slot = b.slot + 3 END
WHERE aisle = 'a' AND site = 'north';
!bind null
!plan PARTITIONS LOOKUP
> 80
SELECT SUM(units) FROM bin JOIN stock USING (slot) WHERE aisle = 'a' AND site LIKE '%th';
!error 54R01 stock site

# Where they do not, the table is scanned once, and not for each key
!with scanTables=$keyspace.stock
!with maxScanRows=4
SELECT SUM(units) FROM UNNEST(ARRAY[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]) AS u (n)
JOIN stock ON slot = n WHERE site LIKE '%th';
> 150
SELECT (SELECT SUM(units) FROM stock s WHERE s.slot = b.slot AND site LIKE '%th') FROM bin b WHERE aisle = 'a' ORDER BY 1;
> 30
> 40
