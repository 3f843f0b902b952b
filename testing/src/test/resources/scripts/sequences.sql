# A sequence counts from its start
CREATE SEQUENCE plain;
CREATE SEQUENCE ticket START WITH 100 INCREMENT BY 50;
SELECT nextval('plain'), nextval('plain'), NEXT VALUE FOR plain, nextval('PLAIN'::regclass);
> 1 | 2 | 3 | 4
SELECT nextval('ticket'), currval('ticket'), lastval(), currval('plain');
> 100 | 100 | 100 | 4
SELECT nextval('ticket');
> 150
SELECT nextval('ticket');
> 200
SELECT nextval(NULL);
> NULL

# Names
CREATE SEQUENCE "Odd.name";
SELECT nextval('"Odd.name"'), NEXT VALUE FOR "Odd.name", nextval(current_schema || '."Odd.name"');
> 1 | 2 | 3
SELECT nextval('missing');
!error 42P01
SELECT nextval('a b');
!error 42602
CREATE TABLE numbered (k INT, i INT, n BIGINT, PRIMARY KEY (k, i));
SELECT nextval('numbered');
!error 42809
CREATE SEQUENCE numbered;
!error 42P07
CREATE TABLE plain (k INT PRIMARY KEY);
!error 42P07
CREATE SEQUENCE IF NOT EXISTS plain START 77;
SELECT nextval('plain');
> 5

# CURRVAL needs a NEXTVAL
CREATE SEQUENCE unused;
SELECT currval('unused');
!error 55000
SELECT currval('plain');
!error 55000
SELECT lastval();
!error 55000

# A read-only connection draws nothing
!with readOnly=true
SELECT nextval('plain');
!error 25006
SELECT setval('plain', 3);
!error 25006

# SETVAL
SELECT setval('plain', 40);
> 40
SELECT currval('plain'), nextval('plain');
> 40 | 41
SELECT setval('plain', 7, false);
> 7
SELECT currval('plain'), nextval('plain'), nextval('plain');
> 41 | 7 | 8
SELECT setval('plain', 0);
!error 22003

# The ends
CREATE SEQUENCE tiny AS SMALLINT START 32766;
SELECT nextval('tiny'), nextval('tiny');
> 32766 | 32767
SELECT nextval('tiny');
!error 2200H
CREATE SEQUENCE wheel MINVALUE 1 MAXVALUE 5 INCREMENT 2 CYCLE CACHE 10;
SELECT nextval('wheel'), nextval('wheel'), nextval('wheel'), nextval('wheel');
> 1 | 3 | 5 | 1
CREATE SEQUENCE down INCREMENT -1;
SELECT nextval('down'), nextval('down');
> -1 | -2
CREATE SEQUENCE wide MINVALUE -9223372036854775808 INCREMENT 9223372036854775807 CACHE 5;
SELECT nextval('wide'), nextval('wide'), nextval('wide');
> -9223372036854775808 | -1 | 9223372036854775806
SELECT nextval('wide');
!error 2200H

# Wrong options
CREATE SEQUENCE bad INCREMENT 0;
!error 22023
CREATE SEQUENCE bad MINVALUE 5 MAXVALUE 5;
!error 22023
CREATE SEQUENCE bad START 0;
!error 22023
CREATE SEQUENCE bad AS SMALLINT MAXVALUE 40000;
!error 22023
CREATE SEQUENCE bad AS TEXT;
!error 22023
CREATE SEQUENCE bad CACHE 0;
!error 22023
CREATE SEQUENCE bad START 1 START 2;
!error 42601
CREATE SEQUENCE bad START 9223372036854775808;
!error 22003
CREATE SEQUENCE bad OWNED BY numbered.nothing;
!error 42703

# ALTER goes on from the last number that was handed out
CREATE SEQUENCE step;
SELECT nextval('step'), nextval('step'), nextval('step'), nextval('step');
> 1 | 2 | 3 | 4
ALTER SEQUENCE step MAXVALUE 3;
!error 22023
ALTER SEQUENCE step MAXVALUE 4;
SELECT nextval('step');
!error 2200H
ALTER SEQUENCE step INCREMENT BY 10 NO MAXVALUE START WITH 3;
SELECT nextval('step'), nextval('step');
> 14 | 24
ALTER SEQUENCE step RESTART;
SELECT nextval('step'), nextval('step');
> 3 | 13
ALTER SEQUENCE step RESTART WITH 500;
SELECT nextval('step');
> 500
ALTER SEQUENCE unused START 9;
SELECT nextval('unused');
> 1
ALTER SEQUENCE tiny AS INT;
SELECT nextval('tiny');
> 32768
ALTER SEQUENCE IF EXISTS missing RESTART;
ALTER SEQUENCE missing RESTART;
!error 42P01

# The catalog
SELECT sequence_name, data_type, start_value, minimum_value, maximum_value, increment, cycle_option
FROM information_schema.sequences
WHERE sequence_schema = current_schema AND sequence_name IN ('tiny', 'wheel') ORDER BY 1;
> tiny | integer | 32766 | 1 | 2147483647 | 1 | NO
> wheel | bigint | 1 | 1 | 5 | 2 | YES

# A sequence that is made again starts again
DROP SEQUENCE step, missing;
!error 42P01
SELECT nextval('step');
> 510
DROP SEQUENCE IF EXISTS step, missing, down CASCADE;
SELECT lastval();
!error 55000
CREATE SEQUENCE step;
SELECT nextval('step');
> 1

# Each call draws once, and only when it runs
CREATE SEQUENCE once;
INSERT INTO numbered VALUES (1, 1, nextval('once')), (1, 2, nextval('once')), (1, 3, currval('once'));
SELECT i, n FROM numbered WHERE k = 1;
> 1 | 1
> 2 | 2
> 3 | 2
SELECT v, v + v FROM (SELECT nextval('once') AS v) AS drawn WHERE v > 0 AND v < 100;
> 3 | 6
SELECT COUNT(*) FROM (SELECT nextval('once') FROM numbered WHERE k = 1) AS drawn;
> 3
SELECT i, nextval('once') FROM numbered WHERE k = 1 ORDER BY n DESC, i DESC LIMIT 2;
> 3 | 7
> 2 | 8
SELECT COALESCE(nextval('once'), 0), CASE nextval('once') WHEN 0 THEN 0 WHEN 10 THEN 1 END;
> 9 | 1
SELECT COUNT(*) FROM numbered WHERE k = (SELECT nextval('once') - 10);
> 3
SELECT i, v FROM numbered, (SELECT nextval('once') AS v) AS drawn WHERE k = 1 ORDER BY i;
> 1 | 12
> 2 | 12
> 3 | 12
UPDATE numbered SET n = nextval('once') WHERE k = 1;
UPDATE numbered SET n = nextval('once') WHERE k = 1 AND n > 0;
SELECT n FROM numbered WHERE k = 1;
> 16
> 17
> 18
EXPLAIN SELECT nextval('once');
!shows NEXTVAL('once')
SELECT nextval('once');
> 19

# A subquery that fails is not run again
SELECT setval('once', 1);
> 1
SELECT i + (SELECT 1 / (nextval('once') - 2)) FROM numbered WHERE k = 1;
!error 22012
SELECT nextval('once');
> 3

# CURRVAL can name a key
SELECT setval('once', 1);
> 1
SELECT COUNT(*) FROM numbered WHERE k = currval('once');
> 3

# A sequence goes with the column that owns it
ALTER SEQUENCE once OWNED BY numbered.n;
SELECT pg_get_serial_sequence('numbered', 'n') = current_schema || '.once', pg_get_serial_sequence('numbered', 'i');
> true | NULL
DROP TABLE numbered;
SELECT nextval('once');
!error 42P01
