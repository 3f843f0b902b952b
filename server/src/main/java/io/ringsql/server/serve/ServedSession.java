package io.ringsql.server.serve;

import io.ringsql.adapter.session.Session;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.server.postgres.ClientSession;
import java.util.function.Supplier;

/** A connection of PostgreSQL's protocol, as its port sees it. */
final class ServedSession implements ClientSession {
  /** A character of the quota stands for 48 bytes of heap, and values grow as they are decoded. */
  private static final int BYTES_PER_CHARACTER = 8;

  private final Session session;
  private final ServedConnection link;
  private final Runnable onClose;

  ServedSession(Session session, ServedConnection link, Runnable onClose) {
    this.session = session;
    this.link = link;
    this.onClose = onClose;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public StatementLink createStatement() {
    return link.createStatement();
  }

  @Override
  public void begin() {
    Runnable end = link.admit();
    try {
      session.transactions().begin();
    } finally {
      end.run();
    }
  }

  @Override
  public void commit() {
    link.commit();
  }

  @Override
  public Runnable admit() {
    return link.admit();
  }

  @Override
  public <T> T finishWrite(Supplier<T> write) {
    return link.committing(write);
  }

  @Override
  public void hold(int bytes) {
    if (bytes >= BYTES_PER_CHARACTER) {
      link.quotas().sqlText().take(bytes / BYTES_PER_CHARACTER);
    }
  }

  @Override
  public void release(int bytes) {
    if (bytes >= BYTES_PER_CHARACTER) {
      link.quotas().sqlText().giveBack(bytes / BYTES_PER_CHARACTER);
    }
  }

  @Override
  public void touch() {
    link.touch();
  }

  @Override
  public void endQueries() {
    link.endQueries();
  }

  @Override
  public void close() {
    onClose.run();
  }
}
