package io.ringsql.storage.node.replication;

import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Transport;

/** A transport that reaches this node's own replica without the network. */
record LoopbackTransport(Address self, Replica replica, Transport remote) implements Transport {
  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    if (!node.equals(self)) {
      remote.send(node, request, deadline, receiver);
      return;
    }
    var unused =
        replica
            .serve(request, deadline)
            .exceptionally(Response.Failure::of)
            .thenAccept(receiver::answered);
  }

  @Override
  public boolean isUp(Address node) {
    return node.equals(self) || remote.isUp(node);
  }
}
