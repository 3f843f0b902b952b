## Queries with the tables, functions and forms that Grafana's data source for PostgreSQL uses.

# Checks the version, and looks for TimescaleDB
SELECT current_setting('server_version_num')::int/100 >= 1500 as recent;
> t
SELECT count(extversion) FROM pg_extension WHERE extname LIKE 'timescale%';
> 0

# Lists tables, with their schema unless it is on the search path
SELECT CASE WHEN quote_ident(table_schema) IN (
    SELECT CASE WHEN trim(path[n]) = '"$user"' THEN user ELSE trim(path[n]) END
    FROM string_to_array(current_setting('search_path'), ',') path,
      generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1),
        array_upper(string_to_array(current_setting('search_path'), ','), 1)) as n)
  THEN '' ELSE quote_ident(table_schema) || '.' END || quote_ident(table_name) AS "table"
FROM information_schema.tables WHERE table_schema IN ('public', 'shop') AND table_name <> 'total'
ORDER BY CASE WHEN table_schema IN (SELECT unnest(current_schemas(false))) THEN 0 ELSE 1 END, 1;
> "Note"
> shop.sale
> shop.tea

# Lists a table's columns
SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
WHERE CASE WHEN array_length(parse_ident('shop.sale'), 1) > 1
  THEN table_name = (parse_ident('shop.sale'))[2] AND table_schema = (parse_ident('shop.sale'))[1] ELSE FALSE END
ORDER BY ordinal_position;
> store | text
> sold | timestamp with time zone
> item | character varying
> units | integer
> price | numeric

# Runs what $__timeGroup and $__timeFilter stand for
SELECT floor(extract(epoch from sold)/3600)*3600 AS "time", store AS metric, sum(units)
FROM shop.sale WHERE sold BETWEEN '2024-03-02T09:05:06.999Z' AND '2024-03-04T00:00:00Z' GROUP BY 1, 2 ORDER BY 1;
> 1709370000 | north | 3
> 1709506800 | north | 4
> 1709510400 | south | 1
SELECT sold AS "time", extract(epoch from sold)::bigint as time, price as value FROM shop.sale WHERE store = 'south' ORDER BY 2 LIMIT 50;
> 2024-03-04 00:00:00+00 | 1709510400 | NULL
> 2024-04-01 12:00:00+00 | 1711972800 | 2.00
