# Tables
CREATE TABLE sale (shop INT, id INT, item TEXT, units INT, cents BIGINT, price DECIMAL, weight DOUBLE,
  PRIMARY KEY (shop, id));
INSERT INTO sale VALUES
  (1, 1, 'nail', 2147483647, 9223372036854775807, 1.0, 0.5),
  (1, 2, 'nail', 2147483647, 9223372036854775807, 1.00, 0.25),
  (1, 3, 'saw', NULL, NULL, 2.5, NULL),
  (1, 4, NULL, 1, -1, NULL, 1),
  (1, 5, '', 4, 1, NULL, 1),
  (2, 1, 'saw', 3, 3, 2.50, 2);
CREATE TABLE maker (item TEXT, name TEXT, PRIMARY KEY (item, name));
INSERT INTO maker VALUES ('nail', 'acme'), ('nail', 'bolt'), ('saw', 'acme');

# Sums do not wrap, and NULL is a group apart from empty text
SELECT COALESCE('<' || item || '>', 'none'), COUNT(*), COUNT(units), SUM(units), SUM(cents), SUM(price)
FROM sale WHERE shop = 1 GROUP BY item ORDER BY item;
> <> | 1 | 1 | 4 | 1 | NULL
> <nail> | 2 | 2 | 4294967294 | 18446744073709551614 | 2.00
> <saw> | 1 | 0 | NULL | NULL | 2.5
> none | 1 | 1 | 1 | -1 | NULL

# An average weighs each row, not each group
SELECT AVG(id) = 3, COUNT(DISTINCT item), SUM(weight) FROM sale WHERE shop = 1;
> true | 3 | 2.75
SELECT AVG(id) = 3, COUNT(DISTINCT item) FROM sale WHERE shop = 1;
> true | 3

# No rows give a count of zero and no sum
SELECT COUNT(*), COUNT(units), SUM(units), AVG(units), MIN(item) FROM sale WHERE shop = 3;
> 0 | 0 | NULL | NULL | NULL

# Equal values that are stored differently make one group
SELECT COUNT(*) FROM sale WHERE shop IN (1, 2) AND price IS NOT NULL GROUP BY price;
> 2
> 2

# A group counts once for each row that it joins
SELECT name, COUNT(*), SUM(id) FROM sale LEFT JOIN maker USING (item) WHERE shop = 1 GROUP BY 1 ORDER BY 1;
> acme | 3 | 6
> bolt | 2 | 3
> NULL | 2 | 9

# A condition left to chance is drawn for each row
SELECT COUNT(*) > 1 FROM (SELECT RAND() AS r FROM sale WHERE shop = 1) GROUP BY r;
> false
> false
> false
> false
> false

# A scan's budget counts rows, not groups
!with fullScan=allow
!with maxScanRows=5
SELECT COUNT(*) FROM sale;
!error 54R02
