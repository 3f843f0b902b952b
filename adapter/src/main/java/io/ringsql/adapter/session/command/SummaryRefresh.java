package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.SummaryState.Contents;
import io.ringsql.storage.schema.SummaryState.Generation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new generation of a summary and makes it the current one, by the steps of {@link
 * SummaryChange}.
 *
 * @param where picks the partitions to compute again, or is null for all
 */
public record SummaryRefresh(
    String keyspace, String name, @Nullable SqlNode where, Invocation invocation) {
  /** Each further attempt needs another refresh to have finished. */
  private static final int MAX_ATTEMPTS = 20;

  private static final int MAX_FAILURE_LENGTH = 1000;

  /** Returns the summary's number of rows, once it shows all writes from before this call. */
  long run() {
    long called = Long.MAX_VALUE;
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Generation own = begin(null);
      if (own != null) {
        called = Math.min(called, own.revision());
        if (fill(own, false)) {
          return summary().rowCount();
        }
      }
      // A full refresh that began later has done this one's work too.
      Contents other = summary().state().contents();
      if (other != null && other.lastFull().revision() > called) {
        return other.rowCount();
      }
    }
    throw SqlState.CONFLICT.error(
        "%d other refreshes of %s.%s finished first, so this one was given up",
        MAX_ATTEMPTS, keyspace, name);
  }

  /**
   * Refreshes for a schedule, unless the summary's state has left {@code revision}, and says
   * whether it did. The old rows stay for running queries, until the schedule discards them.
   */
  public boolean runIfStillAt(long revision) {
    Generation own = begin(revision);
    return own != null && fill(own, true);
  }

  /** Returns no generation if another refresh was first. */
  private @Nullable Generation begin(@Nullable Long ifRevision) {
    long token = UUID.randomUUID().getLeastSignificantBits();
    try {
      DefinitionCommand.send(
          new SummaryChange.Begin(keyspace, name, token, now(), ifRevision), invocation);
    } catch (RingSqlException e) {
      throw discarded(token, e);
    }
    return summary().state().findBuilding(token).orElse(null);
  }

  /** Returns false if another refresh finished first. */
  private boolean fill(Generation own, boolean keepsOld) {
    try {
      Schema schema = invocation.store().schema();
      Summary summary = schema.summary(keyspace, name);
      SummaryQuery query = new SummaryQuery(summary, schema, where, invocation);
      long rows = query.writeTo(summary.tableOf(own));
      invocation.cancellation().check();
      Contents contents = contents(own, rows, summary, query.summariesRead(), schema);
      DefinitionCommand.send(
          new SummaryChange.Finish(keyspace, name, own.token(), contents, keepsOld), invocation);
      return true;
    } catch (RuntimeException | Error e) {
      RingSqlException failure = RingSqlException.from(e);
      if (isOvertaken(own, failure)) {
        return false;
      }
      throw discarded(own.token(), failure);
    }
  }

  /** Rows that were copied, or made from other summaries, are only as young and sound as those. */
  private Contents contents(
      Generation own, long rows, Summary summary, List<Summary> read, Schema schema) {
    List<Summary> inherited = new ArrayList<>(read);
    Instant now = now();
    SummaryState.FullRefresh lastFull =
        new SummaryState.FullRefresh(own.revision(), own.began(), now);
    if (where != null) {
      inherited.add(summary);
      lastFull = Objects.requireNonNull(summary.state().contents()).lastFull();
    }
    Instant asOf = own.began();
    boolean intact = true;
    for (Summary each : inherited) {
      Instant its = each.asOf();
      asOf = its != null && its.isBefore(asOf) ? its : asOf;
      intact &= each.isIntactIn(schema);
    }
    return new Contents(rows, asOf, intact ? summary.basisIn(schema) : null, now, lastFull);
  }

  /** Writes to a generation that another refresh has dropped can fail in many ways. */
  private boolean isOvertaken(Generation own, RingSqlException failure) {
    try {
      invocation.cancellation().check();
      return invocation
          .store()
          .refreshSchema(invocation.settings().timeout())
          .findSummary(keyspace, name)
          .filter(now -> now.state().generations().noneMatch(each -> each.token() == own.token()))
          .isPresent();
    } catch (RingSqlException e) {
      return failure.state() == SqlState.CONFLICT;
    }
  }

  /** If the store does not answer, the next refresh drops the generation. */
  private RingSqlException discarded(long token, RingSqlException failure) {
    String message = failure.state().code() + ": " + failure.getMessage();
    try {
      SummaryState.Failure noted =
          failure.state() == SqlState.CANCELLED
              ? null
              : new SummaryState.Failure(now(), shortened(message));
      DefinitionCommand.send(new SummaryChange.Discard(keyspace, name, token, noted), invocation);
    } catch (RingSqlException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  private static String shortened(String text) {
    int[] characters = text.codePoints().limit(MAX_FAILURE_LENGTH).toArray();
    return new String(characters, 0, characters.length);
  }

  private Summary summary() {
    return invocation.store().schema().summary(keyspace, name);
  }

  private Instant now() {
    return invocation.store().clock().now();
  }
}
