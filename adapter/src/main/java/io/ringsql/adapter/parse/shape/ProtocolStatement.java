package io.ringsql.adapter.parse.shape;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A statement about what a connection of PostgreSQL's protocol holds: its prepared statements and
 * its cursors. The server runs these itself.
 */
public sealed interface ProtocolStatement {
  /** {@code types} are the names of the first parameters' types, as written. */
  record Prepare(String name, List<String> types, String sql) implements ProtocolStatement {}

  /** Each argument is the text of an expression. */
  record Execute(String name, List<String> arguments) implements ProtocolStatement {}

  /** {@code name} is null for ALL. */
  record Deallocate(@Nullable String name) implements ProtocolStatement {}

  /** Without {@code all}, this is about plans, sequences or temporary tables. */
  record Discard(boolean all) implements ProtocolStatement {}

  record Declare(String name, boolean binary, boolean hold, String query)
      implements ProtocolStatement {}

  /**
   * FETCH or MOVE, forward by at least one row. {@code count} is {@link Long#MAX_VALUE} for ALL.
   */
  record Fetch(String cursor, long count, boolean moves) implements ProtocolStatement {}

  /** {@code name} is null for ALL. */
  record Close(@Nullable String name) implements ProtocolStatement {}

  /** There is nothing to do, since LISTEN is refused. */
  record Unlisten() implements ProtocolStatement {}

  /** Returns null for any other statement. */
  static @Nullable ProtocolStatement parse(String sql) {
    Words words = new Words(sql);
    String verb = words.word();
    words.next();
    ProtocolStatement statement =
        switch (verb) {
          case "PREPARE" ->
              words.word().equals("TRANSACTION")
                  ? null
                  : new Prepare(words.name(), words.list(), words.restAfter("AS"));
          case "EXECUTE" -> new Execute(words.name(), words.list());
          case "DEALLOCATE" -> {
            if (!words.isLast()) {
              words.take("PREPARE");
            }
            yield new Deallocate(words.take("ALL") ? null : words.name());
          }
          case "DISCARD" -> discard(words);
          case "DECLARE" -> declare(words);
          case "FETCH", "MOVE" -> fetch(words, verb.equals("MOVE"));
          case "CLOSE" -> new Close(words.take("ALL") ? null : words.name());
          case "UNLISTEN" -> {
            if (!words.take('*')) {
              words.name();
            }
            yield new Unlisten();
          }
          default -> null;
        };
    if (statement != null && !words.atEnd()) {
      throw words.expected("the end");
    }
    return statement;
  }

  private static ProtocolStatement discard(Words words) {
    boolean all = words.take("ALL");
    if (!all && !words.take("PLANS", "SEQUENCES", "TEMP", "TEMPORARY")) {
      throw words.expected("ALL, PLANS, SEQUENCES or TEMP");
    }
    return new Discard(all);
  }

  private static ProtocolStatement declare(Words words) {
    String name = words.name();
    boolean binary = false;
    while (!words.take("CURSOR")) {
      if (words.take("BINARY")) {
        binary = true;
      } else if (words.take("NO")) {
        words.expect("SCROLL");
      } else if (words.take("SCROLL")) {
        throw onlyForward();
      } else if (!words.take("ASENSITIVE", "INSENSITIVE")) {
        throw words.expected("CURSOR");
      }
    }
    boolean hold = words.take("WITH");
    if (hold || words.take("WITHOUT")) {
      words.expect("HOLD");
    }
    return new Declare(name, binary, hold, words.restAfter("FOR"));
  }

  private static ProtocolStatement fetch(Words words, boolean moves) {
    long count = 1;
    if (!words.isLast()) {
      if (words.take("PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE", "BACKWARD")) {
        throw onlyForward();
      } else if (!words.take("NEXT")) {
        words.take("FORWARD");
        count = words.take("ALL") ? Long.MAX_VALUE : Objects.requireNonNullElse(words.number(), 1L);
      }
      words.take("FROM", "IN");
    }
    if (count <= 0) {
      throw onlyForward();
    }
    return new Fetch(words.name(), count, moves);
  }

  private static RingSqlException onlyForward() {
    return SqlState.UNSUPPORTED.error(
        "A cursor only moves forward, by NEXT, a number of rows or ALL. To go back, declare it again");
  }
}
