package io.ringsql.adapter.session.settings;

/** What a session's client speaks. It is fixed when the session opens. */
public enum Protocol {
  /** JDBC, in this process or through a server's HTTP port. */
  JDBC,
  /** PostgreSQL's, whose clients also expect its catalog, settings and parameters. */
  POSTGRES
}
