# Keys pass through a view, and a scan does not hide in one
CREATE TABLE sold (shop TEXT, id INT, at TIMESTAMP, day DATE, amount INT, tags SET<TEXT>, note VARCHAR(5), PRIMARY KEY (shop, id));
INSERT INTO sold (shop, id, at, day, amount, tags) VALUES
  ('a', 1, '2024-01-01 20:00:00Z', '2024-01-01', 10, {'x'}), ('a', 2, '2024-01-02 02:00:00Z', '2024-01-02', 20, NULL),
  ('b', 3, '2024-01-03 00:00:00Z', '2024-01-03', 5, NULL);
CREATE VIEW takings (store) AS SELECT shop, SUM(amount) AS total FROM sold GROUP BY shop;
SELECT total FROM takings WHERE store = 'a';
> 30
SELECT COUNT(*) FROM takings;
!error 54R01 sold
SELECT /*+ FULL_SCAN */ * FROM takings ORDER BY store;
> a | 30
> b | 5
!warning 01R01
CREATE VIEW hinted AS SELECT /*+ FULL_SCAN */ * FROM sold;
!error 0A001 readers

# A view is read-only, and shares the names of tables
INSERT INTO takings VALUES ('c', 1);
!error 42809 view
DELETE FROM takings WHERE store = 'a';
!error 42809 view
SELECT * FROM takings WHERE store = 'a' FOR UPDATE OF takings;
!error 0A001
DROP TABLE IF EXISTS takings;
!error 42809 DROP VIEW
DROP VIEW sold;
!error 42809 DROP TABLE
CREATE TABLE takings (k INT PRIMARY KEY);
!error 42P07
CREATE VIEW twice AS SELECT id, id FROM sold;
!error 42701
CREATE VIEW drawn AS SELECT nextval('any');
!error 0A001 sequence

# The metadata shows it
SELECT table_type FROM information_schema.tables WHERE table_schema = current_schema AND table_name = 'takings';
> VIEW
SELECT column_name FROM information_schema.columns WHERE table_schema = current_schema AND table_name = 'takings' ORDER BY ordinal_position;
> store
> total
SELECT REPLACE(view_definition, current_schema || '.', 'ks.') FROM information_schema.views WHERE table_schema = current_schema AND table_name = 'takings';
!except postgres
> SELECT shop, SUM(amount) AS total FROM ks.sold GROUP BY shop

# OR REPLACE only adds columns, and makes no cycle
CREATE VIEW ranked AS SELECT *, (SELECT MAX(id) FROM sold s WHERE s.shop = t.store) AS last FROM takings t;
CREATE OR REPLACE VIEW takings AS SELECT shop, SUM(amount) AS total FROM sold GROUP BY shop;
!error 42P16 store
CREATE OR REPLACE VIEW takings AS SELECT store, total FROM ranked;
!error 42P16 itself
CREATE OR REPLACE VIEW takings (store, total, last) AS SELECT shop, SUM(amount), COUNT(*) FROM sold GROUP BY shop;
SELECT /*+ FULL_SCAN */ r.*, (SELECT COUNT(*) FROM takings WHERE store = r.store) FROM ranked r WHERE store = 'b';
> b | 5 | 3 | 1

# What a view uses cannot go
DROP TABLE sold;
!error 2BP01
ALTER TABLE sold DROP COLUMN amount;
!error 2BP01 takings
ALTER TABLE sold RENAME COLUMN shop TO store;
!error 2BP01
DROP VIEW takings;
!error 2BP01 ranked
DROP VIEW takings, ranked;
SELECT * FROM ranked;
!error 42P01
DROP VIEW IF EXISTS ranked;

# Stars and timestamps are bound when a view is made
SET TIME ZONE 'UTC';
CREATE VIEW late AS SELECT * FROM sold WHERE at >= '2024-01-02' AND day >= '2024-01-02';
SET TIME ZONE 'America/New_York';
ALTER TABLE sold ADD extra INT;
SELECT id FROM late WHERE shop = 'a';
> 2
SELECT extra FROM late WHERE shop = 'a';
!error 42703
RESET timeZone;
ALTER TABLE sold DROP COLUMN note;
!error 2BP01 late

# A query's rows become a table
CREATE TABLE by_day (day, n) PRIMARY KEY (day) AS SELECT day, id, tags, note FROM late WHERE shop IN ('a', 'b');
!count 2
SELECT n FROM by_day WHERE day = '2024-01-03';
> 3
UPDATE by_day SET note = 'too long' WHERE day = '2024-01-03';
!error 22001
CREATE TABLE IF NOT EXISTS by_day AS SELECT 1 AS n;
!count 0
CREATE TABLE spare AS SELECT * FROM sold;
!error 54R01
CREATE TABLE spare PRIMARY KEY (shop) AS SELECT shop, id FROM sold WHERE shop = 'a';
!error 23505
CREATE TABLE spare AS SELECT INTERVAL '1 day' AS span;
!error 0A001 span
CREATE TABLE spare AS SELECT shop, NULL AS nothing FROM sold WHERE shop = 'a';
!count 2
SELECT /*+ FULL_SCAN */ * FROM spare;
> a | NULL
> a | NULL
!warning 01R01
CREATE TABLE unfilled AS SELECT * FROM sold WITH NO DATA;
!count 0

# CASCADE drops the views too
DROP TABLE sold CASCADE;
SELECT * FROM late;
!error 42P01
