package io.ringsql.testing.pushdown;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Writes random queries with joins and subqueries over the tables of {@link RandomJoinsTest}. */
final class RandomJoins {
  static final List<String> TABLES = List.of("a", "b", "c");

  private final Random random;
  private final boolean mayFail;
  private int aliases;

  /** With {@code mayFail}, some conditions divide by a column that holds zeros. */
  RandomJoins(Random random, boolean mayFail) {
    this.random = random;
    this.mayFail = mayFail;
  }

  String query() {
    List<String> scope = new ArrayList<>();
    String from = from(scope, 1 + random.nextInt(4), 2);
    String where = where(scope, 2);
    String key = column(scope);
    return switch (random.nextInt(5)) {
      case 0 -> "SELECT %s, %s FROM %s%s".formatted(key, value(scope, 1), from, where);
      case 1 -> "SELECT DISTINCT %s, %s FROM %s%s".formatted(key, column(scope), from, where);
      case 2 ->
          "SELECT %s, %s FROM %s%s".formatted(aggregate(scope), aggregate(scope), from, where);
      case 3 ->
          "SELECT %s, %s FROM %s%s GROUP BY %1$s".formatted(key, aggregate(scope), from, where);
      default ->
          "SELECT %s, %s, %s FROM %s%s ORDER BY 1"
              .formatted(key, column(scope), value(scope, 1), from, where);
    };
  }

  private String from(List<String> scope, int tables, int depth) {
    StringBuilder from = new StringBuilder(table(scope, depth));
    for (int i = 1; i < tables; i++) {
      List<String> earlier = List.copyOf(scope);
      String table = table(scope, depth);
      List<String> added = scope.subList(earlier.size(), scope.size());
      from.append(
              any(
                  " JOIN ",
                  " JOIN ",
                  " JOIN ",
                  " JOIN ",
                  " LEFT JOIN ",
                  " LEFT JOIN ",
                  " RIGHT JOIN ",
                  " FULL JOIN "))
          .append(table)
          .append(" ON ")
          .append(link(earlier, added));
    }
    return from.toString();
  }

  private String table(List<String> scope, int depth) {
    String alias = "t" + ++aliases;
    scope.add(alias);
    String name = TABLES.get(random.nextInt(TABLES.size()));
    if (depth == 0 || random.nextInt(6) > 0) {
      return name + " " + alias;
    } else if (random.nextBoolean()) {
      return "(SELECT k, MIN(n) AS n, v, SUM(w) AS w FROM %s GROUP BY k, v) %s"
          .formatted(name, alias);
    }
    List<String> inner = new ArrayList<>();
    String from = from(inner, 2, 0);
    return "(SELECT %s AS k, %s AS n, %s AS v, %s AS w FROM %s%s) %s"
        .formatted(
            column(inner),
            column(inner),
            column(inner),
            column(inner),
            from,
            where(inner, depth - 1),
            alias);
  }

  private String link(List<String> one, List<String> other) {
    String equality = column(one) + " = " + column(other);
    return switch (random.nextInt(10)) {
      case 0, 1 -> equality + " AND " + column(one) + " = " + column(other);
      case 2 -> equality + " AND " + column(one) + any(" < ", " <> ", " >= ") + column(other);
      case 3 -> equality + " AND " + test(random.nextBoolean() ? one : other);
      case 4 ->
          "((%s AND %s AND %s) OR (%1$s AND %s AND %s))"
              .formatted(
                  equality,
                  test(one),
                  test(other),
                  test(one),
                  test(random.nextBoolean() ? one : other));
      case 5 -> column(one) + any(" < ", " IS NOT DISTINCT FROM ", " + 1 = ") + column(other);
      default -> equality;
    };
  }

  private String where(List<String> scope, int depth) {
    List<String> conjuncts = conjuncts(scope, depth);
    return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
  }

  private List<String> conjuncts(List<String> scope, int depth) {
    List<String> conjuncts = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      conjuncts.add(
          switch (random.nextInt(depth == 0 ? 2 : 7)) {
            case 0 -> test(scope);
            case 1 -> "(" + test(scope) + " OR " + test(scope) + ")";
            case 2 -> "(" + test(scope) + " OR " + subqueryTest(scope, depth - 1) + ")";
            default -> subqueryTest(scope, depth - 1);
          });
    }
    return conjuncts;
  }

  private String test(List<String> scope) {
    String column = column(scope);
    int number = random.nextInt(5);
    return switch (random.nextInt(mayFail ? 8 : 6)) {
      case 0 -> column + " = " + number;
      case 1 -> column + any(" IS NULL", " IS NOT NULL", " IS NOT NULL");
      case 2 -> column + " IN (" + number + ", 2, 3)";
      case 3 -> column + " <= " + column(scope);
      case 4, 5 -> column + any(" > ", " <> ", " <= ") + number;
      default -> "12 / " + column + " >= " + column(scope);
    };
  }

  private String subqueryTest(List<String> outer, int depth) {
    String not = any("", "NOT ");
    return switch (random.nextInt(6)) {
      case 0, 1 -> not + "EXISTS " + subquery(outer, inner -> "*", depth);
      case 2, 3 ->
          column(outer)
              + " "
              + not
              + "IN "
              + subquery(random.nextBoolean() ? outer : List.of(), this::column, depth);
      case 4 ->
          "(%s, %s) %sIN %s"
              .formatted(
                  column(outer),
                  column(outer),
                  not,
                  subquery(
                      random.nextBoolean() ? outer : List.of(),
                      inner -> column(inner) + ", " + column(inner),
                      depth));
      default -> column(outer) + any(" = ", " < ", " >= ") + scalar(outer, depth);
    };
  }

  private String value(List<String> scope, int depth) {
    return switch (random.nextInt(4)) {
      case 0 -> scalar(scope, depth);
      case 1 -> subqueryTest(scope, depth);
      default -> column(scope);
    };
  }

  private String scalar(List<String> outer, int depth) {
    if (random.nextInt(4) == 0) {
      return "(SELECT %s FROM a WHERE a.k = %s AND a.n <> 1)"
          .formatted(any("a.v", "7", "COALESCE(a.w, 9)"), column(outer));
    }
    return subquery(
        outer,
        inner -> any("%s", "%s", "%s + 1", "COALESCE(%s, 2)").formatted(aggregate(inner)),
        depth);
  }

  /** It is correlated unless {@code outer} is empty. */
  private String subquery(List<String> outer, Function<List<String>, String> selected, int depth) {
    List<String> inner = new ArrayList<>();
    String from = from(inner, random.nextInt(4) == 0 ? 2 : 1, 0);
    List<String> conjuncts = conjuncts(inner, depth);
    if (!outer.isEmpty()) {
      conjuncts.add(link(outer, inner));
    }
    if (!outer.isEmpty() && depth > 0 && random.nextInt(8) == 0) {
      conjuncts.add(subqueryTest(outer, 0));
    }
    return "(SELECT %s FROM %s%s)"
        .formatted(
            selected.apply(inner),
            from,
            conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts));
  }

  private String aggregate(List<String> scope) {
    return any(
            "COUNT(*)",
            "COUNT(#)",
            "SUM(#)",
            "MIN(#)",
            "MAX(#)",
            "AVG(#)",
            "COUNT(DISTINCT #)",
            "COUNT(*) FILTER (WHERE # > 1)")
        .replace("#", column(scope));
  }

  private String column(List<String> scope) {
    return scope.get(random.nextInt(scope.size())) + "." + any("k", "k", "n", "v", "v", "w");
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
