# Groups
SELECT dept, COUNT(*), COUNT(pay), SUM(pay), MIN(name), MAX(pay) FROM emp GROUP BY dept;
> a | 3 | 3 | 50 | ann | 20
> b | 2 | 1 | 40 | dee | 40
> NULL | 1 | 1 | 60 | fay | 60
SELECT COUNT(*), SUM(pay), AVG(pay), MIN(pay), STDDEV(pay), ARRAY_AGG(pay), LISTAGG(name)
FROM emp WHERE id > 9;
> 0 | NULL | NULL | NULL | NULL | NULL | NULL
SELECT dept, COUNT(*) FROM emp WHERE id > 9 GROUP BY dept;
SELECT DISTINCT dept, pay FROM emp WHERE id < 5;
> a | 10
> a | 20
> b | 40

# Grouping sets
SELECT dept, pay, GROUPING(dept, pay), COUNT(*) FROM emp WHERE id IN (1, 2, 3, 6)
GROUP BY ROLLUP (dept, pay) ORDER BY 3, 1, 2;
> a | 10 | 0 | 1
> a | 20 | 0 | 2
> NULL | 60 | 0 | 1
> a | NULL | 1 | 3
> NULL | NULL | 1 | 1
> NULL | NULL | 3 | 4
SELECT dept, pay, GROUPING(pay, dept), COUNT(*) FROM emp WHERE id = 1
GROUP BY CUBE (dept, pay) ORDER BY 3;
> a | 10 | 0 | 1
> NULL | 10 | 1 | 1
> a | NULL | 2 | 1
> NULL | NULL | 3 | 1
SELECT dept, COUNT(*) FROM emp WHERE id > 9 GROUP BY ROLLUP (dept);
> NULL | 0
SELECT dept, GROUP_ID(), COUNT(*) FROM emp WHERE dept = 'b'
GROUP BY GROUPING SETS (dept, dept, ()) ORDER BY 1, 2;
> b | 0 | 2
> b | 1 | 2
> NULL | 0 | 2

# DISTINCT and FILTER
SELECT COUNT(DISTINCT pay), SUM(DISTINCT pay), COUNT(DISTINCT dept, pay),
  APPROX_COUNT_DISTINCT(dept), SUM(pay) FILTER (WHERE dept <> 'b') FROM emp;
> 4 | 130 | 3 | 2 | 50
SELECT SUM(pay) WITHIN DISTINCT (pay) FROM emp;
> 130
SELECT SUM(pay) WITHIN DISTINCT (dept) FROM emp;
!error 21000

# Sums widen, and averages keep their fraction
SELECT SUM(x), AVG(x) FROM (VALUES (2147483647), (2147483646)) t(x);
> 4294967293 | 2147483646.5
SELECT SUM(x) FROM (VALUES (9223372036854775807), (9223372036854775807), (2)) t(x);
> 18446744073709551616
SELECT SUM(x), AVG(x) FROM (VALUES (1.10), (2.2), (0.7)) t(x);
> 4.00 | 1.3333333333333333333333333333333333333
SELECT SUM(x) FROM (VALUES (1e100), (1e0), (-1e100)) t(x);
> 1
SELECT SUM(x) FROM (VALUES (1e308), (1e308)) t(x);
!error 22003
SELECT SUM(CAST(x AS DOUBLE)), VAR_POP(CAST(x AS DOUBLE)) FROM (VALUES ('1'), ('Infinity')) t(x);
> Infinity | NaN

# Statistics
SELECT VAR_POP(x), STDDEV_POP(x), VAR_SAMP(x)
FROM (VALUES (2), (4), (4), (4), (5), (5), (7), (9)) t(x);
> 4 | 2 | 4.5714285714285714285714285714285714286
SELECT STDDEV_SAMP(x) FROM (VALUES (1), (3)) t(x);
> 1.4142135623730950488016887242096980786
SELECT VAR_SAMP(pay), VAR_POP(pay) FROM emp WHERE id = 1;
> NULL | 0
SELECT VAR_SAMP(x + 1e12) FROM (VALUES (4), (7), (13), (16)) t(x);
> 30
SELECT COVAR_POP(y, x), COVAR_SAMP(y, x), REGR_SXX(y, x), REGR_SYY(y, x), REGR_COUNT(y, x)
FROM (VALUES (1, 2), (3, 8), (NULL, 5), (9, NULL)) t(x, y);
> 3 | 6 | 2 | 18 | 2

# Aggregates that choose a value
SELECT ARG_MAX(name, pay), ARG_MIN(name, pay), MODE(pay), ANY_VALUE(dept) FROM emp;
> fay | ann | 20 | a
SELECT MODE(x) FROM (VALUES (2), (1), (2), (1)) t(x);
> 1
SELECT SINGLE_VALUE(name) FROM emp WHERE id = 2;
> bob
SELECT SINGLE_VALUE(name) FROM emp;
!error 21000

# Booleans and bits
SELECT BOOL_AND(pay > 10), BOOL_OR(pay > 50), EVERY(pay > 0), SOME(pay > 60) FROM emp;
> false | true | true | false
SELECT BIT_AND(x), BIT_OR(x), BIT_XOR(x) FROM (VALUES (12), (10), (NULL)) t(x);
> 8 | 14 | 6
SELECT BIT_XOR(x) FROM (VALUES (X'0ff0'), (X'ff00')) t(x);
> 0xf0f0

# Text and collections
SELECT LISTAGG(name), LISTAGG(name, '') WITHIN GROUP (ORDER BY pay DESC, id DESC),
  STRING_AGG(DISTINCT dept, '-' ORDER BY dept DESC) FROM emp;
> ann,bob,cy,dee,eve,fay | evefaydeecybobann | b-a
SELECT ARRAY_AGG(pay ORDER BY id DESC), ARRAY_AGG(DISTINCT pay IGNORE NULLS), COLLECT(pay) FROM emp;
> [60,null,40,20,20,10] | [10,20,40,60] | [10,20,20,40,60]
SELECT ARRAY_CONCAT_AGG(ARRAY[id, pay]) FROM emp WHERE id < 3;
> [1,10,2,20]
SELECT FUSION(m), INTERSECTION(m) FROM (
  SELECT dept, COLLECT(MOD(id, 2)) m FROM emp WHERE dept IS NOT NULL GROUP BY dept);
> [1,0,1,0,1] | [1,0]

# Percentiles
SELECT PERCENTILE_DISC(0.4) WITHIN GROUP (ORDER BY pay),
  PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY pay DESC),
  PERCENTILE_CONT(0.125) WITHIN GROUP (ORDER BY pay) FROM emp;
> 20 | 60 | 15
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY id) FROM emp;
> 3.5
SELECT dept, PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY id) FILTER (WHERE pay > 10),
  percentile_disc(0) WITHIN GROUP (ORDER BY pay DESC NULLS LAST) FILTER (WHERE id IN (1, 5, 6)),
  MODE() WITHIN GROUP (ORDER BY name) FILTER (WHERE id > 1)
FROM emp GROUP BY dept;
> a | 2.25 | 10 | bob
> b | 4 | NULL | dee
> NULL | 6 | 60 | fay
# A median that is too near to zero for a double
SELECT MEDIAN(CAST(x AS DOUBLE)) = 0 FROM (VALUES ('0'), ('-4.9e-324'), ('-1'), ('1')) t(x);
> true

# JSON
SELECT JSON_ARRAYAGG(pay), JSON_ARRAYAGG(pay NULL ON NULL), JSON_OBJECTAGG(name : pay)
FROM emp WHERE dept = 'b';
> [40] | [40,null] | {"dee":40,"eve":null}
SELECT JSON_ARRAYAGG(JSON_OBJECT('id' : id) ORDER BY id DESC) FROM emp WHERE dept = 'b';
> [{"id":5},{"id":4}]
SELECT JSON_OBJECTAGG(k : v FORMAT JSON), JSON_ARRAYAGG(v) FROM (VALUES ('a"b', '[1]')) t(k, v);
> {"a\"b":[1]} | ["[1]"]
