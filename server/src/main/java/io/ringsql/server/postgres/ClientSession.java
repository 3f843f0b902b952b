package io.ringsql.server.postgres;

import io.ringsql.adapter.session.Session;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.server.listen.ClientSocket;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A signed-in client's session, within the limits that the server sets for all of its ports. */
public interface ClientSession extends AutoCloseable {
  /** Opens sessions. */
  interface Opener {
    /**
     * Returns a session for a user, who is null if the server has no users.
     *
     * @param onDrop runs, on any thread, if the server closes the session of its own accord
     */
    ClientSession open(ClientSocket socket, @Nullable String user, Runnable onDrop);
  }

  Session session();

  StatementLink createStatement();

  /** Starts a transaction as BEGIN does, unless the server is stopping. */
  void begin();

  void commit();

  /**
   * Admits a statement that no link runs, unless the server is stopping. A stop waits for it until
   * the result is run, which must happen once.
   */
  Runnable admit();

  /** Runs the last step of an admitted write, which no idle limit then cuts short. */
  <T> T finishWrite(Supplier<T> write);

  /** Counts what is kept of a message against the client's share of the server, if it fits. */
  void hold(int bytes);

  /** Undoes one {@link #hold} of as many bytes. */
  void release(int bytes);

  /** Notes that the client is not idle. */
  void touch();

  /** Stops the queries that are running, but no write. Any thread may call it. */
  void endQueries();

  /** Discards the transaction, if there is one. It may be called twice. */
  @Override
  void close();
}
