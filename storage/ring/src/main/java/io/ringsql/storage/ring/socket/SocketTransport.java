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
  private final Greeting greeting;
  private final Map<Address, Peer> peers = new ConcurrentHashMap<>();

  private volatile boolean closed;

  private SocketTransport(EventLoops loops, Greeting greeting) {
    this.loops = loops;
    this.greeting = greeting;
  }

  /** Makes a transport that talks only to the nodes of one cluster, from outside it. */
  public static SocketTransport forClient(EventLoops loops, UUID cluster) {
    return new SocketTransport(loops, new Greeting(cluster, false));
  }

  /** Makes the transport from one node of a cluster to the others. */
  public static SocketTransport forMember(EventLoops loops, UUID cluster) {
    return new SocketTransport(loops, new Greeting(cluster, true));
  }

  /** Asks whichever nodes are at these addresses for the metadata of their rings. */
  public static Poll.Result discover(EventLoops loops, List<Address> nodes, Deadline deadline) {
    try (SocketTransport any = new SocketTransport(loops, Greeting.STRANGER)) {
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
    if (known != null) {
      return known;
    }
    Peer added = peers.computeIfAbsent(node, key -> new Peer(key, loops, greeting));
    if (closed) {
      added.close();
    }
    return added;
  }

  /** Fails every call that is under way. */
  @Override
  public void close() {
    closed = true;
    peers.values().forEach(Peer::close);
  }
}
