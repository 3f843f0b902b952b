package io.ringsql.server.output;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes CSV in which an empty field is NULL and {@code ""} is empty text. */
final class CsvWriter implements RowWriter {
  /** Readers may also split at a semicolon or a tab, trim a field, or drop a byte-order mark. */
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile("[\",;\\p{Cc}]|^[\\p{Z}\\uFEFF]|\\p{Z}\\z|^\\z");

  private final List<Heading> headings;
  private final PrintWriter out;

  CsvWriter(List<Heading> headings, PrintWriter out) {
    this.headings = headings;
    this.out = out;
    out.println(
        headings.stream()
            .map(heading -> field(FormulaText.escape(heading.label())))
            .collect(joining(",")));
  }

  @Override
  public void write(List<@Nullable String> cells) {
    StringJoiner line = new StringJoiner(",");
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      boolean text = headings.get(i).kind() == Heading.Kind.TEXT;
      line.add(cell == null ? "" : field(text ? FormulaText.escape(cell) : cell));
    }
    out.println(line);
  }

  @Override
  public void finish() {}

  private static String field(String text) {
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
