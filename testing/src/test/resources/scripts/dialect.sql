# Everyday words name columns
CREATE TABLE audit (id INT PRIMARY KEY, user TEXT, value INT, date DATE, year INT, timestamp TIMESTAMP);
INSERT INTO audit (id, user, value, date, year, timestamp) VALUES
  (1, 'Ada', 3, '2023-08-20', 1999, '2023-08-20 17:45:10.251'),
  (2, 'Ibrahim', 4, '2023-08-21', 2001, '2023-08-21 00:00:00');
SELECT user, value, date, year, audit.timestamp FROM audit WHERE id = 1 AND user = 'Ada';
> Ada | 3 | 2023-08-20 | 1999 | 2023-08-20 17:45:10.251

# Unquoted names fold to lower case, and quoted ones do not
CREATE TABLE "Quoted" (ID INT PRIMARY KEY, "Id" INT, "select" INT);
INSERT INTO "Quoted" (id, "Id", "select") VALUES (1, 2, 3);
SELECT Id, "Id", "select" FROM "Quoted" WHERE "id" = 1;
> 1 | 2 | 3
SELECT * FROM Quoted WHERE id = 1;
!error 42P01 quoted

# Comments, ordinals, aliases and PostgreSQL's operators
-- Sent by a tool; it's a comment.
SELECT year / 1000 AS era, /* a ? here is no parameter */ SUM(value)
FROM audit WHERE id IN (1, 2) AND value != 0 GROUP BY 1 ORDER BY era DESC;
> 2 | 4
> 1 | 3
SELECT value::TEXT || '!', '41'::INT + 1 FROM audit WHERE id IN (1, 2) AND user ILIKE 'ib%';
> 4! | 42

# Text is never padded, and its case does not follow the locale
SELECT CASE value WHEN 3 THEN 'low' ELSE 'higher' END || '.' FROM audit WHERE id = 1;
> low.
SELECT word || '.' FROM (VALUES ('a'), ('three')) AS words (word) ORDER BY 1;
> a.
> three.
SELECT LOWER(user), UPPER(user), SUBSTRING(user FROM 2 FOR 3), CHAR_LENGTH('a🚀') FROM audit WHERE id = 2;
> ibrahim | IBRAHIM | bra | 2

# Date functions work in UTC, with weeks from Monday
SELECT CAST(DATE_TRUNC('week', a.timestamp) AS DATE), CAST(DATE_TRUNC('month', a.timestamp) AS DATE),
  EXTRACT(HOUR FROM a.timestamp)
FROM audit AS a WHERE id IN (1, 2) ORDER BY id;
> 2023-08-14 | 2023-08-01 | 17
> 2023-08-21 | 2023-08-01 | 0
SELECT a.timestamp + INTERVAL '12 days' FROM audit AS a WHERE id = 1;
> 2023-09-01 17:45:10.251

# HAVING without GROUP BY
SELECT MAX(value) FROM audit WHERE id IN (1, 2) HAVING (COUNT(1) > 0);
> 4
SELECT MAX(value) FROM audit WHERE id = 3 HAVING (COUNT(1) > 0);

# Nulls
SELECT COALESCE(NULLIF(value, 3), -1), user || NULL, value + NULL FROM audit WHERE id = 1;
> -1 | NULL | NULL

# Mistakes are named
SELECT colour FROM audit WHERE id = 1;
!error 42703 colour
SELECT * FROM nowhere;
!error 42P01 nowhere
SELECT frobnicate(id) FROM audit WHERE id = 1;
!error 42883 frobnicate
SELECT id FROM audit WHERE;
!error 42601
SELECT user, COUNT(*) FROM audit WHERE id = 1;
!error 42000 user
SELECT CAST(user AS INT) FROM audit WHERE id = 1;
!error 22018 Ada
SELECT value FROM audit WHERE id = ?;
!except postgres
!bind
!error 07001
