package io.ringsql.driver.meta;

/** The programs that call a {@link RingMeta}. Each reads Avatica's protocol in its own way. */
public enum ClientKind {
  /** Our JDBC classes, which ask only the catalog. */
  RINGSQL,
  /** Avatica's JDBC driver. */
  JAVA,
  /** Avatica's driver for Go's {@code database/sql}. */
  GO,
  /** phoenixdb, and its SQLAlchemy dialect. */
  PYTHON,
  OTHER;

  /** Says whether it makes an instant of a timestamp, by a zone of its own that it never sends. */
  public boolean hasOwnZone() {
    return this == JAVA || this == GO;
  }
}
