# Tables
CREATE TABLE ping (host INT, seen TIMESTAMP, n INT, PRIMARY KEY (host, seen));
INSERT INTO ping VALUES
  (1, '2018-11-04 02:59:59.999Z', 1), (1, '2018-11-04 03:00:00Z', 2), (1, '2018-11-04 04:00:00Z', 3), (1, '2018-11-04 05:00:00Z', 4),
  (1, '2018-11-04 05:30:00Z', 5), (1, '2018-11-04 06:30:00Z', 6), (1, '2018-11-05 02:00:00Z', 7), (1, '2018-11-05 05:00:00Z', 8),
  (2, '2010-11-07 02:29:00Z', 1), (2, '2010-11-07 02:30:30Z', 2), (2, '2010-11-07 03:00:00Z', 3), (2, '2010-11-07 03:30:00Z', 4);
CREATE TABLE daily (day DATE PRIMARY KEY, n INT, due DATE);
CREATE INDEX ON daily (due);
INSERT INTO daily VALUES ('2011-12-29', 29, NULL), ('2011-12-30', 30, '2011-12-30'), ('2011-12-31', 31, '2011-12-31'), ('2018-11-04', 4, NULL);
CREATE TABLE mark (seen TIMESTAMP PRIMARY KEY, n INT);
INSERT INTO mark VALUES ('2018-11-04 05:30:00Z', 1), ('2018-11-04 06:30:00Z', 2);

# A day of a timestamp is a slice, and needs no further test
!with timeZone=America/New_York
EXPLAIN SELECT n FROM ping WHERE host = 1 AND seen::date = '2018-11-04' LIMIT 9;
!shows slices: seen >= | 2018-11-04 00:00:00-04 | 2018-11-05 00:00:00-05 | limit: 9
SELECT MIN(n), MAX(n) FROM ping WHERE host = 1 AND seen::date = ?;
!bind date 2018-11-04
> 3 | 7
SELECT MIN(n), MAX(n) FROM ping WHERE host = 1 AND DATE_TRUNC('day', seen) = ?;
!bind date 2018-11-04
> 3 | 7
SELECT n FROM ping WHERE host = 1 AND DATE_TRUNC('day', seen) = TIMESTAMP '2018-11-04 12:00:00';
!plan EMPTY
SELECT n FROM ping WHERE host = 1 AND FLOOR(seen TO HOUR) = TIMESTAMP '2018-11-04 01:00:00';
> 6

# Each form reads only the rows that it matches
!with timeZone=America/New_York
!with maxReadRows=2
SELECT n FROM ping WHERE host = 1 AND DATE(seen) < '2018-11-04';
> 1
> 2
SELECT n FROM ping WHERE host = 1 AND CAST(seen AS DATE) IN ('2018-11-02', '2018-11-05');
> 8
SELECT n FROM ping WHERE host = 1 AND DATE_TRUNC('week', seen) BETWEEN '2018-11-05' AND '2018-11-12';
> 8
SELECT n FROM ping WHERE host = 1 AND (seen AT TIME ZONE 'Asia/Kathmandu')::date > '2018-11-04';
> 7
> 8
SELECT n FROM ping WHERE host = 1 AND DATE_TRUNC('day', seen, 'America/Sao_Paulo') >= '2018-11-04 12:00:00Z';
> 7
> 8
SELECT p.n FROM (VALUES (1, DATE '2018-11-05')) AS v (h, d) JOIN ping p ON host = h AND seen::date = d;
> 8

# A time that the clocks show twice is two keys, and one that they skip is none
!with timeZone=America/New_York
SELECT n FROM mark WHERE CAST(seen AS TIMESTAMP) = TIMESTAMP '2018-11-04 01:30:00' ORDER BY n;
!plan PARTITIONS
> 1
> 2
SELECT n FROM mark WHERE seen AT TIME ZONE 'America/Chicago' = TIMESTAMP '2018-03-11 02:30:00';
!plan EMPTY
SELECT n FROM mark WHERE seen::date = '2018-11-04';
!error 54R01

# A day whose midnight is skipped starts when the clocks jump
!with timeZone=America/Sao_Paulo
SELECT MIN(n), MAX(n) FROM ping WHERE host = 1 AND seen::date = '2018-11-04';
> 2 | 6
SELECT n FROM daily WHERE day = TIMESTAMP '2018-11-04 03:00:00Z';
!plan PARTITIONS
> 4

# A day whose midnight is repeated starts at the first
!with timeZone=America/Havana
SELECT MIN(n), MAX(n) FROM ping WHERE host = 1 AND DATE_TRUNC('day', seen) = DATE '2018-11-04';
> 3 | 7

# Where the clocks go back over midnight, a day is two slices
!with timeZone=America/St_Johns
!with maxReadRows=2
SELECT n FROM ping WHERE host = 2 AND seen::date = '2010-11-06';
> 1
> 3
SELECT n FROM ping WHERE host = 2 AND seen::date >= '2010-11-07';
> 2
> 4

# A skipped day starts when the next one does
!with timeZone=Pacific/Apia
SELECT n FROM daily WHERE day = ? ORDER BY n;
!bind instant 2011-12-30T10:00:00Z
!plan PARTITIONS
> 30
> 31
SELECT SUM(n) FROM daily WHERE due = ?;
!bind instant 2011-12-30T10:00:00Z
!plan INDEX
> 61
SELECT n FROM daily WHERE day = TIMESTAMP '2011-12-30 00:00:00';
> 30
SELECT SUM(n) FROM daily WHERE day >= TIMESTAMP '2011-12-29 12:00:00' AND day <= TIMESTAMP '2011-12-30 10:00:00Z';
> 61
SELECT SUM(n) FROM daily WHERE DATE_TRUNC('month', day) = '2011-12-01';
!plan PARTITIONS
> 90
SELECT SUM(n) FROM (VALUES DATE '2011-12-01') AS v (m) JOIN daily ON DATE_TRUNC('month', day) = m;
!plan LOOKUP
> 90

# Today is a key in any zone
!with timeZone=Pacific/Kiritimati
SELECT n FROM daily WHERE day = CURRENT_DATE OR day = DATE_TRUNC('day', NOW()) - INTERVAL '1 day' OR day = LOCALTIMESTAMP::date;
!plan PARTITIONS
SELECT n FROM daily WHERE day BETWEEN NOW() - INTERVAL '7 days' AND NOW();
!plan PARTITIONS
