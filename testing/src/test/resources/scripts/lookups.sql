# Tables
CREATE TABLE cart (id INT, line INT, sku INT, wide BIGINT, day INT, PRIMARY KEY (id, line));
CREATE TABLE item (sku INT PRIMARY KEY, name TEXT, maker TEXT);
CREATE TABLE maker (name TEXT PRIMARY KEY, city TEXT);
CREATE TABLE price (sku INT, day INT, cents INT, PRIMARY KEY (sku, day));
CREATE TABLE shelf (sku INT, day INT, units INT, PRIMARY KEY ((sku, day)));
INSERT INTO cart VALUES (1, 1, 10, 10, 2), (1, 2, 20, 5000000000, 1), (1, 3, 10, 20, 3), (1, 4, NULL, NULL, 1), (1, 5, 99, 99, 1);
INSERT INTO item VALUES (10, 'pen', 'ink co'), (20, 'pad', 'mill'), (30, 'pin', 'mill');
INSERT INTO maker VALUES ('ink co', 'Bern'), ('mill', 'Turku');
INSERT INTO price VALUES (10, 1, 100), (10, 2, 110), (10, 3, 120), (20, 1, 300), (30, 1, 5);
INSERT INTO shelf VALUES (10, 2, 7), (10, 1, 8), (20, 1, 9), (20, 2, 6);

# The far side of a join is read by key, in whichever order it is written
SELECT c.line, i.name FROM cart c JOIN item i ON i.sku = c.sku WHERE c.id = 1 ORDER BY 1;
!plan PARTITIONS LOOKUP
> 1 | pen
> 2 | pad
> 3 | pen
SELECT c.line, m.city FROM maker m, item i, cart c WHERE m.name = i.maker AND i.sku = c.sku AND c.id = 1 ORDER BY 1;
!plan PARTITIONS LOOKUP LOOKUP
> 1 | Bern
> 2 | Turku
> 3 | Bern

# Outer joins keep the rows whose key is null or absent
SELECT c.line, i.name, m.city FROM cart c LEFT JOIN item i ON i.sku = c.sku AND i.name <> 'pad'
LEFT JOIN maker m ON m.name = i.maker WHERE c.id = 1 ORDER BY 1;
> 1 | pen | Bern
> 2 | NULL | NULL
> 3 | pen | Bern
> 4 | NULL | NULL
> 5 | NULL | NULL
SELECT COUNT(*), COUNT(i.name) FROM item i RIGHT JOIN cart c ON i.sku = c.sku WHERE c.id = 1;
> 5 | 3

# A key may be of another numeric type, computed, or in parts
SELECT c.line, i.name FROM cart c JOIN item i ON i.sku = c.wide WHERE c.id = 1 ORDER BY 1;
> 1 | pen
> 3 | pad
SELECT c.line, i.name FROM cart c JOIN item i ON i.sku = c.sku * 1.5 WHERE c.id = 1;
> 2 | pin
SELECT c.line, s.units FROM cart c JOIN shelf s ON s.sku = c.sku AND s.day = c.day WHERE c.id = 1 ORDER BY 1;
> 1 | 7
> 2 | 9
SELECT c.line, s.units FROM cart c JOIN shelf s ON s.sku = c.sku WHERE c.id = 1 AND s.day = 1 ORDER BY 1;
> 1 | 8
> 2 | 9
> 3 | 8

# Clustering conditions come from the other side too
SELECT c.line, p.cents FROM cart c JOIN price p ON p.sku = c.sku AND p.day >= c.day WHERE c.id = 1 ORDER BY 1, 2;
> 1 | 110
> 1 | 120
> 2 | 300
> 3 | 120

# A lookup reaches through a grouped subquery
SELECT c.line, t.top FROM cart c JOIN (SELECT sku, MAX(cents) AS top FROM price GROUP BY sku) t ON t.sku = c.sku
WHERE c.id = 1 ORDER BY 1;
> 1 | 120
> 2 | 300
> 3 | 120

# A subquery gives the outer table its keys
SELECT name FROM item WHERE sku IN (SELECT sku FROM cart WHERE id = 1) ORDER BY 1;
> pad
> pen
SELECT name FROM item i WHERE EXISTS (SELECT 1 FROM cart c WHERE c.id = 1 AND c.wide = i.sku) ORDER BY 1;
> pad
> pen

# The outer table gives a subquery its keys
SELECT line FROM cart WHERE id = 1 AND sku IN (SELECT sku FROM price) ORDER BY 1;
> 1
> 2
> 3
SELECT line FROM cart c WHERE id = 1 AND NOT EXISTS (SELECT 1 FROM price p WHERE p.sku = c.sku AND p.cents > 110) ORDER BY 1;
> 4
> 5
SELECT line FROM cart WHERE id = 1 AND sku NOT IN (SELECT sku FROM item);
> 5

# Keys follow through equalities
SELECT a.units, b.units FROM shelf a JOIN shelf b ON a.sku = b.sku AND a.day = b.day WHERE a.sku = 10 AND b.day = 2;
!plan PARTITIONS PARTITIONS
> 7 | 7
SELECT c.line, s.units FROM cart c JOIN shelf s ON s.sku = c.sku JOIN price p ON p.sku = s.sku AND p.day = s.day
WHERE c.id = 1 AND c.line < 3 ORDER BY 1, 2;
> 1 | 7
> 1 | 8
> 2 | 9

# Each branch of an OR may name the keys
SELECT c.line FROM cart c, item i
WHERE (c.id = 1 AND i.sku = c.sku AND i.name = 'pad') OR (c.id = 2 AND i.sku = c.sku AND c.line = 1);
!plan PARTITIONS LOOKUP
> 2

# A short range may give the rest of a key
SELECT c.line, SUM(s.units) FROM cart c JOIN shelf s ON s.sku = c.sku WHERE c.id = 1 AND s.day BETWEEN 2 AND 9
GROUP BY c.line ORDER BY 1;
> 1 | 7
> 2 | 6
> 3 | 7

# A lookup reaches into each branch of a set operation
SELECT c.line, u.label FROM cart c
JOIN (SELECT sku, name AS label FROM item UNION ALL SELECT sku, 'priced' FROM price WHERE day = 2) u ON u.sku = c.sku
WHERE c.id = 1 AND c.line < 3 ORDER BY 1, 2;
!plan PARTITIONS LOOKUP LOOKUP
> 1 | pen
> 1 | priced
> 2 | pad
SELECT line FROM cart WHERE id = 1 AND sku IN (SELECT sku FROM item EXCEPT SELECT sku FROM price WHERE day = 2);
> 2
SELECT (SELECT COUNT(*) FROM (SELECT sku FROM item UNION ALL SELECT sku FROM price) u WHERE u.sku = c.sku)
FROM cart c WHERE id = 1 AND line = 1;
> 4

# A lookup reaches through windows of its key, and no others
SELECT c.line, p.cents FROM cart c
JOIN (SELECT sku, day, cents, ROW_NUMBER() OVER (PARTITION BY sku ORDER BY day DESC) AS n FROM price) p
ON p.sku = c.sku AND p.day <= c.day AND p.n = 1 WHERE c.id = 1 ORDER BY 1;
> 2 | 300
> 3 | 120
SELECT p.n FROM cart c JOIN (SELECT sku, COUNT(*) OVER () AS n FROM price) p ON p.sku = c.sku WHERE c.id = 1;
!error 54R01 price

# A table that has its key does not hide a neighbour that needs one
SELECT c.line, m.city FROM item i LEFT JOIN maker m ON m.name = i.maker AND m.name = 'mill' JOIN cart c ON c.sku = i.sku
WHERE c.id = 1 ORDER BY 1;
> 1 | NULL
> 2 | Turku
> 3 | NULL
SELECT name FROM item WHERE maker IN (SELECT name FROM maker WHERE name = 'mill') AND sku IN (SELECT sku FROM cart WHERE id = 1);
> pad

# Subqueries may each give part of a key, and may test more than the key
SELECT units FROM shelf WHERE sku IN (SELECT sku FROM cart WHERE id = 1) AND day IN (SELECT day FROM cart WHERE id = 1 AND line > 1)
ORDER BY 1;
> 8
> 9
SELECT cents FROM price p WHERE EXISTS (SELECT 1 FROM cart c WHERE c.id = 1 AND c.sku = p.sku AND c.day > p.day) ORDER BY 1;
> 100
> 110
SELECT line FROM cart WHERE id = 1 AND sku NOT IN (SELECT DISTINCT sku FROM price);
> 5

# A join that gives no key is a scan
SELECT COUNT(*) FROM cart c JOIN price p ON p.cents = c.sku WHERE c.id = 1;
!error 54R01 price
SELECT COUNT(*) FROM cart c JOIN shelf s ON s.sku = c.sku WHERE c.id = 1;
!error 54R01 shelf day
SELECT COUNT(*) FROM cart c FULL JOIN item i ON i.sku = c.sku;
!error 54R01

# Where a table must be scanned, it is one that may be
!with scanTables=$keyspace.price
SELECT COUNT(*) FROM item i JOIN price p ON p.sku = i.sku WHERE i.maker = 'mill';
> 2

# Writes take their keys from a subquery
DELETE FROM price WHERE sku IN (SELECT sku FROM cart WHERE id = 1) AND day = 1;
!count 2
