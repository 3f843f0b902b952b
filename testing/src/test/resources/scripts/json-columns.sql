# Columns of JSON are checked on each write, and JSONB is stored in its normal form
CREATE TABLE doc (id INT PRIMARY KEY, raw JSON, body JSONB CHECK (JSONB_TYPEOF(body) <> 'string'), note TEXT);
INSERT INTO doc VALUES (1, '{"b":1,"a":2}', '{"b":1.0,"a":{"c":"x"}}', '[1,2]'), (2, '[]', '10', NULL);
SELECT raw, body, body -> 'a' ->> 'c', note -> 1, JSON_BUILD_ARRAY(raw, note) FROM doc WHERE id = 1;
> {"b":1,"a":2} | {"a": {"c": "x"}, "b": 1.0} | x | 2 | [{"b":1,"a":2}, "[1,2]"]
SELECT raw, body, COUNT(*) FROM doc WHERE id = 1 GROUP BY id;
> {"b":1,"a":2} | {"a": {"c": "x"}, "b": 1.0} | 1
SELECT k, TO_JSONB(d) FROM (VALUES (2), (9)) v (k) LEFT JOIN doc d ON d.id = k;
> 2 | {"id": 2, "raw": [], "body": 10, "note": null}
> 9 | NULL
SELECT '1.0'::jsonb IN (SELECT '1.00'::jsonb), '1'::jsonb NOT IN (SELECT NULL::jsonb);
> true | NULL
INSERT INTO doc (id, raw) VALUES (3, '{');
!error 22P02 raw
INSERT INTO doc (id, body) SELECT 3, note || 'x' FROM doc WHERE id = 1;
!error 22P02 body
INSERT INTO doc JSON '{"id": 3, "body": "{"}';
!error 22P02 body
UPDATE doc SET body = 'no' WHERE id = 1;
!error 22P02 body
BEGIN BATCH UPDATE doc SET raw = 'no' WHERE id = 1; APPLY BATCH;
!error 22P02 raw
INSERT INTO doc (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET body = 'no';
!error 22P02 body
UPDATE doc SET body = '"text"' WHERE id = 1;
!error 23514
SELECT id FROM doc WHERE id IN (1, 2) AND body = '{"b":1,"a":{"c":"x"}}';
> 1
SELECT id FROM doc WHERE id IN (1, 2) AND body > '9' AND body < '11';
> 2
SELECT body -> 'a' ->> 'c', COUNT(*) FROM doc WHERE id IN (1, 2) GROUP BY body -> 'a' ->> 'c'
HAVING body -> 'a' ->> 'c' = 'x';
> x | 1
SELECT id FROM doc WHERE id IN (1, 2) AND body #>> '{a,c}' = 'x' AND (raw ->> 'a')::int = 2;
> 1
UPDATE doc SET body = JSON_BUILD_OBJECT('n', body) WHERE id = 2 RETURNING body, body -> 'n';
> {"n": 10} | 10
SELECT MAX(body) FROM doc WHERE id = 1;
!error 42883
ALTER TABLE doc ALTER note TYPE JSONB;
!warning 01R01
SELECT JSON_AGG(note ORDER BY id) FROM doc WHERE id IN (1, 2);
> [[1, 2], null]
SELECT column_name, data_type FROM information_schema.columns
WHERE table_schema = CURRENT_SCHEMA AND table_name = 'doc' AND column_name IN ('raw', 'body');
> raw | json
> body | jsonb
CREATE INDEX ON doc (body);
!error 0A001 indexed
CREATE TABLE keyed (k JSONB PRIMARY KEY);
!error 0A001 key
CREATE TABLE listed (k INT PRIMARY KEY, v JSONB[]);
!error 0A001 TEXT
## An unknown name suggests the near one.
SELECT boddy FROM doc WHERE id = 1;
!error 42703 Did you mean body?
SELECT d.ntoe FROM doc d WHERE id = 1;
!error 42703 Did you mean note?
SELECT (SELECT 1 FROM (VALUES (1)) v (x) WHERE x = notes) FROM doc WHERE id = 1;
!error 42703 Did you mean note?
SELECT 1 FROM doc a JOIN doc b ON a.id = b.idd;
!error 42703 Did you mean id?
SELECT * FROM docs;
!error 42P01 Did you mean doc?
SELECT * FROM information_schema.tabels;
!error 42P01 Did you mean tables?
SELECT * FROM informaton_schema.tables;
!error 42P01 Did you mean information_schema?
SELECT 1 AS total ORDER BY totl DESC;
!error 42703 Did you mean total?
WITH totals AS (SELECT 1) SELECT * FROM total;
!error 42P01 Did you mean totals?
SELECT 1::integr;
!error 42000 Did you mean integer?
SELECT lenght('a');
!error 42883 Did you mean length?
INSERT INTO docs (id) VALUES (1);
!error 42P01 Did you mean doc?
UPDATE doc SET nots = '1' WHERE id = 1;
!error 42703 Did you mean note?
DELETE FROM doc WHERE id = 1 AND nots IS NULL;
!error 42703 Did you mean note?
