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

  public static List<String> of(ResultSet results) throws SQLException {
    int columns = results.getMetaData().getColumnCount();
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= columns; column++) {
        row.add(Objects.requireNonNullElse(results.getString(column), "NULL"));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
