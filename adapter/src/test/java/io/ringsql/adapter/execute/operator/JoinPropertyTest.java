package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAsofJoin;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every type of join with nested loops, whichever side the operator chooses to hold. */
class JoinPropertyTest {
  /** The largest is past the head start of the right side. */
  private static final int[] SIZES = {0, 1, 12, 500};

  private static final Map<String, BiPredicate<Object[], Object[]>> CONDITIONS =
      ImmutableMap.of(
          "l.a = r.a",
          (l, r) -> l[0] != null && l[0].equals(r[0]),
          "r.a IS NOT DISTINCT FROM l.a AND l.b = r.b + 1",
          (l, r) -> Objects.equals(l[0], r[0]) && (int) l[1] == (int) r[1] + 1,
          "l.a = r.a AND l.b < r.b",
          (l, r) -> l[0] != null && l[0].equals(r[0]) && (int) l[1] < (int) r[1],
          "l.a + r.b = 3",
          (l, r) -> l[0] != null && (int) l[0] + (int) r[1] == 3,
          "r.a BETWEEN l.a AND l.a + l.b AND l.b <> r.b",
          (l, r) -> distance(l, r) >= 0 && distance(l, r) <= (int) l[1] && !l[1].equals(r[1]),
          "l.b = r.b AND ABS(l.a - r.a) < 2",
          (l, r) -> l[1].equals(r[1]) && Math.abs(distance(l, r)) < 2,
          "50 < r.a - l.a",
          (l, r) -> distance(l, r) > 50);

  private static double distance(Object[] l, Object[] r) {
    return l[0] == null || r[0] == null ? Double.NaN : (int) r[0] - (int) l[0];
  }

  private final Random random = new Random(20_240_229);
  private final List<Object[]> left = new ArrayList<>();
  private final List<Object[]> right = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"})
  void matchesNestedLoops(JoinRelType type) {
    Database database = new Database();
    database.table("l", "a INT, b INT", left);
    database.table("r", "a INT, b INT", right);
    database.allowSpilling();
    CONDITIONS.forEach(
        (sql, condition) -> {
          Database.Plan plan = Database.compile(join(database, sql, type));
          for (int leftSize : SIZES) {
            for (int rightSize : SIZES) {
              fill(left, leftSize);
              fill(right, rightSize);
              List<String> expected = nestedLoops(type, condition).stream().sorted().toList();
              for (int memory : new int[] {64 << 20, 24 << 10}) {
                database.limitMemory(memory);
                assertThat(database.run(plan).stream().sorted().toList())
                    .as("%s, %d and %d rows in %d bytes", sql, leftSize, rightSize, memory)
                    .isEqualTo(expected);
              }
              assertThat(database.spilled() > 0 || leftSize < 500 || rightSize < 500).isTrue();
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"l.b < r.b", "l.b <= r.b", "r.b < l.b", "l.b >= r.b"})
  void asofFindsTheNearestRow(String match) {
    Database database = new Database();
    database.table("l", "a INT, b INT", left);
    database.table("r", "a INT, b INT", right);
    Join keys = (Join) join(database, "l.a = r.a", JoinRelType.INNER);
    RexNode matchCondition = ((Join) join(database, match, JoinRelType.INNER)).getCondition();
    int direction = match.startsWith("l.b <") ? 1 : -1;
    int leastDistance = match.contains("=") ? 0 : 1;
    for (JoinRelType type : List.of(JoinRelType.ASOF, JoinRelType.LEFT_ASOF)) {
      fill(left, 300);
      fill(right, 150);
      List<String> expected = new ArrayList<>();
      for (Object[] l : left) {
        ToIntFunction<Object[]> distance = r -> direction * ((int) r[1] - (int) l[1]);
        Object[] nearest =
            right.stream()
                .filter(r -> l[0] != null && l[0].equals(r[0]))
                .filter(r -> distance.applyAsInt(r) >= leastDistance)
                .min(Comparator.comparingInt(distance))
                .orElse(new Object[2]);
        if (nearest[1] != null || type == JoinRelType.LEFT_ASOF) {
          expected.add(Database.format(l[0], l[1], nearest[0], nearest[1]));
        }
      }
      RelNode asof =
          LogicalAsofJoin.create(
              keys.getLeft(),
              keys.getRight(),
              List.of(),
              keys.getCondition(),
              matchCondition,
              type,
              ImmutableList.of());
      assertThat(database.run(Database.compile(asof))).isEqualTo(expected);
    }
  }

  /** SQL has no syntax for semi and anti joins, so the type is set on the algebra. */
  private static RelNode join(Database database, String condition, JoinRelType type) {
    RelNode filtered = database.analyze("SELECT * FROM l, r WHERE " + condition).getInput(0);
    Join product = (Join) filtered.getInput(0);
    return product.copy(
        product.getTraitSet(),
        ((LogicalFilter) filtered).getCondition(),
        product.getLeft(),
        product.getRight(),
        type,
        false);
  }

  private void fill(List<Object[]> rows, int size) {
    rows.clear();
    for (int i = 0; i < size; i++) {
      int key = random.nextInt(size > 100 ? 60 : 6);
      rows.add(new Object[] {key == 0 ? null : key, random.nextInt(4)});
    }
  }

  private List<String> nestedLoops(JoinRelType type, BiPredicate<Object[], Object[]> condition) {
    List<String> rows = new ArrayList<>();
    for (Object[] l : left) {
      List<Object[]> partners = right.stream().filter(r -> condition.test(l, r)).toList();
      if (type == JoinRelType.SEMI || type == JoinRelType.ANTI) {
        if (partners.isEmpty() == (type == JoinRelType.ANTI)) {
          rows.add(Database.format(l));
        }
        continue;
      }
      partners.forEach(r -> rows.add(Database.format(l[0], l[1], r[0], r[1])));
      if (partners.isEmpty() && (type == JoinRelType.LEFT || type == JoinRelType.FULL)) {
        rows.add(Database.format(l[0], l[1], null, null));
      }
    }
    if (type == JoinRelType.RIGHT || type == JoinRelType.FULL) {
      right.stream()
          .filter(r -> left.stream().noneMatch(l -> condition.test(l, r)))
          .forEach(r -> rows.add(Database.format(null, null, r[0], r[1])));
    }
    return rows;
  }
}
