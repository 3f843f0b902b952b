package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Datetimes;
import io.ringsql.storage.type.Bytes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the value of a literal, in the class that its SQL type has. */
final class LiteralReader {
  private static final int DIGITS_THAT_FIT_LONG = 18;

  private LiteralReader() {}

  /**
   * Reads the literal that starts at the lexer's token, and leaves the lexer at its last one. If
   * there is none, returns null and leaves the lexer anywhere.
   */
  static @Nullable Argument read(Lexer lexer) {
    boolean negative = lexer.is('-');
    if (lexer.isWord("NULL")) {
      return new Argument.Literal(null);
    }
    Object value =
        switch (lexer.kind) {
          case NUMBER -> number(lexer.text());
          case STRING -> string(lexer);
          case UUID -> Conversions.convert(lexer.text(), UUID.class, ZoneOffset.UTC);
          case BLOB -> hexadecimal(lexer.text().substring("0x".length()));
          case DURATION -> lexer.text();
          case WORD -> startingWithWord(lexer);
          case SYMBOL -> startingWithSymbol(lexer);
          default -> null;
        };
    // SQL joins strings that follow each other.
    if (value == null || lexer.peek() == '\'') {
      return null;
    }
    boolean losesSpelling =
        value instanceof Double
            || (negative && value instanceof BigDecimal decimal && decimal.signum() == 0);
    return losesSpelling
        ? new Argument.SpelledNumber(value, (negative ? "-" : "") + lexer.text())
        : new Argument.Literal(value);
  }

  /**
   * PostgreSQL's clients write an integer as {@code '5'::int4}, also where LIMIT needs a number.
   */
  private static Object string(Lexer lexer) {
    String text = lexer.unquoted();
    int start = lexer.start;
    if (lexer.isPostgres() && lexer.castFollows() && text.matches("-?\\d{1,18}")) {
      long number = Long.parseLong(text);
      if (lexer.advancePastCast() && lexer.peek() != '[') {
        if (lexer.isWord("int8")) {
          return number;
        } else if (lexer.isWord("int4") && number == (int) number) {
          return (int) number;
        }
      }
      lexer.rewind(start);
      lexer.advance();
    }
    return text;
  }

  private static @Nullable Object startingWithWord(Lexer lexer) {
    if (lexer.isWord("TRUE") || lexer.isWord("FALSE")) {
      return lexer.isWord("TRUE");
    }
    if (lexer.peek() != '\'') {
      return null;
    }
    return switch (lexer.text().toUpperCase(Locale.ROOT)) {
      case "DATE" -> nextStringAs(LocalDate.class, lexer);
      case "TIME" -> nextStringAs(LocalTime.class, lexer);
      case "TIMESTAMP" -> nextTimestamp(lexer);
      case "UUID" -> nextStringAs(UUID.class, lexer);
      case "X" -> lexer.advance() ? hexadecimal(lexer.unquoted()) : null;
      default -> null;
    };
  }

  private static @Nullable Object startingWithSymbol(Lexer lexer) {
    if (lexer.is('-')) {
      // A cast binds more tightly than the sign.
      if (!lexer.advance() || lexer.castFollows()) {
        return null;
      }
      return switch (lexer.kind) {
        case NUMBER -> number("-" + lexer.text());
        case DURATION -> "-" + lexer.text();
        default -> null;
      };
    }
    if (!lexer.is('{') || !lexer.advance() || lexer.peek() != '\'') {
      return null;
    }
    Object escaped =
        switch (lexer.text().toUpperCase(Locale.ROOT)) {
          case "D" -> nextStringAs(LocalDate.class, lexer);
          case "T" -> nextStringAs(LocalTime.class, lexer);
          case "TS" -> nextTimestamp(lexer);
          default -> null;
        };
    return lexer.advance() && lexer.is('}') ? escaped : null;
  }

  private static Object nextStringAs(Class<?> type, Lexer lexer) {
    lexer.advance();
    return Conversions.convert(lexer.unquoted(), type, ZoneOffset.UTC);
  }

  private static Object nextTimestamp(Lexer lexer) {
    lexer.advance();
    return Datetimes.timestampLiteral(lexer.unquoted());
  }

  private static @Nullable Bytes hexadecimal(String digits) {
    return digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)
        ? Bytes.copyOf(HexFormat.of().parseHex(digits))
        : null;
  }

  private static Object number(String text) {
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      return Conversions.toNumber(text, Double.class);
    }
    if (text.indexOf('.') >= 0) {
      return Conversions.toNumber(text, BigDecimal.class);
    }
    if (text.length() <= DIGITS_THAT_FIT_LONG) {
      long value = Long.parseLong(text);
      return value == (int) value ? (Object) (int) value : (Object) value;
    }
    BigDecimal value = (BigDecimal) Conversions.toNumber(text, BigDecimal.class);
    return value.unscaledValue().bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }
}
