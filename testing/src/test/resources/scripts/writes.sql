# Tables
CREATE TABLE stock (bin INT, slot INT, part TEXT, qty SMALLINT, PRIMARY KEY (bin, slot));

# INSERT writes the columns that it names, whether or not the row exists
INSERT INTO stock VALUES (1, 1, 'bolt', 40), (1, 2, 'nut', 7), (1, 3, 'pin', 1);
!count 3
INSERT INTO stock (qty, slot, bin) VALUES (?, ?, 1);
!bind int 41 | int 1
!count 1
INSERT INTO stock (bin, slot, part) VALUES (1, 2, NULL);
SELECT slot, part, qty FROM stock WHERE bin = 1;
> 1 | bolt | 41
> 2 | NULL | 7
> 3 | pin | 1

# Of rows with one key in a statement, the last wins whole
INSERT INTO stock VALUES (2, 1, NULL, 9), (2, 1, 'zinc', 1), (2, 1, 'iron', 4);
SELECT part, qty FROM stock WHERE bin = 2;
> iron | 4

# UPDATE counts the rows that exist, and makes none
INSERT INTO stock (bin, slot) VALUES (3, 1), (3, 2), (3, 3);
UPDATE stock SET part = 'cog', qty = 2 * 3 WHERE bin = 3 AND slot > 1;
!count 2
!plan PARTITIONS
UPDATE stock SET part = 'ghost' WHERE bin = 3 AND slot = 4;
!count 0
UPDATE stock SET part = ?, qty = NULL WHERE bin = 3 AND slot = ?;
!bind null | int 3
!count 1
SELECT slot, part, qty FROM stock WHERE bin = 3;
> 1 | NULL | NULL
> 2 | cog | 6
> 3 | NULL | NULL

# DELETE of a row, a slice and partitions
INSERT INTO stock VALUES (4, 1, 'a', 1), (4, 2, 'b', 2), (4, 3, 'c', 3), (4, 4, 'd', 4), (5, 1, 'e', 5);
DELETE FROM stock WHERE bin = 4 AND slot = 1;
!count 1
DELETE FROM stock WHERE bin = 4 AND slot < 4;
!count 2
INSERT INTO stock (bin, slot, qty) VALUES (4, 3, 30);
SELECT slot, part, qty FROM stock WHERE bin = 4;
> 3 | NULL | 30
> 4 | d | 4
DELETE FROM stock WHERE bin IN (4, 5);
!count 3
DELETE FROM stock WHERE bin = 4;
!count 0
SELECT slot FROM stock WHERE bin IN (4, 5);

# DELETE by a condition that is no slice spares the other rows
INSERT INTO stock (bin, slot) VALUES (6, 1), (6, 2), (6, 3), (6, 4);
DELETE FROM stock WHERE bin = 6 AND MOD(slot, 2) = 0;
!count 2
SELECT slot FROM stock WHERE bin = 6;
> 1
> 3

# INSERT from a query never reads its own rows
INSERT INTO stock (bin, slot, qty) VALUES (7, 1, 1), (7, 2, 2), (7, 3, 3);
INSERT INTO stock (bin, slot, qty) SELECT bin, slot + 3, qty * 10 FROM stock WHERE bin = 7;
!count 3
SELECT COUNT(*), SUM(qty) FROM stock WHERE bin = 7;
> 6 | 66
INSERT INTO stock (bin, slot, qty) SELECT bin, slot + 1, qty FROM stock WHERE bin = 7;
!count 6
SELECT SUM(qty) FROM stock WHERE bin = 7;
> 67

# One bad row and nothing is written
INSERT INTO stock (bin, slot) VALUES (8, 1), (NULL, 1);
!error 23502 bin
INSERT INTO stock (bin, slot, qty) VALUES (8, 1, 1), (9, 1, 32768);
!error 22003
INSERT INTO stock (bin, slot, qty) VALUES (8, 1, 1), (9, 1, 'many');
!error 22018 many
INSERT INTO stock (bin, part) VALUES (8, 'no slot');
!error 23502 slot
SELECT COUNT(*) FROM stock WHERE bin IN (8, 9);
> 0

# An empty partition key is refused
CREATE TABLE label (name TEXT PRIMARY KEY);
INSERT INTO label VALUES ('fine'), ('');
!error 23502 name empty
SELECT name FROM label WHERE name = 'fine';

# At ZERO, a read still comes after the connection's own inserts
!with consistency=ZERO
INSERT INTO stock VALUES (70, 1, 'cam', 1), (70, 2, 'cam', 2);
!count 2
INSERT INTO stock VALUES (70, 1, 'rod', 5);
SELECT part, qty FROM stock WHERE bin = 70;
> rod | 5
> cam | 2

# A write may ask for every replica
!with consistency=ALL
INSERT INTO stock (bin, slot, part) VALUES (10, 1, 'everywhere');
SELECT part FROM stock WHERE bin = 10;
> everywhere

# One replica is enough after a write to all
!with consistency=ONE
SELECT part FROM stock WHERE bin = 10;
> everywhere
