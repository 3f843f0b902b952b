package io.ringsql.server.http;

import java.net.InetAddress;
import java.util.concurrent.atomic.AtomicLong;

/** The other end of one socket. Any thread may ask about it. */
public final class RemoteEnd {
  private final InetAddress host;
  private final AtomicLong requests = new AtomicLong();
  private volatile boolean closeExpected;
  private volatile long closedAt;
  private volatile boolean open = true;

  RemoteEnd(InetAddress host) {
    this.host = host;
  }

  public InetAddress host() {
    return host;
  }

  public boolean isOpen() {
    return open;
  }

  /** Says whether the other end closed the socket, and had not said that it would. */
  public boolean hasHungUp() {
    return !open && !closeExpected;
  }

  /** Returns the {@link System#nanoTime} at which the socket closed, once it has. */
  public long closedAt() {
    return closedAt;
  }

  /** Returns how many requests the socket has carried. */
  public long requests() {
    return requests.get();
  }

  void countRequest() {
    requests.incrementAndGet();
  }

  void expectClose() {
    closeExpected = true;
  }

  void markClosed() {
    closedAt = System.nanoTime();
    open = false;
  }
}
