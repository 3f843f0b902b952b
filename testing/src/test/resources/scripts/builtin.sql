# information_schema follows the schema
SELECT table_name FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA;
CREATE TABLE sale (shop TEXT, sold TIMESTAMP, id BIGINT, amount DECIMAL, PRIMARY KEY ((shop), sold, id));
CREATE TABLE note (topic TEXT PRIMARY KEY, tags SET<TEXT>);
INSERT INTO note (topic) VALUES ('sale'), ('weather');
SELECT table_name, table_type, is_insertable_into FROM information_schema.tables
WHERE table_schema = CURRENT_SCHEMA ORDER BY 1;
> note | BASE TABLE | YES
> sale | BASE TABLE | YES
SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?;
!bind text $keyspace
> $keyspace
SELECT ordinal_position, column_name, is_nullable, data_type, udt_name, numeric_precision, datetime_precision
FROM information_schema.columns WHERE table_schema = CURRENT_SCHEMA AND table_name = 'sale' ORDER BY 1;
!except postgres
> 1 | shop | NO | text | text | NULL | NULL
> 2 | sold | NO | timestamp with time zone | timestamp | NULL | 3
> 3 | id | NO | bigint | bigint | 64 | NULL
> 4 | amount | YES | numeric | decimal | NULL | NULL
SELECT data_type, udt_name FROM INFORMATION_SCHEMA.COLUMNS
WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND COLUMN_NAME = 'tags';
!except postgres
> ARRAY | set<text>

# Keys are found by the standard joins
SELECT constraint_name, k.ordinal_position, k.column_name
FROM information_schema.table_constraints c JOIN information_schema.key_column_usage k
  USING (constraint_catalog, constraint_schema, constraint_name)
WHERE c.constraint_type = 'PRIMARY KEY' AND c.table_schema = CURRENT_SCHEMA ORDER BY 1, 2;
> note_pkey | 1 | topic
> sale_pkey | 1 | shop
> sale_pkey | 2 | sold
> sale_pkey | 3 | id
SELECT * FROM information_schema.referential_constraints;
SELECT * FROM information_schema.views WHERE table_schema = CURRENT_SCHEMA;

# Built-in tables aggregate, nest and give keys to stored ones
SELECT t.table_name,
  (SELECT COUNT(*) FROM information_schema.columns c
   WHERE c.table_schema = t.table_schema AND c.table_name = t.table_name)
FROM information_schema.tables t WHERE t.table_schema = CURRENT_SCHEMA ORDER BY 1;
> note | 2
> sale | 4
SELECT n.topic FROM note n JOIN information_schema.tables t ON n.topic = t.table_name
WHERE t.table_schema = CURRENT_SCHEMA;
!plan LOOKUP
> sale
DELETE FROM note WHERE topic IN
  (SELECT table_name FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA);
!count 1
INSERT INTO note (topic) SELECT column_name FROM information_schema.columns
WHERE table_schema = CURRENT_SCHEMA AND table_name = 'sale';
!count 4
SELECT table_name FROM information_schema.tables;
!except postgres
!maxrows 3
!rows 3

# SHOW, DESCRIBE, EXPLAIN and USE know them
SHOW KEYSPACES;
!shows information_schema | system
SHOW TABLES IN system;
!shows queries
DESCRIBE system.queries;
!shows started_at | verdict
EXPLAIN SELECT COUNT(*) FROM system.queries;
!shows Built-in table system.queries
USE information_schema;
SELECT table_type FROM tables WHERE table_schema = 'system' AND table_name = 'queries';
!except postgres
> SYSTEM TABLE

# They cannot be changed
DELETE FROM system.queries WHERE id = 1;
!error 42000 system.queries read-only
DROP TABLE system.queries;
!error 42000 system.queries read-only
TRUNCATE information_schema.tables;
!error 42000 read-only

# system.queries shows what the guard made of each statement
SELECT topic FROM note WHERE topic IN ('shop', 'weather') ORDER BY 1;
> shop
> weather
SELECT /*+ FULL_SCAN */ COUNT(*) FROM note;
!warning 01R01
> 5
SELECT SUM(amount) FROM sale;
!error 54R01
DELETE FROM note WHERE topic = 'weather';
SELECT access_kind, tables, row_count, verdict, sql_state FROM system.queries
WHERE keyspace_name = CURRENT_SCHEMA ORDER BY id DESC LIMIT 4;
!except postgres
> PARTITIONS | $keyspace.note PARTITIONS, $keyspace.note WRITE | 1 | passed | NULL
> FULL_SCAN | $keyspace.sale FULL_SCAN | 0 | rejected | 54R01
> FULL_SCAN | $keyspace.note FULL_SCAN | 1 | flagged | NULL
> PARTITIONS | $keyspace.note PARTITIONS | 2 | passed | NULL
SELECT statement FROM system.queries
WHERE keyspace_name = CURRENT_SCHEMA AND verdict = 'rejected' AND elapsed_ms >= 0
  AND started_at > CURRENT_TIMESTAMP - INTERVAL '1' HOUR;
!shows SELECT SUM(amount) FROM sale
