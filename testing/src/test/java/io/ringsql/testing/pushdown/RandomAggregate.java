package io.ringsql.testing.pushdown;

import io.ringsql.testing.pushdown.RandomTable.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Random grouping keys and aggregate calls, over one or two aliases of a table. */
final class RandomAggregate {
  /** A sum of floats depends on the order of the rows, which is open. */
  private static final Set<String> EXACT =
      Set.of("TINYINT", "SMALLINT", "INT", "BIGINT", "VARINT", "DECIMAL");

  private final RandomTable table;
  private final List<String> aliases;
  private final Random random;
  private final List<String> keys = new ArrayList<>();
  private final List<String> calls = new ArrayList<>();
  private final boolean rollsUp;

  RandomAggregate(RandomTable table, List<String> aliases, Random random) {
    this.table = table;
    this.aliases = aliases;
    this.random = random;
    for (int count = random.nextInt(3); count > 0; count--) {
      String column = anyColumn();
      if (keys.stream().noneMatch(key -> key.contains(column))) {
        keys.add(random.nextInt(5) == 0 ? "(" + column + " IS NULL)" : column);
      }
    }
    // Summaries come from one side of a join, so most calls keep to one.
    String alias = any(aliases);
    for (int count = random.nextInt(4) + (keys.isEmpty() ? 1 : 0); count > 0; count--) {
      String filter =
          random.nextInt(6) == 0 ? " FILTER (WHERE " + anyColumn() + " IS NOT NULL)" : "";
      calls.add(call(random.nextInt(8) == 0 ? any(aliases) : alias) + filter);
    }
    rollsUp = random.nextInt(5) == 0;
  }

  String selected() {
    List<String> all = new ArrayList<>(keys);
    all.addAll(calls);
    return String.join(", ", all);
  }

  String grouping() {
    String list = String.join(", ", keys);
    return keys.isEmpty() ? "" : " GROUP BY " + (rollsUp ? "ROLLUP (" + list + ")" : list);
  }

  private String call(String alias) {
    List<Field> exact =
        table.columns().stream().filter(column -> EXACT.contains(column.domain().type())).toList();
    if (!exact.isEmpty() && random.nextInt(3) == 0) {
      return any(List.of("SUM(", "AVG(", "SUM(", "AVG(", "SUM(DISTINCT "))
          + alias
          + "."
          + any(exact).name()
          + ")";
    }
    return random.nextInt(4) == 0
        ? "COUNT(*)"
        : any(List.of("COUNT(", "MIN(", "MAX(", "COUNT(DISTINCT "))
            + alias
            + "."
            + any(table.columns()).name()
            + ")";
  }

  private String anyColumn() {
    return any(aliases) + "." + any(table.columns()).name();
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
