package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.adapter.type.value.JsonText.Kind;
import io.ringsql.adapter.type.value.JsonText.Member;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that give a row for each part of a JSON value. Here each returns an array. */
final class JsonSetFunctions {
  private JsonSetFunctions() {}

  static void define(LibraryBuilder library) {
    for (Domain json : List.of(Domain.JSON, Domain.JSONB)) {
      library.add(json + "_ARRAY_ELEMENTS", parts(json, Kind.ARRAY, json, Member::value));
      library.add(
          json + "_ARRAY_ELEMENTS_TEXT",
          parts(json, Kind.ARRAY, Domain.TEXT, element -> JsonText.unquoted(element.value())));
      library.add(json + "_OBJECT_KEYS", parts(json, Kind.OBJECT, Domain.TEXT, Member::key));
    }
  }

  private static Overload parts(
      Domain json, Kind kind, Domain result, Function<Member, @Nullable String> part) {
    return new ArrayOverload(
        new FixedOverload(
            List.of(json),
            result,
            (values, context) ->
                JsonText.members((String) values[0], kind).stream().map(part).toList()));
  }
}
