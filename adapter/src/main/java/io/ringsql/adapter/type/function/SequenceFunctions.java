package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.BOOLEAN;
import static io.ringsql.adapter.type.function.Type.TEXT;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import java.util.List;

/** PostgreSQL's functions of sequences. */
public final class SequenceFunctions {

  private SequenceFunctions() {}

  /**
   * Says whether a function changes a sequence, so that a call counts even if its value does not.
   */
  public static boolean changesSequence(String name) {
    return name.equalsIgnoreCase("NEXTVAL") || name.equalsIgnoreCase("SETVAL");
  }

  static void define(LibraryBuilder library) {
    library.add(
        "NEXTVAL",
        List.of(TEXT),
        BIGINT,
        (values, context) -> context.sequences().next((String) values[0]));
    library.add(
        "CURRVAL",
        List.of(TEXT),
        BIGINT,
        (values, context) -> context.sequences().current((String) values[0]));
    library.add("LASTVAL", List.of(), BIGINT, (values, context) -> context.sequences().last());
    library.add("SETVAL", List.of(TEXT, BIGINT), BIGINT, SequenceFunctions::set);
    library.add("SETVAL", List.of(TEXT, BIGINT, BOOLEAN), BIGINT, SequenceFunctions::set);
    library.markVolatile("NEXTVAL CURRVAL LASTVAL SETVAL");
    library.add(
        "PG_GET_SERIAL_SEQUENCE",
        List.of(TEXT, TEXT),
        TEXT,
        (values, context) -> context.sequences().ownedBy((String) values[0], (String) values[1]));
  }

  private static Object set(Object[] values, ExpressionContext context) {
    context
        .sequences()
        .set((String) values[0], (Long) values[1], values.length == 2 || (Boolean) values[2]);
    return values[1];
  }
}
