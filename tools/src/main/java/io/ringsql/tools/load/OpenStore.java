package io.ringsql.tools.load;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.adapter.session.ExecutionOptions;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store that this process has open, which takes values as they are. */
public record OpenStore(Session session) implements Destination {
  @Override
  public boolean isReadOnly() {
    return session.isReadOnly();
  }

  @Override
  public @Nullable String keyspace() {
    return session.keyspace();
  }

  @Override
  public ZoneId timeZone() {
    return session.settings().timeZone();
  }

  @Override
  public Schema schema() {
    return session.schema();
  }

  @Override
  public boolean prefersTokenOrder() {
    return session.prefersTokenOrder();
  }

  @Override
  public void execute(String sql) {
    session.prepare(sql).execute(List.of(), unbounded());
  }

  @Override
  public boolean hasRows(Table table) {
    return session.hasRows(schema().table(table.keyspace(), table.name()));
  }

  @Override
  public Optional<List<@Nullable Long>> firstRow(String sql, List<@Nullable Object> parameters) {
    Result result = session.prepare(sql).execute(parameters, unbounded());
    try (Cursor rows = ((Result.Rows) result).cursor()) {
      @Nullable Object[] row = rows.next();
      if (row == null) {
        return Optional.empty();
      }
      List<@Nullable Long> numbers = new ArrayList<>();
      for (Object value : row) {
        numbers.add(value == null ? null : ((Number) value).longValue());
      }
      return Optional.of(numbers);
    }
  }

  @Override
  public void executeBatch(String sql, List<List<@Nullable Object>> entries) {
    RingSqlException failure = session.prepare(sql).executeBatch(entries, unbounded()).failure();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void insertAll(
      Table table, List<TableColumn> columns, Iterator<CheckedRows.Row> rows, boolean areNew) {
    // The table may have been created, truncated or altered since the check of the file began.
    Table stored = schema().table(table.keyspace(), table.name());
    session.insertAll(
        stored,
        columns.stream().map(column -> stored.column(column.name())).toList(),
        Iterators.transform(rows, CheckedRows.Row::values),
        areNew);
  }

  private static ExecutionOptions unbounded() {
    return new ExecutionOptions(0, 0, new Cancellation());
  }
}
