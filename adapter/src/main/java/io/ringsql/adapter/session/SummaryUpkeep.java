package io.ringsql.adapter.session;

import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.session.command.SummaryRefresh;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.SummaryState;
import java.time.Instant;

/** What a schedule does to summaries, with a session's store and settings. For any thread. */
public record SummaryUpkeep(Session session) {
  /** Returns the newest schema that the store's client has seen, without any I/O. */
  public Schema knownSchema() {
    return session.store().schema();
  }

  /** Returns the store's time. */
  public Instant now() {
    return session.store().clock().now();
  }

  /**
   * Refreshes a summary, and says whether it did. It does not if its state is no longer as given,
   * so of several callers that find it due only one does the work.
   */
  public boolean refresh(Summary summary, Cancellation cancellation) {
    Invocation invocation =
        session.invocation("REFRESH MATERIALIZED VIEW " + summary.qualifiedName(), cancellation);
    return new SummaryRefresh(summary.keyspace(), summary.name(), null, invocation)
        .runIfStillAt(summary.state().revision());
  }

  /** Drops the rows that {@link #refresh} has kept for running queries. */
  public void dropRetired(Summary summary) {
    SummaryState.Generation retired = summary.state().retired();
    if (retired != null) {
      session
          .store()
          .changeSchema(
              new SummaryChange.Discard(summary.keyspace(), summary.name(), retired.token(), null),
              session.settings().timeout());
    }
  }
}
