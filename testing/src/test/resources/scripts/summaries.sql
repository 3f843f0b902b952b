# A summary holds a query's result, and the guard judges the query
CREATE TABLE sale (shop TEXT, id INT, at TIMESTAMP, item TEXT, amount DECIMAL, PRIMARY KEY (shop, id));
INSERT INTO sale VALUES
  ('a', 1, '2024-01-01 20:00:00Z', 'tea', 1.50), ('a', 2, '2024-01-02 02:00:00Z', 'jam', 2.0),
  ('b', 3, '2024-01-03 00:00:00Z', NULL, NULL);
CREATE MATERIALIZED VIEW by_item AS SELECT item, SUM(amount) AS total FROM sale GROUP BY item;
!error 54R01 sale
CREATE MATERIALIZED VIEW by_item AS SELECT item FROM sale WITH NO DATA;
!error 54R01 sale
CREATE MATERIALIZED VIEW by_item AS SELECT /*+ FULL_SCAN */ item, SUM(amount) AS total FROM sale GROUP BY item;
!warning 01R01
CREATE MATERIALIZED VIEW IF NOT EXISTS by_item AS SELECT 1 AS one;
INSERT INTO sale VALUES ('b', 4, '2024-01-03 00:00:00Z', 'tea', 3);
SELECT * FROM by_item ORDER BY item;
> jam | 2.0
> tea | 1.50
> NULL | NULL
REFRESH MATERIALIZED VIEW CONCURRENTLY by_item;
!warning 01R01
SELECT total FROM by_item WHERE item = 'tea';
> 4.50

# It is read-only
INSERT INTO by_item VALUES ('x', 1);
!error 42809 REFRESH
DELETE FROM by_item WHERE item = 'tea';
!error 42809 summary
TRUNCATE by_item;
!error 42809 summary
CREATE INDEX ON by_item (item);
!error 42809 indexes
DROP TABLE by_item;
!error 42809 MATERIALIZED
DROP VIEW by_item;
!error 42809 MATERIALIZED
REFRESH MATERIALIZED VIEW sale;
!error 42809 summary
REFRESH MATERIALIZED VIEW by_item WHERE item = 'tea';
!error 0A001 PRIMARY

# With a key it is a table to the guard, and its zone is that of its creation
SET TIME ZONE 'America/New_York';
CREATE MATERIALIZED VIEW daily (store) PRIMARY KEY (store, day) REFRESH EVERY 30 DAYS GRACE PERIOD INTERVAL '90' MINUTE AS
  SELECT /*+ FULL_SCAN */ shop, at::date AS day, COUNT(*) AS n FROM sale GROUP BY 1, 2 WITH NO DATA;
SET TIME ZONE 'UTC';
SELECT * FROM daily WHERE store = 'a';
!error 55000 REFRESH
REFRESH MATERIALIZED VIEW daily WHERE store = 'a';
!error 55000 first
REFRESH MATERIALIZED VIEW daily;
!warning 01R01
SELECT * FROM daily WHERE store = 'a';
> a | 2024-01-01 | 2
SELECT SUM(n) FROM daily;
!error 54R01 daily
SHOW CREATE MATERIALIZED VIEW daily;
!shows PRIMARY KEY ((store), day) | EVERY INTERVAL '30 days' | PERIOD INTERVAL '01:30:00' | America/New_York | FULL_SCAN

# A partial refresh reads its partitions by key, and keeps the others
INSERT INTO sale (shop, id, at) VALUES ('a', 5, '2024-01-01 20:00:00Z'), ('b', 6, '2024-01-03 00:00:00Z'), ('c', 7, '2024-01-05 12:00:00Z');
REFRESH MATERIALIZED VIEW daily WHERE store IN ('a', 'c');
ALTER MATERIALIZED VIEW daily WITH scannable = true;
SELECT * FROM daily ORDER BY store;
> a | 2024-01-01 | 3
> b | 2024-01-02 | 2
> c | 2024-01-05 | 1
REFRESH MATERIALIZED VIEW daily WHERE n > 1;
!error 0A001 partition
REFRESH MATERIALIZED VIEW daily WHERE RANDOM() < 0.5;
!error 0A001 random
REFRESH MATERIALIZED VIEW daily WHERE store IN (SELECT shop FROM sale);
!error 0A001 subquery

# A failed refresh keeps the old rows, and shows in system.tables
INSERT INTO sale (shop, id) VALUES ('a', 8);
REFRESH MATERIALIZED VIEW daily;
!error 23502 day
SELECT SUM(n) FROM daily;
> 6
SELECT table_name, estimated_rows, rows_as_of < refreshed_at, LEFT(refresh_error, 5) FROM system.tables
  WHERE keyspace_name = current_schema AND table_name <> 'sale' ORDER BY 1;
> by_item | 3 | true | NULL
> daily | 3 | true | 23502
CREATE MATERIALIZED VIEW twice PRIMARY KEY (shop) AS SELECT shop, id FROM sale WHERE shop = 'a';
!error 23505 shop
SHOW TABLES;
> by_item
> daily
> sale

# Values come back as the query gave them
CREATE MATERIALIZED VIEW exact PRIMARY KEY (k, d) AS SELECT 1 AS k, 1.500 AS d, 0.1::real AS f, '{"b": 1,  "a": 2}'::json AS j,
  ARRAY(SELECT id FROM sale WHERE shop = 'none') AS empty, '' AS t, NULL AS nothing;
SELECT *, j ->> 'a' FROM exact WHERE k = 1;
> 1 | 1.500 | 0.1 | {"b": 1,  "a": 2} | [] |  | NULL | 2
CREATE MATERIALIZED VIEW wrong AS SELECT INTERVAL '1 day' AS i;
!error 0A001 INTERVAL
CREATE MATERIALIZED VIEW wrong AS SELECT TIMESTAMP '2024-01-01 12:00' AS wall;
!error 0A001 wall
CREATE MATERIALIZED VIEW wrong REFRESH EVERY '0 seconds' AS SELECT 1 AS one;
!error 22023 EVERY
CREATE MATERIALIZED VIEW wrong GRACE PERIOD soon AS SELECT 1 AS one;
!error 22007 soon

# Views and summaries depend on each other
CREATE VIEW teas AS SELECT total FROM by_item WHERE item = 'tea';
CREATE MATERIALIZED VIEW doubled AS SELECT total * 2 AS total FROM teas;
SELECT * FROM doubled;
> 9.00
CREATE OR REPLACE VIEW teas AS SELECT total FROM doubled;
!error 42P16 itself
DROP VIEW teas;
!error 2BP01 materialized
DROP MATERIALIZED VIEW by_item;
!error 2BP01 teas
ALTER TABLE sale DROP COLUMN amount;
!error 2BP01 by_item
DROP TABLE sale;
!error 2BP01
REFRESH MATERIALIZED VIEW daily WITH NO DATA;
SELECT * FROM daily;
!error 55000
DROP TABLE sale CASCADE;
SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema;
