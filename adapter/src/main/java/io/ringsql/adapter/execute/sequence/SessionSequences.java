package io.ringsql.adapter.execute.sequence;

import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.QualifiedSequence;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The numbers that one session last got, which CURRVAL and LASTVAL return. For any thread. */
public final class SessionSequences {
  private final SequenceBlocks blocks;
  private final Map<Long, Long> current = new ConcurrentHashMap<>();
  private volatile @Nullable QualifiedSequence lastUsed;
  private volatile @Nullable StatementSequences latest;

  public SessionSequences(SequenceBlocks blocks) {
    this.blocks = blocks;
  }

  /**
   * Starts one run of the statement that has this trace: a first try, a retry or a batch's entry.
   */
  public StatementSequences forRun(Trace trace, Settings settings) {
    StatementSequences statement = latest;
    if (statement == null || !statement.startRun(trace)) {
      statement = new StatementSequences(this, trace, settings);
      latest = statement;
    }
    return statement;
  }

  /** Leaves CURRVAL and LASTVAL undefined again. */
  public void forget() {
    current.clear();
    lastUsed = null;
  }

  SequenceBlocks blocks() {
    return blocks;
  }

  void noteNext(QualifiedSequence from, long number) {
    noteSet(from, number);
    lastUsed = from;
  }

  void noteSet(QualifiedSequence of, long number) {
    current.put(of.sequence().id(), number);
  }

  long current(QualifiedSequence of) {
    Long number = current.get(of.sequence().id());
    if (number == null) {
      throw SqlState.WRONG_STATE.error(
          "CURRVAL of sequence %s is not defined until this connection calls NEXTVAL",
          of.sequence().name());
    }
    return number;
  }

  long last() {
    QualifiedSequence used = lastUsed;
    if (used == null || !used.existsIn(blocks.store().schema())) {
      throw SqlState.WRONG_STATE.error(
          "LASTVAL is not defined until this connection calls NEXTVAL");
    }
    return current(used);
  }
}
