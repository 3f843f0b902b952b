package io.ringsql.server.postgres;

/** Answers a statement that has started, in steps that each write a bounded amount. */
interface Responder extends AutoCloseable {
  enum State {
    /** Another step can follow once the client has read enough. */
    MORE,
    /** Another step can follow once more has arrived from the client. */
    NEEDS_INPUT,
    /** All is sent but the command tag. */
    COMPLETE,
    /** The client has the rows that it asked for. */
    SUSPENDED
  }

  State proceed();

  /** Returns the command tag, once the statement is complete. It is empty if there is none. */
  String tag();

  /** Frees what it holds, whether or not it is complete. */
  @Override
  default void close() {}
}
