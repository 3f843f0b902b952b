package io.ringsql.testing.pushdown;

import io.ringsql.testing.pushdown.RandomTable.Field;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Writes one WHERE clause. Its constants lean towards one row, so that it often matches. */
final class RandomCondition {
  private static final List<String> RELATIONS = List.of("=", "<>", "<", "<=", ">", ">=");

  private final RandomTable table;
  private final List<Field> usable;
  private final Random random;
  private final Sql sql;
  private List<Object> aim;

  RandomCondition(RandomTable table, List<Field> usable, Random random, Sql sql) {
    this.table = table;
    this.usable = usable;
    this.random = random;
    this.sql = sql;
  }

  void write() {
    aim = table.someRow();
    switch (random.nextInt(8)) {
      case 0 -> any(2);
      case 1 -> {
        keyed();
        sql.add(" OR ");
        aim = table.someRow();
        keyed();
      }
      case 2, 3 -> indexed();
      default -> keyed();
    }
  }

  /** Gives values for an indexed column, then perhaps anything else. */
  private void indexed() {
    List<Field> candidates = table.indexed().stream().filter(usable::contains).toList();
    pin(pick(candidates.isEmpty() ? usable : candidates));
    if (random.nextBoolean()) {
      sql.add(" AND ");
      any(2);
    }
  }

  /** Names partitions, then perhaps a slice of them, then perhaps anything else. */
  private void keyed() {
    List<Field> key = table.partitionKey();
    if (key.size() > 1 && random.nextInt(3) == 0) {
      tupleIn(key);
    } else {
      sql.list(key, " AND ", this::pin);
    }
    List<Field> clustering = table.clustering();
    int pinned = random.nextInt(2) * random.nextInt(clustering.size() + 1);
    for (Field column : clustering.subList(0, pinned)) {
      sql.add(" AND ");
      pin(column);
    }
    List<Field> rest = clustering.subList(pinned, clustering.size());
    if (rest.size() > 1 && random.nextBoolean()) {
      sql.add(" AND (" + RandomTable.names(rest) + ") " + pick(RELATIONS) + " ");
      tuple(rest);
    } else if (!rest.isEmpty() && random.nextBoolean()) {
      sql.add(" AND ");
      leaf(rest.get(0));
    }
    if (random.nextInt(3) == 0) {
      sql.add(" AND ");
      any(2);
    }
  }

  private void pin(Field column) {
    switch (random.nextInt(8)) {
      case 0, 1 -> in(column, " IN (");
      case 2 -> between(column, " BETWEEN ");
      default -> compare(column, "=");
    }
  }

  private void any(int depth) {
    switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 1, 2, 3 -> {
        sql.add(random.nextInt(3) == 0 ? "NOT (" : "(");
        any(depth - 1);
        sql.add(random.nextInt(3) == 0 ? " AND " : " OR ");
        any(depth - 1);
        sql.add(")");
      }
      default -> leaf(pick(usable));
    }
  }

  private void leaf(Field column) {
    switch (random.nextInt(8)) {
      case 0 -> sql.add(column.name() + pick(List.of(" IS NULL", " IS NOT NULL")));
      case 1 -> in(column, pick(List.of(" IN (", " NOT IN (")));
      case 2 -> between(column, pick(List.of(" BETWEEN ", " NOT BETWEEN ")));
      case 3 -> compare(column, pick(List.of("IS DISTINCT FROM", "IS NOT DISTINCT FROM")));
      default -> compare(column, pick(RELATIONS));
    }
  }

  private void compare(Field column, String relation) {
    if (random.nextInt(5) == 0) {
      constant(column);
      sql.add(" " + relation + " " + operand(column));
    } else {
      sql.add(operand(column) + " " + relation + " ");
      constant(column);
    }
  }

  private void in(Field column, String operator) {
    sql.add(operand(column) + operator);
    sql.list(Collections.nCopies(1 + random.nextInt(4), column), ", ", this::constant).add(")");
  }

  private void between(Field column, String operator) {
    sql.add(operand(column) + operator).list(List.of(column, column), " AND ", this::constant);
  }

  private void tupleIn(List<Field> columns) {
    sql.add("(" + RandomTable.names(columns) + ") IN (");
    sql.list(Collections.nCopies(1 + random.nextInt(3), columns), ", ", this::tuple).add(")");
  }

  private void tuple(List<Field> columns) {
    sql.add("(").list(columns, ", ", this::constant).add(")");
  }

  private String operand(Field column) {
    List<String> casts = column.domain().casts();
    return casts.isEmpty() || random.nextInt(8) > 0
        ? column.name()
        : "CAST(" + column.name() + " AS " + pick(casts) + ")";
  }

  private void constant(Field column) {
    Object value =
        switch (random.nextInt(20)) {
          case 0 -> null;
          case 1, 2, 3 -> pick(column.domain().probes());
          case 4, 5, 6, 7 -> pick(column.domain().stored());
          default -> aim.get(column.index());
        };
    if (random.nextInt(3) == 0) {
      sql.parameter(value);
    } else {
      sql.literal(value);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
