package io.ringsql.adapter.session;

import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.NearMisses;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.function.Supplier;

/** Plans and runs a statement again if it had no effect because another client changed a table. */
final class SchemaRetry {
  /** Each further attempt needs another change to the schema in between. */
  private static final int MAX_ATTEMPTS = 5;

  private SchemaRetry() {}

  static <T> T run(Session session, Trace trace, Supplier<T> planAndRun) {
    int earlierReads = trace.readCount();
    for (int attempt = 1; ; attempt++) {
      long version = session.store().schema().version();
      try {
        return planAndRun.get();
      } catch (RingSqlException e) {
        // Another client may have made the index that a rejected statement needs. A rejection with
        // a cause has stopped a write halfway, and its additions must not be made twice.
        boolean stale =
            e.state() == SqlState.SCHEMA_CHANGED
                || (e.state() == SqlState.FULL_SCAN_REJECTED
                    && e.getCause() == null
                    && session.newestVersion() != version);
        if (!stale || attempt == MAX_ATTEMPTS) {
          throw NearMisses.withSuggestion(e);
        }
        trace.keepFirstReads(earlierReads);
      }
    }
  }
}
