# Tables
CREATE TABLE team (id INT PRIMARY KEY, name TEXT);
INSERT INTO team VALUES (1, 'owls'), (2, 'bees'), (3, 'elks');
CREATE TABLE player (id INT PRIMARY KEY, name TEXT, team INT, goals INT);
INSERT INTO player VALUES
  (1, 'ann', 1, 5), (2, 'bob', 1, 2), (3, 'cy', 2, 5), (4, 'di', 2, NULL), (5, 'ed', NULL, 1);

# A join of named partitions passes the guard
SELECT p.name, t.name FROM player AS p JOIN team AS t ON t.id = p.team
WHERE p.id IN (1, 3) AND t.id IN (2, 3);
> cy | bees
!plan PARTITIONS PARTITIONS

# Inner and outer joins
!with fullScan=allow
SELECT t.name, COUNT(p.id) FROM team AS t LEFT JOIN player AS p ON p.team = t.id AND p.goals > 1
GROUP BY t.name ORDER BY t.name;
> bees | 1
> elks | 0
> owls | 2
SELECT t.name, p.name FROM team AS t FULL JOIN player AS p ON p.team = t.id
WHERE t.id IS NULL OR p.id IS NULL ORDER BY t.name;
> elks | NULL
> NULL | ed
SELECT a.name, b.name FROM player AS a JOIN player AS b ON a.team = b.team AND a.goals > b.goals;
> ann | bob
SELECT COUNT(*) FROM team CROSS JOIN player;
> 15

# A key in an outer join's ON removes no row of the kept side
!with fullScan=allow
SELECT COUNT(*), COUNT(p.id) FROM team AS t LEFT JOIN player AS p ON t.id = 3 AND p.id = 5;
> 3 | 1

# Subqueries
!with fullScan=allow
SELECT name FROM team WHERE id IN (SELECT team FROM player WHERE goals = 5) ORDER BY name;
> bees
> owls
SELECT name FROM team WHERE id NOT IN (SELECT team FROM player);
SELECT name FROM team AS t WHERE NOT EXISTS (SELECT 1 FROM player WHERE team = t.id);
> elks
SELECT name, (SELECT COUNT(*) FROM player WHERE team = t.id) FROM team AS t ORDER BY id;
> owls | 2
> bees | 2
> elks | 0
SELECT name FROM player WHERE goals < ALL (SELECT goals FROM player WHERE team = 1);
> ed
SELECT t.name, best.name FROM team AS t,
  LATERAL (SELECT name FROM player WHERE team = t.id ORDER BY goals DESC NULLS LAST LIMIT 1) AS best
ORDER BY t.id;
> owls | ann
> bees | cy
SELECT (SELECT name FROM team);
!error 21000

# Aggregates
!with fullScan=allow
SELECT COUNT(*), COUNT(goals), COUNT(DISTINCT goals), SUM(goals), AVG(goals), MIN(name) FROM player;
> 5 | 4 | 3 | 13 | 3.25 | ann
SELECT team, SUM(goals) FILTER (WHERE id > 1) FROM player GROUP BY team HAVING MIN(goals) < 5 ORDER BY team;
> 1 | 2
> NULL | 1
SELECT team, GROUPING(team), SUM(goals) FROM player GROUP BY ROLLUP (team) ORDER BY 2, 1;
> 1 | 0 | 7
> 2 | 0 | 5
> NULL | 0 | 1
> NULL | 1 | 13
SELECT LISTAGG(name, '+') WITHIN GROUP (ORDER BY name DESC) FROM team;
> owls+elks+bees

# Windows
!with fullScan=allow
SELECT name, RANK() OVER (ORDER BY goals DESC NULLS LAST), SUM(goals) OVER (PARTITION BY team),
  LAG(name) OVER (ORDER BY id), SUM(goals) OVER (ORDER BY id ROWS 1 PRECEDING)
FROM player ORDER BY id;
> ann | 1 | 7 | NULL | 5
> bob | 3 | 7 | ann | 7
> cy | 1 | 5 | bob | 7
> di | 5 | 5 | cy | 5
> ed | 4 | 1 | di | 1

# A key outside a window or a limit stays outside
!with fullScan=allow
WITH ranked AS (SELECT id, ROW_NUMBER() OVER (ORDER BY id) AS place FROM player)
SELECT place FROM ranked WHERE id = 4;
> 4
SELECT id FROM (SELECT id FROM player ORDER BY id LIMIT 2) AS firsts WHERE id = 4;

# Set operations
!with fullScan=allow
SELECT id FROM team UNION SELECT team FROM player ORDER BY 1;
> 1
> 2
> 3
> NULL
SELECT id FROM team INTERSECT SELECT goals FROM player ORDER BY 1;
> 1
> 2
SELECT team FROM player EXCEPT ALL SELECT id FROM team ORDER BY 1;
> 1
> 2
> NULL

# Recursion
WITH RECURSIVE doubling (n) AS (SELECT goals FROM player WHERE id = 2 UNION ALL SELECT n * 2 FROM doubling WHERE n < 10)
SELECT SUM(n) FROM doubling;
> 30

# A grouping key that is named twice is refused
SELECT team, COUNT(*) FROM player WHERE id = 2 GROUP BY CUBE (team, team);
!error 0A001 twice
