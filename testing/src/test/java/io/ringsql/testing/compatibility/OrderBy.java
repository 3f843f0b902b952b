package io.ringsql.testing.compatibility;

import com.google.common.collect.Ordering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the ORDER BY of a FoodMart query, whose values are numbers or ASCII text. */
final class OrderBy {
  private static final Pattern CLAUSE = Pattern.compile("(?is).*\\border by\\s+(.*)");
  private static final Comparator<Object> VALUES =
      (left, right) ->
          left instanceof BigDecimal number
              ? number.compareTo((BigDecimal) right)
              : left.toString().compareTo(right.toString());

  private OrderBy() {}

  /** Returns the order of a query's rows, or nothing if it sorts by what it does not select. */
  static Optional<Comparator<List<Object>>> of(String sql, List<String> columns) {
    List<Comparator<List<Object>>> keys = new ArrayList<>();
    Matcher clause = CLAUSE.matcher(sql);
    for (String item : clause.matches() ? clause.group(1).split(",", -1) : new String[0]) {
      OptionalInt column = column(item.replaceFirst(" (ASC|DESC)\\b.*", "").strip(), sql, columns);
      if (column.isEmpty()) {
        return Optional.empty();
      }
      keys.add(Comparator.comparing(row -> row.get(column.getAsInt()), direction(item)));
    }
    return Optional.of(keys.isEmpty() ? Ordering.allEqual()::compare : Ordering.compound(keys));
  }

  private static OptionalInt column(String key, String sql, List<String> columns) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                key.equals(String.valueOf(i + 1))
                    || sql.contains(" %s as \"%s\"".formatted(key, columns.get(i))))
        .findFirst();
  }

  private static Comparator<Object> direction(String item) {
    boolean descending = item.contains(" DESC");
    Comparator<Object> values = descending ? VALUES.reversed() : VALUES;
    boolean nullsFirst = item.contains(" NULLS ") ? item.contains(" NULLS FIRST") : descending;
    return nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
  }
}
