package io.ringsql.storage.ring;

import io.ringsql.storage.Store;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Clock;
import java.util.function.LongSupplier;

/** Lets a simulation open the real client over its own transport and clocks. */
public final class RingClients {
  private RingClients() {}

  public static Store open(
      Metadata known, Transport transport, LongSupplier nanoClock, Clock clock) {
    return new RingStore(new RingView(known, transport, nanoClock), clock, () -> {});
  }
}
