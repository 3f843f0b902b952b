# A view shows the rows that exist, by its own key and in its own order
CREATE TABLE pupil (id INT PRIMARY KEY, town TEXT, age INT);
CREATE TABLE mark (pupil INT, term INT, subject TEXT, score INT, note TEXT,
  PRIMARY KEY (pupil, term, subject)) WITH CLUSTERING ORDER BY (term DESC, subject ASC);
CREATE MATERIALIZED VIEW by_town AS SELECT id, town FROM pupil
  WHERE town IS NOT NULL AND id IS NOT NULL PRIMARY KEY (town, id) WITH CLUSTERING ORDER BY (id DESC);
!maywarn 01000
CREATE MATERIALIZED VIEW ranking AS SELECT * FROM mark
  WHERE subject IS NOT NULL AND term >= 2 AND score IS NOT NULL AND pupil IS NOT NULL
  PRIMARY KEY ((subject, term), score, pupil) WITH CLUSTERING ORDER BY (score DESC, pupil ASC);
!maywarn 01000
CREATE MATERIALIZED VIEW best AS SELECT pupil, term, subject, score FROM mark
  WHERE pupil IS NOT NULL AND subject IN ('art', 'it''s') AND term IS NOT NULL AND score IS NOT NULL
  PRIMARY KEY (pupil, term, score, subject);
!maywarn 01000
INSERT INTO pupil VALUES (1, 'Ely', 9), (2, 'Rye', 8), (3, 'Ely', 9), (4, NULL, 7), (5, 'Ely', 6);
INSERT INTO mark VALUES (1, 1, 'art', 9, NULL), (1, 2, 'art', 5, 'a'), (2, 2, 'art', 7, 'b'),
  (3, 2, 'art', 5, NULL), (4, 2, 'art', NULL, 'c'), (1, 2, 'law', 1, NULL), (2, 3, 'law', 2, NULL),
  (2, 3, 'art', 3, NULL) USING TIMESTAMP 1000;
SELECT id FROM by_town WHERE town = 'Ely';
!plan PARTITIONS
> 5
> 3
> 1
SELECT id FROM by_town WHERE town = 'Ely' LIMIT 2;
> 5
> 3
SELECT id FROM by_town WHERE town = 'Ely' AND id > 1 ORDER BY id LIMIT 1;
> 3
SELECT id FROM by_town WHERE town IN ('Ely', 'Rye') ORDER BY id LIMIT 2;
> 1
> 2
SELECT pupil, score FROM ranking WHERE subject = 'art' AND term = 2;
> 2 | 7
> 1 | 5
> 3 | 5
SELECT pupil FROM ranking WHERE subject = 'art' AND term = 2 AND score = 5 AND note IS NULL;
> 3
SELECT subject, pupil FROM ranking WHERE (subject, term) IN (('law', 2), ('art', 3)) ORDER BY 1;
> art | 2
> law | 1
SELECT COUNT(*), SUM(score), MAX(note) FROM ranking WHERE subject = 'art' AND term = 2;
> 3 | 17 | b

# Its condition holds, and a column keeps the base table's order unless the view states one
SELECT pupil FROM ranking WHERE subject = 'art' AND term = 1;
SELECT term, subject FROM best WHERE pupil = 1;
> 2 | art
> 1 | art

# Cells and tokens
SELECT WRITETIME(note), TTL(note) FROM ranking WHERE subject = 'art' AND term = 2 LIMIT 1;
> 1000 | NULL
SELECT /*+ FULL_SCAN */ id FROM by_town WHERE TOKEN(town) = TOKEN('Rye');
!warning 01R01
> 2

# A join looks rows up in it
SELECT v.id FROM pupil p JOIN by_town v ON v.town = p.town WHERE p.id = 1 ORDER BY 1;
!plan PARTITIONS LOOKUP
> 1
> 3
> 5

# Any other read is a scan, and the base table gains no index
SELECT town FROM by_town WHERE id = 1;
!error 54R01 by_town town
SELECT pupil FROM ranking WHERE subject = 'art';
!error 54R01 ranking term
SELECT id FROM pupil WHERE town = 'Ely';
!error 54R01
SELECT id FROM by_town LIMIT 10;
!rows 4
SELECT /*+ FULL_SCAN */ id FROM by_town ORDER BY id LIMIT 2;
!warning 01R01
> 1
> 2

# A limit on each partition counts in the view's order
SELECT id FROM by_town PER PARTITION LIMIT 1 ALLOW FILTERING;
!warning 01R01
!shows 5 | 2
SELECT id FROM by_town WHERE MOD(id, 2) = 1 PER PARTITION LIMIT 1 ALLOW FILTERING;
!warning 01R01
> 5

# It follows its base table
UPDATE pupil SET town = 'Rye' WHERE id = 5;
DELETE FROM pupil WHERE id = 2;
SELECT id FROM by_town WHERE town = 'Rye';
> 5
ALTER TABLE mark ADD late BOOLEAN;
SELECT late FROM ranking WHERE subject = 'law' AND term = 2;
> NULL
TRUNCATE pupil;
SELECT id FROM by_town WHERE town = 'Rye';

# It is read-only, and holds its base table
INSERT INTO by_town (town, id) VALUES ('Ely', 9);
!error 42000 read-only
DELETE FROM by_town WHERE town = 'Ely';
!error 42000 read-only
DROP TABLE pupil;
!error 2BP01 by_town
ALTER MATERIALIZED VIEW by_town WITH comment = 'Towns';
DESCRIBE MATERIALIZED VIEW by_town;
!shows materialized_view | comment = 'Towns' | PRIMARY KEY ((town), id)
SELECT view_definition FROM information_schema.views
  WHERE table_schema = CURRENT_SCHEMA AND table_name = 'by_town';
!except postgres
!shows FROM $keyspace.pupil WHERE
DROP MATERIALIZED VIEW by_town;
DROP MATERIALIZED VIEW IF EXISTS by_town;
DROP TABLE pupil;

# Wrong views say what to write
CREATE MATERIALIZED VIEW bad AS SELECT subject, COUNT(*) FROM mark GROUP BY subject PRIMARY KEY (subject);
!error 0A001 PRIMARY summary
CREATE MATERIALIZED VIEW bad AS SELECT * FROM mark WHERE pupil IS NOT NULL PRIMARY KEY (term, pupil, subject);
!error 42P16 term NULL
CREATE MATERIALIZED VIEW bad AS SELECT * FROM mark WHERE score > 1 PRIMARY KEY (score, pupil, term, subject);
!error 42P16 score
CREATE MATERIALIZED VIEW bad AS SELECT * FROM mark WHERE term = 1 OR term = 2 PRIMARY KEY (term, pupil, subject);
!error 0A001 AND
CREATE MATERIALIZED VIEW bad AS SELECT * FROM mark WHERE term = 1 PRIMARY KEY (term);
!error 42P16 pupil
