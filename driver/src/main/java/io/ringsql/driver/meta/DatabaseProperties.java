package io.ringsql.driver.meta;

import io.ringsql.adapter.function.FunctionNames;
import java.util.Map;
import org.apache.calcite.avatica.Meta.DatabaseProperty;

/** The fixed answers of {@code DatabaseMetaData} that Avatica's protocol carries. */
final class DatabaseProperties {
  /** Beyond SQL:2003's: the reserved words, which a name must quote, then RingSQL's own. */
  private static final String KEYWORDS =
      """
      ARRAY_MAX_CARDINALITY ASOF BEGIN_FRAME BEGIN_PARTITION CLASSIFIER CURRENT_CATALOG CURRENT_ROW
      CURRENT_SCHEMA DISALLOW END_FRAME END_PARTITION EXPLAIN EXTEND FIRST_VALUE FRAME_ROW FRIDAY
      GROUPS IF JSON_ARRAY JSON_ARRAYAGG JSON_EXISTS JSON_OBJECT JSON_OBJECTAGG JSON_QUERY
      JSON_SCOPE JSON_VALUE LAST_VALUE LIKE_REGEX LIMIT MATCH_CONDITION MATCH_NUMBER MATCH_RECOGNIZE
      MEASURE MINUS MONDAY NTH_VALUE NTILE OCCURRENCES_REGEX OFFSET PERMUTE POSITION_REGEX PRECEDES
      PREV QUALIFY SAFE_CAST SAFE_OFFSET SAFE_ORDINAL SATURDAY SKIP STREAM SUBSTRING_REGEX SUCCEEDS
      SUNDAY SYSTEM_TIME THURSDAY TINYINT TRANSLATE_REGEX TRIM_ARRAY TRUNCATE TRY_CAST TUESDAY
      UNSIGNED UPSERT VALUE_OF VARBINARY VARIANT WEDNESDAY

      ANALYZE CLUSTERING COMPACT CUSTOM FAMILY ILIKE INDEX KEYSPACE KEYSPACES SHOW STORAGE SUPER
      TABLES TTL USE
      """;

  static final Map<DatabaseProperty, Object> ALL =
      Map.of(
          DatabaseProperty.GET_DATABASE_PRODUCT_NAME, Product.NAME,
          DatabaseProperty.GET_DATABASE_PRODUCT_VERSION, Product.VERSION,
          DatabaseProperty.GET_DATABASE_MAJOR_VERSION, Product.MAJOR_VERSION,
          DatabaseProperty.GET_DATABASE_MINOR_VERSION, Product.MINOR_VERSION,
          DatabaseProperty.GET_S_Q_L_KEYWORDS, KEYWORDS.strip().replaceAll("\\s+", ","),
          DatabaseProperty.GET_NUMERIC_FUNCTIONS, String.join(",", FunctionNames.numericEscapes()),
          DatabaseProperty.GET_STRING_FUNCTIONS, String.join(",", FunctionNames.stringEscapes()),
          DatabaseProperty.GET_SYSTEM_FUNCTIONS, String.join(",", FunctionNames.systemEscapes()),
          DatabaseProperty.GET_TIME_DATE_FUNCTIONS,
              String.join(",", FunctionNames.timeDateEscapes()));

  private DatabaseProperties() {}
}
