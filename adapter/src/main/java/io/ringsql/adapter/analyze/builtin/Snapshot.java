package io.ringsql.adapter.analyze.builtin;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.session.history.UserHistory;
import io.ringsql.storage.schema.Schema;
import java.util.List;
import java.util.function.Supplier;

/** What the built-in tables show to one execution. Each part is fetched once, so joins agree. */
public final class Snapshot {
  private final Supplier<Schema> schema;
  private final Supplier<List<UserHistory.Entry>> statements;

  public Snapshot(Supplier<Schema> stored, UserHistory history) {
    this.schema = Suppliers.memoize(() -> BuiltIns.over(stored.get()));
    this.statements = Suppliers.memoize(history::newestFirst);
  }

  Schema schema() {
    return schema.get();
  }

  List<UserHistory.Entry> statements() {
    return statements.get();
  }
}
