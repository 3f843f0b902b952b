# Tables
CREATE TABLE line (k INT, c INT, total INT STATIC, v TEXT, l LIST<INT>, PRIMARY KEY (k, c));
CREATE TABLE item (k INT PRIMARY KEY, v TEXT, n INT, s SET<INT>, l LIST<INT>);
CREATE TABLE hits (k INT PRIMARY KEY, n COUNTER);

# A batch writes several tables and partitions, at one timestamp
BEGIN BATCH
  INSERT INTO line (k, c, v) VALUES (1, 1, 'a;b'), (1, 2, 'b') INSERT INTO item (k, v) VALUES (1, 'c') USING TTL 1000
  UPDATE item SET v = 'made', s = s + ARRAY[1] WHERE k = 2
APPLY BATCH;
!count 3
SELECT COUNT(*), COUNT(DISTINCT t) FROM (SELECT WRITETIME(v) AS t FROM line WHERE k = 1 UNION ALL SELECT WRITETIME(v) FROM item WHERE k IN (1, 2));
> 4 | 1
SELECT k, v, s, TTL(v) > 900 FROM item WHERE k IN (1, 2) ORDER BY k;
> 1 | c | NULL | true
> 2 | made | [1] | NULL
BEGIN UNLOGGED BATCH APPLY BATCH;
!count 0

# It takes INSERT JSON
BEGIN BATCH INSERT INTO item JSON '{"k": 7, "v": "a"}'; INSERT INTO item JSON ? DEFAULT UNSET; UPDATE item SET l += [1] WHERE k = 8; APPLY BATCH;
!bind text {"k": 8, "n": 2}
SELECT k, v, n, l FROM item WHERE k IN (7, 8) ORDER BY k;
> 7 | a | NULL | NULL
> 8 | NULL | 2 | [1]

# It takes semicolons, parameters and timestamps
BEGIN UNLOGGED BATCH USING TIMESTAMP ? INSERT INTO item (k, v) VALUES (?, ?); UPDATE line SET v = ? WHERE k = ? AND c IN (1, ?); APPLY BATCH;
!bind long 50 | int 3 | text x | text y | int 3 | int 2
!count 2
BEGIN BATCH UPDATE item USING TIMESTAMP 49 SET v = 'older' WHERE k = 3; DELETE FROM line USING TIMESTAMP 50 WHERE k = 3 AND c = 1; APPLY BATCH;
SELECT v, WRITETIME(v) FROM item WHERE k = 3 UNION ALL SELECT v, WRITETIME(v) FROM line WHERE k = 3 ORDER BY 1;
> x | 50
> y | 50
EXPLAIN BEGIN BATCH INSERT INTO item (k) VALUES (1); DELETE FROM line WHERE k = 1 AND c > 1; APPLY BATCH;
!shows Commit as one batch | Insert into $keyspace.item | Delete from $keyspace.line | c > 1

# It deletes slices, partitions, columns and elements
INSERT INTO line (k, c, total, v, l) VALUES (4, 1, 9, 'a', ARRAY[1, 2]), (4, 2, 9, 'b', NULL), (4, 3, 9, 'c', NULL), (5, 1, 9, 'd', NULL);
BEGIN BATCH
  DELETE FROM line WHERE k = 4 AND c >= 2 DELETE FROM line WHERE k = 5 DELETE v, l[0] FROM line WHERE k = 4 AND c = 1
  DELETE FROM line WHERE k = 4 AND c > 1 AND c < 1 UPDATE line SET total = 1 WHERE k = 6
APPLY BATCH;
SELECT k, c, total, v, l FROM line WHERE k IN (4, 5, 6) ORDER BY k;
> 4 | 1 | 9 | NULL | [2]
> 6 | NULL | 1 | NULL | NULL

# Writes to one cell meet as on Cassandra, whatever their order
BEGIN BATCH
  DELETE FROM item WHERE k = 10 INSERT INTO item (k, v) VALUES (10, 'hidden')
  UPDATE item SET v = 'b', n = 1 WHERE k = 11 UPDATE item SET v = 'a', n = -1 WHERE k = 11
  UPDATE item SET v = NULL WHERE k = 12 UPDATE item SET v = 'a', n = 2 WHERE k = 12 UPDATE item USING TTL 1000 SET n = 1 WHERE k = 12
  INSERT INTO item (k, s, l) VALUES (13, ARRAY[2], ARRAY[1]) INSERT INTO item (k, s, l) VALUES (13, ARRAY[1], ARRAY[2])
  INSERT INTO item (k, s, l) VALUES (14, NULL, NULL) UPDATE item SET s = s + ARRAY[1], l = l + ARRAY[1] WHERE k = 14
  UPDATE item SET l = l + ARRAY[2] WHERE k = 14
  UPDATE item SET s = s + ARRAY[1], l = ARRAY[1], n = 0 WHERE k = 15 DELETE s, l FROM item WHERE k = 15
APPLY BATCH;
SELECT k, v, n, s, l FROM item WHERE k IN (10, 11, 12, 13, 14, 15) ORDER BY k;
> 11 | b | -1 | NULL | NULL
> 12 | NULL | 1 | NULL | NULL
> 13 | NULL | NULL | [1,2] | [1,2]
> 14 | NULL | NULL | [1] | [1,2]
> 15 | NULL | 0 | NULL | NULL

# With IF, it applies only if every condition holds
BEGIN BATCH INSERT INTO line (k, c, v) VALUES (20, 1, 'a') IF NOT EXISTS; UPDATE line SET total = 1 WHERE k = 20 IF total = NULL; APPLY BATCH;
!count 2
BEGIN BATCH INSERT INTO line (k, c, v) VALUES (20, 1, 'b') IF NOT EXISTS; INSERT INTO line (k, c) VALUES (20, 9); APPLY BATCH;
!count 0
BEGIN BATCH UPDATE line SET total = ? WHERE k = 20 IF total = ?; UPDATE line SET v = 'c' WHERE k = 20 AND c = 1 IF v IN (?, NULL); INSERT INTO line (k, c) VALUES (20, 2); APPLY BATCH;
!bind int 2 | int 1 | text other
!count 0
BEGIN BATCH UPDATE line SET total = ? WHERE k = 20 IF total = ?; UPDATE line SET v = 'c' WHERE k = 20 AND c = 1 IF v IN (?, NULL); INSERT INTO line (k, c) VALUES (20, 2); APPLY BATCH;
!bind int 2 | int 1 | text a
!count 3
SELECT c, total, v FROM line WHERE k = 20;
> 1 | 2 | c
> 2 | 2 | NULL
BEGIN BATCH DELETE FROM line WHERE k = 20 AND c = 3 IF EXISTS; DELETE FROM line WHERE k = 20 AND c < 3; APPLY BATCH;
!count 0
BEGIN BATCH DELETE FROM line WHERE k = 20 AND c = 2 IF EXISTS; UPDATE line SET l = l + ARRAY[7] WHERE k = 20 AND c = 3 IF v = NULL AND total > 1; APPLY BATCH;
!count 2
SELECT c, v, l FROM line WHERE k = 20;
> 1 | c | NULL
> 3 | NULL | [7]
BEGIN BATCH UPDATE line SET v = 'd' WHERE k = 20 AND c = 3 IF l[0] = 7; DELETE FROM line WHERE k = 20 AND c < 2; APPLY BATCH;
!count 2
SELECT c, v FROM line WHERE k = 20;
> 3 | d
BEGIN BATCH DELETE FROM line WHERE k = 20 IF total = 2; APPLY BATCH;
!count 1
SELECT c FROM line WHERE k = 20;

# With IF, it keeps what it writes in a range or partition that it deletes
INSERT INTO line (k, c, total, v, l) VALUES (21, 1, 1, 'old', ARRAY[1, 2]), (21, 2, 1, 'old', NULL), (21, 3, 1, 'old', NULL);
BEGIN BATCH UPDATE line SET total = 2 WHERE k = 21 IF total = 1; DELETE FROM line WHERE k = 21 AND c > 1; INSERT INTO line (k, c) VALUES (21, 2); DELETE FROM line WHERE k = 21 AND c = 0; INSERT INTO line (k, c) VALUES (21, 0); DELETE l[0] FROM line WHERE k = 21 AND c = 1; APPLY BATCH;
!count 6
SELECT c, total, v, l FROM line WHERE k = 21;
> 1 | 2 | old | [2]
> 2 | 2 | NULL | NULL
BEGIN BATCH DELETE FROM line WHERE k = 21; UPDATE line SET total = 3 WHERE k = 21 IF total = 2; INSERT INTO line (k, c) VALUES (21, 5); APPLY BATCH;
SELECT c, total FROM line WHERE k = 21;
> 5 | 3
INSERT INTO item (k, v, n) VALUES (21, 'old', 1);
BEGIN BATCH DELETE FROM item WHERE k = 21 IF n = 1; INSERT INTO item (k, n) VALUES (21, 2); APPLY BATCH;
SELECT v, n FROM item WHERE k = 21;
> NULL | 2

# Counters have batches of their own
BEGIN COUNTER BATCH UPDATE hits SET n = n + 1 WHERE k = 1; UPDATE hits SET n += 2 WHERE k = 1; UPDATE hits SET n = n - ? WHERE k = 2; APPLY BATCH;
!bind int 5
!count 3
BEGIN UNLOGGED BATCH UPDATE hits SET n = n + 10 WHERE k = 1; APPLY BATCH;
SELECT n FROM hits WHERE k IN (1, 2) ORDER BY k;
> 13
> -5
BEGIN BATCH UPDATE hits SET n = n + 1 WHERE k = 1; APPLY BATCH;
!error 42000 COUNTER
BEGIN UNLOGGED BATCH UPDATE hits SET n = n + 1 WHERE k = 1; INSERT INTO item (k) VALUES (30); APPLY BATCH;
!error 42000 mix
BEGIN COUNTER BATCH INSERT INTO item (k) VALUES (30); APPLY BATCH;
!error 42000 mix
BEGIN COUNTER BATCH USING TIMESTAMP 1 UPDATE hits SET n = n + 1 WHERE k = 1; APPLY BATCH;
!error 42000 TIMESTAMP
BEGIN COUNTER BATCH UPDATE hits SET n = n + 1 WHERE k = 1 IF EXISTS; APPLY BATCH;
!error 42000 IF

# A batch that is refused writes nothing
BEGIN BATCH INSERT INTO item (k) VALUES (30); INSERT INTO item (k, n) VALUES (31, 'many'); APPLY BATCH;
!error 22018
BEGIN BATCH INSERT INTO item (k) VALUES (30); UPDATE item SET l[5] = 1 WHERE k = 14; APPLY BATCH;
!error 22023
BEGIN BATCH INSERT INTO item (k) VALUES (30); DELETE FROM item WHERE k = ?; APPLY BATCH;
!bind null
!error 23502 NULL
BEGIN BATCH INSERT INTO item (k) VALUES (30); UPDATE item SET n = n + 1 WHERE k = 1; APPLY BATCH;
!error 42000 stored IF
BEGIN BATCH INSERT INTO item (k) VALUES (30); UPDATE item SET n = 1 WHERE k = 1 AND v = 'c'; APPLY BATCH;
!error 42000 whole key
BEGIN BATCH INSERT INTO item (k) VALUES (30); UPDATE line SET v = 'a' WHERE k = 1; APPLY BATCH;
!error 42000 whole key
BEGIN BATCH INSERT INTO item (k) VALUES (30); DELETE FROM line WHERE c = 1; APPLY BATCH;
!error 42000 partitions
BEGIN BATCH INSERT INTO item (k) SELECT 30; APPLY BATCH;
!except postgres
!error 42000 VALUES
BEGIN BATCH INSERT INTO item (k) VALUES (30) IF NOT EXISTS; INSERT INTO item (k) VALUES (31); APPLY BATCH;
!error 42000 one partition
BEGIN BATCH INSERT INTO item (k) VALUES (30) IF NOT EXISTS; INSERT INTO line (k, c) VALUES (30, 1); APPLY BATCH;
!error 42000 one table
BEGIN BATCH DELETE FROM line WHERE k = 1 IF v = 'b'; APPLY BATCH;
!error 42000 whole primary key
BEGIN BATCH USING TIMESTAMP 1 INSERT INTO item (k) VALUES (30) IF NOT EXISTS; APPLY BATCH;
!error 42000 TIMESTAMP
BEGIN BATCH USING TIMESTAMP 1 INSERT INTO item (k) VALUES (30) USING TIMESTAMP 2; APPLY BATCH;
!error 42000 both
BEGIN BATCH USING TTL 1 INSERT INTO item (k) VALUES (30); APPLY BATCH;
!error 42000 TTL each
BEGIN BATCH INSERT INTO item (k) VALUES (30); SELECT 1; APPLY BATCH;
!error 42601 only INSERT
BEGIN BATCH INSERT INTO item (k) VALUES (30);
!error 42601 APPLY
BEGIN UNLOGGED BATCH INSERT INTO item (k) VALUS (30); APPLY BATCH;
!error 42601 Syntax
BEGIN LOGGED BATCH INSERT INTO item (k) VALUES (30); APPLY BATCH;
!error 42601 UNLOGGED
BEGIN BATCH INSERT INTO item (k) VALUES (30); APPLY BATCH; DELETE FROM item WHERE k = 1;
!except postgres
!error 42601 one statement
SELECT k FROM item WHERE k IN (30, 31);

# An UPDATE of a key that cannot exist fails the batch, but an empty list of keys does not
BEGIN BATCH INSERT INTO item (k) VALUES (90); UPDATE item SET n = 1 WHERE k = 3000000000; APPLY BATCH;
!error 23502 fits
BEGIN BATCH INSERT INTO item (k) VALUES (91); UPDATE item SET n = 1 WHERE k IN (); APPLY BATCH;
BEGIN BATCH INSERT INTO item (k) VALUES (92); DELETE FROM line WHERE k = 1 AND c > 5 AND c < 2; APPLY BATCH;
SELECT k FROM item WHERE k IN (90, 91, 92) ORDER BY k;
> 91
> 92
