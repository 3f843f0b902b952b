## Queries with the tables, functions and forms that DBeaver's navigator uses. It reads whole rows of the
## catalog, which hold numbers that differ from server to server, so an outer query picks some columns.

# Connects
SET application_name = 'DBeaver - Metadata <ringsql>';
SELECT current_schema(), session_user = current_user;
> public | t
SELECT setting FROM (SELECT * FROM pg_catalog.pg_settings) s WHERE name = 'standard_conforming_strings';
> on
SELECT string_agg(word, ',' ORDER BY word) FROM pg_catalog.pg_get_keywords()
WHERE word IN ('from', 'limit', 'select') AND word <> ALL ('{from,where}'::text[]);
> limit,select
SELECT * FROM pg_catalog.pg_enum WHERE 1<>1 LIMIT 1;

# Lists databases, roles and schemas
SELECT pg_catalog.pg_encoding_to_char(encoding), datallowconn, datistemplate, datconnlimit
FROM (SELECT d.oid AS id, d.* FROM pg_catalog.pg_database d) d WHERE datname = current_database();
> UTF8 | t | f | -1
SELECT rolcanlogin, description FROM (
  SELECT r.*, note.description FROM pg_catalog.pg_roles r left join pg_catalog.pg_shdescription note on note.objoid = r.oid) r
WHERE rolname = current_user;
> t | NULL
SELECT s.oid, s.*, note.description FROM pg_catalog.pg_namespace s
LEFT OUTER JOIN pg_catalog.pg_description note ON note.classoid='pg_namespace'::regclass AND note.objoid=s.oid AND note.objsubid=0
WHERE nspname IN ('pg_catalog', 'public', 'shop') ORDER BY nspname;
!rows 3

# Lists types
SELECT typname, typlen, typtype, typcategory, relkind, base FROM (
  SELECT ty.*, rel.relkind, format_type(nullif(ty.typbasetype, 0), ty.typtypmod) as base
  FROM pg_catalog.pg_type ty
  LEFT OUTER JOIN pg_catalog.pg_class rel ON rel.oid=ty.typrelid
  LEFT OUTER JOIN pg_catalog.pg_type element ON element.oid=ty.typelem
  WHERE (element.typcategory IS NULL OR element.typcategory <> 'C') AND (rel.relkind = 'c' OR rel.relkind IS NULL)) types
WHERE typname IN ('int4', '_text', 'timestamptz', 'address', '_address', 'sale') ORDER BY typname;
> _text | -1 | b | A | NULL | NULL
> address | -1 | c | C | c | NULL
> int4 | 4 | b | N | NULL | NULL
> timestamptz | 8 | b | D | NULL | NULL

# Lists tables and their columns
SELECT relname, relkind, relpersistence, relispartition, description, bound, partition_key, bytes >= 0 FROM (
  SELECT rel.*, note.description, pg_catalog.pg_get_expr(rel.relpartbound, rel.oid) as bound,
    pg_catalog.pg_get_partkeydef(rel.oid) as partition_key, pg_catalog.pg_total_relation_size(rel.oid) as bytes
  FROM pg_catalog.pg_class rel
  LEFT OUTER JOIN pg_catalog.pg_description note ON note.classoid='pg_class'::regclass AND note.objoid=rel.oid AND note.objsubid=0
  WHERE rel.relkind not in ('c','i','I') AND rel.relnamespace='shop'::regnamespace) tables
ORDER BY relname;
> sale | r | p | f | What was sold | NULL | NULL | t
> tea | v | p | f | NULL | NULL | NULL | t
> ticket | S | p | f | NULL | NULL | NULL | t
> total | m | p | f | NULL | NULL | NULL | t
SELECT attname, atttypid, atttypmod, attnotnull, fallback, description, objid FROM (
  SELECT col.*, pg_catalog.pg_get_expr(def.adbin, def.adrelid, true) as fallback, note.description, owned.objid
  FROM pg_catalog.pg_attribute col
  LEFT OUTER JOIN pg_catalog.pg_description note ON (note.objoid=col.attrelid AND note.objsubid=col.attnum)
  LEFT OUTER JOIN pg_catalog.pg_attrdef def ON (def.adrelid=col.attrelid AND def.adnum=col.attnum)
  LEFT OUTER JOIN pg_depend owned
    ON owned.deptype='i' AND owned.classid=owned.refclassid AND owned.refobjid=col.attrelid AND owned.refobjsubid=col.attnum
  WHERE col.attrelid='shop.sale'::regclass AND NOT col.attisdropped) cols
WHERE attnum > 0 ORDER BY attnum;
> store | 25 | -1 | t | NULL | NULL | NULL
> sold | 1184 | -1 | t | NULL | NULL | NULL
> item | 1043 | 24 | t | NULL | NULL | NULL
> units | 23 | -1 | f | 1 | NULL | NULL
> price | 1700 | 524294 | f | NULL | In euros | NULL

# Lists a table's constraints and indexes
SELECT conname, contype, conkey, condeferrable, target, source LIKE '(%units%> 0%)' FROM (
  SELECT con.*, other.relname as target, case when con.contype='c' then "substring"(pg_get_constraintdef(con.oid), 7) end source
  FROM pg_catalog.pg_constraint con LEFT OUTER JOIN pg_catalog.pg_class other ON other.oid=con.confrelid
  WHERE con.conrelid='shop.sale'::regclass) constraints
ORDER BY conname;
> sale_pkey | p | {1,2} | f | NULL | NULL
> some_units | c | {4} | f | NULL | t
SELECT relname, keys, indisprimary, indisunique, indisvalid, expr, COALESCE(bytes + scans, 0) >= 0 FROM (
  SELECT ix.*, ix.indkey as keys, rel.relname, rel.relam, rel.reltablespace, pg_catalog.pg_get_expr(ix.indexprs, ix.indrelid, true) as expr,
    pg_catalog.pg_relation_size(ix.indexrelid) as bytes, pg_catalog.pg_stat_get_numscans(ix.indexrelid) as scans
  FROM pg_catalog.pg_index ix INNER JOIN pg_catalog.pg_class rel ON rel.oid=ix.indexrelid
  WHERE ix.indrelid='shop.sale'::regclass) indexes
ORDER BY relname;
> sale_item | 3 | f | f | t | NULL | t
> sale_pkey | 1 2 | t | t | t | NULL | t

# Finds no parents, rules, triggers or functions
SELECT (SELECT count(*) FROM pg_catalog.pg_inherits WHERE inhrelid='shop.sale'::regclass),
  (SELECT count(pg_get_ruledef(oid)) FROM pg_rewrite WHERE rulename <> '_RETURN'::name AND ev_class='shop.sale'::regclass),
  (SELECT count(*) FROM pg_catalog.pg_trigger WHERE NOT tgisinternal AND tgrelid='shop.sale'::regclass),
  (SELECT count(pg_catalog.pg_get_expr(proargdefaults, 0)) FROM pg_catalog.pg_proc WHERE pronamespace='shop'::regnamespace);
> 0 | 0 | 0 | 0

# Shows a view and a sequence
SELECT pg_get_viewdef('shop.tea'::regclass, true) LIKE '%SELECT%units%sale%';
> t
SELECT start_value, increment_by, cycle FROM pg_catalog.pg_sequences WHERE sequencename='ticket' AND schemaname='shop';
> 1 | 1 | f
