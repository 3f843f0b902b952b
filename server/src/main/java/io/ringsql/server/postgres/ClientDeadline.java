package io.ringsql.server.postgres;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A time limit on a wait for the client. Only the socket's event loop uses it. */
final class ClientDeadline {
  private final ScheduledExecutorService loop;
  private final Consumer<RingSqlException> onExpiry;
  private @Nullable Future<?> expiry;

  ClientDeadline(ScheduledExecutorService loop, Consumer<RingSqlException> onExpiry) {
    this.loop = loop;
    this.onExpiry = onExpiry;
  }

  void start(Duration limit, SqlState state, String what) {
    stop();
    long millis = limit.toMillis();
    expiry =
        loop.schedule(
            () -> onExpiry.accept(state.error("%s for more than %,d ms", what, millis)),
            millis,
            TimeUnit.MILLISECONDS);
  }

  void stop() {
    if (expiry != null) {
      expiry.cancel(false);
      expiry = null;
    }
  }
}
