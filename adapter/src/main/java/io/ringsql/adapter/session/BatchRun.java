package io.ringsql.adapter.session;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.result.BatchResult;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.conditional.ConditionalBatch;
import io.ringsql.adapter.execute.write.insert.InsertValues;
import io.ringsql.adapter.execute.write.pipeline.RowWrite;
import io.ringsql.adapter.execute.write.pipeline.WritePipeline;
import io.ringsql.adapter.session.PreparedSql.Planned;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a JDBC batch. Outside a transaction, inserts that read nothing share requests, and
 * conditional writes of single rows share commits. The rest go one by one.
 */
final class BatchRun {
  private final Session session;
  private final PreparedSql statement;
  private final List<List<@Nullable Object>> entries;
  private final ExecutionOptions request;
  private final Trace trace;
  private final List<Result.Count> counts = new ArrayList<>();

  BatchRun(
      Session session,
      PreparedSql statement,
      List<List<@Nullable Object>> entries,
      ExecutionOptions request,
      Trace trace) {
    this.session = session;
    this.statement = statement;
    this.entries = entries;
    this.request = request;
    this.trace = trace;
  }

  BatchResult run() {
    try {
      while (counts.size() < entries.size()) {
        SchemaRetry.run(session, trace, this::runSome);
      }
      return BatchResult.of(counts, trace.warnings().all(), null);
    } catch (RingSqlException e) {
      return BatchResult.of(counts, trace.warnings().all(), e);
    }
  }

  /** Runs the next entry or more, and returns how many have run in all. */
  private int runSome() {
    if (statement.returnsRows()) {
      throw SqlState.NOT_AN_UPDATE.error("A batch cannot hold a statement that returns rows");
    }
    List<@Nullable Object> entry = entries.get(counts.size());
    Planned planned = statement.plan(entry, request.cancellation());
    if (planned.command() instanceof InsertValues insert
        && insert.readsNothing()
        && !session.transactionControl().holdsNextWrite()) {
      trace.noteWritten(insert.table());
      session.transactions().beginWrite();
      insertMany(
          insert, new WritePipeline(insert.table(), statement.invocation(planned, request, trace)));
    } else if (session.transactionControl().holdsNextWrite()
        || !ConditionalBatch.takes(planned.command())
        || !writeTogether(planned)) {
      counts.add((Result.Count) statement.executeOnce(entry, request, trace));
    }
    return counts.size();
  }

  /** Runs entries while each keeps to one row, and says whether the next one did. */
  private boolean writeTogether(Planned first) {
    Table table = requireNonNull(first.command().table());
    trace.noteWritten(table);
    session.transactions().beginWrite();
    int before = counts.size();
    try (ConditionalBatch batch =
        new ConditionalBatch(table, statement.invocation(first, request, trace))) {
      try {
        try {
          for (List<@Nullable Object> entry : entries.subList(before, entries.size())) {
            Planned planned = statement.plan(entry, request.cancellation());
            if (!batch.add(planned.command(), statement.invocation(planned, request, trace))) {
              break;
            }
          }
        } finally {
          // The entries before a bad one stand, and a failure among them comes first.
          batch.finish();
        }
      } catch (RingSqlException e) {
        throw batch.othersAreApplied() ? withLaterEntries(e) : e;
      } finally {
        counts.addAll(batch.results());
      }
    }
    return counts.size() > before;
  }

  private static RingSqlException withLaterEntries(RingSqlException e) {
    return SqlState.OUTCOME_UNKNOWN.error(
        e, "%s. Later entries of the batch may have been applied", e.getMessage());
  }

  private void insertMany(InsertValues first, WritePipeline pipeline) {
    try {
      RingSqlException badEntry = queueEntries(first.table(), pipeline);
      pipeline.finish();
      if (badEntry != null) {
        throw badEntry;
      }
    } catch (RingSqlException e) {
      pipeline.settle();
      throw pipeline.othersMayBeApplied() ? withLaterEntries(e) : e;
    } finally {
      counts.addAll(
          Collections.nCopies(
              (int) pipeline.applied(), new Result.Count(first.rowCount(), List.of())));
    }
  }

  /** Queues entries while the table stays the same, and returns what is wrong with one, if any. */
  private @Nullable RingSqlException queueEntries(Table table, WritePipeline pipeline) {
    for (List<@Nullable Object> entry : entries.subList(counts.size(), entries.size())) {
      List<RowWrite> rows;
      try {
        Planned planned = statement.plan(entry, request.cancellation());
        InsertValues insert = (InsertValues) planned.command();
        if (!insert.table().equals(table)) {
          return null;
        }
        rows = insert.rows(statement.invocation(planned, request, trace));
      } catch (RingSqlException e) {
        return e;
      }
      pipeline.add(rows);
    }
    return null;
  }
}
