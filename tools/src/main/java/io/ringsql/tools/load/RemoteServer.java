package io.ringsql.tools.load;

import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.adapter.execute.write.pipeline.RowWrite;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query server, which is sent each value as text.
 *
 * @param schemaSource asks that server for its schema
 */
public record RemoteServer(
    Connection connection,
    Supplier<Schema> schemaSource,
    ZoneId timeZone,
    boolean isReadOnly,
    @Nullable String keyspace)
    implements Destination {
  /** The server sends a batch as several writes at a time, so a large one keeps the store busy. */
  private static final int BATCH_BYTES = 4 << 20;

  @Override
  public Schema schema() {
    return schemaSource.get();
  }

  @Override
  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw RingSqlException.from(e);
    }
  }

  @Override
  public boolean hasRows(Table table) {
    return firstRow(Statements.anyRow(table), List.of()).isPresent();
  }

  @Override
  public Optional<List<@Nullable Long>> firstRow(String sql, List<@Nullable Object> parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      InsertBatches.bind(statement, parameters, timeZone);
      ResultSet result = statement.executeQuery();
      if (!result.next()) {
        return Optional.empty();
      }
      List<@Nullable Long> numbers = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        numbers.add(result.getObject(column, Long.class));
      }
      return Optional.of(numbers);
    } catch (SQLException e) {
      throw RingSqlException.from(e);
    }
  }

  @Override
  public void executeBatch(String sql, List<List<@Nullable Object>> entries) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (List<@Nullable Object> entry : entries) {
        InsertBatches.bind(statement, entry, timeZone);
        statement.addBatch();
      }
      statement.executeLargeBatch();
    } catch (SQLException e) {
      throw RingSqlException.from(e);
    }
  }

  @Override
  public void insertAll(
      Table table, List<TableColumn> columns, Iterator<CheckedRows.Row> rows, boolean areNew) {
    long applied = 0;
    try (InsertBatches batches = new InsertBatches(connection, timeZone, table, columns, areNew)) {
      while (rows.hasNext()) {
        for (long bytes = 0; bytes < BATCH_BYTES && rows.hasNext(); ) {
          CheckedRows.Row row = rows.next();
          batches.add(row.values());
          bytes += RowWrite.sizeOf(row.values());
        }
        applied += batches.send();
      }
    } catch (SQLException e) {
      throw RingSqlException.from(e)
          .state()
          .error(e, "%s. %,d rows were applied, and more may have been", e.getMessage(), applied);
    }
  }
}
