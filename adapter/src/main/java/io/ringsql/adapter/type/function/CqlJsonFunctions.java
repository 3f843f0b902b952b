package io.ringsql.adapter.type.function;

import com.google.common.net.InetAddresses;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonInput;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** CQL's {@code toJson} and {@code fromJson}. The JSON is spelled exactly as Cassandra's is. */
final class CqlJsonFunctions {
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSSX", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT);
  private static final String NULL = "null";

  private CqlJsonFunctions() {}

  static void define(LibraryBuilder library) {
    library.add("TOJSON", writing(Domain.TEXT));
    // PostgreSQL has this name too. There, its result is nested in other JSON and not quoted.
    library.add("TO_JSON", writing(Domain.JSON));
    // The operands of a row of SELECT JSON are each column's name and then its value.
    library.add(
        "$JSON_ROW",
        (types, operands) ->
            new Binding(
                operands,
                types.typeFor(Domain.TEXT, false),
                inputs ->
                    (row, context) -> row(Expression.evaluateAll(inputs, row, context), operands)));
    library.add("FROM_JSON FROMJSON", CqlJsonFunctions::bindUntyped);
    library.add(
        "$FROM_JSON",
        (types, operands) ->
            CqlLiterals.storing(
                operands, (text, type, zone) -> JsonInput.toStored(text.toString(), type, zone)));
  }

  private static Overload writing(Domain result) {
    return (types, operands) ->
        operands.size() != 1
            ? null
            : new Binding(
                operands,
                types.typeFor(result, true),
                inputs ->
                    (row, context) -> json(inputs.get(0).evaluate(row, context), operands.get(0)));
  }

  /** The analyzer replaces this call where it meets a type, so any that is left has none. */
  private static @Nullable Binding bindUntyped(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 1
        || !EnumSet.of(Domain.TEXT, Domain.NULL).contains(Domain.of(operands.get(0)))) {
      return null;
    }
    return new Binding(
        List.of(types.typeFor(Domain.TEXT, true)),
        types.typeFor(Domain.UNTYPED, true),
        inputs -> {
          throw SqlState.TYPE_MISMATCH.error(
              "fromJson needs a type. Write it to a column, compare it with one, or name the type,"
                  + " as in (list<int>) fromJson('[1]')");
        });
  }

  private static String row(@Nullable Object[] namesAndValues, List<RelDataType> types) {
    StringJoiner members = new StringJoiner(", ", "{", "}");
    for (int i = 0; i + 1 < namesAndValues.length; i += 2) {
      members.add(
          member(String.valueOf(namesAndValues[i]), namesAndValues[i + 1], types.get(i + 1)));
    }
    return members.toString();
  }

  /** A name with capitals has quotes of its own, so that INSERT JSON reads it back. */
  private static String member(String name, @Nullable Object value, RelDataType type) {
    boolean isPlain = name.equals(name.toLowerCase(Locale.ROOT));
    return ValueText.quote(isPlain ? name : '"' + name + '"') + ": " + json(value, type);
  }

  private static String json(@Nullable Object value, RelDataType type) {
    if (value == null) {
      return NULL;
    }
    List<RelDataType> parts = RingTypeFactory.parts(type);
    return switch (Domain.of(type)) {
      case LIST -> array((List<?>) value, i -> parts.get(0));
      case MAP -> map((Map<?, ?>) value, parts.get(0), parts.get(1));
      case ROW -> struct((RowValue) value, type);
      case FLOAT, DOUBLE -> Numbers.isFinite((Number) value) ? value.toString() : NULL;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> value.toString();
      case TIMESTAMPTZ -> ValueText.quote(TIMESTAMP.format((Instant) value));
      case TIME -> ValueText.quote(TIME.format((LocalTime) value));
      // Cassandra shows an IPv4-mapped address as IPv4.
      case INET -> ValueText.quote(InetAddresses.forString((String) value).getHostAddress());
      case JSON, JSONB, UNTYPED -> ValueText.format(value, ZoneOffset.UTC);
      default ->
          ValueText.quote(
              RingTypeFactory.isDuration(type) && value.equals(Durations.format(Interval.ZERO))
                  ? ""
                  : ValueText.format(value, ZoneOffset.UTC));
    };
  }

  private static String array(List<?> values, IntFunction<RelDataType> types) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> json(values.get(i), types.apply(i)))
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static String map(Map<?, ?> entries, RelDataType keys, RelDataType values) {
    StringJoiner members = new StringJoiner(", ", "{", "}");
    entries.forEach(
        (key, value) -> {
          String name = json(key, keys);
          members.add(
              (name.startsWith("\"") ? name : ValueText.quote(name)) + ": " + json(value, values));
        });
    return members.toString();
  }

  private static String struct(RowValue row, RelDataType type) {
    List<RelDataType> parts = RingTypeFactory.parts(type);
    if (RingTypeFactory.isTuple(type)) {
      return array(row.fields(), parts::get);
    }
    return IntStream.range(0, parts.size())
        .mapToObj(i -> member(type.getFieldNames().get(i), row.fields().get(i), parts.get(i)))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
