package io.ringsql.storage.node.replication;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.Response;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Aborts work that was begun under metadata older than a replica's. */
public final class Outdated extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Metadata newer;

  Outdated(Metadata newer) {
    super("The ring changed meanwhile", null, false, false);
    this.newer = newer;
  }

  /** Returns the newer metadata that made a future fail, or null if it failed for another cause. */
  public static @Nullable Metadata behind(Throwable fault) {
    Throwable cause = fault instanceof CompletionException ? fault.getCause() : fault;
    return cause instanceof Outdated outdated ? outdated.newer : null;
  }

  /** Returns the answer for work that failed in this way, and passes any other failure on. */
  static Response asStale(Throwable fault) {
    Metadata newer = behind(fault);
    if (newer == null) {
      throw RingSqlException.from(fault);
    }
    return new Response.Stale(newer, false);
  }
}
