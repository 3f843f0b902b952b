package io.ringsql.server.copy;

import static java.util.stream.Collectors.joining;

import io.ringsql.server.cells.CellReader;
import io.ringsql.server.cells.CellWriter;
import io.ringsql.server.cells.Progress;
import io.ringsql.server.cells.Puts;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reading of one table's rows before any is copied. Its parts may be read at the same time. */
final class Survey {
  private static final int MOST_KEY_LENGTH = 100;

  private final Endpoint from;
  private final Table table;
  private final Consumer<Mutation> targetCheck;
  private final Clock clock;

  /** One example for each kind of fault, as a table may have it in every row. */
  private final Map<String, String> obstacles = new ConcurrentSkipListMap<>();

  private volatile boolean expires;

  /** Makes a survey in which {@code targetCheck} refuses what only this target cannot hold. */
  Survey(Endpoint from, Table table, Consumer<Mutation> targetCheck, Clock clock) {
    this.from = from;
    this.table = table;
    this.targetCheck = targetCheck;
    this.clock = clock;
    this.expires = table.defaultTtl() > 0;
  }

  /** Names a row in a message. */
  static String keyOf(Mutation row) {
    String key =
        Stream.concat(row.key().values().stream(), Puts.of(row).get(0).clustering().stream())
            .map(String::valueOf)
            .collect(joining(", "));
    return "("
        + (key.length() > MOST_KEY_LENGTH ? key.substring(0, MOST_KEY_LENGTH) + "..." : key)
        + ")";
  }

  Table table() {
    return table;
  }

  /** Says whether the table has a default TTL, or a TTL was seen in it. */
  boolean expires() {
    return expires;
  }

  List<String> obstacles() {
    return obstacles.values().stream()
        .map(cause -> "Table " + table.name() + ": " + cause)
        .toList();
  }

  void read(TokenRange range, Progress progress) {
    try (CellReader rows = from.read(table, range)) {
      rows.forEach(
          row -> {
            check(row);
            progress.add(1);
          });
    } catch (RingSqlException e) {
      if (e.state() != SqlState.MISSING_KEY) {
        throw e;
      }
      obstacles.putIfAbsent(kindOf(e), e.getMessage());
    }
  }

  private void check(Mutation row) {
    try {
      for (Change.Put put : Puts.of(row)) {
        if (put.expiresAt() != 0) {
          expires = true;
        }
        if (holdsNull(put.values())) {
          throw SqlState.INVALID_DATA.error(
              "A collection has an element of no bytes, which reads as NULL");
        }
      }
      CellWriter.check(row, clock.instant());
      targetCheck.accept(row);
    } catch (RingSqlException e) {
      obstacles.putIfAbsent(kindOf(e), e.getMessage() + ", as in row " + keyOf(row));
    }
  }

  /** Faults of one kind differ only in their figures. */
  private static String kindOf(RingSqlException fault) {
    return fault.getMessage().replaceAll("\\b[0-9][0-9,.:TZ-]*", "");
  }

  private static boolean holdsNull(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return holdsNull(map.keySet()) || holdsNull(map.values());
    }
    return value instanceof Collection<?> parts
        ? parts.stream().anyMatch(Survey::holdsNull)
        : value == null;
  }
}
