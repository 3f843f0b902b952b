## Queries with the tables, functions and forms that Superset uses, itself and through SQLAlchemy 1.4 and 2.

# Connects
select pg_catalog.version() LIKE 'PostgreSQL %', pg_backend_pid() > 0;
> t | t
show standard_conforming_strings;
> on
show transaction isolation level;
> read committed
SELECT count(*) FROM pg_database WHERE datistemplate = false AND datname = current_database();
> 1
set search_path = "shop";
select current_schema();
> shop
SELECT r.relkind, r.relname FROM pg_class r JOIN pg_namespace s ON s.oid = r.relnamespace
WHERE pg_catalog.pg_table_is_visible(r.oid) AND s.nspname NOT LIKE 'pg_%' AND r.relkind = ANY (ARRAY['r', 'v', 'm', 'S'])
ORDER BY r.relname;
> r | sale
> v | tea
> S | ticket
> m | total

# Reflects columns
SELECT col.attname, pg_catalog.format_type(col.atttypid, col.atttypmod), col.attnotnull, col.attgenerated = '', note.description,
  (SELECT pg_catalog.pg_get_expr(def.adbin, def.adrelid) FROM pg_catalog.pg_attrdef def
   WHERE col.atthasdef AND def.adnum = col.attnum AND def.adrelid = col.attrelid) AS DEFAULT
FROM pg_catalog.pg_attribute col
LEFT JOIN pg_catalog.pg_description note ON (note.objsubid = col.attnum AND note.objoid = col.attrelid)
WHERE NOT col.attisdropped AND col.attnum > 0 AND col.attrelid = 'shop.sale'::regclass ORDER BY col.attnum;
> store | text | t | t | NULL | NULL
> sold | timestamp with time zone | t | t | NULL | NULL
> item | character varying(20) | t | t | NULL | NULL
> units | integer | f | t | NULL | 1
> price | numeric(8,2) | f | t | In euros | NULL
SELECT col.attname, (
  SELECT json_build_object('always', col.attidentity = 'a', 'start', seq.seqstart, 'cycle', seq.seqcycle)::jsonb ->> 'start'
  FROM pg_catalog.pg_sequence seq
  WHERE col.attidentity != ''
    AND seq.seqrelid = pg_catalog.pg_get_serial_sequence(col.attrelid::regclass::text, col.attname)::regclass::oid) AS first_value
FROM pg_catalog.pg_attribute col WHERE col.attrelid = '"Note"'::regclass AND col.attnum > 0 ORDER BY col.attnum;
> id | 1
> body | NULL

# Reflects keys, indexes and checks
SELECT col.attname FROM pg_attribute col JOIN (
  SELECT unnest(indkey) attnum, generate_subscripts(indkey, 1) place FROM pg_index
  WHERE indisprimary AND indrelid = 'shop.sale'::regclass) part ON part.attnum = col.attnum
WHERE col.attrelid = 'shop.sale'::regclass ORDER BY part.place;
> store
> sold
SELECT part.conname, array_agg(CAST(col.attname AS TEXT) ORDER BY part.place) AS columns
FROM (SELECT conname, conrelid, unnest(conkey) AS attnum, generate_subscripts(conkey, 1) AS place
  FROM pg_catalog.pg_constraint WHERE contype = 'p' AND conrelid IN ('shop.sale'::regclass)) AS part
JOIN pg_catalog.pg_attribute AS col ON col.attrelid = part.conrelid AND col.attnum = part.attnum GROUP BY part.conname;
> sale_pkey | {store,sold}
SELECT rel.relname, ix.indisunique, ix.indkey::varchar, ix.indoption::varchar, ix.indnkeyatts, rel.reloptions, col.attname
FROM pg_index ix JOIN pg_class rel ON rel.oid = ix.indexrelid
LEFT OUTER JOIN pg_attribute col ON col.attrelid = ix.indrelid AND col.attnum = ANY(ix.indkey)
LEFT OUTER JOIN pg_am way ON way.oid = rel.relam
WHERE ix.indisprimary = 'f' AND ix.indrelid = 'shop.sale'::regclass;
> sale_item | f | 3 | 0 | 1 | NULL | item
SELECT conname, pg_get_constraintdef(oid, true) LIKE 'CHECK (%units%> 0%)' FROM pg_catalog.pg_constraint
WHERE contype = 'c' AND conrelid = 'shop.sale'::regclass;
> some_units | t

# Groups by time grains
SELECT DATE_TRUNC('hour', sold) + INTERVAL '15 minutes' * FLOOR(EXTRACT(MINUTE FROM sold) / 15) AS sold, sum(units) AS "SUM(units)"
FROM shop.sale
WHERE sold >= TO_TIMESTAMP('2024-03-02 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US') AND sold < TO_DATE('2024-03-04', 'YYYY-MM-DD')
GROUP BY DATE_TRUNC('hour', sold) + INTERVAL '15 minutes' * FLOOR(EXTRACT(MINUTE FROM sold) / 15)
ORDER BY "SUM(units)" DESC LIMIT 10000;
> 2024-03-03 23:45:00+00 | 4
> 2024-03-02 09:00:00+00 | 2
> 2024-03-02 09:15:00+00 | 1
SELECT DATE_TRUNC('minute', sold) + INTERVAL '5 seconds' * FLOOR(EXTRACT(SECOND FROM sold) / 5), DATE_TRUNC('quarter', sold),
  (timestamp 'epoch' + units * interval '1 second')::date
FROM shop.sale WHERE store = 'north' AND units = 2;
> 2024-03-02 09:05:05+00 | 2024-01-01 00:00:00+00 | 1970-01-01

# Keeps the largest series, and fills a filter
SELECT DATE_TRUNC('week', sold) AS sold, item AS item, count(*) AS count FROM shop.sale
JOIN (SELECT item AS item__, count(*) AS inner__ FROM shop.sale GROUP BY item ORDER BY inner__ DESC LIMIT 1) AS top ON item = item__
GROUP BY DATE_TRUNC('week', sold), item ORDER BY count DESC LIMIT 10000;
> 2024-02-26 00:00:00+00 | tea | 2
> 2024-03-04 00:00:00+00 | tea | 1
SELECT DISTINCT item AS column_values FROM shop.sale WHERE item ILIKE '%CA%' LIMIT 10000;
> Cake
