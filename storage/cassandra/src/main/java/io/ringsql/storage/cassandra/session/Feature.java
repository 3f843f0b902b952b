package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.Version;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.Objects;

/** What RingSQL uses of Cassandra, and some of its releases lack. */
@SuppressWarnings("ImmutableEnumChecker") // The driver's Version is immutable.
public enum Feature {
  /** A request can state the second from which its TTLs count. */
  NOW_IN_SECONDS("Keeping the moment at which a cell expires", "4.0"),
  COLLECTION_TIMES("The write time or TTL of a collection or user type that is not frozen", "5.0"),
  STORAGE_ATTACHED_INDEXES("CREATE INDEX, which makes a storage-attached index,", "5.0"),
  AUTO_SNAPSHOT_OPTION("The table option allow_auto_snapshot", "5.0"),
  VECTORS("The type VECTOR", "5.0");

  private final String description;
  private final String release;
  private final Version since;

  Feature(String description, String release) {
    this.description = description;
    this.release = release;
    this.since = Objects.requireNonNull(Version.parse(release));
  }

  /** Says whether every node has this feature, since any of them may be asked. */
  public boolean isIn(CqlSession session) {
    for (Node node : session.getMetadata().getNodes().values()) {
      Version version = node.getCassandraVersion();
      if (version != null && version.nextStable().compareTo(since) < 0) {
        return false;
      }
    }
    return true;
  }

  public void checkIn(CqlSession session) {
    if (!isIn(session)) {
      throw missing();
    }
  }

  public RingSqlException missing() {
    return SqlState.UNSUPPORTED.error("%s needs Cassandra %s on every node", description, release);
  }
}
