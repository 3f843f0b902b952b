package io.ringsql.storage.ring.socket;

import io.netty.channel.EventLoop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Hands items from any thread to an event loop, which is woken once for as many as have come. */
final class Mailbox<T> {
  private final Queue<T> items = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final EventLoop loop;
  private final Consumer<T> undeliverable;
  private final Runnable delivery;

  /** Each item goes to {@code each}, or to {@code undeliverable} once the loop has ended. */
  Mailbox(EventLoop loop, Consumer<T> each, Runnable afterBatch, Consumer<T> undeliverable) {
    this.loop = loop;
    this.undeliverable = undeliverable;
    this.delivery =
        () -> {
          drain(each);
          afterBatch.run();
        };
  }

  void post(T item) {
    items.add(item);
    if (scheduled.compareAndSet(false, true)) {
      try {
        loop.execute(delivery);
      } catch (RejectedExecutionException e) {
        drain(undeliverable);
      }
    }
  }

  /** Delivers what has come without waiting for its turn. Only the loop calls it. */
  void deliverNow() {
    if (!items.isEmpty()) {
      delivery.run();
    }
  }

  private void drain(Consumer<T> consumer) {
    scheduled.set(false);
    for (T item = items.poll(); item != null; item = items.poll()) {
      consumer.accept(item);
    }
  }
}
