package io.ringsql.storage.node.simulation;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** One process, from its start to its crash. Its tasks wait while it is paused, and die with it. */
final class Incarnation {
  private final Timeline time;
  private final Queue<Runnable> held = new ArrayDeque<>();
  private boolean paused;
  private boolean ended;

  Incarnation(Timeline time) {
    this.time = time;
  }

  boolean isRunning() {
    return !ended && !paused;
  }

  boolean hasEnded() {
    return ended;
  }

  void end() {
    ended = true;
  }

  void pause(long span) {
    if (isRunning()) {
      paused = true;
      time.after(
          span,
          () -> {
            paused = false;
            while (isRunning() && !held.isEmpty()) {
              held.remove().run();
            }
          });
    }
  }

  void run(Runnable task) {
    if (isRunning()) {
      task.run();
    } else if (!ended) {
      held.add(task);
    }
  }

  void after(long delay, Runnable task) {
    time.after(delay, () -> run(task));
  }

  /** Returns threads on which tasks overtake each other. */
  Executor pool(LongSupplier delay) {
    return task -> after(delay.getAsLong(), task);
  }

  /** Returns a thread, on which tasks keep their order. */
  Executor thread(LongSupplier delay) {
    return new Executor() {
      private long busyUntil;

      @Override
      public void execute(Runnable task) {
        busyUntil = Math.max(busyUntil, time.now() + delay.getAsLong());
        after(busyUntil - time.now(), task);
      }
    };
  }
}
