package io.ringsql.server.postgres;

import io.ringsql.adapter.parse.shape.ScriptSplitter;
import io.ringsql.storage.error.RingSqlException;

/** The statements of one Query message, which are taken in turn. */
final class SimpleQuery implements AutoCloseable {
  private final String text;
  private final ClientSession client;
  private final int[] bounds;
  private final int bytesHeld;
  private int taken;

  SimpleQuery(String text, ClientSession client) {
    int[] found = ScriptSplitter.bounds(text);
    this.text = text;
    this.client = client;
    // A lone statement keeps its comments, which tell in a log where it came from.
    this.bounds = found.length > 2 ? found : new int[] {0, text.length()};
    this.bytesHeld = isLone() ? 0 : Character.BYTES * text.length() + Integer.BYTES * bounds.length;
    client.hold(bytesHeld);
  }

  boolean isLone() {
    return bounds.length == 2;
  }

  boolean hasNext() {
    return 2 * taken < bounds.length;
  }

  String next() {
    return statement(taken++);
  }

  private String statement(int index) {
    return text.substring(bounds[2 * index], bounds[2 * index + 1]);
  }

  /** Returns where in the whole text the latest statement went wrong, or 0 if that is not known. */
  int positionOf(RingSqlException error) {
    return taken == 0 ? 0 : ErrorPositions.of(error, text, bounds[2 * taken - 2]);
  }

  @Override
  public void close() {
    client.release(bytesHeld);
  }
}
