package io.ringsql.benchmarks.tpch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Applies the {@linkplain TpchFiles#changesOf changes} to all tables. */
public final class Changes {
  private Changes() {}

  /** Sends an UPDATE by primary key for each row, in one JDBC batch for each table. */
  public static void applyByKey(TpchFiles files, Connection connection)
      throws IOException, SQLException {
    for (Relation table : Relation.withAmounts()) {
      String sql =
          "UPDATE %s SET %s = ? WHERE %s"
              .formatted(
                  table.tableName(),
                  table.amount(),
                  table.key().stream().map(key -> key + " = ?").collect(joining(" AND ")));
      try (PreparedStatement update = connection.prepareStatement(sql)) {
        List<String> lines = Files.readAllLines(files.changesOf(table));
        for (String line : lines.subList(1, lines.size())) {
          int parameter = 0;
          for (String number : Splitter.on(',').split(line)) {
            update.setBigDecimal(++parameter, new BigDecimal(number));
          }
          update.addBatch();
        }
        update.executeBatch();
      }
    }
  }

  /** Joins each table to its file, since DuckDB would scan the table for each key. */
  static void applyInDuckDb(TpchFiles files, Statement statement) throws SQLException {
    for (Relation table : Relation.withAmounts()) {
      statement.execute(
          "UPDATE %1$s t SET %2$s = c.%2$s FROM read_csv(%3$s, all_varchar = true) c WHERE %4$s"
              .formatted(
                  table.tableName(),
                  table.amount(),
                  DuckDb.literal(files.changesOf(table)),
                  table.key().stream()
                      .map(key -> "t.%1$s = c.%1$s::BIGINT".formatted(key))
                      .collect(joining(" AND "))));
    }
  }
}
