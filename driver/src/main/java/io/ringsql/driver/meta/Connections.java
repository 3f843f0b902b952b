package io.ringsql.driver.meta;

import io.ringsql.driver.link.StatementLink;
import java.util.Map;

/** The connections that a {@link RingMeta}'s callers may use, by the ids that they chose. */
public interface Connections {
  /** Opens a connection with the properties that its client sent. */
  void open(String id, Map<String, String> properties);

  /** Fails if there is no such connection. */
  FramedConnection find(String id);

  void close(String id);

  /** Is told which statement a call is about to work on. */
  default void using(StatementLink statement) {}
}
