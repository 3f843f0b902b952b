package io.ringsql.adapter.session.history;

import com.google.common.base.Throwables;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.analyze.warning.WarningLog;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.session.history.FinishedStatement.Read;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes what one execution or batch does, and records it once. One thread at a time uses it. */
public final class Trace {
  /** After this many reads, a read is noted only if its access kind is wider than all so far. */
  static final int MAX_READS = 20;

  private final Recorder recorder;
  private final long startMillis;
  private final long startNanos = System.nanoTime();
  private final @Nullable String keyspace;
  private final String sql;
  private final WarningLog warnings = new WarningLog();
  private final List<Read> reads = new ArrayList<>(1);
  private @Nullable Table written;
  private boolean finished;

  Trace(Recorder recorder, long startMillis, @Nullable String keyspace, String sql) {
    this.recorder = recorder;
    this.startMillis = startMillis;
    this.keyspace = keyspace;
    this.sql = sql;
  }

  public WarningLog warnings() {
    return warnings;
  }

  public int sessionId() {
    return recorder.sessionId();
  }

  /** Returns the history in which this statement will be recorded. */
  public UserHistory history() {
    return recorder.history();
  }

  public void noteRead(Table table, AccessKind kind) {
    boolean isFull = reads.size() >= MAX_READS;
    for (Read read : reads) {
      if (isFull
          ? read.kind().compareTo(kind) >= 0
          : read.kind() == kind && haveOneName(read.table(), table)) {
        return;
      }
    }
    reads.add(new Read(table, kind));
  }

  public void noteWritten(@Nullable Table table) {
    written = table;
  }

  public int readCount() {
    return reads.size();
  }

  /** Forgets the reads of a failed attempt, when the statement is planned again. */
  public void keepFirstReads(int count) {
    reads.subList(count, reads.size()).clear();
  }

  /** Records the statement. Only the first call counts. */
  public void finish(long rows, @Nullable Throwable failure) {
    if (finished) {
      return;
    }
    finished = true;
    Verdict verdict = verdict(failure);
    recorder.add(
        new FinishedStatement(
            Instant.ofEpochMilli(startMillis),
            history().user(),
            keyspace,
            FinishedStatement.excerpt(sql, failure != null, verdict),
            List.copyOf(reads),
            written,
            rows,
            Duration.ofNanos(System.nanoTime() - startNanos),
            verdict,
            failure == null ? null : RingSqlException.from(failure).state()));
  }

  private Verdict verdict(@Nullable Throwable failure) {
    // A write that was stopped halfway has the guard's error as its cause.
    if (failure != null
        && Throwables.getCausalChain(failure).stream().anyMatch(Trace::isRejection)) {
      return Verdict.REJECTED;
    }
    for (Warning warning : warnings.all()) {
      if (warning.state() == SqlState.FULL_SCAN_FLAGGED) {
        return Verdict.FLAGGED;
      }
    }
    return Verdict.PASSED;
  }

  private static boolean isRejection(Throwable thrown) {
    return thrown instanceof RingSqlException error
        && (error.state() == SqlState.FULL_SCAN_REJECTED
            || error.state() == SqlState.SCAN_BUDGET_EXCEEDED);
  }

  private static boolean haveOneName(Table one, Table other) {
    return one.name().equals(other.name()) && one.keyspace().equals(other.keyspace());
  }
}
