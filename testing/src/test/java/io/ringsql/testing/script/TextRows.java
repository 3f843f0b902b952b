package io.ringsql.testing.script;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Rows as lines of text, as scripts write them. */
public final class TextRows {
  private TextRows() {}

  interface Getter {
    String text(ResultSet row, int column) throws SQLException;
  }

  public static List<String> of(ResultSet results) throws SQLException {
    return of(results, ResultSet::getString);
  }

  static List<String> of(ResultSet results, Getter getter) throws SQLException {
    int columns = results.getMetaData().getColumnCount();
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= columns; column++) {
        row.add(Objects.requireNonNullElse(getter.text(results, column), "NULL"));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
