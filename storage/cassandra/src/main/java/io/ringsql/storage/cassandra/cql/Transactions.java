package io.ringsql.storage.cassandra.cql;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The statements of a lightweight transaction. The first carries the condition for all of them, and
 * none states a timestamp, since Cassandra gives them its ballot's.
 */
public final class Transactions {
  private final Table table;
  private final List<ByteBuffer> key;
  private final List<ByteBuffer> clustering;
  private final List<Change.Put> puts = new ArrayList<>();
  private final boolean deletes;

  public Transactions(ConditionalWrite write) {
    Mutation mutation = write.mutation();
    this.table = mutation.table();
    this.key = WireValues.encode(table.partitionKey(), mutation.key().values());
    this.clustering = WireValues.encode(table.clustering(), write.clustering());
    for (Change change : mutation.changes()) {
      if (!staysInRow(change, write.clustering())) {
        throw SqlState.INVALID_ARGUMENT.error("A conditional write changes only the row it names");
      } else if (change instanceof Change.Put put) {
        puts.add(put);
      }
    }
    // A statement that sets only static cells cannot name the row, so it is the last choice.
    puts.sort(Comparator.comparing(put -> !anyRegular(put.columns().stream())));
    this.deletes = puts.size() < mutation.changes().size();
    if (deletes && !puts.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error("A conditional write either sets or deletes its row");
    }
  }

  private boolean staysInRow(Change change, List<Object> row) {
    if (change instanceof Change.Put put) {
      return put.clustering().isEmpty() || put.clustering().equals(row);
    }
    return namesRow() && ((Change.Delete) change).slice().equals(Slice.of(row));
  }

  /** Returns the columns whose live cells would show that the row exists. */
  public List<Column> witnesses() {
    Column.Role role = namesRow() ? Column.Role.REGULAR : Column.Role.STATIC;
    return table.columns().stream().filter(column -> column.role() == role).toList();
  }

  /** Says whether {@code IF EXISTS} on the first statement would be about the row. */
  public boolean canAskExistence() {
    return namesRow() && (deletes || anyRegular(written()));
  }

  public Stream<Column> written() {
    return puts.stream().flatMap(put -> put.columns().stream());
  }

  /** Returns a read of the row, with a field for each of the table's columns. */
  public Cql select() {
    CqlBuilder cql = new CqlBuilder().add("SELECT ").add(CqlBuilder.names(table.columns()));
    return where(cql.add(" FROM ").table(table), true).add(" LIMIT 1").build();
  }

  /** Returns a read of when the cells to be compared or replaced were written, if there are any. */
  public Optional<Cql> selectWriteTimes(Set<Column> compared) {
    Stream<Column> replaced = deletes ? witnesses().stream() : written();
    Set<Column> wanted = new HashSet<>(compared);
    replaced.forEach(wanted::add);
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    String terms =
        table.columns().stream()
            .filter(wanted::contains)
            .map(Transactions::writeTime)
            .collect(joining(", "));
    CqlBuilder cql = new CqlBuilder().add("SELECT ").add(terms).add(" FROM ").table(table);
    return Optional.of(where(cql, anyRegular(wanted.stream())).add(" LIMIT 1").build());
  }

  private static String writeTime(Column column) {
    String function = column.type().isMultiCell() ? "maxwritetime" : "writetime";
    return function + "(" + CqlBuilder.quote(column.name()) + ")";
  }

  public List<Cql> ifAbsent() {
    List<CqlBuilder> statements = new ArrayList<>();
    for (Change.Put put : puts) {
      if (statements.isEmpty()) {
        statements.add(insert(put, put.columns().size(), " IF NOT EXISTS"));
      } else if (put.marksRow()) {
        statements.add(insert(put, put.columns().size(), ""));
      } else if (!put.columns().isEmpty()) {
        statements.add(update(put, false));
      }
    }
    checkSome(statements);
    return statements.stream().map(CqlBuilder::build).toList();
  }

  /** Returns the statements under some conditions, or under {@code IF EXISTS} if there are none. */
  public List<Cql> ifMatching(List<Condition> conditions) {
    List<CqlBuilder> statements = new ArrayList<>();
    if (deletes) {
      statements.add(where(new CqlBuilder().add("DELETE FROM ").table(table), true));
    }
    boolean comparesRow = anyRegular(conditions.stream().map(Condition::column));
    for (Change.Put put : puts) {
      if (!put.columns().isEmpty()) {
        statements.add(update(put, statements.isEmpty() && comparesRow));
      }
    }
    checkSome(statements);
    CqlBuilder first = statements.get(0).add(conditions.isEmpty() ? " IF EXISTS" : " IF ");
    for (int i = 0; i < conditions.size(); i++) {
      add(first.add(i == 0 ? "" : " AND "), conditions.get(i));
    }
    // An INSERT takes no such condition, so it is left only the row's marker to write.
    for (Change.Put put : puts) {
      if (put.marksRow() && namesRow()) {
        statements.add(insert(put, 0, ""));
      }
    }
    return statements.stream().map(CqlBuilder::build).toList();
  }

  private static void add(CqlBuilder cql, Condition condition) {
    DataType type = condition.column().type();
    cql.name(condition.column());
    if (!(condition instanceof Condition.Is is)) {
      cql.add(" != null");
    } else if (is.value() != null) {
      cql.add(" = ").value(type, WireValues.encode(type, is.value()));
    } else if (KeyConstants.EMPTY_IS_NULL.contains(type)) {
      cql.add(" IN (null, ").value(type, ByteBuffer.allocate(0)).add(")");
    } else {
      cql.add(" = null");
    }
  }

  /** Returns an INSERT of the row's key and the first {@code cells} cells of {@code put}. */
  private CqlBuilder insert(Change.Put put, int cells, String condition) {
    return Writes.insertInto(table, key, clustering, put, cells)
        .add(condition)
        .add(" USING TTL ")
        .marker(Writes.ttl(put));
  }

  private CqlBuilder update(Change.Put put, boolean comparesRow) {
    CqlBuilder cql = new CqlBuilder().add("UPDATE ").table(table);
    Writes.set(cql.add(" USING TTL ").marker(Writes.ttl(put)), put, false);
    return where(cql, comparesRow || anyRegular(put.columns().stream()));
  }

  private CqlBuilder where(CqlBuilder cql, boolean withRow) {
    cql.whereEqual(table.partitionKey(), key);
    return withRow ? cql.whereEqual(table.clustering(), clustering) : cql;
  }

  private boolean namesRow() {
    return clustering.size() == table.clustering().size();
  }

  private static boolean anyRegular(Stream<Column> columns) {
    return columns.anyMatch(column -> column.role() == Column.Role.REGULAR);
  }

  private static void checkSome(List<CqlBuilder> statements) {
    if (statements.isEmpty()) {
      throw SqlState.UNSUPPORTED.error("On Cassandra, a conditional write must change something");
    }
  }
}
