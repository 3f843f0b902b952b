package io.ringsql.tools.csv;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Watches a file with no {@code --dialect} for text that stands for something else if another
 * program wrote it: backslashes that may be escapes, and words that may be NULL. A tool is ruled
 * out once the header, or a row with a backslash, has a field that it would not write that way.
 */
final class AmbiguousText {
  private static final Set<String> NULL_WORDS = Set.of("NULL", "null", "\\N");
  private static final String CONTROL = "(?:[nrt]|x\\p{XDigit}{2})";
  private static final Pattern ESCAPED_QUOTES = Pattern.compile("(?:[^\"\\\\]++|\\\\\"?+)*+");
  private static final Pattern CQLSH =
      Pattern.compile("(?:[^\"\\\\\r\n]++|\\\\\"|\\\\{4}|\\\\{2}" + CONTROL + ")*+");
  private static final Pattern CQLSH_LEGACY =
      Pattern.compile("(?:[^\"\\\\\r\n]++|\\\\[\"\\\\]|\\\\" + CONTROL + ")*+");
  private static final Pattern DSBULK = Pattern.compile("(?:[^\"\\\\]++|\\\\[\"\\\\])*+");

  private final CsvDialect dialect;
  private final char delimiter;
  private final Set<Producer> possible =
      EnumSet.of(Producer.CQLSH, Producer.CQLSH_LEGACY, Producer.DSBULK);
  private final Map<Producer, Occurrence> escapes = new EnumMap<>(Producer.class);
  private final Map<Integer, Occurrence> nullWordsByField = new LinkedHashMap<>();
  private @Nullable Occurrence unquotedEscapedQuote;
  private boolean crlf;
  private boolean started;

  private record Occurrence(long line, String text) {}

  AmbiguousText(CsvDialect dialect, char delimiter) {
    this.dialect = dialect;
    this.delimiter = delimiter;
  }

  /** Looks at the record that the parser has just read. */
  void see(long line, @Nullable String[] values, RecentText recent) {
    boolean telling = !started;
    for (int i = 0; i < values.length && !telling; i++) {
      String value = values[i];
      telling =
          value != null
              && (value.indexOf('\\') >= 0 || (value.length() == 4 && NULL_WORDS.contains(value)));
    }
    if (telling) {
      RecentText.RawRecord raw = recent.raw(values.length);
      if (!started) {
        crlf = raw.crlf();
        started = true;
      }
      for (int i = 0; i < raw.fields().size(); i++) {
        see(i, new Occurrence(line, raw.fields().get(i)));
      }
    }
  }

  private void see(int index, Occurrence field) {
    String text = field.text();
    boolean quoted = text.startsWith("\"");
    if (dialect.nullWord() == null && NULL_WORDS.contains(text)) {
      nullWordsByField.putIfAbsent(index, field);
    }
    if (unquotedEscapedQuote == null
        && text.contains("\\\"")
        && ESCAPED_QUOTES.matcher(text).matches()) {
      // RFC 4180 allows no quote in an unquoted field, so no other field can prove the file to be
      // plain CSV.
      unquotedEscapedQuote = field;
    }
    String content = quoted ? text.substring(1, text.length() - 1) : text;
    possible.removeIf(tool -> !writes(tool, content, quoted));
    for (Producer tool : possible) {
      if (content.contains("\\") && (quoted || tool == Producer.CQLSH)) {
        escapes.putIfAbsent(tool, field);
      }
    }
  }

  /** Each tool uses quotes only where it must, and cqlsh ends its lines with CRLF. */
  private boolean writes(Producer tool, String content, boolean quoted) {
    boolean mayBeQuoted = content.isEmpty() || content.indexOf(delimiter) >= 0;
    return switch (tool) {
      case CQLSH -> CQLSH.matcher(content).matches() && (!quoted || mayBeQuoted);
      case CQLSH_LEGACY ->
          crlf
              && CQLSH_LEGACY.matcher(content).matches()
              && (quoted
                  ? mayBeQuoted || content.contains("\\")
                  : !content.replace("\\\"", "").contains("\\"));
      default ->
          quoted
              ? DSBULK.matcher(content).matches()
                  && (mayBeQuoted || CharMatcher.anyOf("\"\r\n").matchesAnyOf(content))
              : !content.contains("\"");
    };
  }

  /** Returns what to add to an error that a backslash before a quote may have caused. */
  String escapedQuoteAdvice() {
    return ". A backslash may escape its quotes: give "
        + advice(Set.of(Producer.CQLSH, Producer.DSBULK));
  }

  /**
   * Refuses the file if some text is still ambiguous. A word in the primary key cannot mean NULL.
   */
  void checkSettled(CsvFile file, IntPredicate isKeyField) {
    escapes.keySet().retainAll(possible);
    if (unquotedEscapedQuote != null) {
      escapes.putIfAbsent(Producer.CQLSH, unquotedEscapedQuote);
    }
    if (!escapes.isEmpty()) {
      Occurrence first =
          Collections.min(escapes.values(), Comparator.comparingLong(Occurrence::line));
      throw SqlState.INVALID_DATA.error(
          "%s: a backslash in %s may be an escape. Give %s, or --dialect plain to take it as it is",
          file.place(first.line()), ValueText.excerpt(first.text()), advice(escapes.keySet()));
    }
    nullWordsByField.forEach(
        (index, word) -> {
          if (!isKeyField.test(index)) {
            throw SqlState.INVALID_DATA.error(
                "%s: %s may stand for NULL. If it does, give %s, and if it is text, --dialect plain",
                file.place(word.line()),
                ValueText.excerpt(word.text()),
                FieldReader.option("--null", word.text()));
          }
        });
  }

  /** Names the likelier tool first. */
  private String advice(Set<Producer> tools) {
    List<Producer> order =
        crlf
            ? List.of(Producer.CQLSH, Producer.CQLSH_LEGACY, Producer.DSBULK)
            : List.of(Producer.DSBULK, Producer.CQLSH);
    return order.stream().filter(tools::contains).map(Producer::advice).collect(joining(", or "));
  }
}
