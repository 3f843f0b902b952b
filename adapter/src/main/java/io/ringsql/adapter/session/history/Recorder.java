package io.ringsql.adapter.session.history;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes one session's statements to its user's history and to its observers. */
public final class Recorder {
  private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);

  private static final AtomicInteger SESSIONS = new AtomicInteger();

  private final int sessionId = SESSIONS.updateAndGet(last -> last % Integer.MAX_VALUE + 1);
  private final UserHistory history;
  private final Clock clock;
  private final List<Consumer<FinishedStatement>> observers = new CopyOnWriteArrayList<>();

  public Recorder(UserHistory history, Clock clock) {
    this.history = history;
    this.clock = clock;
  }

  /** Returns a positive number that tells the session from the others of this process. */
  public int sessionId() {
    return sessionId;
  }

  public UserHistory history() {
    return history;
  }

  public void observe(Consumer<FinishedStatement> observer) {
    observers.add(observer);
  }

  public Trace start(String sql, @Nullable String keyspace) {
    return new Trace(this, clock.millis(), keyspace, sql);
  }

  void add(FinishedStatement statement) {
    history.add(statement);
    for (Consumer<FinishedStatement> observer : observers) {
      try {
        observer.accept(statement);
      } catch (RuntimeException e) {
        // The statement has had its effect, so its caller must not be told that it failed.
        LOG.error("An observer of statements failed", e);
      }
    }
  }
}
