package io.ringsql.tools.csv;

import com.google.common.base.Strings;
import io.ringsql.adapter.type.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file, in which NULL is null.
 *
 * @param line the line on which it starts
 * @param afterGap whether an empty row comes before it, with at most lone values in between
 */
@SuppressWarnings("ArrayRecordComponent") // The parser's array is handed on, never compared.
record CsvRecord(long line, @Nullable String[] values, boolean afterGap) {
  private static final int OBJECT_BYTES = 48;
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand |sub-?)?(totals?|sum)\\b[^\\p{L}]*+(rows|records)?\\W*+");
  private static final Pattern FIGURE = Pattern.compile("\\P{L}*+");

  /** Returns the first value, or null if there is none. */
  @Nullable String label() {
    for (String value : values) {
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  /** Returns about the most memory that this takes. */
  long heapBytes() {
    long bytes = (long) OBJECT_BYTES * (values.length + 1);
    for (String value : values) {
      bytes += value == null ? 0 : 2L * value.length();
    }
    return bytes;
  }

  /** Returns a field, or null past the end of the record. */
  @Nullable String get(int index) {
    return index < values.length ? values[index] : null;
  }

  /** Says how the record fails to line up with the header, if it does. */
  @Nullable String mismatch(Header header) {
    List<String> names = header.names();
    // Even an empty field too many is refused: an unquoted delimiter may have pushed it there.
    boolean fits = values.length <= names.size();
    for (int i = 0; fits && i < names.size(); i++) {
      String value = get(i);
      if (!names.get(i).isEmpty()) {
        fits = i < values.length;
      } else if (value != null && !value.isEmpty()) {
        return String.format(
            Locale.ROOT,
            "field %d holds %s, but has no name in the header",
            i + 1,
            ValueText.excerpt(value));
      }
    }
    if (!fits && !header.inFile()) {
      return String.format(
          Locale.ROOT,
          "the columns are %s, but this row has %d, starting with %s. If the file has other columns, name them with --columns; if '%c' does not separate them, give --delimiter",
          String.join(", ", names),
          values.length,
          ValueText.excerpt(label()),
          header.delimiter());
    }
    return fits
        ? null
        : String.format(
            Locale.ROOT,
            "the header names %d columns, but this row has %d, starting with %s%s",
            names.size(),
            values.length,
            ValueText.excerpt(label()),
            values.length > names.size()
                ? ". A value with '" + header.delimiter() + "' in it needs quotes"
                : "");
  }

  /** Says whether this is the header again, as where two files were joined. */
  boolean repeats(Header header) {
    List<String> names = header.names();
    for (int i = 0; i < names.size(); i++) {
      if (!names.get(i).equalsIgnoreCase(Header.name(get(i)))) {
        return false;
      }
    }
    return names.size() > 1;
  }

  /** Says whether this is "Total" and figures, or a lone remark that is set off from the rows. */
  boolean looksLikeFooter() {
    List<String> filled = new ArrayList<>();
    for (String value : values) {
      if (!Strings.isNullOrEmpty(value)) {
        filled.add(value);
      }
    }
    if (filled.isEmpty() || values.length == 1) {
      return false;
    }
    boolean totals =
        TOTAL.matcher(filled.get(0)).matches()
            && filled.stream().skip(1).allMatch(FIGURE.asMatchPredicate());
    return totals || (afterGap && filled.size() == 1 && filled.get(0).contains(" "));
  }

  /** Says whether a backslash stands before a quote, which the parser may have taken away. */
  boolean mayEscapeQuote() {
    return Stream.of(values)
        .anyMatch(value -> value != null && (value.endsWith("\\") || value.contains("\\\"")));
  }

  /** Says whether only one field has a value, as in a line of notes. */
  boolean isLone() {
    int count = 0;
    for (int i = 0; i < values.length && count < 2; i++) {
      count += Strings.isNullOrEmpty(values[i]) ? 0 : 1;
    }
    return count == 1;
  }
}
