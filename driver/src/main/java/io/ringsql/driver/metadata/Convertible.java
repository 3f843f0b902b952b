package io.ringsql.driver.metadata;

import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** The groups of JDBC types that the escape {@code {fn CONVERT(value, SQL_type)}} treats alike. */
enum Convertible {
  EXACT,
  APPROXIMATE,
  BOOLEAN,
  TEXT,
  BINARY,
  DATE,
  TIME,
  TIMESTAMP;

  /** Takes two codes from {@link Types}. */
  static boolean converts(int fromType, int toType) {
    Convertible from = of(fromType);
    Convertible to = of(toType);
    return from != null && to != null && (from == to || to == TEXT || from.alsoBecomes(to));
  }

  private boolean alsoBecomes(Convertible other) {
    return switch (this) {
      case TEXT -> true;
      case EXACT -> other == APPROXIMATE || other == BOOLEAN;
      case APPROXIMATE, BOOLEAN -> other == EXACT;
      case DATE -> other == TIMESTAMP;
      case TIMESTAMP -> other == DATE || other == TIME;
      case BINARY, TIME -> false;
    };
  }

  private static @Nullable Convertible of(int type) {
    return switch (type) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> EXACT;
      case Types.DECIMAL, Types.NUMERIC -> EXACT;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> APPROXIMATE;
      case Types.BOOLEAN, Types.BIT -> BOOLEAN;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> TEXT;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
      case Types.DATE -> DATE;
      case Types.TIME -> TIME;
      case Types.TIMESTAMP -> TIMESTAMP;
      default -> null;
    };
  }
}
