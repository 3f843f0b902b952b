# Tables
CREATE TABLE visit (patient INT, seq INT, ward TEXT, cost INT, PRIMARY KEY (patient, seq));
INSERT INTO visit (patient, seq, ward, cost) VALUES
  (1, 1, 'east', 100), (1, 2, 'west', 50), (2, 1, 'east', 30), (3, 1, 'east', 20);
CREATE TABLE bed (building TEXT, storey INT, free INT, PRIMARY KEY ((building, storey)));
INSERT INTO bed (building, storey, free) VALUES ('main', 1, 6);

# A rejection names the table, the missing key and the ways out
SELECT free FROM bed WHERE building = 'main';
!plan FULL_SCAN
!error 54R01 bed storey INDEX FULL_SCAN fullScan scanTables
SELECT cost FROM visit WHERE ward = 'east';
!error 54R01 visit patient

# Conditions that give no finite set of keys
SELECT cost FROM visit WHERE seq = 2;
!error 54R01
SELECT cost FROM visit WHERE patient >= 2;
!error 54R01
SELECT cost FROM visit WHERE patient NOT IN (1, 2);
!error 54R01
SELECT cost FROM visit WHERE MOD(patient, 2) = 0;
!error 54R01
SELECT cost FROM visit WHERE patient = 2 OR ward = 'west';
!error 54R01
SELECT cost FROM visit WHERE patient = seq;
!error 54R01
SELECT free FROM bed WHERE building LIKE 'm%' AND storey = 1;
!error 54R01

# Every access is judged, wherever it is
SELECT seq FROM visit WHERE patient = 1 AND cost > (SELECT AVG(cost) FROM visit);
!plan PARTITIONS FULL_SCAN
!error 54R01
SELECT cost FROM visit WHERE patient = 1 UNION SELECT free FROM bed;
!error 54R01 bed
SELECT cost FROM visit JOIN bed ON free = seq WHERE patient = 1;
!error 54R01 bed
INSERT INTO bed (building, storey) SELECT ward, seq FROM visit;
!error 54R01 visit

# A limit that does not reach the scan
SELECT * FROM visit WHERE cost = 0 LIMIT 1;
!error 54R01
SELECT * FROM visit ORDER BY cost LIMIT 1;
!error 54R01
SELECT DISTINCT ward FROM visit LIMIT 1;
!error 54R01
SELECT COUNT(*) FROM visit LIMIT 1;
!error 54R01
SELECT SUM(cost) OVER () FROM visit LIMIT 1;
!error 54R01

# A preview is at most 10,000 rows, offset included
SELECT * FROM visit LIMIT 3;
!plan PREVIEW
!rows 3
SELECT LOWER(v.ward) FROM (SELECT * FROM visit) AS v LIMIT 9999 OFFSET 1;
!plan PREVIEW
!rows 3
SELECT * FROM visit LIMIT 10000 OFFSET 1;
!error 54R01
SELECT * FROM visit LIMIT ?;
!bind int 2
!rows 2
SELECT * FROM visit LIMIT ?;
!bind int 10001
!error 54R01

# The most rows that JDBC asks for is a limit too, for that execution alone
SELECT ward FROM visit;
!maxrows 2
!rows 2
SELECT ward FROM visit;
!bind
!maxrows 1
!rows 1
SELECT ward FROM visit;
!error 54R01
SELECT ward FROM visit WHERE cost > 0;
!maxrows 2
!error 54R01

# The probes that tools send
SELECT * FROM (SELECT ward, cost FROM visit) AS probe WHERE 0 = 1;
SELECT 1 AS "one" FROM "visit" WHERE 2 <> 2 LIMIT 0;
SELECT * FROM visit LIMIT 0;
SELECT 'up';
> up

# The verdict follows the parameters
SELECT cost FROM visit WHERE CAST(? AS INT) IS NULL OR patient = ?;
!bind int 2 | int 2
> 30
SELECT cost FROM visit WHERE CAST(? AS INT) IS NULL OR patient = ?;
!bind null | null
!error 54R01

# The hint allows and flags one statement
SELECT /*+ FULL_SCAN */ SUM(cost) FROM visit;
> 200
!plan FULL_SCAN
!warning 01R01
SELECT SUM(cost) FROM visit;
!error 54R01
SELECT /*+ FULL_SCAN */ cost FROM visit WHERE patient = 3;
> 20

# Under warn only scans are flagged
!with fullScan=warn
SELECT ward, SUM(cost) FROM visit GROUP BY ward ORDER BY ward;
> east | 150
> west | 50
!warning 01R01
SELECT cost FROM visit WHERE patient = 3;
> 20

# Under allow nothing is flagged
!with fullScan=allow
SELECT MAX(cost) FROM visit;
> 100

# A scan may examine as many rows as its budget, and no more
!with fullScan=allow
!with maxScanRows=1
SELECT COUNT(*) FROM bed;
> 1
SELECT seq FROM visit WHERE cost < 0;
!error 54R02 maxScanRows
SELECT COUNT(*) FROM visit WHERE patient = 1;
> 2

# Tables may be allowed by name
!with scanTables=elsewhere.visit,$keyspace.bed
SELECT SUM(free) FROM bed;
> 6
SELECT SUM(cost) FROM visit;
!error 54R01

# Tables may be allowed by keyspace, for reads alone
!with scanTables=$keyspace.*
SELECT SUM(cost) FROM visit;
> 200
DELETE FROM visit;
!error 54R01

# A write that scans needs the hint under any policy
!with fullScan=allow
UPDATE visit SET cost = 0;
!error 54R01
DELETE FROM visit WHERE ward = 'west';
!error 54R01
DELETE FROM visit;
!maxrows 10
!error 54R01
SELECT SUM(cost) FROM visit;
> 200

# A read-only connection refuses writes and DDL
!with readOnly=true
INSERT INTO bed (building, storey) VALUES ('annex', 1);
!error 25006
UPDATE visit SET cost = 0 WHERE patient = 1;
!error 25006
TRUNCATE visit;
!error 25006
SELECT SUM(cost) FROM visit WHERE patient = 1;
> 150

# EXPLAIN runs nothing, and EXPLAIN ANALYZE runs only queries that pass
EXPLAIN SELECT cost FROM visit WHERE ward = 'west';
!shows $keyspace.visit | kind=FULL_SCAN
EXPLAIN ANALYZE SELECT cost FROM visit WHERE ward = 'west';
!error 54R01
EXPLAIN DELETE FROM visit WHERE patient = 1;
!shows kind=PARTITIONS
EXPLAIN ANALYZE DELETE FROM visit WHERE patient = 1;
!error 0A001
SELECT COUNT(*) FROM visit WHERE patient = 1;
> 2

# Without pushdown every access is a scan
!with pushdown=false
!with fullScan=allow
SELECT cost FROM visit WHERE patient = 3;
> 20
!plan FULL_SCAN

# The hint lets a write scan
UPDATE /*+ FULL_SCAN */ visit SET cost = 1 WHERE seq = 1;
!count 3
!warning 01R01
DELETE /*+ FULL_SCAN */ FROM visit WHERE seq = 2;
!count 1
!warning 01R01
SELECT SUM(cost) FROM visit WHERE patient IN (1, 2, 3);
> 3
