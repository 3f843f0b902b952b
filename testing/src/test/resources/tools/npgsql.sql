## Queries with the tables, functions and forms that Npgsql uses, and Power BI and Excel through it.

# Version 4 loads types, and knows an array by its receiving function
/*** Types ***/
SELECT space.nspname, ty.typname, ty.typbasetype,
  CASE WHEN pg_proc.proname='array_recv' THEN 'a' ELSE ty.typtype END AS type,
  CASE WHEN ty.typtype='r' THEN rngsubtype WHEN pg_proc.proname='array_recv' THEN ty.typelem ELSE 0 END AS element,
  CASE WHEN pg_proc.proname IN ('oidvectorrecv','array_recv') THEN 1 /* after their elements */ ELSE 0 END AS ord
FROM pg_type AS ty
JOIN pg_proc ON pg_proc.oid = ty.typreceive
JOIN pg_namespace AS space ON (space.oid = ty.typnamespace)
LEFT OUTER JOIN pg_range ON (pg_range.rngtypid = ty.oid)
LEFT OUTER JOIN pg_class AS rel ON (rel.oid = ty.typrelid)
WHERE ty.oid IN (16, 20, 25, 1007, 1184, 1700, 2950) OR (ty.typtype = 'c' AND rel.relkind='c')
ORDER BY ord, ty.typname;
> shop | address | 0 | c | 0 | 0
> pg_catalog | bool | 0 | b | 0 | 0
> pg_catalog | int8 | 0 | b | 0 | 0
> pg_catalog | numeric | 0 | b | 0 | 0
> pg_catalog | text | 0 | b | 0 | 0
> pg_catalog | timestamptz | 0 | b | 0 | 0
> pg_catalog | uuid | 0 | b | 0 | 0
> pg_catalog | _int4 | 0 | a | 23 | 1

# Later versions load them through nested queries
SELECT nspname, t.oid, typname, kind, typnotnull, inner_oid, inner_kind FROM (
  -- Then the type that each one holds
  SELECT ty.oid, ty.typnamespace, ty.typname, ty.kind, ty.typnotnull, held.oid AS inner_oid,
    CASE WHEN reader.proname='array_recv' THEN 'a' ELSE held.typtype END AS inner_kind
  FROM (
    SELECT ty.oid, typnamespace, typname, typnotnull,
      CASE WHEN reader.proname='array_recv' THEN 'a' ELSE typtype END AS kind,
      CASE WHEN typtype='m' THEN (SELECT rngtypid FROM pg_range WHERE rngmultitypid = ty.oid)
        WHEN typtype='d' THEN typbasetype WHEN reader.proname='array_recv' THEN typelem END AS held_oid
    FROM pg_type AS ty LEFT JOIN pg_proc AS reader ON reader.oid = ty.typreceive) AS ty
  LEFT JOIN pg_type AS held ON held.oid = held_oid
  LEFT JOIN pg_proc AS reader ON reader.oid = held.typreceive) AS t
JOIN pg_namespace AS space ON (space.oid = typnamespace)
WHERE typname IN ('float8', '_float8', 'record', 'void')
ORDER BY CASE WHEN kind IN ('b', 'p') THEN 0 WHEN kind = 'a' THEN 1 END, 2;
> pg_catalog | 701 | float8 | b | f | NULL | NULL
> pg_catalog | 2249 | record | p | f | NULL | NULL
> pg_catalog | 2278 | void | p | f | NULL | NULL
> pg_catalog | 1022 | _float8 | a | f | 701 | b

# Loads the fields of user types, and enums
SELECT ty.typname, field.attname, field.atttypid FROM pg_class AS rel
JOIN pg_type AS ty ON (ty.typrelid = rel.oid) JOIN pg_attribute AS field ON (field.attrelid = rel.oid)
WHERE rel.relkind='c' AND NOT attisdropped AND attnum > 0 ORDER BY ty.oid, field.attnum;
> address | street | 25
> address | zip | 23
SELECT pg_type.oid, enumlabel FROM pg_type JOIN pg_enum ON enumtypid=pg_type.oid ORDER BY oid, enumsortorder;

# Resets a pooled connection
SET search_path = shop;
DISCARD ALL;
SELECT current_schema();
> public
SET SESSION AUTHORIZATION DEFAULT;
RESET ALL;
CLOSE ALL;
UNLISTEN *;
SELECT pg_advisory_unlock_all();
!rows 1
DISCARD SEQUENCES;
DISCARD TEMP;

# The navigator lists tables and columns
select CHARACTER_SET_NAME from INFORMATION_SCHEMA.character_sets;
> UTF8
select TABLE_TYPE, TABLE_NAME from INFORMATION_SCHEMA.tables where TABLE_SCHEMA = 'shop' and TABLE_NAME <> 'total' order by TABLE_SCHEMA, TABLE_NAME;
> BASE TABLE | sale
> VIEW | tea
select ORDINAL_POSITION, COLUMN_NAME, case when (DATA_TYPE like '%varying%') then DATA_TYPE || '!' else DATA_TYPE end as DATA_TYPE, IS_NULLABLE
from INFORMATION_SCHEMA.columns where TABLE_NAME = 'sale' and TABLE_SCHEMA = 'shop' order by TABLE_NAME, ORDINAL_POSITION;
> 1 | store | text | NO
> 2 | sold | timestamp with time zone | NO
> 3 | item | character varying! | NO
> 4 | units | integer | YES
> 5 | price | numeric | YES
SELECT PG_TOTAL_RELATION_SIZE(R.OID) >= 0 FROM PG_NAMESPACE S JOIN PG_CLASS R ON (R.RELNAMESPACE = S.OID) WHERE R.RELNAME = 'sale';
> t

# The navigator looks for keys and relationships
select c.CONSTRAINT_SCHEMA || '.' || c.CONSTRAINT_NAME as KEY_NAME, k.ORDINAL_POSITION, k.COLUMN_NAME
from INFORMATION_SCHEMA.key_column_usage k inner join INFORMATION_SCHEMA.table_constraints c
  on c.CONSTRAINT_NAME = k.CONSTRAINT_NAME and c.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA and c.TABLE_NAME = k.TABLE_NAME
where c.CONSTRAINT_TYPE in ('UNIQUE', 'PRIMARY KEY') and c.TABLE_SCHEMA = 'shop'
order by c.CONSTRAINT_SCHEMA || '.' || c.CONSTRAINT_NAME, k.ORDINAL_POSITION;
> shop.sale_pkey | 1 | store
> shop.sale_pkey | 2 | sold
select child.TABLE_NAME, parent.COLUMN_NAME
from (select distinct constraint_catalog, constraint_schema, constraint_name, unique_constraint_schema, unique_constraint_name
  from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS) link
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE parent
  on parent.CONSTRAINT_NAME = link.UNIQUE_CONSTRAINT_NAME and parent.CONSTRAINT_SCHEMA = link.UNIQUE_CONSTRAINT_SCHEMA
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE child
  on child.CONSTRAINT_NAME = link.CONSTRAINT_NAME and child.CONSTRAINT_SCHEMA = link.CONSTRAINT_SCHEMA
where child.ORDINAL_POSITION = parent.ORDINAL_POSITION;

# Power Query previews and groups
select "$Ordered"."item", "$Ordered"."price"
from (select "_"."sold", "_"."item", "_"."price" from "shop"."sale" "_" where "_"."sold" >= timestamp '2024-03-04 00:00:00') "$Ordered"
order by "$Ordered"."sold" limit 4096;
> tea | NULL
> jam | 2.00
select "rows"."store" as "store", sum(cast("rows"."units" as decimal)) as "a0", count(1) as "a1"
from "shop"."sale" "rows" group by "store" order by "a0" desc, "store" limit 1000001;
> north | 7 | 3
> south | 7 | 2
