# Visits, as a dashboard would chart them
CREATE TABLE visits (site TEXT, id INT, seen TIMESTAMP, page TEXT, seconds INT, range INT, PRIMARY KEY (site, id));
INSERT INTO visits VALUES
  ('a', 1, '2024-03-30 23:30:00', 'home', 10, 1), ('a', 2, '2024-03-31 23:30:00', 'home', 30, 2),
  ('a', 3, '2024-04-01 08:00:00', 'cart', 30, 4), ('a', 4, '2024-04-02 09:00:00', 'cart', 20, 3),
  ('a', 5, '2024-04-03 10:00:00', '50%', NULL, 5);
CREATE TABLE pages (site TEXT, page TEXT, title TEXT, PRIMARY KEY (site, page));
INSERT INTO pages VALUES ('a', 'home', 'Welcome'), ('a', 'cart', 'Basket');

# Probes for a connection and for columns
SELECT 1 WHERE 1 = 1;
> 1
SELECT 1 WHERE 1 = 0;
SELECT COUNT(*) WHERE FALSE HAVING COUNT(*) = 0;
> 0
SELECT 'found' WHERE EXISTS (SELECT 1 FROM visits WHERE site = 'a');
> found
SELECT id FROM visits WHERE site = 'a' AND EXISTS (SELECT 1 WHERE seconds > 20) ORDER BY id;
> 2
> 3
SELECT TRUE AS "_" FROM visits WHERE 1 <> 1 LIMIT 0;
SELECT * FROM (SELECT * FROM visits) subquery_0 WHERE 1=0;

# Days in a report's time zone, across a change of the clocks
SELECT CAST(seen AT TIME ZONE 'Europe/Paris' AS DATE), COUNT(*) FROM visits WHERE site = 'a' AND id < 4
GROUP BY CAST(seen AT TIME ZONE 'Europe/Paris' AS DATE) ORDER BY 1;
> 2024-03-31 | 1
> 2024-04-01 | 2
SELECT seen::timestamp AT TIME ZONE 'utc' AT TIME ZONE 'Europe/Paris' + INTERVAL '1 minute' FROM visits
WHERE site = 'a' AND id < 3 ORDER BY id;
> 2024-03-31 00:31:00
> 2024-04-01 01:31:00
SELECT DATE_TRUNC('day', seen AT TIME ZONE 'Asia/Tokyo') AT TIME ZONE 'Asia/Tokyo' FROM visits
WHERE site = 'a' AND id < 3 ORDER BY id;
> 2024-03-30 15:00:00
> 2024-03-31 15:00:00

# DISTINCT ON keeps the first row of each key
SELECT DISTINCT ON (page) page, id, 1 + 1 FROM visits WHERE site = 'a' ORDER BY page, seen DESC;
> 50% | 5 | 2
> cart | 4 | 2
> home | 2 | 2
SELECT DISTINCT ON (1) UPPER(page) AS name, id FROM visits WHERE site = 'a' ORDER BY name DESC, 2 LIMIT 1 OFFSET 1;
> CART | 3
SELECT DISTINCT ON (seconds / 20) id FROM visits WHERE site = 'a' ORDER BY seconds / 20 DESC, id DESC;
> 5
> 4
> 1
SELECT COUNT(*) FROM (SELECT DISTINCT ON (site, page) * FROM visits WHERE site = 'a') AS firsts;
> 3
SELECT id FROM (SELECT DISTINCT ON (page) * FROM visits WHERE site = 'a' ORDER BY page, id) AS firsts WHERE id > 1 ORDER BY id;
> 3
> 5
WITH own AS (SELECT * FROM visits WHERE site = 'a')
SELECT DISTINCT ON (COUNT(*)) page, COUNT(*) FROM own GROUP BY page ORDER BY COUNT(*), page DESC;
> 50% | 1
> home | 2
SELECT title, (SELECT DISTINCT ON (v.page) id FROM visits v WHERE v.site = 'a' AND v.page = p.page ORDER BY v.page, id DESC)
FROM pages p WHERE site = 'a' ORDER BY 1;
> Basket | 4
> Welcome | 2

# FETCH WITH TIES keeps the peers of the last row
SELECT seconds FROM visits WHERE site = 'a' ORDER BY seconds DESC NULLS LAST FETCH FIRST 1 ROW WITH TIES;
> 30
> 30
SELECT page FROM visits WHERE site = 'a' ORDER BY page OFFSET 2 ROWS FETCH NEXT 2 ROWS WITH TIES;
> cart
> home
> home
SELECT page FROM visits WHERE site = 'a' ORDER BY page OFFSET 2 ROWS FETCH NEXT 0 ROWS WITH TIES;
SELECT COUNT(*) FROM visits WHERE site = 'a' GROUP BY page ORDER BY 1 DESC FETCH FIRST ROW WITH TIES;
> 2
> 2
SELECT DISTINCT site, seconds FROM visits WHERE site = 'a' ORDER BY seconds FETCH FIRST 3 ROWS WITH TIES;
> a | 10
> a | 20
> a | 30
SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 1 ORDER BY 1 FETCH FIRST ROW WITH TIES;
> 1
> 1
SELECT id FROM visits WHERE site = 'a' ORDER BY id FETCH FIRST ROW ONLY;
> 1
SELECT id FROM visits WHERE site = 'a' FETCH FIRST 1 ROW WITH TIES;
!error 42000 needs an ORDER BY

# A bracketed join takes an alias, and a star can be grouped by what USING merges
SELECT j.title, SUM(j.seconds) FROM (visits JOIN pages USING (site, page)) AS j WHERE j.site = 'a' GROUP BY 1 ORDER BY 1;
> Basket | 50
> Welcome | 40
SELECT * FROM (SELECT page FROM visits WHERE site = 'a') v JOIN (SELECT title, page FROM pages WHERE site = 'a') p
USING (page) GROUP BY page, title ORDER BY page;
> cart | Basket
> home | Welcome
SELECT * FROM (VALUES (1), (1)) a (k) FULL JOIN (VALUES (2)) b (k) USING (k) GROUP BY k ORDER BY k;
> 1
> 2
SELECT * FROM (VALUES (1)) a (k) JOIN (VALUES (1)) b (k) USING (k), UNNEST(ARRAY[7]);
> 1 | 7
SELECT k FROM (VALUES (1)) a (k) JOIN (VALUES (1)) b (k) USING (k), UNNEST(ARRAY[7]);
> 1

# Trend lines use the rows that have both values
SELECT ROUND(CORR(seconds, id)::numeric, 6), ROUND(REGR_SLOPE(seconds, id)::numeric, 6),
  ROUND(REGR_INTERCEPT(seconds, id)::numeric, 6), ROUND(REGR_R2(seconds, id)::numeric, 6),
  ROUND(REGR_SXY(seconds, id)::numeric, 6), REGR_AVGX(seconds, id), REGR_AVGY(seconds, id)
FROM visits WHERE site = 'a';
> 0.404520 | 3.000000 | 15.000000 | 0.163636 | 15.000000 | 2.5 | 22.5
SELECT CORR(1, id), REGR_R2(1, id), REGR_SLOPE(id, 1), CORR(id, -id) FILTER (WHERE id > 1) FROM visits WHERE site = 'a';
> NULL | 1 | NULL | -1
SELECT REGR_SLOPE(seconds, id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM visits WHERE site = 'a' ORDER BY id;
> NULL
> 20
> 0
> -10
> NULL
SELECT MODE() WITHIN GROUP (ORDER BY page) FROM visits WHERE site = 'a';
> cart

# RANGE names a column, and still starts a frame
SELECT range, COUNT(*) OVER (ORDER BY range RANGE 1 PRECEDING), COUNT(*) OVER (RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
FROM visits WHERE site = 'a' AND range < 3 ORDER BY range;
> 1 | 1 | 2
> 2 | 2 | 2

# SET takes a list of columns, and DEFAULT is NULL
UPDATE visits SET (page, seconds) = ('help', seconds + 1), range = DEFAULT WHERE site = 'a' AND id = 1;
!count 1
SELECT page, seconds, range FROM visits WHERE site = 'a' AND id = 1;
> help | 11 | NULL
UPDATE visits SET (page, seconds) = ROW ('home', DEFAULT) WHERE site = 'a' AND id = 1;
!count 1
SELECT page, seconds FROM visits WHERE site = 'a' AND id = 1;
> home | NULL
UPDATE visits SET (page, seconds) = ('help') WHERE site = 'a' AND id = 1;
!error 42000 2 columns

# What belongs elsewhere in a write says where
UPDATE visits SET seconds = 1 + SUM(seconds) WHERE site = 'a' AND id = 1;
!error 42000 aggregate only in a subquery

# JDBC's escapes
SELECT id FROM visits WHERE site = 'a' AND seen >= {d '2024-04-01'} AND seen < {ts '2024-04-03 00:00:00'}
AND CAST(seen AS TIME) > {t '08:30:00'};
> 4
SELECT id FROM visits WHERE site = 'a' AND page LIKE '%!%' {escape '!'} AND id > 0;
> 5
SELECT id, title FROM {oj visits v LEFT OUTER JOIN pages p ON p.site = v.site AND p.page = v.page}
WHERE v.site = 'a' ORDER BY id {limit 2 offset 3};
> 4 | Basket
> 5 | NULL
SELECT COUNT(*) FROM { OJ {oj visits v LEFT OUTER JOIN pages p ON p.site = v.site AND p.page = v.page}
  LEFT OUTER JOIN pages q ON q.site = p.site } WHERE v.site = 'a';
> 9
SELECT {fn UCASE({fn LEFT(page, 2)})} FROM visits WHERE site = 'a' {limit 1};
!except postgres
> HO

# A DOUBLE finds every BIGINT key that it equals, without a scan
CREATE TABLE wide_keys (k BIGINT PRIMARY KEY);
INSERT INTO wide_keys VALUES (1), (9007199254740991), (9007199254740992), (9007199254740993), (9007199254740994),
  (9223372036854775807), (-9223372036854775808);
SELECT k FROM wide_keys WHERE k = 9007199254740992e0 ORDER BY k;
> 9007199254740992
> 9007199254740993
SELECT k FROM wide_keys WHERE k IN (1e0, 9223372036854775807e0, -9223372036854775808e0, 1e30) ORDER BY k;
> -9223372036854775808
> 1
> 9223372036854775807
SELECT k FROM wide_keys WHERE k = CAST('NaN' AS DOUBLE PRECISION);
SELECT k FROM wide_keys WHERE k IN (9007199254740991, 9007199254740993, 9007199254740994) AND k > 9007199254740992e0;
> 9007199254740994
SELECT k FROM wide_keys WHERE k IN (9007199254740991, 9007199254740993) AND k < 9007199254740992e0;
> 9007199254740991
SELECT k FROM wide_keys WHERE k IN (1, 9223372036854775807) AND k < CAST('NaN' AS DOUBLE PRECISION) ORDER BY k;
> 1
> 9223372036854775807
SELECT k FROM (VALUES (CAST('NaN' AS DOUBLE PRECISION)), (9007199254740994e0)) v (x) JOIN wide_keys ON k = x;
> 9007199254740994
