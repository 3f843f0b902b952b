package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.read.ReadContext;
import io.ringsql.adapter.session.history.UserHistory;
import io.ringsql.storage.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the built-in tables show to one execution. Each part is fetched once, so joins agree. */
final class Snapshot {
  private final ReadContext context;
  private @Nullable Schema schema;
  private @Nullable List<UserHistory.Entry> statements;

  private Snapshot(ReadContext context) {
    this.context = context;
  }

  static Snapshot of(Execution execution) {
    return execution.state(
        Snapshot.class, Snapshot.class, () -> new Snapshot(ReadContext.of(execution)));
  }

  Schema schema() {
    if (schema == null) {
      schema = BuiltIns.over(context.store().refreshSchema(context.options().timeout()));
    }
    return schema;
  }

  List<UserHistory.Entry> statements() {
    if (statements == null) {
      statements = context.trace().history().newestFirst();
    }
    return statements;
  }
}
