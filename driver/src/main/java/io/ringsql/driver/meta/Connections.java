package io.ringsql.driver.meta;

import io.ringsql.driver.link.ConnectionState;
import io.ringsql.driver.link.StatementLink;
import java.util.Map;
import org.apache.calcite.avatica.NoSuchConnectionException;

/** The connections that a {@link RingMeta}'s callers may use, by the ids that they chose. */
public interface Connections {
  /** Opens a connection with the properties that its client sent. */
  void open(String id, Map<String, String> properties);

  /** Throws {@link NoSuchConnectionException} if there is none. */
  FramedConnection find(String id);

  void close(String id);

  /** Applies the properties that the client wants changed, and returns all as they now are. */
  default ConnectionState sync(String id, ConnectionState wanted) {
    return find(id).link().sync(wanted);
  }

  /** Is asked before a write by a statement that was made before its client reconnected. */
  default void checkNotRunBefore(String id) {}

  /** Is told which statement a call is about to work on. */
  default void using(StatementLink statement) {}

  /** Is told what a call is about to do, if a second one would not give the same answer. */
  default void causing(Effect effect) {}

  enum Effect {
    /** It moves on in a result. */
    FETCH,
    /** It changes the connection, or reports a failure that is reported only once. */
    CONNECTION,
    /** It runs a statement that is no query. */
    WRITE
  }
}
