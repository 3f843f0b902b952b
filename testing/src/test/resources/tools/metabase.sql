## Queries with the tables, functions and forms that Metabase's driver for PostgreSQL uses.

# Connects
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
SET SESSION TIMEZONE TO 'Europe/Paris';
show timezone;
> Europe/Paris
SELECT TRUE AS "_" FROM "shop"."sale" WHERE 1 <> 1 LIMIT 0;

# Lists tables with their comments
SELECT "ns"."nspname" AS "schema", "rel"."relname" AS "name", "note"."description",
  CASE "rel"."relkind" WHEN 'r' THEN 'table' WHEN 'v' THEN 'view' WHEN 'm' THEN 'summary' ELSE NULL END AS "type",
  COALESCE(NULLIF("use"."n_live_tup", 0), 0) >= 0 AS "sized"
FROM "pg_catalog"."pg_namespace" AS "ns"
INNER JOIN "pg_catalog"."pg_class" AS "rel" ON "rel"."relnamespace" = "ns"."oid"
LEFT JOIN "pg_stat_user_tables" AS "use" ON ("use"."relname" = "rel"."relname") AND ("use"."schemaname" = "ns"."nspname")
LEFT JOIN "pg_catalog"."pg_description" AS "note"
  ON ("note"."classoid" = 'pg_class'::regclass) AND ("note"."objoid" = "rel"."oid") AND ("note"."objsubid" = 0)
WHERE rel.relkind in ('m', 'r', 'v') AND ("ns"."nspname" !~ '^pg_') AND ("ns"."nspname" IN ('shop', 'public'))
ORDER BY "type" ASC, "schema" ASC, "name" ASC;
> shop | total | NULL | summary | t
> public | Note | NULL | table | t
> shop | sale | What was sold | table | t
> shop | tea | NULL | view | t

# Finds what the user may do
with rights as (
  select NULL as role, r.schemaname as schema, r.name as table,
    pg_catalog.has_any_column_privilege(current_user, '"' || r.schemaname || '"."' || replace(r.name, '"', '""') || '"', 'select') as select,
    pg_catalog.has_table_privilege(current_user, 'shop.sale', 'delete') as delete
  from (select schemaname, matviewname as name from pg_catalog.pg_matviews
    union select schemaname, viewname from pg_catalog.pg_views
    union select schemaname, tablename from pg_catalog.pg_tables) r
  where r.schemaname in ('shop', 'public') and pg_catalog.has_schema_privilege(current_user, r.schemaname, 'usage'))
select r.* from rights r order by 2, 3;
> NULL | public | Note | t | t
> NULL | shop | sale | t | t
> NULL | shop | tea | t | t
> NULL | shop | total | t | t

# Describes the fields of tables, views and summaries
SELECT "col"."table_name" AS "table-name", "col"."ordinal_position" - 1 AS "position", "col"."column_name",
  FORMAT('"%s"."%s"', "col"."udt_schema", "col"."udt_name") AS "database-type",
  "key"."column_name" IS NOT NULL AS "pk?",
  COL_DESCRIPTION(CAST(CAST(FORMAT('%I.%I', CAST("col"."table_schema" AS TEXT), CAST("col"."table_name" AS TEXT)) AS REGCLASS) AS OID),
    "col"."ordinal_position") AS "comment",
  ("is_nullable" = 'NO') AND ("column_default" IS NULL) AND NOT ("is_identity" <> 'NO' OR "is_generated" = 'ALWAYS') AS "required"
FROM "information_schema"."columns" AS "col"
LEFT JOIN (
  SELECT "u"."table_schema", "u"."table_name", "u"."column_name"
  FROM "information_schema"."key_column_usage" AS "u"
  INNER JOIN "information_schema"."table_constraints" AS "c"
    ON ("c"."table_schema" = "u"."table_schema") AND ("c"."constraint_name" = "u"."constraint_name")
  WHERE "c"."constraint_type" = 'PRIMARY KEY') AS "key"
  ON ("key"."table_schema" = "col"."table_schema") AND ("key"."table_name" = "col"."table_name") AND ("key"."column_name" = "col"."column_name")
WHERE col.table_schema ~ '^(shop|public)$'
UNION ALL
SELECT "rel"."relname", "att"."attnum" - 1, "att"."attname", FORMAT('%s', "typ"."typname"), FALSE,
  COL_DESCRIPTION("rel"."oid", "att"."attnum"), FALSE
FROM "pg_catalog"."pg_attribute" AS "att"
INNER JOIN "pg_catalog"."pg_class" AS "rel" ON "rel"."oid" = "att"."attrelid"
INNER JOIN "pg_catalog"."pg_type" AS "typ" ON "typ"."oid" = "att"."atttypid"
WHERE ("rel"."relkind" = 'm') AND ("att"."attnum" >= 1)
ORDER BY "table-name" ASC, "position" ASC;
> Note | 0 | id | "pg_catalog"."int8" | t | NULL | f
> Note | 1 | body | "pg_catalog"."text" | f | NULL | f
> sale | 0 | store | "pg_catalog"."text" | t | NULL | t
> sale | 1 | sold | "pg_catalog"."timestamptz" | t | NULL | t
> sale | 2 | item | "pg_catalog"."varchar" | f | NULL | t
> sale | 3 | units | "pg_catalog"."int4" | f | NULL | f
> sale | 4 | price | "pg_catalog"."numeric" | f | In euros | f
> tea | 0 | store | "pg_catalog"."text" | f | NULL | f
> tea | 1 | units | "pg_catalog"."int4" | f | NULL | f
> total | 0 | store | text | f | NULL | f
> total | 1 | sales | int8 | f | NULL | f

# Finds keys, indexes and enums
SELECT "con"."contype", "att"."attname", "target"."relname"
FROM "pg_constraint" AS "con"
INNER JOIN "pg_namespace" AS "ns" ON "ns"."oid" = "con"."connamespace"
INNER JOIN "pg_attribute" AS "att" ON "att"."attrelid" = "con"."conrelid"
LEFT JOIN "pg_class" AS "target" ON "target"."oid" = "con"."confrelid"
WHERE ns.nspname = 'shop' AND "con"."contype" IN ('f'::char, 'p'::char)
  AND ("att"."attnum" = ANY(con.conkey) OR "att"."attnum" = ANY(con.confkey))
ORDER BY 2;
> p | sold | NULL
> p | store | NULL
SELECT "part"."index-name", TRIM(BOTH '"' FROM PG_CATALOG.PG_GET_INDEXDEF("part"."id", "part"."place", FALSE)) AS "field-name"
FROM (
  SELECT "rel"."relname" AS "index-name", "rel"."oid" AS "id", (INFORMATION_SCHEMA._PG_EXPANDARRAY("ix"."indkey"))."n" AS "place"
  FROM "pg_catalog"."pg_index" AS "ix" INNER JOIN "pg_catalog"."pg_class" AS "rel" ON "rel"."oid" = "ix"."indexrelid"
  WHERE "ix"."indrelid" = 'shop.sale'::regclass AND PG_CATALOG.PG_GET_EXPR("ix"."indpred", "ix"."indrelid") IS NULL) AS "part"
WHERE "part"."place" = 1 ORDER BY 1;
> sale_item | item
> sale_pkey | store
SELECT count(*) FROM pg_type WHERE oid IN (SELECT DISTINCT enumtypid FROM pg_enum);
> 0

# Samples a table, and lists a field's values
SELECT "source"."short" AS "short" FROM (
  SELECT SUBSTRING("shop"."sale"."item", 1, 2) AS "short" FROM "shop"."sale" WHERE "shop"."sale"."units" > 5) AS "source" LIMIT 10000;
> ja
SELECT "shop"."sale"."store" AS "store" FROM "shop"."sale" GROUP BY "shop"."sale"."store" ORDER BY "shop"."sale"."store" ASC LIMIT 1000;
> north
> south

# Groups by periods and bins
-- Metabase:: a remark comes first
SELECT DATE_TRUNC('month', "shop"."sale"."sold") AS "sold", COUNT(*) AS "count", SUM(SUM("shop"."sale"."units")) OVER (
  ORDER BY DATE_TRUNC('month', "shop"."sale"."sold") ASC ROWS UNBOUNDED PRECEDING) AS "so_far"
FROM "shop"."sale" WHERE "shop"."sale"."sold" < CAST((NOW() + INTERVAL '-30 day') AS date)
GROUP BY DATE_TRUNC('month', "shop"."sale"."sold") ORDER BY DATE_TRUNC('month', "shop"."sale"."sold") ASC;
> 2024-03-01 00:00:00+00 | 4 | 8
> 2024-04-01 00:00:00+00 | 1 | 14
SELECT CAST("sold" AS date), (DATE_TRUNC('week', ("sold" + INTERVAL '1 day')) + INTERVAL '-1 day') AS "from_sunday",
  COALESCE(NULLIF(((CAST(extract(dow from "sold") AS integer) + 1) % 7), 0), 7) AS "weekday",
  CEIL((CAST(extract(doy from "sold") AS integer) / 7.0)) AS "week",
  TIMEZONE('Asia/Tokyo', "sold"), (FLOOR((("units" - 0.0) / 2.5)) * 2.5) + 0.0 AS "bin"
FROM "shop"."sale" WHERE "store" = 'north' AND LOWER("item") LIKE '%te%' ORDER BY "sold" ASC;
> 2024-03-02 | 2024-02-25 00:00:00+00 | 7 | 9 | 2024-03-02 18:05:07 | 0.0
> 2024-03-03 | 2024-03-03 00:00:00+00 | 1 | 9 | 2024-03-04 08:59:59 | 2.5
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY "units") AS "median", count(distinct "item"),
  CAST(SUM(CASE WHEN "item" = 'tea' THEN 1 ELSE 0.0 END) AS float) / NULLIF(CAST(COUNT(*) AS float), 0) AS "share"
FROM "shop"."sale";
> 2 | 3 | 0.6
