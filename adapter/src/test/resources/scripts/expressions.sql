## The columns are those of OneRow.

# Integers
i + 1 => 2 :: INT
i + 2147483647 => error 22003
i + 2147483648 => 2147483649 :: BIGINT
big * big => error 22003
tiny + tiny => error 22003
tiny + 1 => 128 :: INT
-(-2147483647 - i) => error 22003
ABS(-2147483647 - i) => error 22003
(-9223372036854775807 - i) / -1 => error 22003
9223372036854775808 + i => 9223372036854775809 :: DECIMAL
7 / 2 => 3
-7 / 2 => -3
-7 % 2 => -1
MOD(7, -2) => 1
1 / (i - 1) => error 22012
1 % (i - 1) => error 22012
n / 0 => NULL
i + NULL => NULL :: INT
NULL + NULL => NULL
- - + i => 1
+ s => 'a😀c'
i + '2' => 3 :: INT
i + 'two' => error 22018
i + s => error 42804
i + b => error 42804
BITAND(6, 3) + BITOR(6, 3) + BITXOR(6, 3) + BITNOT(0) => 13

# Decimals and floats
d + 1 => 2.50 :: DECIMAL
d * d => 2.2500
1.10 => 1.10
v + 0.5 => 123456789012345678901234567890.5 :: DECIMAL
v * v => 15241578753238836750495351562536198787501905199875019052100
d / 3 => 0.50
1.0 / 3 => 0.33333333333333333333333333333333333333
v * v / 7 => 2177368393319833821499335937505171255357415028553574150300
(v * v + 1) / 4 => 3810394688309709187623837890634049696875476299968754763025.25
100 / 0.1 => 1000
d / 0 => error 22012
5.5 % 2 => 1.5
x / 0 => error 22012
x * 1e308 => error 22003
x * 2 => 5 :: DOUBLE
f + f => 2.2 :: REAL
f + 1 => 2.100000023841858 :: DOUBLE
2e23 => 2e+23
1e-5 => 1e-05
1e999999999 => error 22003
0.1e0 + 0.2e0 => 0.30000000000000004
ROUND(2.5) => 3
ROUND(-2.5) => -3
ROUND(x) => 2
ROUND(d, 3) => 1.500
ROUND(1250, -2) => 1300
ROUND(1.005e0, 2) => 1.01
ROUND(d, -2000000000) => 0
TRUNCATE(-1.99, 1) => -1.9
TRUNC(x) => 2
FLOOR(-1.5) => -2
CEIL(d) => 2 :: DECIMAL
CEILING(i) => 1 :: INT
SIGN(-0.5) => -1
DIV(7.5, 2) => 3
POWER(2, 10) => 1024 :: DOUBLE
POWER(1.1, 2) => 1.21 :: DECIMAL
POWER(2.0, -1) => 0.5
POWER(4, 0.5) => 2
POWER(-8, 0.5) => error 22023
POWER(0, -1) => error 22023
POWER(9.9, 999999999) => error 22003
SQRT(16) => 4
SQRT(-1) => error 22023
LN(0) => error 22023
LOG(1000) => 3
LOG(10, 1000) => 3
EXP(1000) => error 22003
DEGREES(PI()) => 180
ACOS(2) => error 22023
SIND(-150) + COSD(180) + TAND(45) + SIND(180) => -0.5
ROUND(SIND(240) + SIND(-100), 6) => -1.850833
ASIND(0.5) + ACOSD(0.5) => 90
ROUND(ASINH(-1), 9) => -0.881373587
ROUND(ACOSH(2) + ATANH(0.5), 9) => 1.866264041
i << 4 => 16
2 ^ 3 = 8 => true
i << 31 => error 22003
RAND() < 1 => true

# Comparisons and logic
i = 1.0 => true
i = 1.5 => false
i = 4294967297 => false
big = 9007199254740992 => false
big = 9007199254740992.0 => false
d = 1.5 => true
f = 1.1 => true
1.1e0 = f => true
f > 1.1 => false
f BETWEEN 1.1 AND 1.1 => true
f IN (1.1, 7) => true
(f, i) = (1.1, 1) => true
f = ANY (ARRAY[1.1]) => true
1.1 = ANY (ARRAY[f]) => true
ARRAY[f] = ARRAY[1.1] => true
MAP[f, 7][1.1] => 7
NULLIF(f, 1.1) => NULL
CASE -f WHEN 1 THEN 'a' WHEN -1.1 THEN 'b' END => 'b'
f = COALESCE(1.1, f) => true
f = CASE WHEN b THEN 1.1 ELSE f END => true
f < 1e300 AND f > 1e-300 => true
f - f = 1e-300 => false
f = 1.1000001 => false
f = x - 1.4 => false
f::double = 1.1 => false
1.1::real = 1.1 => false
d - 0.4 = 1.1::real => true
f = CAST(1.1 AS FLOAT) => true
0e0 = -CAST(0 AS DOUBLE) => true
'NaN'::double > 'Infinity'::double => true
i != '1' => false
s = 1 => error 42804
dt = 1 => error 42804
'a' = 'a ' => false
'😀' > U&'\FFFD' => true
ip > '9.0.0.1' => true
ip = 'localhost' => error 22018
'::1'::inet = '0:0:0:0:0:0:0:1' => true
id < '00000000-0001-1000-8000-000000000000' => true
id = UUID 'ffffffff-0000-1000-8000-000000000000' => true
id = '00000000-0000-4000-8000-000000000000' => error 22018
bytes > X'7f' => true
ts = '2024-03-10 02:30:00.007' => true
ts > DATE '2024-03-10' => true
dt = TIMESTAMP '2024-01-31 00:00:01' => false
dt = '2024-01-31' => true
n = n => NULL
NULL = NULL => NULL
n IS NOT DISTINCT FROM NULL => true
n IS DISTINCT FROM 1.5 => true
n = 1 AND FALSE => false
n = 1 AND TRUE => NULL
n = 1 OR b => true
NOT (n = 1) => NULL
NOT NULL => NULL
i AND b => error 42804
(n = 1) IS NOT FALSE => true
(n = 1) IS UNKNOWN => true
i = 1 OR 1 / (i - 1) = 1 => true
b AND i BETWEEN 0 AND 2 AND b AND i NOT BETWEEN 2 AND 3 AND NOT NOT b AND b => true
NOT b AND b AND b AND b OR NOT b OR NOT b AND b OR b AND b AND b AND NOT b OR NOT b => false
s LIKE 'z' AND b AND b AND b OR s LIKE 'z' OR FALSE OR s LIKE 'a%' AND b AND b AND b => true
b OR b OR b OR b AND b AND b AND FALSE => true
id > UUID 'ffffffff-0000-1000-8000-0000000000ff' => true
i BETWEEN 0.5 AND '1' => true
i NOT BETWEEN 2 AND NULL => true
i BETWEEN 0 AND NULL => NULL
i BETWEEN SYMMETRIC 2 AND 0 => true
i NOT BETWEEN SYMMETRIC 2 AND 0 => false
i IN (2, 1.0) => true
i IN (2, NULL) => NULL
i NOT IN (2, 3) => true
i IN (2, 3, 4, 5, 6, 1) => true
i NOT IN (2, 3, 4, 5, 6, 7) => true
i NOT IN (2, 3, 4, 5, 6, NULL) => NULL
n IN (2, 3, 4, 5, 6, 7) => NULL
d IN (2.0, 3.0, 4.0, 5.0, 1.5) => true
RAND_INTEGER(2) IN (0, 1) => true
i > ALL (0, -1) => true
i < SOME (0, NULL) => NULL
i = ANY (ARRAY[1.0, 2]) => true
i <> ALL (ARRAY[2, NULL]) => NULL
(i, s) = (1.0, 'a😀c') => true
(i, n) = (2, 1) => false
(i, n) <> (1, 1) => NULL
(i, n) > (0, 1) => true
(i, n) > (1, 1) => NULL
(i, dt) >= (1, '2024-01-31') => true
(i, dt, d) < (1, '2024-01-31', 1.5) => false
(i, n) IS NOT DISTINCT FROM (1, NULL) => true
(i, d) BETWEEN (1, 1) AND (1, 2) => true
(i, d) = (1, 2, 3) => error 42804
(i, n) IS NULL => false
(i, n) IS NOT NULL => false
(i, s) IN ((1, 'k'), (1, 'a😀c')) => true
(i, n) IN ((2, 1), (3, 1), (4, 1), (5, 1), (6, 1)) => false
(i, n) IN ((2, 1), (3, 1), (4, 1), (5, 1), (1, 1)) => NULL
(i, tiny) NOT IN ((2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (1, NULL)) => NULL

# Choices
CASE WHEN i = 1 THEN 'a' ELSE 'bbb' END => 'a'
CASE WHEN i = 1 THEN 1 ELSE 2.50 END => 1 :: DECIMAL
CASE WHEN n = 1 THEN 1 END => NULL :: INT
CASE WHEN i = 1 THEN NULL END => NULL
CASE WHEN i = 1 THEN 1 ELSE 1 / 0 END => 1
CASE WHEN i = 2 THEN ts ELSE '2024-01-01' END => 2024-01-01 00:00:00
CASE WHEN b THEN 1 ELSE dt END => error 42804
CASE i WHEN 2 THEN 'two' WHEN 1.0 THEN 'one' END => 'one'
CASE i + 1 WHEN 1 THEN 1 WHEN 2.0 THEN 2 ELSE 0.5 END => 2 :: DECIMAL
CASE n + 1 WHEN NULL THEN 1 WHEN 2 THEN 2 END => NULL
CASE i WHEN 3, 1 THEN 'odd' ELSE 'even' END => 'odd'
COALESCE(n, NULL, d) => 1.50
COALESCE(i, 1 / 0) => 1
COALESCE(s, 0) => error 42804
NULLIF(i, 1) => NULL :: INT
NULLIF(i, n) => 1
GREATEST(i, n, d) => 1.50
LEAST(ip, '9.0.0.1') => 9.0.0.1 :: INET

# Casts
CAST(2.5 AS INT) => 3
CAST(x AS INT) => 2
CAST(big AS INT) => error 22003
CAST(' 12 ' AS SMALLINT) => 12 :: SMALLINT
CAST('1.5' AS INT) => error 22018
CAST('' AS INT) => error 22018
CAST('١' AS INT) => error 22018
CAST('NaN'::double AS INT) => error 22003
CAST(d AS DECIMAL) => 1.50
CAST(1.005 AS DECIMAL(5, 2)) => 1.01
CAST(i AS NUMERIC(5, 2)) => 1.00
CAST(d AS DECIMAL(3)) => 2
CAST(999.995 AS DECIMAL(5, 2)) => error 22003
CAST('1e999999999' AS DECIMAL) => error 22003
CAST('1e-999999999' AS DECIMAL) => error 22003
CAST('1e3' AS DECIMAL) => 1000
CAST(f AS DECIMAL) => 1.1
CAST(d AS VARINT) => 2 :: VARINT
CAST(1e300 AS REAL) => error 22003
CAST(1e300 AS FLOAT) => 1e+300 :: DOUBLE
CAST(16777217 AS FLOAT) => 16777217 :: DOUBLE
16777217::float => 16777217 :: DOUBLE
16777217::float(25) => 16777217 :: DOUBLE
CAST(16777217 AS FLOAT(53)) => 16777217 :: DOUBLE
CAST(16777217 AS FLOAT(24)) => 1.6777216e+07 :: REAL
CAST(i AS FLOAT4) => 1 :: REAL
CAST(i AS FLOAT(0)) => error 22023
CAST(i AS FLOAT(54)) => error 22023
TRY_CAST('1e300' AS FLOAT) => 1e+300 :: DOUBLE
{fn CONVERT(16777217, SQL_FLOAT)} => 16777217 :: DOUBLE
{fn CONVERT(i, SQL_REAL)} => 1 :: REAL
CAST(ARRAY[16777217] AS FLOAT ARRAY)[1] => 16777217 :: DOUBLE
CAST(MAP[1, 16777217] AS MAP<INT, FLOAT>)[1] => 16777217 :: DOUBLE
CAST(ARRAY[i] AS FLOAT(1) ARRAY)[1] => 1 :: REAL
i::float8 => 1 :: DOUBLE
i::int8 + 1 => 2 :: BIGINT
-i::text::int => -1
CAST(s AS VARCHAR(2)) => 'a😀'
CAST(s AS CHAR(5)) || '.' => 'a😀c.'
CAST(s AS ASCII) => error 22018
CAST(b AS TEXT) => 'true'
CAST(b AS INT) => 1
CAST(i AS BOOLEAN) => true
'no'::bool => false
CAST(bytes AS TEXT) => '0xcafe'
CAST('0xCAFE' AS BLOB) = bytes => true
'é'::bytea => 0xc3a9
CAST(ip AS TEXT) > '9' => false
CAST(id AS UUID)::timeuuid => ffffffff-0000-1000-8000-000000000000 :: TIMEUUID
CAST('1-1-1-1-1' AS UUID) => error 22018
CAST(ts AS DATE) => 2024-03-10
CAST(ts AS TIME) => 02:30:00.007
CAST(ts AS TIMESTAMP(2)) => 2024-03-10 02:30:00.01
CAST(tm AS TIME(0)) => 04:05:06
CAST(dt AS TIMESTAMP WITH TIME ZONE) => 2024-01-31 00:00:00
CAST(dt AS INT) => error 42804
CAST(dt AS TIME) => error 42804
CAST(NULL AS DATE) => NULL :: DATE
CAST(i AS nosuch) => error 42000
TRY_CAST(s AS INT) => NULL
TRY_CAST(1000 AS DECIMAL(3)) => NULL
TRY_CAST(1 / (i - 1) AS BIGINT) => error 22012
CAST(ARRAY['1', NULL] AS INT ARRAY) => [1,null] :: INT ARRAY

# Text
CHAR_LENGTH(s) => 3
OCTET_LENGTH(s) => 6
LENGTH(bytes) => 2
UPPER('title') || LOWER('TITLE') => 'TITLEtitle'
UPPER(ip) => '10.0.0.1' :: TEXT
UPPER(i) => error 42804
INITCAP('the QUICK-fox') => 'The Quick-Fox'
s || i || dt => 'a😀c12024-01-31'
s || ns => NULL
i || i => error 42804
bytes || X'01' => 0xcafe01
CONCAT(s, ns, i) => 'a😀c1'
CONCAT_WS('-', 'a', ns, 'b') => 'a-b'
SUBSTRING(s FROM 2 FOR 1) => '😀'
SUBSTRING(s, 0, 2) => 'a'
SUBSTR(s, 3) => 'c'
SUBSTRING(s, 2, 9223372036854775807) => '😀c'
SUBSTRING(s, 1, -1) => error 22023
SUBSTRING('abc12' FROM '[a-z](\d)') => '1'
SUBSTRING(bytes FROM 2) => 0xfe
LEFT(s, 2) || RIGHT(s, 2) => 'a😀😀c'
LEFT(s, -1) || RIGHT(s, -2) => 'a😀c'
POSITION('c' IN s) => 3
STRPOS(s, 'z') => 0
OVERLAY(s PLACING 'xy' FROM 2 FOR 1) => 'axyc'
TRIM('  a ') => 'a'
TRIM(LEADING 'xy' FROM 'yxax') => 'ax'
RTRIM(s, 'c😀') => 'a'
LPAD(s, 6, 'xy') => 'xyxa😀c'
RPAD(s, 2) => 'a😀'
LPAD(s, 2000000000) => error 54000
REPEAT(s, 9223372036854775807) => error 54000
REPLACE(REPEAT('a', 100000), 'a', REPEAT('b', 100000)) => error 54000
REPLACE(s, '', 'x') => 'a😀c'
REVERSE(s) => 'c😀a'
TRANSLATE(s, '😀c', 'b') => 'ab'
SPLIT_PART('a,b,,c', ',', -1) => 'c'
CHR(ASCII('😀')) => '😀'
CHR(55357) => error 22023
MD5('') => 'd41d8cd98f00b204e9800998ecf8427e'
SOUNDEX('Robért') => 'R163'
s LIKE 'a_c' => true
s NOT LIKE '%c%' => false
s LIKE ns => NULL
'a%' LIKE 'a!%' ESCAPE '!' => true
'ab' LIKE 'a!%' ESCAPE '!' => false
'a\b' LIKE 'a\b' => false
'a\b' LIKE 'a\\b' => true
'a\b' LIKE 'a\b' ESCAPE '' => true
'a\b' LIKE 'a\_' ESCAPE '!' => true
'a_b' LIKE 'a\_b' => true
'axb' LIKE 'a\_b' => false
'A%' ILIKE 'a\%' => true
'Ab' ILIKE 'a\%' => false
'ab' LIKE 'a\' => error 22025
'ab' LIKE 'a!' ESCAPE '!' => error 22025
'ab' LIKE 'ab' ESCAPE '!!' => error 22025
'ı' ILIKE 'i' => false
'TITLE É' ILIKE 'title é' => true
s NOT ILIKE 'A%' => false
REPEAT('a', 2000) LIKE REPEAT('%a', 50) || 'b' => false
'abc' SIMILAR TO '(a|b)+_' => true
'abc' NOT SIMILAR TO 'a.c' => true
s ~ '^[[:alpha:]].c$' => true
s !~* 'A' => false
s ~ '(' => error 22023
('a' || CHR(10)) ~ 'a$' => false
('a' || CHR(10)) ~ 'a\Z' => false
REGEXP_LIKE('a' || CHR(10) || 'b', 'a$', 'n') => true
REGEXP_LIKE('a' || CHR(10), '^$', 'm') => true
REGEXP_LIKE('a' || CHR(10), 'a[^b]', 'n') => false
('a' || CHR(10)) ~ '(?w)a$.' => true
'a b' ~ '\ma\M.\yb' => true
'𝐀b' ~ '\mb' => false
'a b' ~ '\bb' => error 22023
'٣' ~ '\d' => false
'$' ~ '[[:punct:]]' => true
'a' ~ '[:alpha:]' AND 'b' !~ '[:alpha:]' => true
'&' ~ '[a&&b]' => true
']' ~ '[]a]' => true
'a{' ~ 'a{' => true
'ı' ~* 'i' => false
'É' ~* '[à-ë]' => true
'a.' ~ '***=a.' AND 'ab' !~ '\Qa.\E' => true
'É' ~ '\p{Lu}' => true
'ab' ~ '(?x) a b # both' => true
'aa' ~ 'a*+' => error 22023
'aab' ~ '(?<=^a+)b' => true
'b' ~ '(?:(a)|b)\1' => false
s ~ REPEAT('(', 100000) => error 54001
REGEXP_SUBSTR('abc', 'a|ab') => 'ab'
REGEXP_SUBSTR('aab', 'a?(ab)?b?') => 'aab'
SUBSTRING('abc123' FROM '.*?(\d+)') => '1'
SUBSTRING('aab' FROM '(a*)*') => 'aa'
REGEXP_REPLACE('abcd', '(a|ab)(c|bcd)(d*)', '\1-\2-\3') => 'ab-c-d'
REGEXP_REPLACE('aabccc', '(.)\1+', '\1', 'g') => 'abc'
REGEXP_REPLACE('a😀', 'x*', '-', 'g') => '-a-😀-'
LENGTH(REGEXP_REPLACE('<b>x</b>' || REPEAT('y', 200000), '<(b|i)>(.*)</(b|i)>', '\2')) => 200001
LENGTH(REGEXP_REPLACE(REPEAT('one two ', 20000), 'one|two', '', 'g')) => 40000
'a_' SIMILAR TO 'a\_' AND 'ab' NOT SIMILAR TO 'a\_' => true
'a\' SIMILAR TO 'a\' ESCAPE '' => true
'7' SIMILAR TO '\d' => true
']' SIMILAR TO '[]%]' AND 'a' NOT SIMILAR TO '[]%]' => true
REGEXP_LIKE(REPEAT('a', 60) || 'b', '^(.*a){25}$') => error 54001
REGEXP_REPLACE('a1b2', '(\d)', '<\1$>') => 'a<1$>b2'
REGEXP_REPLACE('a1b2', '\d', '\&\&', 'g') => 'a11b22'

# Dates and times
TIMESTAMP '2024-03-10T02:30:00.0079+05:30' => 2024-03-09 21:00:00.007
TIMESTAMP '2024-07-01 12:00 America/New_York' => 2024-07-01 16:00:00
TIMESTAMP '1969-12-31 23:59:59.999' => 1969-12-31 23:59:59.999
DATE '1500-03-01' - 1 => 1500-02-28
DATE '2023-02-29' => error 22008
DATE '03/04/2024' => error 22007
TIME '04:05:06.123456789' = tm => true
{ts '2024-03-10 02:30:00.007'} = ts => true
dt + 1 => 2024-02-01 :: DATE
dt - DATE '2023-01-31' => 365 :: INT
dt + INTERVAL '1' MONTH => 2024-02-29 00:00:00 :: TIMESTAMP
dt - INTERVAL '100' DAY => 2023-10-23 00:00:00 :: TIMESTAMP
dt + INTERVAL '36 hours' => 2024-02-01 12:00:00
dt + tm => 2024-01-31 04:05:06.123456
dt + 9000000000 => error 22008
ts - INTERVAL '7 days' => 2024-03-03 02:30:00.007
ts + INTERVAL '1 year 2 days 03:00' => 2025-03-12 05:30:00.007
ts - '1 month'::interval => 2024-02-10 02:30:00.007
ts + CAST('90 min' AS INTERVAL) => 2024-03-10 04:00:00.007
ts - (i || ' month 1 day')::interval => 2024-02-09 02:30:00.007
tm + (i || ' hour')::interval => 05:05:06.123456789
ts + '1 day' => 2024-03-11 02:30:00.007
ts + i * INTERVAL '1' HOUR => 2024-03-10 03:30:00.007
ts + INTERVAL i YEAR => 2025-03-10 02:30:00.007
ts - dt => 39 days 02:30:00.007
dt - ts => -39 days -02:30:00.007
(ts - dt) DAY => 39 days
(ts - dt) MONTH => 1 mon
CAST((ts - dt) HOUR AS INT) => 938
tm + INTERVAL '23' HOUR => 03:05:06.123456789
INTERVAL '1-2' YEAR TO MONTH => 1 year 2 mons
INTERVAL '1 02:03:04.5' DAY TO SECOND * 2 => 2 days 04:06:09
INTERVAL '1.5 weeks ago' => -10 days -12:00:00
INTERVAL '1' DAY = INTERVAL '24 hours' => true
INTERVAL '1' DAY = INTERVAL '1' MONTH => false
INTERVAL '1 month 1 day' => 1 mon 1 day
INTERVAL '7 parsecs' => error 22007
INTERVAL 'x' DAY => error 22007
EXTRACT(HOUR FROM ts) => 2 :: DECIMAL
EXTRACT(SECOND FROM ts) => 0.007
EXTRACT(EPOCH FROM ts) => 1710037800.007
EXTRACT(EPOCH FROM ts - dt) => 3378600.007
EXTRACT(DOW FROM ts) => 0
EXTRACT(ISODOW FROM ts) => 7
EXTRACT(WEEK FROM DATE '2021-01-03') => 53
EXTRACT(ISOYEAR FROM DATE '2021-01-03') => 2020
EXTRACT(CENTURY FROM DATE '2000-12-31') => 20
EXTRACT(MINUTE FROM tm) => 5
EXTRACT(YEAR FROM tm) => error 22023
EXTRACT(nosuch FROM ts) => error 22023
DATE_PART('doy', ts) => 70 :: DOUBLE
YEAR(dt) + QUARTER(ts) + DAYOFWEEK(ts) => 2026
DATE_TRUNC('week', ts) => 2024-03-04 00:00:00
DATE_TRUNC('QUARTER', dt) => 2024-01-01 00:00:00
DATE_TRUNC('minute', TIMESTAMP '1969-12-31 23:59:59') => 1969-12-31 23:59:00
DATE_TRUNC('fortnight', ts) => error 22023
DATE_BIN(INTERVAL '20 minutes', ts, '2024-01-01') => 2024-03-10 02:20:00
FLOOR(ts TO WEEK) => 2024-03-04 00:00:00
CEIL(dt TO MONTH) => 2024-02-01 :: DATE
TIMESTAMPADD(QUARTER, 1, dt) => 2024-04-30 :: DATE
TIMESTAMPADD(HOUR, 1, dt) => 2024-01-31 01:00:00
TIMESTAMPDIFF(MONTH, dt, ts) => 1
TIMESTAMPDIFF(SECOND, DATE '1900-01-01', ts) => 3919026600
LAST_DAY(ts) => 2024-03-31
DATE(ts) => 2024-03-10
MAKE_DATE(2024, 2, 30) => error 22008
TIMEZONE('Asia/Kolkata', ts) => 2024-03-10 08:00:00.007
TO_TIMESTAMP(1.5) => 1970-01-01 00:00:01.5
TO_CHAR(ts, 'yyyy-mm') => '2024-03'
TO_CHAR(ts, 'Dy, DD Mon YYYY HH12:MI:SS.MS am') => 'Sun, 10 Mar 2024 02:30:00.007 am'
TO_CHAR(dt, 'Month|FMMONTH|"Q"Q IW') => 'January  |JANUARY|Q1 05'
TO_DATE('20240229', 'YYYYMMDD') => 2024-02-29
TO_DATE('5 feb 2024', 'DD Mon YYYY') => 2024-02-05
TO_DATE('2024-02', 'YYYY-MM') => 2024-02-01
TO_DATE('2023-02-29', 'YYYY-MM-DD') => error 22007
TO_TIMESTAMP('2024-02-03 4:05 PM', 'YYYY-MM-DD HH:MI AM') => 2024-02-03 16:05:00
(dt, INTERVAL '2' DAY) OVERLAPS (DATE '2024-02-01', ts) => true
(dt, INTERVAL '1' DAY) OVERLAPS (DATE '2024-02-01', ts) => false

(dt, INTERVAL '1' DAY) PRECEDES (dt + 1, dt + 2) => true

# The statement and its connection
NOW() => 2024-05-06 23:08:09.01
CURRENT_TIMESTAMP(0) => 2024-05-06 23:08:09
CURRENT_DATE => 2024-05-06
CURRENT_SCHEMA || CURRENT_USER => 'airkim'
CURRENT_SCHEMA() => 'air'
CURRENT_DATABASE() IS NULL => true
VERSION() LIKE 'RingSQL _%' => true
UUID() = UUID() => false

# Collections and rows
ARRAY[1, 2.5, NULL] => [1,2.5,null] :: DECIMAL ARRAY
ARRAY[s, '"'] => ["a😀c","\""]
ARRAY[10, 20][2] => 20
ARRAY[10, 20][3] => NULL
ARRAY[1] || ARRAY[2.5] => [1,2.5]
ARRAY[1, 2] < ARRAY[1, NULL] => true
ARRAY[1, dt] => error 42804
CARDINALITY(MULTISET[1, 1]) => 2
1 MEMBER OF MULTISET[1.0, 2] => true
MULTISET[2, 1] = MULTISET[1, 2] => true
MULTISET[2, NULL] MULTISET UNION MULTISET[2.0, 1] => [1,2,2,null]
MULTISET[1, 1, 2] MULTISET EXCEPT MULTISET[1] => [1,2]
MULTISET[1, 1, 2] MULTISET INTERSECT DISTINCT MULTISET[1, 1] => [1]
MULTISET[1, 1] NOT SUBMULTISET OF MULTISET[1, 2] => true
MULTISET[1, 1.0] IS NOT A SET => true
MULTISET[1] IS NOT EMPTY => true
ELEMENT(MULTISET[1, 2]) => error 21000
MAP['b', dt, 'a', NULL] => {"a":null,"b":"2024-01-31"}
MAP[1, 'one'][1.0] => 'one'
MAP[n, 1] => error 22023
ARRAY_TO_STRING(STRING_TO_ARRAY('a,b', ','), '+') => 'a+b'
CAST(ROW(i, s) AS ROW(k BIGINT, t TEXT)) => {"k":1,"t":"a😀c"}

# JSON
JSON_VALUE('{"a": {"b": 1.5}}', '$.a.b') => '1.5'
JSON_VALUE('{"a": 7}', '$.a' RETURNING BIGINT) => 7 :: BIGINT
JSON_VALUE('{', 'strict $.a' ERROR ON ERROR) => error 22000
JSON_VALUE(ns, '$.a') => NULL
JSON_QUERY('{"a": [1]}', '$.a') => '[1]'
JSON_EXISTS('{"a": 1}', '$.a') => true
JSON_OBJECT('when': ts) => '{"when":"2024-03-10 02:30:00.007"}'
JSON_ARRAY(d, b, JSON_ARRAY(i), ARRAY[dt]) => '[1.50,true,[1],["2024-01-31"]]'
s IS JSON => false

# JDBC escapes, and names
{fn UCASE('i')} => 'I'
{fn LOCATE('c', s)} => 3
{fn INSERT('abc', 2, 1, 'xy')} => 'axyc'
{fn IFNULL(n, 0)} => 0
{fn LOG(1)} => 0
{fn CONVERT(d, SQL_INTEGER)} => 2
{fn TIMESTAMPADD(SQL_TSI_DAY, 1, ts)} => 2024-03-11 02:30:00.007
{fn NOSUCH(1)} => error 42883
nosuch(1) => error 42883
nosuch => error 42703
pi => error 42703
UPPER(DISTINCT s) => error 42000
CONVERT(s USING utf8) => error 0A001
{fn CONVERT(i, SQL_BIT)} => true
{fn CONVERT(i, SQL_WVARCHAR)} => '1'
{fn CONVERT(i, NCHAR)} => '1'
{fn CONVERT(i, SQL_ROWID)} => error 42000
{fn LENGTH('a  ')} => 1
{fn LENGTH(bytes)} => 2
{fn CHAR_LENGTH('a  ', CHARACTERS)} => 3
{fn CHARACTER_LENGTH(s, OCTETS)} => 6
{fn SUBSTRING(s, 2, 1, CHARACTERS)} => '😀'
{fn CURRENT_DATE} => 2024-05-06
{fn RAND(7)} = {fn RAND(7)} AND {fn RAND(7)} <> {fn RAND(8)} => true

# Zones, ages and boundaries
ts AT TIME ZONE 'asia/tokyo' => 2024-03-10 11:30:00.007
ts AT TIME ZONE 'Nowhere' => error 22023
EXTRACT(YEAR FROM AGE(ts, DATE '2000-03-11')) => 23 :: DECIMAL
EXTRACT(MONTH FROM AGE(ts, DATE '2000-03-11')) => 11
DATE_PART('day', AGE(DATE '2024-03-01', dt)) => 1 :: DOUBLE
EXTRACT(MONTH FROM AGE(dt, ts)) => -1
EXTRACT(MONTH FROM AGE(dt)) => 3
AGE(ts, dt) => 1 mon 10 days 02:30:00.007
DATEDIFF(month, dt, DATE '2024-02-01') => 1
DATEDIFF('hour', ts, ts - INTERVAL '31 minutes') => -1
DATEDIFF(ts, dt) => 39
DATEADD(month, 1, dt) => 2024-02-29
DATEADD('hour', 1, dt) => 2024-01-31 01:00:00
MAKE_TIMESTAMP(2024, 2, 29, 1, 2, 3.5) => 2024-02-29 01:02:03.5
MAKE_TIMESTAMP(2023, 2, 29, 1, 2, 3) => error 22008

# Buckets and templates of numbers
WIDTH_BUCKET(x, 0, 10, 4) => 2
WIDTH_BUCKET(-1, 0, 10, 4) => 0
WIDTH_BUCKET(0, 10, 0, 4) => 5
WIDTH_BUCKET(1, 2, 2, 4) => error 22023
TO_CHAR(1234.5, '$9,999.00') => '$ 1,234.50'
TO_CHAR(-12.345, '9,999.99') => '   -12.35'
TO_CHAR(d, 'FM990.099') => '1.5'
TO_CHAR(x, '000') => ' 003'
TO_CHAR(0.5, '9.99') => '  .50'
TO_CHAR(-12, '999PR') => ' <12>'
TO_CHAR(12, 'S999') => ' +12'
TO_CHAR(-12, '999MI') => ' 12-'
TO_CHAR(1000, '999') => ' ###'
TO_CHAR(1, 'RN') => error 0A001
