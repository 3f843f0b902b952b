package io.ringsql.storage.cassandra.cql;

import com.datastax.oss.driver.api.core.cql.Statement;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements that make one mutation.
 *
 * @param counters whether they change a table of counters
 * @param idempotent whether to apply them twice is the same as to apply them once
 * @param nowInSeconds what their TTLs count from, as {@link #nowInSeconds(Mutation, Instant)} says
 */
public record Writes(List<Cql> statements, boolean counters, boolean idempotent, int nowInSeconds) {
  /** The native protocol counts a batch's statements in two bytes. */
  private static final int MAX_STATEMENTS = 65_535;

  /** The INSERT of a whole row lists {@code inserted}, and leaves unset those that it lacks. */
  public static Writes of(Mutation mutation, List<TableColumn> inserted, Instant now) {
    Table table = mutation.table();
    boolean counters = hasCounters(table);
    boolean idempotent = !counters;
    List<ByteBuffer> key = CqlValues.encode(table.partitionKey(), mutation.key().values());
    List<Cql> statements = new ArrayList<>(mutation.changes().size());
    List<Change> changes = mutation.changes();
    for (int i = 0; i < changes.size(); i++) {
      if (changes.get(i) instanceof Change.Put given) {
        Change.Put put = withTtl(given, now);
        idempotent &= !writesList(put);
        if (put.marksRow()) {
          boolean wholeRow = put.clustering().size() == table.clustering().size();
          statements.add(insert(table, key, put, wholeRow ? inserted : put.columns()));
        } else if (!put.columns().isEmpty()) {
          statements.add(update(table, key, put, counters));
        }
      } else if (changes.get(i) instanceof Change.Delete delete) {
        for (Restriction rows : Restriction.covering(table, List.of(delete.slice()))) {
          statements.add(delete(table, key, rows, delete.timestamp(), counters));
        }
      }
    }
    if (statements.size() > MAX_STATEMENTS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "Over Cassandra's limit of %,d changes in one partition's atomic write: found %,d",
          MAX_STATEMENTS, statements.size());
    }
    return new Writes(statements, counters, idempotent, nowInSeconds(mutation, now));
  }

  /**
   * CQL takes no moment of expiry, and counts a TTL from the second in which the coordinator gets
   * it. So a mutation that must end at a given moment states that second itself.
   */
  public static int nowInSeconds(Mutation mutation, Instant now) {
    for (Change change : mutation.changes()) {
      if (change instanceof Change.Put put && put.expiresAt() != 0) {
        return Math.toIntExact(now.getEpochSecond());
      }
    }
    return Statement.NO_NOW_IN_SECONDS;
  }

  public static boolean hasCounters(Table table) {
    for (TableColumn column : table.columns()) {
      if (column.type().equals(ForeignType.COUNTER)) {
        return true;
      }
    }
    return false;
  }

  /**
   * What has already expired is deleted, since it must still hide older cells. An unknown expiry
   * comes only with nulls.
   */
  static Change.Put withTtl(Change.Put put, Instant now) {
    if (put.expiresAt() == 0) {
      return put;
    } else if (put.expiresAt() <= now.toEpochMilli()
        || put.expiresAt() == Selector.UNKNOWN_EXPIRY) {
      List<@Nullable Object> nulls = Collections.nCopies(put.columns().size(), null);
      return new Change.Put(put.clustering(), put.columns(), nulls, false, put.timestamp(), 0);
    }
    long lastSecond = Instant.ofEpochMilli(put.expiresAt() - 1).getEpochSecond();
    int ttl = (int) Math.min(lastSecond + 1 - now.getEpochSecond(), Integer.MAX_VALUE);
    return new Change.Put(
        put.clustering(), put.columns(), put.values(), put.marksRow(), put.timestamp(), ttl);
  }

  /** The server names a list's cells anew each time, so a repeat would double the elements. */
  private static boolean writesList(Change.Put put) {
    for (int i = 0; i < put.columns().size(); i++) {
      if (put.columns().get(i).type() instanceof SequenceType.ListOf list
          && list.isMultiCell()
          && put.values().get(i) != null) {
        return true;
      }
    }
    return false;
  }

  private static Cql insert(
      Table table, List<ByteBuffer> key, Change.Put put, List<TableColumn> cells) {
    List<ByteBuffer> clustering = CqlValues.encode(table.clustering(), put.clustering());
    return using(insertInto(table, key, clustering, put, cells), put).build();
  }

  /** Starts an INSERT of a key and of {@code cells}, with the values that {@code put} has. */
  static CqlBuilder insertInto(
      Table table,
      List<ByteBuffer> key,
      List<ByteBuffer> clustering,
      Change.Put put,
      List<TableColumn> cells) {
    List<TableColumn> columns = new ArrayList<>(table.partitionKey());
    columns.addAll(table.clustering().subList(0, clustering.size()));
    columns.addAll(cells);
    List<@Nullable ByteBuffer> values = new ArrayList<>(key);
    values.addAll(clustering);
    boolean same = cells.equals(put.columns());
    for (int i = 0; i < cells.size(); i++) {
      int position = same ? i : put.columns().indexOf(cells.get(i));
      values.add(position < 0 ? Cql.UNSET : cell(put, position));
    }
    CqlBuilder cql = new CqlBuilder().add("INSERT INTO ").table(table);
    cql.add(" (").nameAll(columns).add(") VALUES (");
    for (int i = 0; i < columns.size(); i++) {
      cql.add(i == 0 ? "" : ", ").value(columns.get(i).type(), values.get(i));
    }
    return cql.add(")");
  }

  /** Adds the SET clause. */
  static void set(CqlBuilder cql, Change.Put put, boolean counters) {
    for (int i = 0; i < put.columns().size(); i++) {
      TableColumn column = put.columns().get(i);
      cql.add(i == 0 ? " SET " : ", ").name(column).add(" = ");
      if (counters) {
        cql.name(column).add(" + ");
      }
      cql.value(column.type(), cell(put, i));
    }
  }

  private static Cql update(Table table, List<ByteBuffer> key, Change.Put put, boolean counters) {
    CqlBuilder cql = new CqlBuilder().add("UPDATE ").table(table);
    if (!counters) {
      using(cql, put);
    }
    set(cql, put, counters);
    cql.whereEqual(table.partitionKey(), key);
    // CQL refuses to name a row when only the partition's cells change.
    if (put.columns().stream().anyMatch(column -> column.role() != TableColumn.Role.STATIC)) {
      cql.whereEqual(table.clustering(), CqlValues.encode(table.clustering(), put.clustering()));
    }
    return cql.build();
  }

  private static Cql delete(
      Table table, List<ByteBuffer> key, Restriction rows, long timestamp, boolean counters) {
    CqlBuilder cql = new CqlBuilder().add("DELETE FROM ").table(table);
    if (!counters) {
      cql.add(" USING TIMESTAMP ").marker(timestamp);
    }
    rows.addTo(cql.whereEqual(table.partitionKey(), key), table);
    return cql.build();
  }

  /** A TTL of 0 is always stated, since without one the table's default would apply. */
  private static CqlBuilder using(CqlBuilder cql, Change.Put put) {
    return cql.add(" USING TIMESTAMP ").marker(put.timestamp()).add(" AND TTL ").marker(put.ttl());
  }

  private static @Nullable ByteBuffer cell(Change.Put put, int position) {
    Object value = put.values().get(position);
    return value == null ? null : CqlValues.encode(put.columns().get(position).type(), value);
  }
}
