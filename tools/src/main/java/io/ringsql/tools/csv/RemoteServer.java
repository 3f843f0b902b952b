package io.ringsql.tools.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.analyze.ddl.DefinitionReader;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.Identifiers;
import io.ringsql.storage.type.StructType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A query server, which describes its tables in SQL and is sent each value as text. */
public record RemoteServer(Connection connection, ZoneId timeZone) implements Destination {
  /** The server sends a batch as several writes at a time, so a large one keeps the store busy. */
  private static final int BATCH_BYTES = 4 << 20;

  private interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  @Override
  public boolean isReadOnly() {
    return call(connection::isReadOnly);
  }

  @Override
  public @Nullable String keyspace() {
    return RemoteServer.<@Nullable String>call(connection::getSchema);
  }

  @Override
  public boolean hasTable(String keyspace, String name) {
    return query("SHOW TABLES IN " + Identifiers.quote(keyspace)).contains(List.of(name));
  }

  @Override
  public Table table(String keyspace, String name) {
    TableBuilder table = Table.builder(keyspace, name);
    Map<Integer, String> partitionKey = new TreeMap<>();
    Map<Integer, String> clustering = new TreeMap<>();
    for (List<String> row :
        query("DESCRIBE " + Identifiers.quote(keyspace) + "." + Identifiers.quote(name))) {
      String column = row.get(0);
      table.column(column, type(column, row.get(1)));
      String role = row.get(2);
      if (role.equals("static")) {
        table.makeStatic(column);
      }
      String position = CharMatcher.inRange('0', '9').retainFrom(role);
      if (!position.isEmpty()) {
        (role.startsWith("partition") ? partitionKey : clustering)
            .put(Integer.valueOf(position), column);
      }
    }
    return table
        .partitionKey(partitionKey.values().toArray(String[]::new))
        .clustering(clustering.values().toArray(String[]::new))
        .build();
  }

  @Override
  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean findsRow(String sql) {
    return !query(sql).isEmpty();
  }

  @Override
  public void insertAll(
      Table table, List<TableColumn> columns, Iterator<CheckedRows.Row> rows, boolean areNew) {
    long applied = 0;
    try (InsertBatches batches = new InsertBatches(connection, timeZone, table, columns, areNew)) {
      while (rows.hasNext()) {
        for (int bytes = 0; bytes < BATCH_BYTES && rows.hasNext(); ) {
          CheckedRows.Row row = rows.next();
          batches.add(row.values());
          bytes += row.bytes();
        }
        applied += batches.send();
      }
    } catch (SQLException e) {
      throw failure(e)
          .state()
          .error(e, "%s. %,d rows were applied, and more may have been", e.getMessage(), applied);
    }
  }

  /** Has the parser read a type's name, which it does only inside a definition. */
  private static DataType type(String column, String name) {
    Definition definition =
        (Definition) StatementParser.parse("CREATE TABLE t (k INT PRIMARY KEY, v " + name + ")");
    DataType type =
        ((SchemaChange.CreateTable) new DefinitionReader("any").read(definition))
            .definition()
            .column("v")
            .type();
    if (hasUserType(type)) {
      throw SqlState.UNSUPPORTED.error(
          "A server does not describe the type %s of column %s. Import with the store's own URL",
          name, column);
    }
    return type;
  }

  private static boolean hasUserType(DataType type) {
    return (type instanceof StructType && type.parts().isEmpty())
        || type.parts().stream().anyMatch(RemoteServer::hasUserType);
  }

  private List<List<String>> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static <T extends @Nullable Object> T call(Call<T> call) {
    try {
      return call.run();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static RingSqlException failure(SQLException cause) {
    return SqlState.ofCode(String.valueOf(cause.getSQLState()))
        .error(cause, "%s", cause.getMessage());
  }
}
