package io.ringsql.tools.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.ringsql.storage.error.SqlState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells each row of a result as a JSON object on one line. Numbers keep every digit. */
final class JsonObjects {
  private static final Set<String> NOT_JSON_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");

  private final List<Heading> headings;

  JsonObjects(List<Heading> headings) {
    // Of two members with one name, most readers keep only the last.
    Set<String> labels = new HashSet<>();
    for (Heading heading : headings) {
      if (!labels.add(heading.label())) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "Two columns are named '%s', which a JSON object cannot hold: rename one with AS",
            heading.label());
      }
    }
    this.headings = headings;
  }

  String of(List<@Nullable String> cells) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < cells.size(); i++) {
      object.add(
          quote(headings.get(i).label()) + ":" + value(cells.get(i), headings.get(i).kind()));
    }
    return object.toString();
  }

  private static String value(@Nullable String cell, Heading.Kind kind) {
    if (cell == null) {
      return "null";
    }
    return switch (kind) {
      case JSON -> cell;
      case NUMBER -> NOT_JSON_NUMBERS.contains(cell) ? quote(cell) : cell;
      case TEXT, OTHER -> quote(cell);
    };
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
