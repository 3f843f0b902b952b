package io.ringsql.server.postgres.value;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reconciles the type that a client declares for a value with that of the place where it goes. */
final class PlaceReaders {
  private PlaceReaders() {}

  static ValueReader of(int declaredOid, ValueType place, boolean binary, ZoneId zone) {
    PgType expected = PgType.of(place);
    PgType declared =
        declaredOid == 0
            ? expected
            : PgType.ofOid(declaredOid)
                .orElseThrow(
                    () ->
                        SqlState.UNSUPPORTED.error(
                            "The type with OID %s is not supported. Send the value as text",
                            Integer.toUnsignedString(declaredOid)));
    // Sessions convert text by themselves, but not PostgreSQL's text of every array and interval.
    boolean untyped =
        declared == PgType.UNKNOWN
            || (declared.category() == 'S' && (expected.element() != null || isDuration(place)));
    ValueReader reader =
        binary && !untyped
            ? BinaryReaders.of(declared, zone)
            : text(untyped ? expected : declared, place, zone);
    ValueType innermost = requireNonNullElse(place.element(), place);
    return innermost.javaClass() == Byte.class ? in -> narrowed(reader.read(in)) : reader;
  }

  private static ValueReader text(PgType type, ValueType place, ZoneId zone) {
    ValueReader reader = TextReaders.of(type, zone);
    if (type == PgType.INTERVAL && isDuration(place)) {
      return in -> {
        String text = Utf8Text.read(in.duplicate());
        return Durations.WITH_UNITS
                .matcher(text)
                .region(text.startsWith("-") ? 1 : 0, text.length())
                .matches()
            ? Durations.parse(text)
            : reader.read(in);
      };
    }
    return reader;
  }

  private static boolean isDuration(ValueType type) {
    return type.name().equals("DURATION") && type.javaClass() == String.class;
  }

  /** A number that is no TINYINT stays as it is, since it can still be compared with one. */
  private static Object narrowed(Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .<@Nullable Object>map(each -> each == null ? null : narrowed(each))
          .toList();
    }
    return value instanceof Short number && number == number.byteValue()
        ? (Object) number.byteValue()
        : value;
  }
}
