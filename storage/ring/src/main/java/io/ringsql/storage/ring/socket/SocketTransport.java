package io.ringsql.storage.ring.socket;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Poll;
import io.ringsql.storage.ring.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one multiplexed connection to each node that is asked for. */
public final class SocketTransport implements Transport, AutoCloseable {
  private final EventLoops loops;
  private final UUID cluster;
  private final Map<Address, Peer> peers = new ConcurrentHashMap<>();

  /** Makes a transport that talks only to the nodes of one cluster. */
  public SocketTransport(EventLoops loops, UUID cluster) {
    this.loops = loops;
    this.cluster = cluster;
  }

  /** Asks whichever nodes are at these addresses for the metadata of their rings. */
  public static Poll.Result discover(EventLoops loops, List<Address> nodes, Deadline deadline) {
    try (SocketTransport any = new SocketTransport(loops, Wire.ANY_CLUSTER)) {
      return new Poll(
              any, nodes, new Request.Describe(0), deadline, Response.Described.class::isInstance)
          .survey(1)
          .join();
    }
  }

  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    byte[] message;
    try {
      message = MessageCodec.encode(request);
    } catch (RingSqlException tooLarge) {
      receiver.answered(Response.Failure.of(tooLarge));
      return;
    }
    peer(node).send(new Call(message, deadline, receiver));
  }

  @Override
  public boolean isUp(Address node) {
    return peer(node).isUp();
  }

  private Peer peer(Address node) {
    Peer known = peers.get(node);
    return known != null
        ? known
        : peers.computeIfAbsent(node, key -> new Peer(key, loops, cluster));
  }

  /** Fails every call that is under way. */
  @Override
  public void close() {
    peers.values().forEach(Peer::close);
  }
}
