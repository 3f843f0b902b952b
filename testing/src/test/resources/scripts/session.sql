# A session's zone reads and shows its times
CREATE TABLE shift (k INT, starts TIMESTAMP, PRIMARY KEY (k, starts));
SET TIME ZONE 'America/New_York';
INSERT INTO shift VALUES (1, '2024-01-01 09:00');
SELECT starts FROM shift WHERE k = 1 AND starts = '2024-01-01 09:00';
> 2024-01-01 09:00:00-05
SET timezone = 5.75;
SELECT starts FROM shift WHERE k = 1 AND starts = '2024-01-01 09:00';
SELECT starts FROM shift WHERE k = 1;
> 2024-01-01 19:45:00+05:45
RESET TIME ZONE;
SHOW TIME ZONE;
!except postgres
> UTC
SELECT starts FROM shift WHERE k = 1;
!except postgres
> 2024-01-01 14:00:00

# The guard follows SET, and RESET returns to what the connection was given
!with maxScanRows=7
SET fullScan = allow;
SET maxScanRows TO 9;
SELECT COUNT(*) FROM shift;
> 1
RESET ALL;
SHOW maxScanRows;
> 7
SELECT COUNT(*) FROM shift;
!error 54R01

# So does the store's plan
SET pushdown = off;
SELECT COUNT(*) FROM shift WHERE k = 1;
!error 54R01
SET pushdown = on;
SELECT COUNT(*) FROM shift WHERE k = 1;
> 1

# Writes follow the consistency and readOnly
SET consistency = ZERO;
INSERT INTO shift VALUES (2, '2024-01-01');
SET consistency = ALL;
SET timeout = '1m';
SET readOnly = true;
SELECT COUNT(*) FROM shift WHERE k = 2;
> 1
DELETE FROM shift WHERE k = 2;
!error 25006
