package io.ringsql.adapter.analyze.builtin;

import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code system.tables}: each of the users' stored tables and summaries, with its size. */
final class SystemTables {
  /** A size is estimated only once it is asked for. */
  private record Sized(Table table, Snapshot snapshot) {
    TableSize size() {
      return snapshot.size(table);
    }

    Optional<SummaryState> state() {
      return snapshot.schema().findSummary(table.keyspace(), table.name()).map(Summary::state);
    }

    <T> @Nullable T ofContents(Function<SummaryState.Contents, T> part) {
      return state().map(SummaryState::contents).map(part).orElse(null);
    }

    <T> @Nullable T ofFailure(Function<SummaryState.Failure, T> part) {
      return state().map(SummaryState::failure).map(part).orElse(null);
    }
  }

  private SystemTables() {}

  static BuiltInTable table() {
    return BuiltInTable.<Sized>of("system", "tables", SystemTables::sized)
        .text("keyspace_name", each -> each.table().keyspace())
        .text("table_name", each -> each.table().name())
        .column("scannable", ScalarType.BOOLEAN, each -> each.table().options().scannable())
        .column("estimated_rows", ScalarType.BIGINT, each -> each.size().rows())
        .column("estimated_partitions", ScalarType.BIGINT, each -> each.size().partitions())
        .column("estimated_bytes", ScalarType.BIGINT, each -> each.size().bytes())
        .column(
            "largest_partition_bytes",
            ScalarType.BIGINT,
            each -> each.size().largestPartitionBytes())
        .column(
            "refreshed_at",
            ScalarType.TIMESTAMP,
            each -> each.ofContents(rows -> shown(rows.refreshed())))
        .column(
            "rows_as_of", ScalarType.TIMESTAMP, each -> each.ofContents(rows -> shown(rows.asOf())))
        .column(
            "refresh_failed_at",
            ScalarType.TIMESTAMP,
            each -> each.ofFailure(failure -> shown(failure.time())))
        .text("refresh_error", each -> each.ofFailure(SummaryState.Failure::message))
        .keyedBy("keyspace_name", "table_name");
  }

  private static Instant shown(Instant time) {
    return time.truncatedTo(ChronoUnit.MILLIS);
  }

  /** The list makes the stream give one row at a time, so a query can be cancelled between two. */
  private static Stream<Sized> sized(Snapshot snapshot) {
    List<Table> tables =
        snapshot.schema().keyspaces().values().stream()
            .flatMap(Keyspace::tablesAndSummaries)
            .filter(table -> table.kind() != Table.Kind.SYSTEM)
            .toList();
    return tables.stream().map(table -> new Sized(table, snapshot));
  }
}
