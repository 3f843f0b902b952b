package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.history.UserHistory;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code system.queries}: the current user's recent statements. */
final class Queries {
  private Queries() {}

  static BuiltInTable table() {
    return BuiltInTable.<UserHistory.Entry>of(
            "system",
            "queries",
            snapshot ->
                snapshot.statements().stream().map(entry -> entry.shownTo(snapshot.rights())))
        .column("id", ScalarType.BIGINT, UserHistory.Entry::id)
        .column("started_at", ScalarType.TIMESTAMP, entry -> entry.statement().started())
        .text("keyspace_name", entry -> entry.statement().keyspace())
        .text("statement", entry -> entry.statement().text())
        .text("access_kind", entry -> entry.statement().widestAccess().map(Enum::name).orElse(null))
        .text("tables", entry -> tables(entry.statement()))
        .column("row_count", ScalarType.BIGINT, entry -> entry.statement().rows())
        .column(
            "elapsed_ms", ScalarType.DOUBLE, entry -> entry.statement().elapsed().toNanos() / 1e6)
        .text("verdict", entry -> entry.statement().verdict().label())
        .text("sql_state", entry -> code(entry.statement().failure()))
        .keyedBy("id");
  }

  private static @Nullable String tables(FinishedStatement statement) {
    List<String> uses = new ArrayList<>();
    statement.reads().forEach(read -> uses.add(read.table().qualifiedName() + " " + read.kind()));
    Table written = statement.written();
    if (written != null) {
      uses.add(written.qualifiedName() + " WRITE");
    }
    return uses.isEmpty() ? null : String.join(", ", uses);
  }

  private static @Nullable String code(@Nullable SqlState state) {
    return state == null ? null : state.code();
  }
}
