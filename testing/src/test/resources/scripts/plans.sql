# Tables
CREATE TABLE probe (rig INT, depth INT, heat INT, note TEXT, PRIMARY KEY (rig, depth));
INSERT INTO probe (rig, depth, heat) VALUES
  (1, 10, 3), (1, 20, 8), (1, 30, 9), (1, 40, 8), (2, 10, 1), (2, 50, 6), (3, 10, 2);

# A plan shows what the store takes, and what is left over
EXPLAIN SELECT depth FROM probe WHERE rig = 1 AND depth > 10 AND heat <> 9 AND MOD(heat, 2) = 0;
!shows keys: rig = 1 | slices: depth > 10 | store filter: heat <> 9 | leftover filter: MOD(heat, 2) = 0
!except cassandra
EXPLAIN SELECT depth FROM probe WHERE rig = 1 AND depth > 10 AND heat <> 9 AND MOD(heat, 2) = 0;
!shows keys: rig = 1 | slices: depth > 10 | leftover filter: heat <> 9 AND MOD(heat, 2) = 0
!only cassandra
EXPLAIN SELECT heat FROM probe WHERE rig IN (?, ?);
!bind int 1 | int 2
!shows kind=PARTITIONS | columns: heat

# Rows outside a slice are not read
EXPLAIN ANALYZE SELECT heat FROM probe WHERE rig = 1 AND depth BETWEEN 20 AND 30;
!shows partitions asked: 1 | rows read: 2, of which 2 left the store | time:

# Rows that fail a filter stay in the store, except on Cassandra
EXPLAIN ANALYZE SELECT depth FROM probe WHERE rig = 1 AND heat = 8;
!shows rows read: 4, of which 2 left the store
!except cassandra
EXPLAIN ANALYZE SELECT depth FROM probe WHERE rig = 1 AND heat = 8;
!shows rows read: 4, of which 4 left the store
!only cassandra

# The last row of a partition is found without a sort
EXPLAIN ANALYZE SELECT heat FROM probe WHERE rig = 1 ORDER BY depth DESC LIMIT 1;
!shows (stored order, reversed) | rows read: 1,

# A limit over several partitions bounds each of them
EXPLAIN ANALYZE SELECT heat FROM probe WHERE rig IN (1, 2) ORDER BY depth LIMIT 1;
!shows limit: 1 from each partition | of which 2 left the store

# The store counts and sums, so a row for each group leaves it
EXPLAIN ANALYZE SELECT heat, COUNT(*), AVG(depth) FROM probe WHERE rig = 1 GROUP BY heat;
!shows columns: heat, count(*), sum(depth) | partial aggregates: by the store | rows read: 4, of which 3 left the store
!except cassandra
EXPLAIN ANALYZE SELECT heat, COUNT(*), AVG(depth) FROM probe WHERE rig = 1 GROUP BY heat;
!shows partial aggregates: by the driver | rows read: 4, of which 4 left the store
!only cassandra
EXPLAIN SELECT SUM(heat) FROM probe WHERE rig = 1 AND MOD(heat, 2) = 0;
!shows partial aggregates: by the driver

# Rows are partly aggregated before they are joined, on whichever side has many
CREATE TABLE grade (heat INT PRIMARY KEY, label TEXT);
INSERT INTO grade VALUES (1, 'cold'), (3, 'cold'), (8, 'hot'), (9, 'hot');
EXPLAIN ANALYZE SELECT label, COUNT(*) FROM probe JOIN grade USING (heat) WHERE rig = 1 GROUP BY 1;
!shows columns: heat, count(*) | rows read: 4, of which 3 left the store
!except cassandra
EXPLAIN ANALYZE SELECT label, SUM(depth) FROM grade g JOIN probe p ON p.rig = g.heat WHERE g.heat = 1 GROUP BY 1;
!shows columns: rig, sum(depth) | rows read: 4, of which 1 left the store
!except cassandra
