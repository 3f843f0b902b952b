package io.ringsql.storage.ring;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreProvider;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.socket.Credentials;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.write.StoreTime;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Opens {@code ring} targets, whose location is {@code HOST[:PORT],...}. */
public final class RingStoreProvider implements StoreProvider {
  private static final int EVENT_LOOPS =
      Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  @Override
  public String scheme() {
    return "ring";
  }

  @Override
  public Store open(StoreTarget target, Duration timeout) {
    Credentials credentials = Credentials.ofClient(target.options());
    List<Address> contacts =
        Stream.of(target.location().split(",", -1)).map(Address::parse).distinct().toList();
    EventLoops loops = new EventLoops("ringsql-client", EVENT_LOOPS);
    try {
      Deadline deadline = Deadline.after(timeout, System::nanoTime);
      Metadata metadata = newest(SocketTransport.discover(loops, credentials, contacts, deadline));
      SocketTransport transport = new SocketTransport(loops, credentials, metadata.cluster());
      RingView ring = new RingView(metadata, transport, System::nanoTime);
      transport.keepOnly(() -> ring.metadata().membership().addresses());
      // Connects to the members now, so that the first request knows which are up.
      metadata.membership().addresses().forEach(transport::isUp);
      return new RingStore(
          ring,
          new StoreTime(
              () -> ring.time(timeout),
              Duration.ofNanos(1000),
              Clock.systemUTC(),
              System::nanoTime),
          () -> {
            transport.close();
            loops.close();
          });
    } catch (RuntimeException e) {
      loops.close();
      throw e;
    }
  }

  private static Metadata newest(QuorumCall.Result contacts) {
    Map<Address, UUID> clusters = new LinkedHashMap<>();
    Metadata newest = null;
    for (Map.Entry<Address, Response> answer : contacts.answers().entrySet()) {
      Metadata metadata = answer.getValue().as(Response.Described.class).metadata();
      clusters.put(answer.getKey(), metadata.cluster());
      if (newest == null || metadata.epoch() > newest.epoch()) {
        newest = metadata;
      }
    }
    if (newest == null) {
      SqlState state =
          Stream.of(SqlState.IO_ERROR, SqlState.PROTOCOL_VIOLATION)
              .filter(contacts::ranInto)
              .findFirst()
              .orElse(SqlState.CANNOT_CONNECT);
      throw contacts
          .turnedAway()
          .orElseGet(
              () -> state.error("No node of the ring can be reached: %s", contacts.faults()));
    }
    if (Set.copyOf(clusters.values()).size() > 1) {
      throw SqlState.CANNOT_CONNECT.error("These nodes belong to different rings: %s", clusters);
    }
    return newest;
  }
}
