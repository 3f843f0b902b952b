package io.ringsql.tools.load;

import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where an import finds its table and sends its rows. */
public sealed interface Destination permits OpenStore, RemoteServer {
  boolean isReadOnly();

  /** Returns the keyspace in use, if there is one. */
  @Nullable String keyspace();

  /** Returns the zone of times that have no offset. */
  ZoneId timeZone();

  /** Returns the newest schema. */
  Schema schema();

  /** Says whether {@link #insertAll} is quicker with rows in the order of their tokens. */
  default boolean prefersTokenOrder() {
    return false;
  }

  void execute(String sql);

  boolean hasRows(Table table);

  /** Returns the first row of a query whose columns are all whole numbers. */
  Optional<List<@Nullable Long>> firstRow(String sql, List<@Nullable Object> parameters);

  /** Runs a write once for each list of parameters. */
  void executeBatch(String sql, List<List<@Nullable Object>> entries);

  /**
   * Inserts rows, of which the later wins. A failure says how many were applied.
   *
   * @param areNew whether no row is there yet or comes twice, so that a NULL needs no tombstone
   */
  void insertAll(
      Table table, List<TableColumn> columns, Iterator<CheckedRows.Row> rows, boolean areNew);
}
