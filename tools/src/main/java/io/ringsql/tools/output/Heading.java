package io.ringsql.tools.output;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A column's label, and as much of its type as decides how its values are written. */
public record Heading(String label, Kind kind) {
  /** How a value's text is to be read. */
  public enum Kind {
    TEXT,
    NUMBER,
    /** A boolean or a collection, whose text is already JSON. */
    JSON,
    /** A time, a UUID or the like, whose text no user chose. */
    OTHER
  }

  static List<Heading> of(ResultSetMetaData columns) throws SQLException {
    List<Heading> headings = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      Kind kind =
          switch (columns.getColumnType(column)) {
            case Types.TINYINT,
                Types.SMALLINT,
                Types.INTEGER,
                Types.BIGINT,
                Types.DECIMAL,
                Types.REAL,
                Types.DOUBLE ->
                Kind.NUMBER;
            case Types.BOOLEAN, Types.ARRAY, Types.STRUCT -> Kind.JSON;
            case Types.CHAR, Types.VARCHAR -> Kind.TEXT;
            default ->
                columns.getColumnClassName(column).equals(Map.class.getName())
                    ? Kind.JSON
                    : Kind.OTHER;
          };
      headings.add(new Heading(columns.getColumnLabel(column), kind));
    }
    return headings;
  }
}
