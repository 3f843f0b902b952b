package io.ringsql.storage.cassandra.write;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.catalog.Masks;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.IfCondition;
import io.ringsql.storage.cassandra.cql.Transactions;
import io.ringsql.storage.cassandra.cql.Writes;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.WriteClock;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One conditional write, made as a lightweight transaction on the caller's thread. */
public final class LightweightTransaction {
  private final SerialRequests serial;
  private final ConditionalWrite write;
  private final Table table;
  private final Transactions statements;
  private final int nowInSeconds;
  private final Masks masks;

  private LightweightTransaction(SerialRequests serial, Masks masks, Instant now) {
    this.masks = masks;
    this.serial = serial;
    this.write = serial.write();
    this.table = serial.table();
    this.statements = new Transactions(write, now, 0);
    this.nowInSeconds = Writes.nowInSeconds(write.mutation(), now);
  }

  /** Says whether the write was applied. */
  public static boolean run(
      Requests requests,
      Masks masks,
      WriteClock clock,
      ConditionalWrite write,
      RequestOptions options) {
    Table table = write.mutation().table();
    Instant now = clock.now();
    MutationRun.checkWritable(table);
    MutationCheck.check(write.mutation(), now);
    if (Writes.hasCounters(table)) {
      throw SqlState.UNSUPPORTED.error(
          "%s holds counters, which take no conditional write", table.qualifiedName());
    }
    RequestOptions durable =
        new RequestOptions(
            options.consistency().atLeastQuorum(), options.timeout(), options.warnings());
    return new LightweightTransaction(
            new SerialRequests(requests, clock, write, durable), masks, now)
        .apply();
  }

  private boolean apply() {
    Map<TableColumn, @Nullable Object> expected = write.expected();
    if (expected == null) {
      return stamped(
          after -> serial.propose(statements.ifAbsent(), after, nowInSeconds).wasApplied());
    }
    // In the table's order, so that one prepared statement serves every such write.
    List<IfCondition> conditions =
        table.columns().stream()
            .filter(expected::containsKey)
            .<IfCondition>map(column -> IfCondition.Is.value(column, expected.get(column)))
            .toList();
    boolean impliesRow =
        expected.isEmpty()
            ? statements.canAskExistence()
            : statements.participants().stream().anyMatch(column -> expected.get(column) != null);
    return impliesRow
        ? proposeIf(conditions, statements::ifMatching)
        : applyWithWitness(conditions);
  }

  /**
   * A missing row passes {@code IF column = null}, and CQL cannot add {@code IF EXISTS} to that. So
   * the row is read first, and the transaction requires something that shows it to be there still.
   */
  private boolean applyWithWitness(List<IfCondition> conditions) {
    Duration timeout = serial.options().timeout();
    long deadline = System.nanoTime() + timeout.toNanos();
    List<TableColumn> participants = new ArrayList<>(statements.participants());
    participants.removeAll(masks.of(table, timeout));
    while (true) {
      Row row = serial.readSerially(statements.select());
      if (row == null
          || !conditions.stream()
              .allMatch(
                  each -> ((IfCondition.Is) each).isMetBy(serial.bytes(row, each.column())))) {
        return false;
      } else if (applyTo(row, conditions, participants)) {
        return true;
      } else if (System.nanoTime() - deadline > 0) {
        throw SqlState.TIMEOUT.error(
            "A row of %s kept changing, so the conditional write was not made",
            table.qualifiedName());
      }
      BlockingWaits.pause();
    }
  }

  private boolean applyTo(Row row, List<IfCondition> conditions, List<TableColumn> participants) {
    TableColumn regular =
        table.columns().stream().filter(LightweightTransaction::isRegular).findFirst().orElse(null);
    TableColumn live =
        participants.stream()
            .filter(column -> !new IfCondition.Is(column, null).isMetBy(serial.bytes(row, column)))
            .findFirst()
            .orElse(null);
    List<ByteBuffer> clustering =
        table.clustering().stream()
            .map(c -> serial.bytes(row, c))
            .filter(Objects::nonNull)
            .toList();
    if (live != null) {
      List<IfCondition> all = new ArrayList<>(conditions);
      all.add(new IfCondition.Present(live));
      return proposeIf(all, statements::ifMatching);
    } else if (statements.onlyClears() && participants.equals(statements.participants())) {
      // The cells had no values when they were read, so the write took effect then.
      return true;
    } else if (regular != null
        && clustering.size() == table.clustering().size()
        && conditions.stream()
            .map(IfCondition::column)
            .noneMatch(LightweightTransaction::isRegular)) {
      return proposeIf(conditions, all -> statements.ifRowExists(regular, clustering, all));
    }
    return stamped(after -> new ExpiredWitness(serial, conditions, after).apply(participants));
  }

  /**
   * Some stored bytes read as a value that has other bytes, such as a user type of fewer fields. A
   * transaction that fails only for that is tried again with the stored ones.
   */
  private boolean proposeIf(
      List<IfCondition> conditions, Function<List<IfCondition>, List<Cql>> transaction) {
    return stamped(
        after -> {
          AsyncResultSet answer =
              serial.propose(transaction.apply(conditions), after, nowInSeconds);
          if (answer.wasApplied()) {
            return true;
          }
          Row found = requireNonNull(answer.one());
          List<IfCondition> stored =
              conditions.stream().map(each -> asStored(each, found)).toList();
          return !stored.equals(conditions)
              && serial.propose(transaction.apply(stored), after, nowInSeconds).wasApplied();
        });
  }

  private static IfCondition asStored(IfCondition condition, Row found) {
    TableColumn column = condition.column();
    int field =
        found.getColumnDefinitions().firstIndexOf(CqlIdentifier.fromInternal(column.name()));
    if (field < 0 || !(condition instanceof IfCondition.Is is)) {
      return condition;
    }
    ByteBuffer bytes = found.getBytesUnsafe(field);
    return is.isMetBy(bytes) ? new IfCondition.Is(column, bytes) : condition;
  }

  /**
   * A ballot takes no account of what is stored. So the cells that would hide the write are waited
   * out, and those that had no value, and may have a tombstone, are looked at afterwards.
   */
  private boolean stamped(LongPredicate attempt) {
    Map<TableColumn, Long> times = writeTimes();
    if (!attempt.test(times.values().stream().reduce(write.after(), Math::max))) {
      return false;
    }
    List<TableColumn> filled =
        statements.filled().filter(c -> showsWriteTime(c) && !times.containsKey(c)).toList();
    if (!filled.isEmpty() || write.expected() == null) {
      new HiddenWrites(serial, statements).check(filled);
    }
    return true;
  }

  /** Returns when the live cells that are compared or replaced were written. */
  private Map<TableColumn, Long> writeTimes() {
    Map<TableColumn, @Nullable Object> expected = write.expected();
    // A row that must not exist has no cells, though its partition may.
    Stream<TableColumn> wanted =
        expected == null
            ? statements.replaced().filter(column -> !isRegular(column))
            : Stream.concat(statements.replaced(), expected.keySet().stream());
    List<TableColumn> columns =
        wanted
            .filter(this::showsWriteTime)
            .distinct()
            .sorted(Comparator.comparingInt(TableColumn::id))
            .toList();
    Row row = columns.isEmpty() ? null : serial.read(statements.selectWriteTimes(columns));
    Map<TableColumn, Long> times = new HashMap<>();
    for (int i = 0; row != null && i < columns.size(); i++) {
      if (!row.isNull(i)) {
        times.put(columns.get(i), row.getLong(i));
      }
    }
    return times;
  }

  private boolean showsWriteTime(TableColumn column) {
    return !column.type().isMultiCell() || serial.requests().has(Feature.COLLECTION_TIMES);
  }

  private static boolean isRegular(TableColumn column) {
    return column.role() == TableColumn.Role.REGULAR;
  }
}
