package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares random window frames with a reference that tests each pair of rows. */
class WindowPropertyTest {
  private static final int UNBOUNDED = 1_000_000;

  /** Where nulls lie on the axis of keys: beyond any offset, but within UNBOUNDED. */
  private static final int NULL_KEY = 10_000;

  private static final List<String> EXCLUSIONS =
      List.of("NO OTHERS", "CURRENT ROW", "GROUP", "TIES");

  private static final String FUNCTIONS =
      """
      COUNT(*) OVER w, SUM(v) OVER w, MAX(v) OVER w, COUNT(DISTINCT v) OVER w,
      SUM(DISTINCT v) OVER w, SUM(CAST(v AS DOUBLE)) OVER w, BIT_XOR(v) OVER w,
      ARRAY_AGG(v) OVER w, FIRST_VALUE(v) OVER w, LAST_VALUE(v) IGNORE NULLS OVER w,
      NTH_VALUE(v, 3) OVER w
      """;

  private record Row(int id, int partition, Integer key, Integer value) {}

  /** The bounds are distances from the current row, negative for preceding. */
  private record Frame(
      boolean rows, boolean descending, boolean nullsFirst, int start, int end, String exclusion) {
    static Frame random(Random random) {
      int reach = random.nextBoolean() ? 3 : 90;
      int a = random.nextInt(-reach, reach + 1);
      int b = random.nextInt(-reach, reach + 1);
      return new Frame(
          random.nextBoolean(),
          random.nextBoolean(),
          random.nextBoolean(),
          random.nextInt(4) == 0 ? -UNBOUNDED : Math.min(a, b),
          random.nextInt(4) == 0 ? UNBOUNDED : Math.max(a, b),
          EXCLUSIONS.get(random.nextBoolean() ? 0 : random.nextInt(EXCLUSIONS.size())));
    }

    String sql() {
      return String.join(
          " ",
          "PARTITION BY p ORDER BY k",
          descending ? "DESC" : "ASC",
          nullsFirst ? "NULLS FIRST" : "NULLS LAST",
          rows ? "ROWS" : "RANGE",
          "BETWEEN " + bound(start) + " AND " + bound(end),
          "EXCLUDE " + exclusion);
    }

    private static String bound(int distance) {
      String size = Math.abs(distance) == UNBOUNDED ? "UNBOUNDED" : "" + Math.abs(distance);
      return distance == 0 ? "CURRENT ROW" : size + (distance < 0 ? " PRECEDING" : " FOLLOWING");
    }

    int place(Row row) {
      if (row.key() == null) {
        return nullsFirst ? -NULL_KEY : NULL_KEY;
      }
      return descending ? -row.key() : row.key();
    }

    boolean includes(List<Row> sorted, int current, int other) {
      int keyDistance = place(sorted.get(other)) - place(sorted.get(current));
      boolean excluded =
          switch (exclusion) {
            case "CURRENT ROW" -> other == current;
            case "GROUP" -> keyDistance == 0;
            case "TIES" -> keyDistance == 0 && other != current;
            default -> false;
          };
      if (excluded) {
        return false;
      }
      if (!rows && keyDistance == 0 && sorted.get(current).key() == null) {
        // An offset from null is null, so the frame always reaches its peers.
        return true;
      }
      int distance = rows ? other - current : keyDistance;
      return distance >= start && distance <= end;
    }
  }

  @Test
  void matchesTheReference() {
    Random random = new Random(8_675_309);
    List<Object[]> stored = new ArrayList<>();
    Database database = new Database();
    database.table("t", "p INT, k INT, v INT", stored);
    for (int round = 0; round < 120; round++) {
      Frame frame = Frame.random(random);
      List<Row> rows =
          IntStream.range(0, random.nextInt(220))
              .mapToObj(
                  id -> new Row(id, random.nextInt(8) / 7, orNull(random, 60), orNull(random, 25)))
              .toList();
      stored.clear();
      rows.forEach(row -> stored.add(new Object[] {row.partition(), row.key(), row.value()}));

      assertThat(
              database.query("SELECT " + FUNCTIONS + " FROM t WINDOW w AS (" + frame.sql() + ")"))
          .as(frame.sql())
          .isEqualTo(rows.stream().map(row -> reference(frameOf(row, rows, frame))).toList());
    }
  }

  /** A frame that shrinks merges summaries, and its mirror image adds one row at a time. */
  @Test
  void mergedStatisticsMatchRunningOnes() {
    Database database = new Database();
    database.numbers("numbers", 300);
    String sql =
        """
        SELECT COUNT(*) FROM (
          SELECT VAR_POP(x) OVER merged = VAR_POP(x) OVER running exact_variance,
            AVG(x * 0.1) OVER merged = AVG(x * 0.1) OVER running average,
            ARG_MAX(n, x + n * 1e-9) OVER merged = ARG_MAX(n, x + n * 1e-9) OVER running best,
            VAR_POP(x + 1e6) OVER merged - CAST(VAR_POP(x) OVER running AS DOUBLE) variance_error,
            COVAR_POP(x, n) OVER merged - COVAR_POP(x, n) OVER running covariance_error
          FROM (SELECT n, MOD(n * n, 101) x FROM numbers)
          WINDOW merged AS (ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),
            running AS (ORDER BY n DESC))
        WHERE exact_variance AND average AND best
          AND ABS(variance_error) < 1e-6 AND ABS(covariance_error) < 1e-9
        """;
    assertThat(database.query(sql)).containsExactly("300");
  }

  private static Integer orNull(Random random, int bound) {
    return random.nextInt(8) == 0 ? null : random.nextInt(bound);
  }

  private static List<Integer> frameOf(Row row, List<Row> rows, Frame frame) {
    List<Row> sorted =
        rows.stream()
            .filter(other -> other.partition() == row.partition())
            .sorted(Comparator.comparingInt(frame::place))
            .toList();
    int current = sorted.indexOf(row);
    return IntStream.range(0, sorted.size())
        .filter(other -> frame.includes(sorted, current, other))
        .mapToObj(other -> sorted.get(other).value())
        .toList();
  }

  private static String reference(List<Integer> all) {
    List<Integer> known = all.stream().filter(Objects::nonNull).toList();
    Integer sum = known.stream().reduce(Integer::sum).orElse(null);
    return Database.format(
        all.size(),
        sum,
        known.stream().reduce(Math::max).orElse(null),
        known.stream().distinct().count(),
        known.stream().distinct().reduce(Integer::sum).orElse(null),
        sum,
        known.stream().reduce((a, b) -> a ^ b).orElse(null),
        all.isEmpty() ? null : all,
        all.isEmpty() ? null : all.get(0),
        known.isEmpty() ? null : known.get(known.size() - 1),
        all.size() < 3 ? null : all.get(2));
  }
}
