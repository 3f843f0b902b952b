package io.ringsql.server.listen;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** What the server knows of one client's socket. Thread-safe. */
public final class ClientSocket {
  private final InetAddress host;
  private final AtomicLong requests = new AtomicLong();
  private volatile boolean closeExpected;
  private volatile long closedAt;
  private final CountDownLatch closed = new CountDownLatch(1);

  public ClientSocket(InetAddress host) {
    this.host = host;
  }

  public InetAddress host() {
    return host;
  }

  public boolean isOpen() {
    return closed.getCount() > 0;
  }

  /** Waits for the socket to close, and says whether it has. */
  public boolean closesWithin(Duration timeout) {
    return Uninterruptibles.awaitUninterruptibly(closed, timeout);
  }

  /** Says whether the socket closed unexpectedly: not by Connection: close or an idle timeout. */
  public boolean hasHungUp() {
    return !isOpen() && !closeExpected;
  }

  /** Returns the {@link System#nanoTime} at which the socket closed, once it has. */
  public long closedAt() {
    return closedAt;
  }

  /** Returns how many requests the socket has carried. */
  public long requests() {
    return requests.get();
  }

  public void countRequest() {
    requests.incrementAndGet();
  }

  public void expectClose() {
    closeExpected = true;
  }

  public void markClosed() {
    closedAt = System.nanoTime();
    closed.countDown();
  }
}
