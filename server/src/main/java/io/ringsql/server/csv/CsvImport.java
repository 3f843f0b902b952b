package io.ringsql.server.csv;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.adapter.runtime.Cancellation;
import io.ringsql.adapter.session.PreparedSql;
import io.ringsql.adapter.session.Request;
import io.ringsql.adapter.session.Session;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Loads one file into one table. A file with a bad row loads nothing. */
public final class CsvImport {
  private static final int BATCH_ROWS = 10_000;
  private static final long BATCH_CHARACTERS = 1 << 20;

  private final Session session;
  private final Table table;
  private final CsvSource source;
  private long loaded;

  public CsvImport(Session session, Table table, CsvSource source) {
    this.session = session;
    this.table = table;
    this.source = source;
  }

  /** Returns the number of rows loaded. Unless the last may win, no two may share a key. */
  public long run(boolean lastWins) {
    if (session.isReadOnly()) {
      throw SqlState.READ_ONLY.error("Cannot import, since the connection is read-only");
    }
    try {
      check(lastWins);
    } catch (RingSqlException e) {
      throw e.state().error(e, "%s. Nothing was loaded", e.getMessage());
    }
    try {
      load();
    } catch (RuntimeException thrown) {
      RingSqlException e = RingSqlException.from(thrown);
      throw e.state()
          .error(e, "%s. %s. It is safe to import the file again", e.getMessage(), progress());
    }
    return loaded;
  }

  private String progress() {
    return loaded == 0
        ? "No row is known to have been loaded"
        : String.format(
            Locale.ROOT, "The first %,d rows were loaded, and later ones may have been", loaded);
  }

  private void check(boolean lastWins) {
    RepeatedKeys keys = new RepeatedKeys(table, source);
    try (TableRows rows = new TableRows(table, source)) {
      for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
        if (!lastWins) {
          keys.add(rows.key(row));
        }
      }
    }
    keys.checkNone();
  }

  /** Reads each batch while the one before it is being written. Batches are written in order. */
  private void load() {
    try (TableRows rows = new TableRows(table, source)) {
      PreparedSql insert = session.prepare(insertSql(rows.columns()));
      List<List<@Nullable Object>> batch = readBatch(rows);
      while (!batch.isEmpty()) {
        CompletableFuture<List<List<@Nullable Object>>> upcoming =
            CompletableFuture.supplyAsync(() -> readBatch(rows));
        BatchResult result = insert.executeBatch(batch, new Request(0, 0, new Cancellation()));
        loaded += result.counts().size();
        batch = upcoming.join();
        if (result.failure() != null) {
          throw result.failure();
        }
      }
    }
  }

  private static List<List<@Nullable Object>> readBatch(TableRows rows) {
    List<List<@Nullable Object>> batch = new ArrayList<>();
    long end = rows.charactersRead() + BATCH_CHARACTERS;
    while (batch.size() < BATCH_ROWS && rows.charactersRead() < end) {
      List<@Nullable Object> row = rows.next();
      if (row == null) {
        break;
      }
      batch.add(row);
    }
    return batch;
  }

  private String insertSql(List<Column> columns) {
    return "INSERT INTO "
        + quote(table.keyspace())
        + "."
        + quote(table.name())
        + columns.stream().map(column -> quote(column.name())).collect(joining(", ", " (", ")"))
        + columns.stream().map(column -> "?").collect(joining(", ", " VALUES (", ")"));
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
