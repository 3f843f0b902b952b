package io.ringsql.server.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.server.output.FormulaText;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads a field as a column's type. Where SQL's cast would round or guess, this refuses. */
final class FieldReader {
  private static final CharMatcher SPACE =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B"));

  private final NumberFields numbers;
  private final DateFields dates;

  FieldReader(Dialect dialect) {
    this.numbers = new NumberFields(dialect);
    this.dates = new DateFields(dialect.dateFormat());
  }

  /** Takes off spaces, including those that do not break or show. */
  static String trim(String text) {
    boolean bare =
        !text.isEmpty()
            && isVisibleAscii(text.charAt(0))
            && isVisibleAscii(text.charAt(text.length() - 1));
    return bare ? text : SPACE.trimFrom(text);
  }

  private static boolean isVisibleAscii(char c) {
    return c > ' ' && c <= '~';
  }

  @Nullable Object read(@Nullable String field, DataType type) {
    if (field == null) {
      return null;
    } else if (type instanceof ForeignType foreign) {
      return read(field, foreign.shownAs());
    } else if (type == ScalarType.TEXT) {
      return Conversions.wellFormed(FormulaText.unescape(field));
    } else if (type == ScalarType.ASCII || type == ScalarType.BLOB) {
      return Conversions.toStored(FormulaText.unescape(field), type, ZoneOffset.UTC);
    }
    String text = trim(field);
    if (text.isEmpty()) {
      // Some programs quote every field, and in a column of numbers their "" can only be NULL.
      return null;
    }
    if (!(type instanceof ScalarType scalar)) {
      return Conversions.toStored(text, type, ZoneOffset.UTC);
    }
    return switch (scalar) {
      case TINYINT, SMALLINT, INT, BIGINT, VARINT -> numbers.whole(text, scalar);
      case DECIMAL, FLOAT, DOUBLE -> numbers.fractional(text, scalar);
      case DATE -> dates.date(text);
      case TIME -> DateFields.time(text);
      case TIMESTAMP -> dates.timestamp(text);
      default -> Conversions.toStored(text, type, ZoneOffset.UTC);
    };
  }
}
