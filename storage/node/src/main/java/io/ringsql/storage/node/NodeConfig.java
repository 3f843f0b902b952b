package io.ringsql.storage.node;

import io.ringsql.storage.security.Protection;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to run a node.
 *
 * @param data the folder that holds its rows and its identity
 * @param listen its {@code HOST[:PORT]}, by which the others know it. Raft takes the next port
 * @param join the {@code HOST[:PORT]} of any member. Without it, a new folder founds a new ring
 * @param capacity its number of virtual nodes, which is fixed when it first starts
 */
public record NodeConfig(
    Path data,
    String listen,
    @Nullable String join,
    int capacity,
    Protection protection,
    RepairConfig repairConfig) {
  public static final int DEFAULT_CAPACITY = 256;

  /** Describes an unprotected node on loopback, with the default repair settings. */
  public NodeConfig(Path data, String listen, @Nullable String join, int capacity) {
    this(data, listen, join, capacity, Protection.NONE, RepairConfig.DEFAULT);
  }
}
