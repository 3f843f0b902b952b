package io.ringsql.testing.compatibility;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A query that the Mondrian OLAP server generated, and the rows recorded for it. */
record FoodMartQuery(int id, String sql, List<Column> columns, List<List<Object>> rows) {
  private static final Pattern SELECT_LIST = Pattern.compile("(?is)\\bselect\\s.*?\\sfrom\\s");
  private static final Pattern TABLE =
      Pattern.compile("(?:FROM\\s*|,\\s*(?=\"\\w+\" as \"))\"(\\w+)\"");

  /** Fractions were recorded as doubles, whose last digits depend on the order of adding. */
  private static final MathContext RECORDED_DIGITS = new MathContext(12);

  record Column(String name, String type) {}

  /** Keeps only the wanted queries, since the recorded rows of all take much memory. */
  static List<FoodMartQuery> read(Predicate<FoodMartQuery> wanted) throws IOException {
    List<FoodMartQuery> queries = new ArrayList<>();
    try (JsonParser json =
        new ObjectMapper().createParser(FoodMartQuery.class.getResourceAsStream("/queries.json"))) {
      json.nextToken();
      json.nextValue();
      while (json.nextToken() == JsonToken.START_OBJECT) {
        FoodMartQuery query = json.readValueAs(FoodMartQuery.class);
        if (wanted.test(query)) {
          queries.add(query);
        }
      }
    }
    return queries;
  }

  Set<String> tables() {
    String fromLists = SELECT_LIST.matcher(sql).replaceAll("FROM");
    return TABLE.matcher(fromLists).results().map(table -> table.group(1)).collect(toSet());
  }

  /**
   * The rows must be the recorded ones. Those were sorted by an English collation, so their order
   * is the measure only where the result lacks a sort key.
   */
  Optional<Failure> check(ResultSet result) throws SQLException {
    if (result.getMetaData().getColumnCount() != columns.size()) {
      return Optional.of(Failure.wrong("Gave other columns than " + columns));
    }
    List<List<Object>> expected = rows.stream().map(this::comparable).toList();
    List<List<Object>> actual = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.add(result.getString(i));
      }
      actual.add(comparable(row));
    }
    if (!counts(actual).equals(counts(expected))) {
      return Optional.of(
          Failure.wrong(
              "Gave %d rows for %d, such as %s for %s"
                  .formatted(
                      actual.size(),
                      expected.size(),
                      firstExtra(actual, expected),
                      firstExtra(expected, actual))));
    }
    boolean inOrder =
        OrderBy.of(sql, columns.stream().map(Column::name).toList())
            .map(order -> Comparators.isInOrder(actual, order))
            .orElseGet(() -> actual.equals(expected));
    return inOrder ? Optional.empty() : Optional.of(Failure.wrong("Gave the rows out of order"));
  }

  private List<Object> comparable(List<Object> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> row.get(i) == null ? null : comparable(row.get(i), columns.get(i).type()))
        .toList();
  }

  private static Object comparable(Object value, String type) {
    return switch (type) {
      case "String", "boolean" -> value.toString();
      case "double" -> new BigDecimal(value.toString(), RECORDED_DIGITS).stripTrailingZeros();
      default -> new BigDecimal(value.toString()).stripTrailingZeros();
    };
  }

  private static Map<List<Object>, Long> counts(List<List<Object>> rows) {
    return rows.stream().collect(groupingBy(Function.identity(), counting()));
  }

  private static String firstExtra(List<List<Object>> rows, List<List<Object>> others) {
    Set<List<Object>> known = new HashSet<>(others);
    return rows.stream()
        .filter(row -> !known.contains(row))
        .findFirst()
        .map(List::toString)
        .orElse("none");
  }
}
