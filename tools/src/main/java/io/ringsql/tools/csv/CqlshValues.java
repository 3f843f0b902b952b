package io.ringsql.tools.csv;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads cqlsh's text and collections. They are nearly CQL's literals, but dates and times have no
 * quotes, and NULL is nothing in a user type and Python's {@code None} in a tuple.
 */
final class CqlshValues {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\nrt]|x\\p{XDigit}{2}|)");
  private static final Pattern QUOTED = Pattern.compile("'((?:[^']++|'')*+)'");

  /** A colon ends a map's key, unless it is within a time of day. */
  private static final Pattern BARE = Pattern.compile("\\d++:\\d\\d:[\\d.]++|[^,:\\])}]*+");

  private static final Pattern FIELD_NAME = Pattern.compile("([^:}]++):");

  private final String text;
  private final DataType whole;
  private final @Nullable String nullWord;
  private final BiFunction<String, DataType, @Nullable Object> scalars;
  private int position;

  /** {@code scalars} reads an element as it would a field of its own. */
  CqlshValues(
      String text,
      DataType type,
      @Nullable String nullWord,
      BiFunction<String, DataType, @Nullable Object> scalars) {
    this.text = text;
    this.whole = type;
    this.nullWord = nullWord;
    this.scalars = scalars;
  }

  /** Undoes the escapes with which cqlsh shows backslashes and control characters. */
  static String unescape(String field) {
    if (field.indexOf('\\') < 0) {
      return field;
    }
    return ESCAPE
        .matcher(field)
        .replaceAll(escape -> Matcher.quoteReplacement(character(escape.group(1), field)));
  }

  private static String character(String escape, String field) {
    return switch (escape) {
      case "\\" -> "\\";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "" ->
          throw SqlState.INVALID_DATA.error(
              "%s has a backslash that escapes nothing. Give %s, or --dialect plain to take it as it is",
              ValueText.excerpt(field), Producer.CQLSH_LEGACY.advice());
      default -> Character.toString(HexFormat.fromHexDigits(escape, 1, 3));
    };
  }

  /** Returns a list or a map, which is yet to be fitted to the type. */
  Object read() {
    Object value = value(whole);
    if (value == null || position < text.length()) {
      throw malformed();
    }
    return value;
  }

  private @Nullable Object value(DataType type) {
    if (type instanceof SequenceType sequence && (skip('[') || skip('{'))) {
      List<@Nullable Object> elements = new ArrayList<>();
      char close = text.charAt(position - 1) == '[' ? ']' : '}';
      each(close, () -> elements.add(value(sequence.element())));
      return elements;
    } else if (type instanceof MapType map && skip('{')) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      each('}', () -> entry(map, entries));
      return entries;
    } else if (type instanceof StructType tuple && skip('(')) {
      List<@Nullable Object> fields = new ArrayList<>();
      each(')', () -> fields.add(value(part(tuple, fields.size()))));
      return fields;
    } else if (type instanceof StructType struct && skip('{')) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      each('}', () -> field(struct, fields));
      return fields;
    }
    return scalar(type);
  }

  private @Nullable Object scalar(DataType type) {
    boolean isText = type == ScalarType.TEXT || type == ScalarType.ASCII;
    Matcher quoted = match(QUOTED);
    String token =
        quoted != null
            ? quoted.group(1).replace("''", "'")
            : requireNonNull(match(BARE)).group().strip();
    if (isText && quoted != null) {
      return scalars.apply(token, type);
    } else if (token.isEmpty()
        || token.equals("None")
        || token.equals("null")
        || token.equals(nullWord)) {
      return null;
    } else if (isText || !type.parts().isEmpty()) {
      throw malformed();
    }
    return scalars.apply(token, type);
  }

  private void entry(MapType map, Map<@Nullable Object, @Nullable Object> entries) {
    Object key = value(map.key());
    if (!skip(':') || entries.containsKey(key)) {
      throw malformed();
    }
    entries.put(key, value(map.value()));
  }

  /** A name that Python cannot give a field is replaced by one with underscores. */
  private void field(StructType struct, Map<String, @Nullable Object> fields) {
    Matcher label = match(FIELD_NAME);
    if (label == null) {
      throw malformed();
    }
    String name = label.group(1).strip();
    int index = struct.fieldNames().indexOf(name);
    if (index < 0 && fields.size() < struct.parts().size()) {
      String expected = struct.fieldNames().get(fields.size());
      if (name.equals("field_" + fields.size() + "_")
          || name.equals(
              expected.replaceAll("^[^A-Za-z\\d]++|[^\\w]++$", "").replaceAll("\\W", "_"))) {
        index = fields.size();
      }
    }
    DataType type = part(struct, index);
    if (fields.containsKey(struct.fieldNames().get(index))) {
      throw malformed();
    }
    fields.put(struct.fieldNames().get(index), value(type));
  }

  private DataType part(StructType struct, int index) {
    if (index < 0 || index >= struct.parts().size()) {
      throw malformed();
    }
    return struct.parts().get(index);
  }

  private void each(char close, Runnable element) {
    if (skip(close)) {
      return;
    }
    do {
      element.run();
    } while (skip(','));
    if (!skip(close)) {
      throw malformed();
    }
  }

  private boolean skip(char mark) {
    skipSpaces();
    boolean found = position < text.length() && text.charAt(position) == mark;
    position += found ? 1 : 0;
    return found;
  }

  private @Nullable Matcher match(Pattern pattern) {
    skipSpaces();
    Matcher next = pattern.matcher(text).region(position, text.length());
    if (!next.lookingAt()) {
      return null;
    }
    position = next.end();
    return next;
  }

  private void skipSpaces() {
    while (position < text.length() && text.charAt(position) == ' ') {
      position++;
    }
  }

  private RingSqlException malformed() {
    return SqlState.INVALID_CAST.error(
        "%s is not a %s as cqlsh writes it", ValueText.excerpt(text), whole.cqlName());
  }
}
