package io.ringsql.tools.copy;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import io.ringsql.tools.cells.CellReader;
import io.ringsql.tools.cells.CellWriter;
import io.ringsql.tools.cells.Progress;
import io.ringsql.tools.cells.Puts;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table's rows before any is copied, to find those that the target cannot hold. Several
 * threads may each read a token range at once.
 */
final class RowCheck {
  private static final int MAX_KEY_LENGTH = 100;
  private static final Set<Object> NEGATIVE_ZEROS = Set.of(-0.0f, -0.0);

  private final Endpoint from;
  private final Table table;
  private final Consumer<Mutation> targetCheck;
  private final WriteClock targetClock;

  /** One example for each kind of fault, as a table may have it in every row. */
  private final Map<String, String> problems = new ConcurrentSkipListMap<>();

  /** {@code targetCheck} throws for a row that breaks a limit of this particular target. */
  RowCheck(Endpoint from, Table table, Consumer<Mutation> targetCheck, WriteClock targetClock) {
    this.from = from;
    this.table = table;
    this.targetCheck = targetCheck;
    this.targetClock = targetClock;
  }

  /** Names a row in a message. */
  static String keyOf(Mutation row) {
    String key =
        Stream.concat(row.key().values().stream(), Puts.of(row).get(0).clustering().stream())
            .map(String::valueOf)
            .collect(joining(", "));
    return "("
        + (key.length() > MAX_KEY_LENGTH ? key.substring(0, MAX_KEY_LENGTH) + "..." : key)
        + ")";
  }

  Table table() {
    return table;
  }

  List<String> problems() {
    return problems.values().stream().map(cause -> "Table " + table.name() + ": " + cause).toList();
  }

  void read(TokenRange range, Progress progress) {
    try (CellReader rows = from.read(table, range)) {
      rows.forEach(
          row -> {
            check(row);
            if (differsOnlyInSignOfZero(row)) {
              String fault = "Two rows differ only in the sign of a zero in their key";
              problems.putIfAbsent(fault, fault + ", as in row " + keyOf(row));
            }
            progress.add(1);
          });
    } catch (RingSqlException e) {
      if (e.state() != SqlState.MISSING_KEY && e.state() != SqlState.INVALID_DATA) {
        throw e;
      }
      problems.putIfAbsent(kindOf(e), e.getMessage());
    }
  }

  private void check(Mutation row) {
    try {
      for (Change.Put put : Puts.of(row)) {
        if (put.expiresAt() == Selector.UNKNOWN_EXPIRY) {
          throw SqlState.UNSUPPORTED.error(
              "Column '%s' %s",
              put.columns().get(0).name(),
              from.store().showsCollectionTimes()
                  ? "has elements that expire at different times, which a copy cannot keep"
                  : "may expire, and Cassandra shows when a collection does only from 5.0");
        }
        if (holdsNull(put.values())) {
          throw SqlState.INVALID_DATA.error(
              "A collection has an element of no bytes, which reads as NULL");
        }
      }
      CellWriter.check(row, targetClock.now());
      targetCheck.accept(row);
    } catch (RingSqlException e) {
      problems.putIfAbsent(kindOf(e), e.getMessage() + ", as in row " + keyOf(row));
    }
  }

  /** Cassandra keeps 0.0 and -0.0 apart, and a read of either finds both. */
  private boolean differsOnlyInSignOfZero(Mutation row) {
    return Puts.of(row).get(0).clustering().stream().anyMatch(NEGATIVE_ZEROS::contains)
        && StoredRows.read(from, table, List.of(row)).size() > 1;
  }

  /** Returns the message without its numbers, so that faults of one kind are reported once. */
  private static String kindOf(RingSqlException fault) {
    return fault.getMessage().replaceAll("\\b[0-9][0-9,.:TZ-]*", "");
  }

  private static boolean holdsNull(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return holdsNull(map.keySet()) || holdsNull(map.values());
    }
    return value instanceof Collection<?> parts
        ? parts.stream().anyMatch(RowCheck::holdsNull)
        : value == null;
  }
}
