package io.ringsql.adapter.session.history;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes one session's statements to its user's history and to its observers. */
public final class Recorder {
  private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);

  private final UserHistory history;
  private final Clock clock;
  private final List<Consumer<FinishedStatement>> observers = new CopyOnWriteArrayList<>();

  public Recorder(UserHistory history, Clock clock) {
    this.history = history;
    this.clock = clock;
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
