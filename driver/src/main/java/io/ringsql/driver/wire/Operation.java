package io.ringsql.driver.wire;

/**
 * What a request asks for. Statements live in the client, which numbers their executions; the
 * server keeps only those that are at work or have rows left.
 */
public enum Operation {
  /** Takes the properties. */
  OPEN,
  CLOSE,
  /** Takes the wanted state, and gives the actual one. */
  SYNC,
  COMMIT,
  ROLLBACK,
  /** Takes the version that the client has, and gives the schema if it is another. */
  SCHEMA,
  /** Takes a keyspace and a token, and gives addresses. */
  REPLICAS,
  /** Takes SQL, and gives its signature. */
  DESCRIBE,
  /**
   * Takes a number, limits, a level, SQL and arguments. Gives a count and the settings, or a zone,
   * columns and a frame.
   */
  EXECUTE,
  /**
   * Takes a number, limits, a level, SQL and rows of arguments. Gives their outcome and the
   * settings.
   */
  EXECUTE_BATCH,
  /** Takes a number, limits, a level and statements. Gives their outcome and the settings. */
  EXECUTE_ALL,
  /** Takes a number, and gives that execution's next frame. */
  FETCH,
  /** Takes a number, and stops that execution even if it has yet to arrive. */
  ABANDON;

  /** Where requests go. The number changes with any change to the messages. */
  public static final String PATH = "/ringsql/2";

  /** Where a process that has connections shows that it is alive. It sends no body or password. */
  public static final String HEARTBEAT_PATH = "/ringsql/heartbeat";

  /** The header that names the client's process, by a random id. */
  public static final String PROCESS_HEADER = "Client-Process";

  /** The header that gives a refusal's SQLState. The body is then its message. */
  public static final String STATE_HEADER = "SQL-State";
}
