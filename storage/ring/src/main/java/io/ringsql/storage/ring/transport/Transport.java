package io.ringsql.storage.ring.transport;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;

/** Carries requests to nodes. Any thread may call it, and no call blocks. */
public interface Transport {
  /** Sends a request. The receiver then hears of one answer or one failure, by the deadline. */
  void send(Address node, Request request, Deadline deadline, Receiver receiver);

  /** Says whether a node is connected and responsive. If it is not, contact is sought again. */
  boolean isUp(Address node);

  /** Hears what became of a request, on a thread that must not be blocked. */
  interface Receiver {
    void answered(Response response);

    /** No answer will come. Unless {@code sent}, the node is certain not to have seen it. */
    void failed(RingSqlException cause, boolean sent);

    /** The answer is overdue, though it may yet come. Called at most once. */
    void stalled();
  }
}
