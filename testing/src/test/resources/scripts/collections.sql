# Tables
CREATE TABLE recipe (id INT PRIMARY KEY, steps LIST<TEXT>, tags SET<TEXT>, grams MAP<TEXT, INT>,
  kept FROZEN<LIST<INT>>, taste VECTOR<FLOAT, 2>, trays MAP<DATE, FROZEN<LIST<DECIMAL>>>);
CREATE TABLE route (stops FROZEN<LIST<TEXT>>, days FROZEN<SET<INT>>, fare INT, PRIMARY KEY (stops, days));

# Collections are written whole, and read as JSON
INSERT INTO recipe VALUES (1, ARRAY['mix', 'bake', 'mix'], ARRAY['warm', 'cheap', 'warm'], MAP['salt', 9, 'flour', 500],
  ARRAY[2, 1], ARRAY[0.5, 2], MAP[DATE '2024-02-03', ARRAY[1.50, 2]]);
SELECT steps, tags, grams FROM recipe WHERE id = 1;
> ["mix","bake","mix"] | ["cheap","warm"] | {"flour":500,"salt":9}
SELECT kept, taste[1], trays FROM recipe WHERE id = 1;
> [2,1] | 0.5 | {"2024-02-03":[1.50,2]}
UPDATE recipe SET tags = ARRAY['new'], steps = NULL WHERE id = 1;
SELECT tags, steps FROM recipe WHERE id = 1;
> ["new"] | NULL

# JSON text is read by the column's type
INSERT INTO recipe (id, tags, trays) VALUES (2, '["b", "a"]', '{"2024-02-04": [12345678901234567890.10]}');
SELECT tags, trays FROM recipe WHERE id = 2;
> ["a","b"] | {"2024-02-04":[12345678901234567890.10]}

# An empty collection is NULL unless it is frozen
INSERT INTO recipe (id, steps, grams, kept) VALUES (3, '[]', '{}', '[]');
SELECT steps, grams, kept FROM recipe WHERE id = 3;
> NULL | NULL | []

# Elements can be counted, picked and unnested
SELECT CARDINALITY(kept), kept[2], grams['salt'], grams['sugar'] FROM recipe WHERE id = 1;
> 2 | 1 | 9 | NULL
SELECT id, tag FROM recipe, UNNEST(tags) AS t (tag) WHERE id IN (1, 2, 3) ORDER BY id, tag;
> 1 | new
> 2 | a
> 2 | b
SELECT id FROM recipe WHERE id IN (1, 2, 3) AND kept = ARRAY[2, 1];
> 1
SELECT id FROM recipe WHERE id IN (1, 2, 3) AND 'a' = ANY (tags);
> 2

# What a collection cannot hold is refused
INSERT INTO recipe (id, steps) VALUES (4, ARRAY['a', NULL]);
!error 22000 steps NULL
INSERT INTO recipe (id, taste) VALUES (4, ARRAY[1, 2, 3]);
!error 22000 taste 3
INSERT INTO recipe (id, tags) VALUES (4, 'a, b');
!error 22018 tags JSON
INSERT INTO recipe (id, grams) VALUES (4, ARRAY[1]);
!error 42804 grams
CREATE TABLE loose (k LIST<INT> PRIMARY KEY);
!error 42P16 frozen

# An empty collection is stored as NULL, which IF finds by the same value
CREATE TABLE basket (k INT PRIMARY KEY, items SET<INT>, prices MAP<TEXT, FLOAT>, kept FROZEN<LIST<INT>>);
INSERT INTO basket VALUES (1, ARRAY[], '{}', NULL);
UPDATE basket SET prices = MAP['tea', 1.1] WHERE k = 1 IF items = ARRAY[] AND prices = '{}';
!count 1
DELETE FROM basket WHERE k = 1 IF kept = ARRAY[];
!count 0
DELETE FROM basket WHERE k = 1 IF prices = '{}';
!count 0
DELETE FROM basket WHERE k = 1 IF prices['tea'] = 1.1;
!count 1

# Frozen collections are keys
INSERT INTO route VALUES (ARRAY['a', 'b'], ARRAY[2], 1), (ARRAY['a', 'b'], ARRAY[5, -1], 2), (ARRAY['a', 'b'], ARRAY[-1], 3),
  (ARRAY['b', 'a'], ARRAY[2], 4);
SELECT days, fare FROM route WHERE stops = ARRAY['a', 'b'];
!plan PARTITIONS
> [-1] | 3
> [-1,5] | 2
> [2] | 1
SELECT fare FROM route WHERE stops = ARRAY['a', 'b'] AND days > ARRAY[-1] ORDER BY days DESC;
> 1
> 2
SELECT fare FROM route WHERE stops = ARRAY['a', 'b'] AND days = ARRAY[5, -1, 5];
> 2
SELECT fare FROM route WHERE stops IN ('["a", "b"]') AND days = ARRAY[2.0];
!plan PARTITIONS
> 1
SELECT fare FROM route WHERE stops = ARRAY['a', 'b'] AND days = ARRAY[2.4];
SELECT fare FROM route WHERE stops IN ('a', 'b');
!error 22018 JSON
SELECT days || days = ARRAY[-1, 5, -1, 5], (days MULTISET UNION ALL days) = ARRAY[-1, -1, 5, 5] FROM route
  WHERE stops = ARRAY['a', 'b'] AND fare = 2;
> true | true
SELECT ARRAY_CONCAT_AGG(days ORDER BY fare) = ARRAY[2, -1, 5, -1] FROM route WHERE stops = ARRAY['a', 'b'];
> true
DELETE FROM route WHERE stops = ARRAY['a', 'b'] AND days = ARRAY[-1, 5];
!count 1
