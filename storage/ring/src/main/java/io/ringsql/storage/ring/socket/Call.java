package io.ringsql.storage.ring.socket;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Transport;
import java.util.concurrent.TimeUnit;

/** A request that awaits its answer. After it is made, only its peer's event loop touches it. */
final class Call {
  private static final byte[] SENT = {};

  private final Deadline deadline;
  private final Transport.Receiver receiver;
  private final long allowedNanos;
  private byte[] message;
  private boolean stalled;

  Call(byte[] message, Deadline deadline, Transport.Receiver receiver) {
    this.message = message;
    this.deadline = deadline;
    this.receiver = receiver;
    this.allowedNanos = deadline.remainingNanos();
  }

  int size() {
    return message.length;
  }

  void sendOn(Wire wire, int number) {
    wire.append(number, (int) TimeUnit.NANOSECONDS.toMillis(deadline.remainingNanos()), message);
    message = SENT;
  }

  boolean hasExpired() {
    return deadline.hasPassed();
  }

  /** Says whether half the time is gone, which leaves the other half for another node. */
  boolean isOverdue() {
    return deadline.remainingNanos() < allowedNanos / 2;
  }

  void stall() {
    if (!stalled) {
      stalled = true;
      receiver.stalled();
    }
  }

  void answer(Response response) {
    receiver.answered(response);
  }

  void fail(RingSqlException cause) {
    receiver.failed(cause, message.length == 0);
  }
}
