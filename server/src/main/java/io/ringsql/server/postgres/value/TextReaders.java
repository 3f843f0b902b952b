package io.ringsql.server.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the text form of each type. */
final class TextReaders {
  private static final Pattern HEX_SPACE = Pattern.compile("[ \\t\\r\\n]");

  /** So many digits always fit a {@code long}. */
  private static final int SAFE_DIGITS = 18;

  private TextReaders() {}

  static ValueReader of(PgType type, ZoneId zone) {
    Function<String, Object> parser = parser(type, zone);
    return in -> parser.apply(Utf8Text.read(in));
  }

  private static Function<String, Object> parser(PgType type, ZoneId zone) {
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR, NAME, CHAR, UNKNOWN, PG_NODE_TREE, ACLITEM, ANY, VOID ->
          text -> text;
      case JSON, JSONB -> JsonText::checked;
      case BOOL -> text -> Conversions.convert(text, Boolean.class, zone);
      case INT2 -> text -> whole(text, Short.class);
      case INT4 -> text -> whole(text, Integer.class);
      case INT8 -> text -> whole(text, Long.class);
      case OID, XID -> text -> Coercions.oid(whole(text, Long.class), type);
      case REGPROC, REGPROCEDURE, REGCLASS, REGTYPE, REGNAMESPACE, REGROLE ->
          text -> text.matches("\\d++") ? (Object) Coercions.oid(text, type) : text;
      case FLOAT4 -> text -> Conversions.toNumber(text, Float.class);
      case FLOAT8 -> text -> Conversions.toNumber(text, Double.class);
      case NUMERIC -> text -> Conversions.toNumber(text, BigDecimal.class);
      case BYTEA -> TextReaders::bytes;
      case UUID ->
          text ->
              Conversions.convert(
                  text.startsWith("{") && text.endsWith("}")
                      ? text.substring(1, text.length() - 1)
                      : text,
                  UUID.class,
                  zone);
      case INET -> InetForms::parse;
      case DATE -> DatetimeInput::date;
      case TIME, TIMETZ -> DatetimeInput::time;
      case TIMESTAMP -> text -> DatetimeInput.timestamp(text, zone);
      case TIMESTAMPTZ -> text -> DatetimeInput.instant(text, zone);
      case INTERVAL -> text -> Conversions.convert(text, Interval.class, zone);
      case RECORD -> throw BinaryReaders.onlyWritten(type);
      default -> {
        Function<String, Object> element = parser(requireNonNull(type.element()), zone);
        yield ArrayForms.isVector(type)
            ? text ->
                ArrayParser.parse(
                    "{" + CharMatcher.is(' ').trimAndCollapseFrom(text, ',') + "}", element)
            : text -> ArrayParser.parse(text, element);
      }
    };
  }

  /** Plain digits skip the general conversion, which takes a pattern. */
  private static Object whole(String text, Class<?> type) {
    int start = text.startsWith("-") ? 1 : 0;
    boolean isPlain = text.length() > start && text.length() <= SAFE_DIGITS;
    long number = 0;
    for (int i = start; isPlain && i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      isPlain = digit >= 0 && digit <= 9;
      number = number * 10 + digit;
    }
    return Conversions.toNumber(isPlain ? (Object) (start == 0 ? number : -number) : text, type);
  }

  /** Reads hexadecimal after a backslash and an x, or else the older form with octal escapes. */
  private static Bytes bytes(String text) {
    if (text.startsWith("\\x")) {
      return (Bytes)
          Conversions.convert(HEX_SPACE.matcher(text).replaceAll(""), Bytes.class, ZoneOffset.UTC);
    }
    byte[] given = text.getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(given.length);
    int i = 0;
    while (i < given.length) {
      byte c = given[i++];
      if (c != '\\') {
        bytes.write(c);
      } else if (i < given.length && given[i] == '\\') {
        bytes.write(given[i++]);
      } else if (i + 2 < given.length
          && (given[i] & ~3) == '0'
          && (given[i + 1] & ~7) == '0'
          && (given[i + 2] & ~7) == '0') {
        bytes.write(((given[i] & 3) << 6) | ((given[i + 1] & 7) << 3) | (given[i + 2] & 7));
        i += 3;
      } else {
        throw SqlState.INVALID_CAST.error("%s is not a valid bytea", ValueText.excerpt(text));
      }
    }
    return Bytes.copyOf(bytes.toByteArray());
  }
}
