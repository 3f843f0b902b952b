package io.ringsql.adapter.type.runtime;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stops one execution from any thread, on request or once its time is up. */
public final class Cancellation {
  private final List<Runnable> listeners = new ArrayList<>();
  private volatile @Nullable RingSqlException reason;

  public void cancel() {
    stop(SqlState.CANCELLED.error("The statement was cancelled"));
  }

  /** Stops the execution, which then fails with {@code why}. The first reason stands. */
  public void stop(RingSqlException why) {
    List<Runnable> toRun;
    synchronized (listeners) {
      if (reason != null) {
        return;
      }
      reason = why;
      toRun = List.copyOf(listeners);
    }
    toRun.forEach(Runnable::run);
  }

  /** Throws if the execution was stopped. It is cheap enough to call for each row. */
  public void check() {
    RingSqlException why = reason;
    if (why != null) {
      throw why;
    }
  }

  /** Has {@code listener} run on the stopping thread, to wake a wait on the store. */
  public void addListener(Runnable listener) {
    synchronized (listeners) {
      listeners.add(listener);
    }
  }

  public void removeListener(Runnable listener) {
    synchronized (listeners) {
      listeners.remove(listener);
    }
  }
}
