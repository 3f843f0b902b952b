# Tables
CREATE TABLE seat (hall INT, tier INT, place INT, price INT, PRIMARY KEY (hall, tier, place))
WITH CLUSTERING ORDER BY (tier DESC, place ASC);
INSERT INTO seat (hall, tier, place, price) VALUES
  (1, 1, 1, 11), (1, 1, 2, 12), (1, 2, 1, 21), (1, 2, 2, NULL), (1, 3, 1, 31), (1, 3, 2, 32),
  (2, 2, 5, 25), (2, 4, 1, 41);

# A partition comes in stored order
SELECT tier * 10 + place FROM seat WHERE hall = 1;
> 31
> 32
> 21
> 22
> 11
> 12

# Bounds on a descending column
SELECT price FROM seat WHERE hall = 1 AND tier > 2;
> 31
> 32
!plan PARTITIONS
SELECT price FROM seat WHERE hall = 1 AND tier <= 1;
> 11
> 12
SELECT price FROM seat WHERE hall = 1 AND tier = 3 AND place >= 2;
> 32

# Bounds that repeat, cross or overlap
SELECT COUNT(*) FROM seat WHERE hall = 1 AND tier >= 1 AND tier > 2;
> 2
SELECT price FROM seat WHERE hall = 1 AND tier < 2 AND tier >= 2;
SELECT COUNT(*) FROM seat WHERE (hall = 1 AND tier >= 2) OR (hall = 1 AND tier <= 2);
> 6

# Bounds that are fractional or out of range
SELECT price FROM seat WHERE hall = 1 AND tier >= 2.1 AND place < 1.9;
> 31
SELECT COUNT(*) FROM seat WHERE hall = 1 AND tier < 9999999999;
> 6
SELECT COUNT(*) FROM seat WHERE hall = 1 AND tier > ?;
!bind decimal 1.5
> 4

# Negations
SELECT price FROM seat WHERE hall = 1 AND tier <> 2 AND place = 1;
> 31
> 11
SELECT price FROM seat WHERE hall = 1 AND tier NOT IN (2, 3);
> 11
> 12
SELECT price FROM seat WHERE hall = 1 AND tier NOT IN (2, NULL);

# Tuple bounds compare values, whatever the stored directions
SELECT tier, place FROM seat WHERE hall = 1 AND (tier, place) >= (2, 2);
> 3 | 1
> 3 | 2
> 2 | 2
!plan PARTITIONS
SELECT price FROM seat WHERE hall = 1 AND (tier, place) < (2, 2) ORDER BY price;
> 11
> 12
> 21

# A later clustering column without the first
SELECT tier FROM seat WHERE hall = 1 AND place = 2 ORDER BY tier, place DESC;
> 1
> 2
> 3

# Filters on plain columns treat null as SQL does
SELECT COUNT(*) FROM seat WHERE hall = 1 AND NOT (price > 12);
> 2
SELECT tier, place FROM seat WHERE hall = 1 AND (price IS NULL OR price = 11);
> 2 | 2
> 1 | 1
SELECT COUNT(*) FROM seat WHERE hall = 1 AND price IS DISTINCT FROM 11;
> 5

# Order with, against and across the stored directions
SELECT price FROM seat WHERE hall = 1 ORDER BY tier DESC, place LIMIT 2;
> 31
> 32
SELECT price FROM seat WHERE hall = 1 ORDER BY tier, place DESC LIMIT 2;
> 12
> 11
SELECT price FROM seat WHERE hall = 1 ORDER BY tier, place LIMIT 2;
> 11
> 12

# A limit counts only the rows that pass
SELECT price FROM seat WHERE hall = 1 AND price < 30 LIMIT 2;
> 21
> 11
SELECT price FROM seat WHERE hall = 1 AND MOD(price, 10) = 2 LIMIT 1 OFFSET 1;
> 12

# Order, limit and offset across partitions
SELECT hall, tier, place FROM seat WHERE hall IN (1, 2) ORDER BY tier DESC, place LIMIT 3 OFFSET 3;
> 1 | 2 | 1
> 1 | 2 | 2
> 2 | 2 | 5
!plan PARTITIONS
SELECT price FROM seat WHERE hall IN (1, 2) ORDER BY tier, place DESC LIMIT ? OFFSET ?;
!bind long 2 | int 1
> 11
> 25

# Nulls sort as the highest values
SELECT price FROM seat WHERE hall = 1 AND tier = 2 ORDER BY price;
> 21
> NULL
SELECT price FROM seat WHERE hall = 1 AND tier = 2 ORDER BY price DESC;
> NULL
> 21
SELECT price FROM seat WHERE hall = 1 AND tier = 2 ORDER BY price NULLS FIRST;
> NULL
> 21
