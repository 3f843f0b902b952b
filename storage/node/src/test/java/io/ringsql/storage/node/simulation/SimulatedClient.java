package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Transport;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread for client code that blocks. It and the timeline take turns, so only one ever runs.
 *
 * <p>As a transport, it hands the turn back until all that it has sent has ended. The client then
 * finds each future complete, and never waits in real time.
 */
final class SimulatedClient implements Transport, AutoCloseable {
  private final Timeline time;
  private final Transport remote;
  private final Semaphore ownTurn = new Semaphore(0);
  private final Semaphore timelinesTurn = new Semaphore(0);
  private Thread thread;
  private int calls;
  private boolean done;
  private boolean closed;
  private Throwable fault;

  SimulatedClient(Timeline time, Transport remote) {
    this.time = time;
    this.remote = remote;
  }

  void start(Runnable work) {
    thread =
        new Thread(
            () -> {
              try {
                awaitTurn();
                work.run();
              } catch (RuntimeException | Error e) {
                fault = e;
              } finally {
                done = true;
                timelinesTurn.release();
              }
            },
            "simulated-client");
    thread.start();
    time.after(0, this::resume);
  }

  boolean isDone() {
    return done;
  }

  void sleep(long span) {
    time.after(span, this::resume);
    handBack();
  }

  @Override
  public boolean isUp(Address node) {
    return remote.isUp(node);
  }

  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    calls++;
    remote.send(
        node,
        request,
        deadline,
        new Receiver() {
          @Override
          public void answered(Response response) {
            receiver.answered(response);
            endCall();
          }

          @Override
          public void failed(RingSqlException cause, boolean sent) {
            receiver.failed(cause, sent);
            endCall();
          }

          @Override
          public void stalled() {
            receiver.stalled();
          }
        });
    if (Thread.currentThread().equals(thread)) {
      handBack();
      // Cuts short any pause that the client takes before it tries again.
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void close() {
    closed = true;
    ownTurn.release();
  }

  private void endCall() {
    if (--calls == 0) {
      time.after(time.between(0, 4 * MILLI), this::resume);
    }
  }

  private void resume() {
    ownTurn.release();
    timelinesTurn.acquireUninterruptibly();
    time.takeTurn();
    if (fault != null) {
      throw new AssertionError(fault.getMessage(), fault);
    }
  }

  private void handBack() {
    timelinesTurn.release();
    awaitTurn();
  }

  private void awaitTurn() {
    ownTurn.acquireUninterruptibly();
    if (closed) {
      throw new CancellationException();
    }
    time.takeTurn();
  }
}
