package io.ringsql.adapter.type.value;

import io.ringsql.storage.type.SequenceType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's text of an array, such as <code>{a,"b c"}</code>. */
public final class ArrayText {
  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";

  /** An element with what follows it. An inner array is kept as its text. */
  private static final Pattern ELEMENT =
      Pattern.compile(
          "(?s)\\G\\s*+(?:" + QUOTED + "|(\\{[^{}]*+})|([^\"{},\\\\]++))\\s*+(,(?!\\s*$)|$)");

  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

  private static final Pattern CQL_SET_OF_TEXT = Pattern.compile("\\s*+\\{\\s*+'");

  private ArrayText() {}

  /** CQL's <code>{'a', 'b'}</code> is none for a set, whose elements would keep their quotes. */
  static boolean isOneOf(SequenceType type, String text) {
    return text.stripLeading().startsWith("{")
        && text.stripTrailing().endsWith("}")
        && !(type instanceof SequenceType.SetOf && CQL_SET_OF_TEXT.matcher(text).lookingAt());
  }

  /** Reads this text or JSON as an expression's array, which unlike a column's can hold NULL. */
  public static Object toArray(String text, SequenceType.ListOf type, ZoneId zone) {
    return isOneOf(type, text)
        ? parse(text).stream()
            .map(each -> each == null ? null : Conversions.toStored(each, type.element(), zone))
            .toList()
        : Conversions.toStored(text, type, zone);
  }

  /** Returns the elements as text, with null for NULL. */
  static List<@Nullable String> parse(String text) {
    String inside = text.substring(text.indexOf('{') + 1, text.lastIndexOf('}')).strip();
    List<@Nullable String> elements = new ArrayList<>();
    Matcher element = ELEMENT.matcher(inside);
    for (int end = 0; end < inside.length(); end = element.end()) {
      if (!element.find()) {
        throw Conversions.invalid(text, "array");
      } else if (element.group(1) != null) {
        elements.add(ESCAPE.matcher(element.group(1)).replaceAll("$1"));
      } else {
        String bare = Objects.requireNonNullElse(element.group(2), element.group(3)).strip();
        elements.add(bare.equalsIgnoreCase("NULL") ? null : bare);
      }
    }
    return elements;
  }
}
