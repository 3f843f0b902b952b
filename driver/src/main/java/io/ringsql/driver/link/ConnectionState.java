package io.ringsql.driver.link;

import org.jspecify.annotations.Nullable;

/**
 * The part of a connection's state that a client sets without SQL. In a request, a null part means
 * "leave it as it is". In an answer, only the keyspace can be null, if none is in use.
 */
public record ConnectionState(
    @Nullable Boolean autoCommit, @Nullable Boolean readOnly, @Nullable String keyspace) {
  /** The request that only reads the state. */
  public static final ConnectionState UNCHANGED = new ConnectionState(null, null, null);
}
