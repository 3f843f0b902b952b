# Tables
CREATE TABLE port (code TEXT PRIMARY KEY, coast TEXT, depth INT, busy BOOLEAN);
CREATE TABLE coast (name TEXT PRIMARY KEY, sea TEXT);
CREATE TABLE pilot (port TEXT PRIMARY KEY, name TEXT);
CREATE TABLE trip (port TEXT, seq INT, tons INT, bound TEXT, PRIMARY KEY (port, seq));
CREATE INDEX ON trip (bound);
CREATE TABLE tide (port TEXT, day INT, hour INT, PRIMARY KEY ((port, day), hour));
CREATE TABLE home (id INT PRIMARY KEY, port TEXT);
CREATE TABLE total (port TEXT PRIMARY KEY, tons INT);
INSERT INTO port VALUES ('BGO', 'west', 9, TRUE), ('OSL', 'east', 11, TRUE), ('TRD', 'west', 7, FALSE);
INSERT INTO coast VALUES ('west', 'North'), ('east', 'Skagerrak');
INSERT INTO pilot VALUES ('BGO', 'Ada'), ('OSL', 'Bo');
INSERT INTO trip VALUES ('BGO', 1, 10, 'OSL'), ('BGO', 2, 20, 'TRD'), ('OSL', 1, 40, 'BGO'), ('TRD', 1, 80, 'BGO');
INSERT INTO tide VALUES ('BGO', 1, 6), ('BGO', 2, 7), ('OSL', 1, 8);
INSERT INTO home VALUES (1, 'BGO');

# A lookup of whole partitions for every row of a scanned table is a scan, in any kind of join
!with scanTables=$keyspace.port
SELECT SUM(tons) FROM trip JOIN port ON code = port;
!plan FULL_SCAN FULL_SCAN
!error 54R01 $keyspace.trip every $keyspace.port
EXPLAIN SELECT SUM(tons) FROM trip JOIN port ON code = port;
!shows Lookup join | for every row of: $keyspace.port
SELECT SUM(tons) FROM port LEFT JOIN trip ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip RIGHT JOIN port ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM port LEFT JOIN trip ON code = port AND coast = 'east';
!error 54R01 trip
SELECT SUM(tons) FROM trip, port WHERE code = port AND tons > 30;
!error 54R01 trip
SELECT SUM(hour) FROM tide JOIN port ON code = port AND depth = day;
!error 54R01 tide
SELECT SUM(tons) FROM trip JOIN port ON code = bound;
!error 54R01 trip
SELECT access_kind, verdict FROM system.queries WHERE keyspace_name = '$keyspace' AND statement LIKE 'SELECT SUM%code = bound%';
> FULL_SCAN | rejected

# So it is in any kind of subquery
!with scanTables=$keyspace.port
SELECT SUM(tons) FROM trip WHERE port IN (SELECT code FROM port);
!error 54R01 trip
SELECT SUM(tons) FROM trip WHERE port = ANY (ARRAY(SELECT code FROM port));
!error 54R01 trip
SELECT SUM(tons) FROM trip WHERE EXISTS (SELECT 1 FROM port WHERE code = port);
!error 54R01 trip
SELECT code FROM port WHERE NOT EXISTS (SELECT 1 FROM trip WHERE port = code AND tons > 30);
!error 54R01 trip
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) FROM port;
!error 54R01 trip
SELECT code FROM port WHERE (SELECT SUM(tons) FROM trip WHERE port = code) > 30;
!error 54R01 trip
SELECT tons FROM port, LATERAL (SELECT tons FROM trip WHERE port = code ORDER BY tons LIMIT 1);
!error 54R01 trip
SELECT (SELECT (SELECT SUM(tons) FROM trip WHERE trip.port = p.port) FROM pilot p WHERE p.port = code) FROM port;
!error 54R01 trip

# The keys are followed through whatever keeps them all
!with scanTables=$keyspace.port,$keyspace.coast
SELECT SUM(tons) FROM trip JOIN (SELECT DISTINCT UPPER(code) AS c FROM port) ON c = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT DISTINCT ON (code) code FROM port ORDER BY code, depth) ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT code, MAX(depth) FROM port GROUP BY code) ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT 'X' AS c UNION SELECT code FROM port) ON c = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT code FROM port EXCEPT SELECT 'X') ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT code, RANK() OVER (ORDER BY depth) AS r FROM port) ON code = port AND r <> tons;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN (SELECT code FROM port LIMIT 10001) ON code = port;
!error 54R01 trip
SELECT SUM(tons) FROM (SELECT ARRAY_AGG(code) AS codes FROM port), UNNEST(codes) AS u (c), trip WHERE c = port;
!error 54R01 trip
SELECT SUM(tons) FROM port JOIN pilot ON pilot.port = code JOIN trip ON trip.port = pilot.port;
!error 54R01 trip
SELECT SUM(tons) FROM port JOIN coast ON name = coast JOIN trip ON port = code;
!error 54R01 trip
SELECT SUM(tons) FROM port CROSS JOIN home JOIN trip ON trip.port = code WHERE id = 1;
!error 54R01 trip
WITH RECURSIVE reach (c) AS (SELECT code FROM port UNION SELECT bound FROM reach JOIN trip ON port = c) SELECT c FROM reach;
!error 54R01 trip

# A condition that only rules values out, or that the arguments make true, chooses nothing
!with scanTables=$keyspace.port
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE 1 = 1;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast IS NOT NULL AND depth = depth;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE code IS NOT NULL;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE UPPER(coast) <> '' AND depth NOT IN (1, 2) AND coast NOT LIKE 'x%';
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE depth NOT BETWEEN 1 AND 2 AND (depth < 5 OR depth >= 5);
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast = 'east' OR TRUE;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast IN (SELECT coast FROM port);
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE seq IS NOT NULL AND seq <> 0;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast LIKE ?;
!bind text %
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast LIKE ?;
!bind text e%
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast = COALESCE(?, coast);
!bind null
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast = COALESCE(?, coast);
!bind text east
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE UPPER(coast) = UPPER(COALESCE(?, coast));
!bind null
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE UPPER(coast) = UPPER(COALESCE(?, coast));
!bind text east
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast LIKE COALESCE(?, coast);
!bind null
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast LIKE COALESCE(?, coast);
!bind text east
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE COALESCE(coast, '') = COALESCE(?, coast, '');
!bind null
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE COALESCE(coast, '') = COALESCE(?, coast, '');
!bind text east
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE COALESCE(coast, '') <> '';
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE CASE coast WHEN 'east' THEN 1 ELSE 0 END = 0;
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE CASE coast WHEN 'east' THEN 1 ELSE 0 END = 1;
> 40
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE ? = 0 OR depth = ?;
!bind int 0 | int 0
!error 54R01 trip
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE ? = 0 OR depth = ?;
!bind int 7 | int 7
> 80

# Chosen rows of a scanned table may look up whole partitions
!with scanTables=$keyspace.port,$keyspace.coast,$keyspace.home
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast = 'west';
!plan FULL_SCAN LOOKUP
> 110
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE (coast = 'west' AND tons > 10) OR (coast = 'north' AND tons > 0);
!plan FULL_SCAN LOOKUP
> 100
SELECT SUM(tons) FROM trip JOIN port ON code = bound WHERE depth > 10;
!plan FULL_SCAN INDEX
> 10
SELECT SUM(tons) FROM trip WHERE port IN (SELECT code FROM port WHERE NOT busy);
> 80
SELECT code FROM port WHERE (SELECT SUM(tons) FROM trip WHERE port = code) > 30 AND coast = 'west';
> TRD
SELECT SUM(tons) FROM trip JOIN port ON code = port JOIN coast ON name = coast WHERE sea = 'North';
> 110
SELECT SUM(tons) FROM trip JOIN port ON code = port JOIN coast ON UPPER(name) = UPPER(coast) WHERE sea = 'North';
> 110
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast IN (SELECT name FROM coast WHERE sea = 'North');
> 110
SELECT SUM(tons) FROM port p JOIN trip ON code = port
WHERE EXISTS (SELECT 1 FROM coast WHERE name = p.coast AND CHAR_LENGTH(sea) > depth - 3 AND sea LIKE 'N%');
> 80
SELECT SUM(tons) FROM trip JOIN (SELECT code FROM port ORDER BY depth DESC LIMIT 1) ON code = port;
> 40
SELECT SUM(tons) FROM trip JOIN (SELECT code FROM port GROUP BY code HAVING MAX(depth) < 8) ON code = port;
> 80
SELECT SUM(tons) FROM trip JOIN (SELECT DISTINCT ON (coast) code FROM port ORDER BY coast, depth) ON code = port;
> 120
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE port IS NOT NULL AND port <> 'BGO' AND coast = 'west';
> 80
SELECT SUM(tons) FROM trip JOIN (SELECT MAX(code) AS c FROM port) ON c = port;
> 80
SELECT SUM(tons) FROM trip WHERE port = (SELECT port FROM home);
> 30
SELECT COUNT(*) FROM port CROSS JOIN pilot JOIN trip ON trip.port = pilot.port WHERE pilot.port = UPPER('bgo');
> 6

# Every row of a scanned table may look up one row, some partitions, a slice or the first rows
!with scanTables=$keyspace.port
SELECT SUM(hour) FROM tide JOIN port ON code = port WHERE day = 1;
> 14
SELECT COUNT(*) FROM port JOIN pilot ON port = code;
!plan FULL_SCAN LOOKUP
> 2
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE seq = 1;
> 130
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE seq > 1;
> 20
SELECT SUM(tons) FROM trip JOIN port ON code = port AND seq > depth - 8;
> 100
SELECT COUNT(*) FROM port WHERE EXISTS (SELECT 1 FROM trip WHERE port = code);
> 3
SELECT COUNT(*) FROM port WHERE code NOT IN (SELECT port FROM trip);
> 0
SELECT SUM(tons) FROM port, LATERAL (SELECT tons FROM trip WHERE port = code ORDER BY seq DESC LIMIT 1);
> 140
SELECT SUM((SELECT tons FROM trip WHERE port = code ORDER BY seq LIMIT 1)) FROM port;
> 130

# A limit makes a preview of a join, unless a filter or a sort comes first
!with scanTables=$keyspace.port
SELECT * FROM trip JOIN port ON code = port LIMIT 2;
!rows 2
SELECT tons FROM trip JOIN port ON code = port;
!maxrows 3
!rows 3
SELECT * FROM port LEFT JOIN trip ON code = port LIMIT 2;
!plan PREVIEW LOOKUP
!rows 2
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) FROM port LIMIT 2;
!rows 2
SELECT * FROM trip JOIN port ON code = port WHERE tons < 0 LIMIT 2;
!error 54R01 trip
SELECT * FROM trip JOIN port ON code = port AND tons < depth LIMIT 2;
!error 54R01 trip
SELECT * FROM trip JOIN port ON code = port ORDER BY tons LIMIT 2;
!error 54R01 trip

# It is allowed as any other scan is
!with scanTables=$keyspace.port
SELECT /*+ FULL_SCAN */ SUM(tons) FROM trip JOIN port ON code = port;
> 150
!warning 01R01

# Under warn it is flagged, though the table that gives the keys is listed
!with scanTables=$keyspace.port
!with fullScan=warn
SELECT SUM(tons) FROM trip JOIN port ON code = port;
> 150
!warning 01R01
SELECT SUM(tons) FROM trip JOIN port ON code = port WHERE coast = 'east';
> 40

# It counts against maxScanRows
!with scanTables=$keyspace.port,$keyspace.trip
!with maxScanRows=3
SELECT SUM(tons) FROM port LEFT JOIN trip ON code = port;
!error 54R02 trip maxScanRows

# A subquery of the select list runs only for the rows that a limit returns
!with scanTables=$keyspace.port
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) FROM port ORDER BY -depth LIMIT 2 OFFSET 1;
> BGO | 30
> TRD | 80
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) FROM port ORDER BY code DESC LIMIT 1;
> TRD | 80
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) FROM port WHERE coast <> 'west' LIMIT 1;
> OSL | 40
SELECT code, (SELECT SUM(tons) FROM trip WHERE port = code) AS total FROM port ORDER BY total LIMIT 1;
!error 54R01 trip

# An index is offered for a column whose value is given through a join
SELECT seq FROM trip JOIN home ON tons = id WHERE id = 10;
!error 54R01 trip INDEX (tons)

# Writes are judged alike
!with scanTables=$keyspace.port
INSERT INTO total SELECT code, SUM(tons) FROM trip JOIN port ON code = port GROUP BY code;
!error 54R01 trip
INSERT INTO total SELECT code, SUM(tons) FROM trip JOIN port ON code = port WHERE busy GROUP BY code;
!count 2
UPDATE trip SET tons = 0 WHERE port IN (SELECT code FROM port);
!error 54R01
DELETE FROM trip WHERE port IN (SELECT code FROM port);
!error 54R01
DELETE /*+ FULL_SCAN */ FROM trip WHERE port IN (SELECT code FROM port);
!count 4
!warning 01R01
