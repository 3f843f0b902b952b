package io.ringsql.adapter.parse.syntax;

import io.ringsql.storage.error.SqlState;
import java.util.Locale;
import org.apache.calcite.sql.SqlJdbcDataTypeName;

/** The types of JDBC's and ODBC's CONVERT that are other names for one that Calcite knows. */
public final class JdbcTypeNames {
  private JdbcTypeNames() {}

  public static SqlJdbcDataTypeName synonym(String name) {
    return switch (name.toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "")) {
      case "BIT" -> SqlJdbcDataTypeName.SQL_BOOLEAN;
      case "BLOB", "LONGVARBINARY" -> SqlJdbcDataTypeName.SQL_VARBINARY;
      case "CLOB",
          "LONGNVARCHAR",
          "LONGVARCHAR",
          "NCHAR",
          "NCLOB",
          "NVARCHAR",
          "WCHAR",
          "WLONGVARCHAR",
          "WVARCHAR" ->
          SqlJdbcDataTypeName.SQL_VARCHAR;
      case "TYPE_DATE" -> SqlJdbcDataTypeName.SQL_DATE;
      case "TYPE_TIME" -> SqlJdbcDataTypeName.SQL_TIME;
      case "TYPE_TIMESTAMP" -> SqlJdbcDataTypeName.SQL_TIMESTAMP;
      default -> throw SqlState.INVALID_STATEMENT.error("CONVERT has no type %s", name);
    };
  }
}
