## Each answer is that of PostgreSQL 15, but for the last section.

# JSON and JSONB
SELECT '{"b":1,  "aa":[1.50,1e2,-0,"\u00e9\u001f"],"b":null}'::jsonb;
> {"b": null, "aa": [1.50, 100, 0, "é\u001f"]}
SELECT '<' || ' {"b":1,  "b":2} '::json::text || '>';
> < {"b":1,  "b":2} >
SELECT '{"a":1'::json;
!error 22P02
SELECT '{a:1}'::jsonb;
!error 22P02
SELECT ''::json;
!error 22P02
SELECT '1 2'::json;
!error 22P02
SELECT '[01]'::json;
!error 22P02
SELECT '["\x"]'::json;
!error 22P02
SELECT '"\x"'::json;
!error 22P02
SELECT 'NaN'::jsonb;
!error 22P02
SELECT '"\u0000"'::jsonb;
!error 22P05
SELECT '"\ud800"'::jsonb;
!error 22P02
SELECT '1e999999'::jsonb;
!error 22003
SELECT '{"a":1,"a":{"x" : 2 }}'::json -> 'a';
> {"x" : 2 }
SELECT '{"a":true,"b":null,"c":1.50}'::json -> 'a';
> true
SELECT '{"a":true,"b":null,"c":1.50}'::json -> 'b';
> null
SELECT '{"a":true,"b":null,"c":1.50}'::json ->> 'b';
> NULL
SELECT '{"a":true,"b":null,"c":1.50}'::json ->> 'c';
> 1.50
SELECT '[1, "x\ny", 3]'::jsonb -> 1;
> "x\ny"
SELECT '[1, "a\"b", 3]'::jsonb ->> 1;
> a"b
SELECT '[1, 2, 3]'::jsonb -> -1;
> 3
SELECT '[1, 2, 3]'::jsonb -> 3;
> NULL
SELECT '[1, 2, 3]'::jsonb -> '1';
> NULL
SELECT '{"1":2}'::json -> 1;
> NULL
SELECT '[1, 2, 3]'::json -> 1 + 1;
> 3
SELECT '{"a":"x"}'::jsonb ->> 'a' || 'y';
> xy
SELECT 'a' || 1 + 2;
> a3
SELECT '{"a":"x"}'::jsonb->>'a' IN ('x', 'y');
> true
SELECT '{"a":"x"}'::jsonb->>'a' LIKE 'x%';
> true
SELECT '{"a":[{"b":7}]}'::jsonb #> '{a,0}';
> {"b": 7}
SELECT '{"a":[{"b":7}]}'::json #>> ARRAY['a', '-1', 'b'];
> 7
SELECT '{"a":[{"b":7}]}'::json #> '{a,x}';
> NULL
SELECT '"s"'::jsonb #>> '{}';
> s
SELECT ('{"a":2.5}'::jsonb -> 'a')::int;
> 3
SELECT ('{"a":"2"}'::jsonb -> 'a')::int;
!error 22023
SELECT 'true'::jsonb::boolean;
> true
SELECT '{"a":1.0}'::jsonb = '{"a": 1.00}';
> true
SELECT '10'::jsonb > '9'::jsonb;
> true
SELECT '{}'::jsonb > '[1]'::jsonb;
> true
SELECT '[]'::jsonb < 'null'::jsonb;
> true
SELECT '1'::json = '1'::json;
!error 42883
SELECT JSON_BUILD_OBJECT('a', 1, 2, 'x', 'n', NULL, 'j', JSON_BUILD_ARRAY(1.50, TRUE, '[1]', '[1]'::json));
> {"a" : 1, "2" : "x", "n" : null, "j" : [1.50, true, "[1]", [1]]}
SELECT JSONB_BUILD_OBJECT('bb', ARRAY[1, 2], 'c', JSON_BUILD_OBJECT('d', 1));
> {"c": {"d": 1}, "bb": [1, 2]}
SELECT JSON_BUILD_OBJECT();
> {}
SELECT JSONB_BUILD_ARRAY();
> []
SELECT JSON_BUILD_OBJECT('a');
!error 22023
SELECT JSON_BUILD_OBJECT(NULL, 1);
!error 22023
SELECT JSON_BUILD_OBJECT(ARRAY[1], 1);
!error 22023
SELECT JSON_BUILD_ARRAY(DATE '2024-02-03', TIME '04:05:06.5', TIMESTAMP '2024-02-03 04:05:00', INTERVAL '1 day 2 hours');
> ["2024-02-03", "04:05:06.5", "2024-02-03T04:05:00", "1 day 02:00:00"]
SELECT JSON_BUILD_ARRAY('NaN'::float8, 1e20::float8, 0.1::real, ARRAY['a', NULL], ROW(1, 'b'));
> ["NaN", 1e+20, 0.1, ["a",null], {"f1":1,"f2":"b"}]
SELECT JSON_ARRAY_LENGTH('[1,[2,3]]');
> 2
SELECT JSONB_ARRAY_LENGTH('{}');
!error 22023
SELECT JSON_TYPEOF(' 1.5');
> number
SELECT JSONB_TYPEOF('null');
> null
SELECT TO_JSONB('a"b'::text);
> "a\"b"
SELECT TO_JSONB(NULL::int);
> NULL
SELECT JSON_AGG(x ORDER BY x DESC) FROM (VALUES (1), (NULL), (2)) v (x);
> [null, 2, 1]
SELECT JSON_AGG(DISTINCT x) FROM (VALUES (2), (1), (2)) v (x);
> [1, 2]
SELECT JSON_AGG(x) FILTER (WHERE x > 5) FROM (VALUES (2), (1)) v (x);
> NULL
SELECT JSONB_AGG(JSON_BUILD_OBJECT('x', x) ORDER BY x) FILTER (WHERE x > 1) FROM (VALUES (3), (1), (2)) v (x);
> [{"x": 2}, {"x": 3}]
SELECT JSON_AGG(x) OVER (ORDER BY x) FROM (VALUES (1), (2)) v (x) ORDER BY x DESC LIMIT 1;
> [1, 2]
SELECT COALESCE(JSON_AGG(x), '[]') FROM (VALUES (1)) v (x) WHERE x > 1;
> []
SELECT UPPER(x ->> 'a') FROM (VALUES ('{"a":"b"}'::jsonb)) v (x);
> B

SELECT JSON_BUILD_OBJECT('a', TO_JSON('b'::text));
> {"a" : "b"}

# JSONB is matched by its value
SELECT x::jsonb, COUNT(*) FROM (VALUES ('[1.50]'), ('[1.50]'), ('2')) v (x) GROUP BY ROLLUP (1);
> [1.50] | 2
> 2 | 1
> NULL | 3
SELECT JSONB_AGG(j ORDER BY x) FROM (SELECT x, x::jsonb AS j FROM (VALUES ('1.0'), ('1.00')) v (x)) t GROUP BY j;
> [1.0, 1.00]
SELECT COUNT(*) FROM (SELECT DISTINCT x FROM (VALUES ('1.0'::jsonb), ('1.00'::jsonb)) v (x)) t;
> 1
SELECT COUNT(DISTINCT x::jsonb) FROM (VALUES ('1.0'), ('1.00')) v (x);
> 1
SELECT COUNT(*) OVER (PARTITION BY x::jsonb) FROM (VALUES ('1.0'), ('1.00')) v (x);
> 2
> 2
SELECT COUNT(*) FROM (SELECT '1.0'::jsonb UNION SELECT '1.00'::jsonb) t;
> 1
SELECT x::jsonb FROM (VALUES ('1.0'), ('2.0')) v (x) EXCEPT SELECT '1.00'::jsonb;
> 2.0
SELECT j::int FROM (SELECT x::jsonb AS j FROM (VALUES ('1.0'), ('2'), ('2')) v (x) INTERSECT SELECT '1.00'::jsonb) t;
> 1
SELECT x::jsonb IN ('1.00', '2') FROM (VALUES ('1.0')) v (x);
> true
SELECT '1.0'::jsonb UNION ALL SELECT '1.00'::jsonb;
> 1.0
> 1.00
SELECT DISTINCT x::json FROM (VALUES ('1')) v (x);
!error 42883
SELECT COUNT(*) FROM (VALUES ('1')) v (x) GROUP BY ROLLUP (x::json);
!error 42883

# Containment
SELECT '[1,2,[3]]'::jsonb @> '[[3],1,1]', '[1,[3]]'::jsonb @> '[3]', '[1]'::jsonb @> '1.0', '1'::jsonb @> '[1]';
> true | false | true | false
SELECT '{"a":[1]}'::jsonb @> '{"a":1}', '{}'::jsonb @> '[]', '[{"a":1}]' <@ '[{"a":1,"b":2}]'::jsonb, NULL::jsonb @> '1';
> false | false | true | NULL

# Whole rows
SELECT JSONB_AGG(v ORDER BY x), JSONB_AGG(v.*) FILTER (WHERE x = 1) FROM (VALUES (1, 'a'), (2, NULL)) v (x, y);
> [{"x": 1, "y": "a"}, {"x": 2, "y": null}] | [{"x": 1, "y": "a"}]
SELECT ROW_TO_JSON(t), TO_JSON(t), JSON_BUILD_ARRAY(t) FROM (SELECT 1 AS "A", 2) t;
> {"A":1,"?column?":2} | {"A":1,"?column?":2} | [{"A":1,"?column?":2}]
SELECT TO_JSONB(t), TO_JSONB(t.*) FROM (SELECT 1 AS t) t;
> 1 | {"t": 1}

# What is refused, so as not to answer wrongly
SELECT '1.0'::jsonb = ANY (ARRAY['1.00'::jsonb]);
!error 0A001 ->>
SELECT JSONB_AGG(DISTINCT x::jsonb) FROM (VALUES ('1.0'), ('1.00')) v (x);
!error 0A001
SELECT '1.0'::jsonb EXCEPT ALL SELECT '1.00'::jsonb;
!error 0A001
SELECT DISTINCT ARRAY[x::jsonb] FROM (VALUES ('1.0'), ('1.00')) v (x);
!error 0A001
SELECT TO_JSONB(b) FROM (SELECT 1 AS x) a LEFT JOIN (SELECT 2 AS x) b ON a.x = b.x;
!error 0A001 outer join
