# Text without a zone is stored as the session's clocks show it
!with timeZone=America/New_York
CREATE TABLE shifts (k INT, n INT, began TIMESTAMP, ended TIMESTAMP, day DATE, note TEXT, PRIMARY KEY ((k), n));
INSERT INTO shifts (k, n, began, ended, day) VALUES
  (1, 1, '2024-03-09 12:00', '2024-03-10 12:00', '2024-03-09'),
  (1, 2, TIMESTAMP '2024-03-10 11:30', '2024-03-12 12:00', '2024-03-10'),
  (1, 3, '2024-03-10 12:30', NULL, '2024-04-09'),
  (1, 4, '2024-11-03 01:30-04', NULL, NULL),
  (1, 5, '2024-11-03 01:30', NULL, NULL);
!count 5
SELECT began FROM shifts WHERE k = 1 AND n IN (1, 2, 4, 5) ORDER BY n;
> 2024-03-09 12:00:00-05
> 2024-03-10 11:30:00-04
> 2024-11-03 01:30:00-04
> 2024-11-03 01:30:00-05

# The same statement in another zone
!with timeZone=UTC
SELECT began FROM shifts WHERE k = 1 AND n IN (1, 2, 4, 5) ORDER BY n;
> 2024-03-09 17:00:00
> 2024-03-10 15:30:00
> 2024-11-03 05:30:00
> 2024-11-03 06:30:00

# A clock time that comes twice is two instants, and one zoneless timestamp
!with timeZone=America/New_York
SELECT n FROM shifts WHERE k = 1 AND began = TIMESTAMP '2024-11-03 01:30';
> 5
SELECT n FROM shifts WHERE k = 1 AND began::timestamp = '2024-11-03 01:30' ORDER BY n;
> 4
> 5
SELECT COUNT(DISTINCT began), COUNT(DISTINCT began::timestamp) FROM shifts WHERE k = 1;
> 5 | 4

# Dates meet timestamps in the session's zone
!with timeZone=America/New_York
SELECT a.n, b.n FROM shifts a JOIN shifts b ON a.day = DATE_TRUNC('day', b.began)
WHERE a.k = 1 AND b.k = 1 ORDER BY 1, 2;
> 1 | 1
> 2 | 2
> 2 | 3
SELECT DATE_TRUNC('month', day) FROM shifts WHERE k = 1 AND n = 3;
> 2024-04-01 00:00:00-04
SELECT n FROM shifts WHERE k = 1 AND DATE_TRUNC('month', day) = '2024-04-01';
> 3
SELECT n FROM shifts WHERE k = 1 AND DATE_TRUNC(?, day) = '2024-04-01';
!bind text month
> 3
SELECT n FROM shifts WHERE k = 1 AND day > DATE_TRUNC(DATE '2024-04-05', MONTH);
> 3
UPDATE shifts SET day = began, note = began, ended = DATE '2024-11-04' WHERE k = 1 AND n = 4;
!count 1
SELECT day, note, ended FROM shifts WHERE k = 1 AND n = 4;
> 2024-11-03 | 2024-11-03 01:30:00-04 | 2024-11-04 00:00:00-05

# A frame's day follows the calendar
!with timeZone=America/New_York
SELECT COUNT(*) OVER (ORDER BY began RANGE INTERVAL '1 day' PRECEDING),
  COUNT(*) OVER (ORDER BY began RANGE INTERVAL '23 hours' PRECEDING),
  COUNT(*) OVER (ORDER BY began::timestamp RANGE INTERVAL '23 hours' PRECEDING)
FROM shifts WHERE k = 1 AND n < 4 ORDER BY n;
> 1 | 1 | 1
> 2 | 2 | 1
> 2 | 2 | 2
SELECT window_start, COUNT(*)
FROM TABLE(TUMBLE((SELECT began FROM shifts WHERE k = 1), DESCRIPTOR(began), INTERVAL '1' DAY))
GROUP BY 1 ORDER BY 1;
> 2024-03-09 00:00:00 | 1
> 2024-03-10 00:00:00 | 2
> 2024-11-03 00:00:00 | 2

# Aggregates of intervals
SELECT SUM(ended - began), AVG(ended - began), PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY ended - began)
FROM shifts WHERE k = 1 AND n < 4;
> 2 days 23:30:00 | 1 day 11:45:00 | 29:22:30
SELECT SUM(ended - began) OVER (ORDER BY n ROWS 1 PRECEDING),
  COUNT(*) OVER (ORDER BY ended - began RANGE INTERVAL '2 days' PRECEDING)
FROM shifts WHERE k = 1 AND n < 4 ORDER BY n;
> 23:00:00 | 1
> 2 days 23:30:00 | 2
> 2 days 00:30:00 | 1
SELECT COUNT(DISTINCT i) FROM (VALUES (INTERVAL '1 day'), (INTERVAL '24 hours'), (INTERVAL '1 month')) AS t (i);
> 2
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY began) FROM shifts WHERE k = 1;
!error 42804 PERCENTILE_DISC
