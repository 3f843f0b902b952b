package io.ringsql.server.postgres;

import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.adapter.parse.shape.ProtocolStatement;
import io.ringsql.adapter.parse.shape.ScriptSplitter;
import io.ringsql.adapter.parse.shape.TransactionEffect;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.RingSqlException;

/** The statements of one Query message, which are taken in turn. */
final class SimpleQuery implements AutoCloseable {
  private final String text;
  private final ClientSession client;
  private final Canceller canceller;
  private final int[] bounds;
  private final int bytesHeld;
  private int taken;
  private int current;

  SimpleQuery(String text, ClientSession client, Canceller canceller) {
    this.canceller = canceller;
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

  /**
   * A syntax error anywhere must leave nothing applied. The rollback sees to that, unless a
   * statement before the last commits. Only then is the cost of parsing all of them paid.
   */
  String next() {
    if (taken == 0 && commitsEarly()) {
      checkSyntax();
    }
    current = taken++;
    return statement(current);
  }

  private boolean commitsEarly() {
    for (int i = 0; 2 * i + 2 < bounds.length; i++) {
      if (TransactionEffect.of(statement(i)) == TransactionEffect.MAY_COMMIT
          && ProtocolStatement.parse(statement(i)) == null) {
        return true;
      }
    }
    return false;
  }

  private void checkSyntax() {
    Cancellation cancellation = new Cancellation();
    canceller.watch(cancellation::cancel);
    for (current = 0; 2 * current < bounds.length; current++) {
      String sql = statement(current);
      if (ProtocolStatement.parse(sql) == null && !CommandTag.of(sql).words().equals("COPY")) {
        client.session().prepare(sql).checkSyntax(cancellation);
      }
    }
  }

  private String statement(int index) {
    return text.substring(bounds[2 * index], bounds[2 * index + 1]);
  }

  /** Returns where in the whole text the latest statement went wrong, or 0 if that is not known. */
  int positionOf(RingSqlException error) {
    return ErrorPositions.of(error, text, bounds[2 * current], bounds[2 * current + 1]);
  }

  @Override
  public void close() {
    client.release(bytesHeld);
  }
}
