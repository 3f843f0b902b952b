package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.JsonOutput;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.adapter.type.value.JsonText.Kind;
import io.ringsql.adapter.type.value.JsonText.Member;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's operators and functions of JSON, each of which has a twin for JSONB. */
final class JsonFunctions {
  private static final Pattern INDEX = Pattern.compile("\\s*+[+-]?\\d{1,18}");

  /** Writes JSON from operands that may be null. */
  private interface Writer {
    @Nullable String write(@Nullable Object[] values, List<RelDataType> types, ZoneId zone);
  }

  private JsonFunctions() {}

  static void define(LibraryBuilder library) {
    for (Type<String> json : List.of(Type.JSON, Type.JSONB)) {
      Domain domain = json.domain();
      library.add("->", json, Type.TEXT, json, JsonFunctions::field);
      library.add("->", json, Type.BIGINT, json, JsonFunctions::element);
      library.add("->>", json, Type.TEXT, Type.TEXT, (value, key) -> text(field(value, key)));
      library.add("->>", json, Type.BIGINT, Type.TEXT, (value, i) -> text(element(value, i)));
      library.add(
          domain + "_ARRAY_LENGTH",
          json,
          Type.INT,
          value -> JsonText.members(value, Kind.ARRAY).size());
      library.add(
          domain + "_TYPEOF",
          json,
          Type.TEXT,
          value -> JsonText.kind(value).name().toLowerCase(Locale.ROOT));
      library.add(
          domain + "_BUILD_OBJECT",
          (types, operands) -> writing(types, operands, domain, JsonFunctions::object));
      library.add(
          domain + "_BUILD_ARRAY",
          (types, operands) ->
              writing(
                  types,
                  operands,
                  domain,
                  (values, given, zone) -> array(Arrays.asList(values), given::get, ", ", zone)));
      // The parser puts this around the ARRAY_AGG that gathers the values.
      library.add("$" + domain + "_AGG", ofOne(domain, JsonFunctions::gathered));
    }
    library.add("$JSONB_KEY", Type.JSONB, Type.TEXT, JsonText::equalityKey);
    library.add("$JSONB_COMPARE", Type.JSONB, Type.JSONB, Type.INT, JsonText::compare);
    library.add("@>", Type.JSONB, Type.JSONB, Type.BOOLEAN, JsonFunctions::contains);
    library.add("<@", Type.JSONB, Type.JSONB, Type.BOOLEAN, (part, whole) -> contains(whole, part));
    library.add("JSONB_EXISTS", Type.JSONB, Type.TEXT, Type.BOOLEAN, JsonFunctions::hasKey);
    library.add("JSONB_EXISTS_ANY", ofKeys(Stream::anyMatch));
    library.add("JSONB_EXISTS_ALL", ofKeys(Stream::allMatch));
    library.add("#>", (types, operands) -> bindPath(types, operands, false));
    library.add("#>>", (types, operands) -> bindPath(types, operands, true));
    Writer whole =
        (values, types, zone) -> values[0] == null ? null : json(values[0], types.get(0), zone);
    library.add("TO_JSONB", ofOne(Domain.JSONB, whole));
    library.add(
        "ROW_TO_JSON",
        (types, operands) ->
            operands.size() == 1 && operands.get(0).isStruct()
                ? writing(types, operands, Domain.JSON, whole)
                : null);
  }

  /** Only at the top does an array contain a bare scalar. */
  private static boolean contains(String whole, String part) {
    boolean inArray =
        JsonText.kind(whole) == Kind.ARRAY
            && JsonText.kind(part) != Kind.ARRAY
            && JsonText.kind(part) != Kind.OBJECT;
    return containsAlike(whole, inArray ? "[" + part + "]" : part);
  }

  private static boolean containsAlike(String whole, String part) {
    Kind kind = JsonText.kind(whole);
    if (kind != JsonText.kind(part)) {
      return false;
    } else if (kind != Kind.ARRAY && kind != Kind.OBJECT) {
      return JsonText.compare(whole, part) == 0;
    }
    // All the elements of an array have the same key.
    Map<String, List<Member>> byKey =
        JsonText.members(whole).stream().collect(Collectors.groupingBy(Member::key));
    return JsonText.members(part).stream()
        .allMatch(
            wanted ->
                byKey.getOrDefault(wanted.key(), List.of()).stream()
                    .anyMatch(found -> containsAlike(found.value(), wanted.value())));
  }

  /** Of two members with one key, the last counts. */
  private static @Nullable String field(String json, String key) {
    String found = null;
    if (JsonText.kind(json) == Kind.OBJECT) {
      for (Member member : JsonText.members(json)) {
        found = member.key().equals(key) ? member.value() : found;
      }
    }
    return found;
  }

  private static @Nullable String element(String json, long index) {
    List<Member> elements = JsonText.kind(json) == Kind.ARRAY ? JsonText.members(json) : List.of();
    long place = index < 0 ? elements.size() + index : index;
    return place >= 0 && place < elements.size() ? elements.get((int) place).value() : null;
  }

  private static @Nullable String text(@Nullable String json) {
    return json == null ? null : JsonText.unquoted(json);
  }

  private static @Nullable Binding bindPath(
      RingTypeFactory types, List<RelDataType> operands, boolean asText) {
    Domain json = Domain.of(operands.get(0)) == Domain.JSONB ? Domain.JSONB : Domain.JSON;
    Domain result = asText ? Domain.TEXT : json;
    RelDataType path = types.createArrayType(types.typeFor(Domain.TEXT, true), -1);
    return new Binding(
        List.of(types.typeFor(json, true), types.createTypeWithNullability(path, true)),
        types.typeFor(result, true),
        inputs ->
            FixedOverload.strict(
                inputs,
                result,
                (values, context) -> {
                  String found = follow((String) values[0], (List<?>) values[1]);
                  return asText ? text(found) : found;
                }));
  }

  private static @Nullable String follow(String json, List<?> path) {
    String found = json.strip();
    for (Object step : path) {
      if (found == null || !(step instanceof String key)) {
        return null;
      }
      found =
          JsonText.kind(found) == Kind.ARRAY && INDEX.matcher(key).matches()
              ? element(found, Long.parseLong(key.strip()))
              : field(found, key);
    }
    return found;
  }

  private static Overload ofOne(Domain result, Writer writer) {
    return (types, operands) ->
        operands.size() == 1 ? writing(types, operands, result, writer) : null;
  }

  private static Binding writing(
      RingTypeFactory types, List<RelDataType> operands, Domain result, Writer writer) {
    return new Binding(
        operands,
        types.typeFor(result, true),
        inputs ->
            (row, context) -> {
              String json =
                  writer.write(
                      Expression.evaluateAll(inputs, row, context), operands, context.zone());
              return json != null && result == Domain.JSONB ? JsonText.normalized(json) : json;
            });
  }

  private static String object(@Nullable Object[] values, List<RelDataType> types, ZoneId zone) {
    if (values.length % 2 != 0) {
      throw SqlState.INVALID_ARGUMENT.error("An object of JSON needs a value after each key");
    }
    StringJoiner members = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < values.length; i += 2) {
      String key = key(values[i], types.get(i), zone);
      add(members, key + " : " + json(values[i + 1], types.get(i + 1), zone));
    }
    return members.toString();
  }

  /** PostgreSQL starts a line for each array or row. */
  private static @Nullable String gathered(
      @Nullable Object[] values, List<RelDataType> types, ZoneId zone) {
    if (!(values[0] instanceof List<?> elements)) {
      return null;
    }
    RelDataType type = RingTypeFactory.parts(types.get(0)).get(0);
    boolean hasParts = !RingTypeFactory.parts(type).isEmpty();
    StringJoiner array = new StringJoiner(", ", "[", "]");
    boolean isFirst = true;
    for (Object element : elements) {
      add(
          array,
          (hasParts && !isFirst && element != null ? "\n " : "") + json(element, type, zone));
      isFirst = false;
    }
    return array.toString();
  }

  private static String json(@Nullable Object value, RelDataType type, ZoneId zone) {
    if (value == null) {
      return "null";
    }
    List<RelDataType> parts = RingTypeFactory.parts(type);
    return switch (Domain.of(type)) {
      case JSON, JSONB -> (String) value;
      case UNTYPED -> ValueText.format(value, zone);
      case LIST -> array((List<?>) value, i -> parts.get(0), ",", zone);
      case MAP -> {
        StringJoiner members = new StringJoiner(",", "{", "}");
        ((Map<?, ?>) value)
            .forEach(
                (k, v) ->
                    add(members, key(k, parts.get(0), zone) + ":" + json(v, parts.get(1), zone)));
        yield members.toString();
      }
      case ROW -> {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int i = 0; i < parts.size(); i++) {
          String name = RingTypeFactory.isTuple(type) ? "f" + (i + 1) : type.getFieldNames().get(i);
          String field = json(((RowValue) value).fields().get(i), parts.get(i), zone);
          add(members, JsonOutput.key(name, zone) + ":" + field);
        }
        yield members.toString();
      }
      default -> JsonOutput.scalar(value, zone);
    };
  }

  private static String array(
      List<?> values, IntFunction<RelDataType> types, String separator, ZoneId zone) {
    StringJoiner elements = new StringJoiner(separator, "[", "]");
    int index = 0;
    for (Object value : values) {
      add(elements, json(value, types.apply(index++), zone));
    }
    return elements.toString();
  }

  private static String key(@Nullable Object value, RelDataType type, ZoneId zone) {
    if (value == null || !Domain.of(type).isScalar() || Domain.of(type).isJson()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A key of JSON cannot be %s", value == null ? "NULL" : RingTypeFactory.nameOf(type));
    }
    return JsonOutput.key(value, zone);
  }

  private static void add(StringJoiner whole, String part) {
    Limit.VALUE_BYTES.check(whole.add(part).length());
  }

  /** Says whether an object has a key, an array has a string, or a string is that one. */
  /** Takes a value and an array of keys, whose nulls do not count. */
  private static Overload ofKeys(BiPredicate<Stream<?>, Predicate<Object>> quantifier) {
    return (types, operands) -> {
      RelDataType keys = types.createArrayType(types.typeFor(Domain.TEXT, true), -1);
      return operands.size() != 2
          ? null
          : CollectionFunctions.strict(
              types,
              List.of(
                  types.typeFor(Domain.JSONB, true), types.createTypeWithNullability(keys, true)),
              types.typeFor(Domain.BOOLEAN, true),
              (values, context) ->
                  quantifier.test(
                      ((List<?>) values[1]).stream().filter(Objects::nonNull),
                      key -> hasKey((String) values[0], (String) key)));
    };
  }

  private static boolean hasKey(String json, String key) {
    return switch (JsonText.kind(json)) {
      case OBJECT -> JsonText.members(json).stream().anyMatch(member -> key.equals(member.key()));
      case ARRAY ->
          JsonText.members(json).stream().anyMatch(element -> isString(element.value(), key));
      default -> isString(json, key);
    };
  }

  private static boolean isString(String json, String text) {
    return JsonText.kind(json) == JsonText.Kind.STRING && text.equals(JsonText.unquoted(json));
  }
}
