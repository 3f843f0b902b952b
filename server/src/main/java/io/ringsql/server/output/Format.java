package io.ringsql.server.output;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way to write a result. Each streams, so a result may be larger than memory. */
public enum Format {
  TABLE,
  CSV,
  JSON,
  JSONL;

  private static final int ROWS_BETWEEN_CHECKS = 1_000;

  /** Returns the number of rows. */
  public long write(ResultSet rows, Console console) throws SQLException {
    List<Heading> headings = Heading.of(rows.getMetaData());
    RowWriter writer =
        switch (this) {
          case TABLE -> new TableWriter(headings, console.out());
          case CSV -> new CsvWriter(headings, console.out());
          case JSONL -> new JsonLinesWriter(headings, console.out());
          case JSON -> new JsonWriter(headings, console.out());
        };
    long count = 0;
    while (rows.next()) {
      List<@Nullable String> cells = new ArrayList<>(headings.size());
      for (int column = 1; column <= headings.size(); column++) {
        cells.add(rows.getString(column));
      }
      writer.write(cells);
      if (++count % ROWS_BETWEEN_CHECKS == 0) {
        console.checkOutput();
      }
    }
    writer.finish();
    if (this == TABLE) {
      console.out().println("(" + Console.rows(count) + ")");
    }
    return count;
  }
}
