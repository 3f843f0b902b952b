package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BOOLEAN;
import static io.ringsql.adapter.type.function.Type.TEXT;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import java.util.List;

/** PostgreSQL's functions of a session's settings. */
final class SettingFunctions {
  private SettingFunctions() {}

  static void define(LibraryBuilder library) {
    FixedOverload.Body get =
        (values, context) ->
            context.settings().get((String) values[0], values.length > 1 && (Boolean) values[1]);
    library.add("CURRENT_SETTING", List.of(TEXT), TEXT, get);
    library.add("CURRENT_SETTING", List.of(TEXT, BOOLEAN), TEXT, get);
    library.add("SET_CONFIG", List.of(TEXT, TEXT, BOOLEAN), TEXT, SettingFunctions::set);
    library.markVolatile("SET_CONFIG");
  }

  private static Object set(Object[] values, ExpressionContext context) {
    String name = (String) values[0];
    String value = (String) values[1];
    boolean local = (Boolean) values[2];
    context.settings().set(name, value, local);
    // Outside a transaction, a local value has already ended.
    String shown = local ? null : context.settings().get(name, true);
    return shown == null ? value : shown;
  }
}
