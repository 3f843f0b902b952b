package io.ringsql.driver.meta;

import java.util.Map;

/** The connections that a {@link RingMeta}'s callers may use, by the ids that they chose. */
public interface Connections {
  /** Opens a connection with the properties that its client sent. */
  void open(String id, Map<String, String> properties);

  /** Fails if there is no such connection. */
  FramedConnection find(String id);

  void close(String id);
}
