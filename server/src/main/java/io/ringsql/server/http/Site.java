package io.ringsql.server.http;

/** What a listener serves. Both methods refuse a request by throwing a {@link RingSqlException}. */
public interface Site {
  /** Judges a request before memory is set aside for its large body. It must not block. */
  default void screen(RequestHead large) {}

  /** Answers on a thread of its own. */
  Reply answer(RequestHead request, byte[] body);
}
