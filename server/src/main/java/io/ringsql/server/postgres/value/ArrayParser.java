package io.ringsql.server.postgres.value;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the text of an array. One of several dimensions becomes a list of lists. */
final class ArrayParser {
  static final int MAX_DIMENSIONS = 6;

  /** Lists count from 1, so no other lower bound is taken. */
  private static final Pattern BOUNDS = Pattern.compile("\\s*+(?:\\[(?:1:)?\\d++]){1,6}\\s*+=");

  private final String text;
  private final Function<String, Object> elements;
  private final ArrayBudget budget = new ArrayBudget();
  private int position;

  private ArrayParser(String text, Function<String, Object> elements) {
    this.text = text;
    this.elements = elements;
  }

  static List<@Nullable Object> parse(String text, Function<String, Object> elements) {
    ArrayParser parser = new ArrayParser(text, elements);
    Matcher bounds = BOUNDS.matcher(text);
    parser.position = bounds.lookingAt() ? bounds.end() : 0;
    if (!parser.skip('{')) {
      throw parser.malformed();
    }
    List<@Nullable Object> list = parser.restOfList(1);
    parser.skipSpace();
    if (parser.position < text.length()) {
      throw parser.malformed();
    }
    return list;
  }

  private List<@Nullable Object> restOfList(int depth) {
    List<@Nullable Object> list = new ArrayList<>();
    if (skip('}')) {
      return list;
    }
    boolean isNested = text.startsWith("{", position);
    do {
      if (skip('{') != isNested || (isNested && depth == MAX_DIMENSIONS)) {
        throw malformed();
      }
      list.add(budget.take(isNested ? restOfList(depth + 1) : element()));
    } while (skip(','));
    if (!skip('}')) {
      throw malformed();
    }
    return Collections.unmodifiableList(list);
  }

  private @Nullable Object element() {
    StringBuilder value = new StringBuilder();
    if (skip('"')) {
      for (char c = next(); c != '"'; c = next()) {
        value.append(c == '\\' ? next() : c);
      }
      return elements.apply(value.toString());
    }
    boolean hasEscape = false;
    int end = 0;
    for (char c = next(); c != ',' && c != '}'; c = next()) {
      if (c == '"' || c == '{') {
        throw malformed();
      }
      hasEscape |= c == '\\';
      value.append(c == '\\' ? next() : c);
      end = ArrayForms.isSpace(c) ? end : value.length();
    }
    position--;
    if (end == 0) {
      throw malformed();
    }
    String bare = value.substring(0, end);
    return !hasEscape && bare.equalsIgnoreCase("null") ? null : elements.apply(bare);
  }

  private char next() {
    if (position == text.length()) {
      throw malformed();
    }
    return text.charAt(position++);
  }

  private boolean skip(char expected) {
    skipSpace();
    boolean found = position < text.length() && text.charAt(position) == expected;
    position += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (position < text.length() && ArrayForms.isSpace(text.charAt(position))) {
      position++;
    }
  }

  private RingSqlException malformed() {
    return SqlState.INVALID_CAST.error(
        "%s is not a valid array, such as {1,2} or {a,\"b c\"}", ValueText.excerpt(text));
  }
}
