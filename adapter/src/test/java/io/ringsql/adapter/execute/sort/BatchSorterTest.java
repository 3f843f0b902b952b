package io.ringsql.adapter.execute.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchSorterTest {
  private static final String[] PIECES = {
    "", "a", "\0", "b", "ÿ", "\uFFFD", "\uD83D\uDE00", "0123456", "x".repeat(70)
  };
  private static final double[] DOUBLES = {
    0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -1e-300, 2.5
  };

  private record Kind(ScalarType type, Function<Random, Object> values) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(ScalarType.INT, random -> random.nextInt(5) - 2),
          new Kind(ScalarType.BIGINT, random -> random.nextLong() >> random.nextInt(64)),
          new Kind(ScalarType.DOUBLE, random -> DOUBLES[random.nextInt(DOUBLES.length)]),
          new Kind(ScalarType.FLOAT, random -> (float) random.nextGaussian()),
          new Kind(
              ScalarType.DECIMAL,
              random ->
                  BigDecimal.valueOf(random.nextInt(40) - 20, random.nextInt(200) == 0 ? 1 : 0)),
          new Kind(
              ScalarType.TEXT,
              random ->
                  random
                      .ints(3, 0, PIECES.length)
                      .mapToObj(i -> PIECES[i])
                      .collect(Collectors.joining())),
          new Kind(ScalarType.TEXT, random -> PIECES[random.nextInt(PIECES.length)]),
          new Kind(ScalarType.INET, random -> "10.0.0." + random.nextInt(120)),
          new Kind(
              ScalarType.TIMEUUID,
              random ->
                  new UUID((random.nextLong() & 0x3_0003_0000L) | 0x1000, random.nextLong())));

  private final Cancellation cancellation = new Cancellation();

  @ParameterizedTest
  @ValueSource(longs = {64 << 20, 64 << 10})
  void agreesWithAStableSortOfRows(long memory) {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      List<Kind> kinds =
          random.ints(1 + random.nextInt(3), 0, KINDS.size()).mapToObj(KINDS::get).toList();
      List<SortKey> keys = new ArrayList<>();
      kinds.forEach(
          kind ->
              keys.add(
                  new SortKey(
                      keys.size(),
                      Orderings.of(kind.type()),
                      random.nextBoolean(),
                      random.nextBoolean())));
      long limit = random.nextInt(3) == 0 ? 1 + random.nextInt(600) : RowLimit.UNLIMITED;
      Execution execution = execution(memory);
      List<@Nullable Object[]> all = new ArrayList<>();
      List<RowBatch> batches = new ArrayList<>();
      for (int count = random.nextInt(12); count > 0; count--) {
        batches.add(batch(kinds, all.size(), random));
        all.addAll(batches.get(batches.size() - 1).rows());
      }
      all.sort((left, right) -> compare(keys, left, right));

      List<@Nullable Object[]> sorted =
          BatchSorter.sort(BatchCursor.of(batches), keys, limit, execution)
              .rows()
              .next(Integer.MAX_VALUE);

      assertThat(lists(sorted))
          .as("seed %d", seed)
          .isEqualTo(lists(all.subList(0, (int) Math.min(limit, all.size()))));
      assertThat(execution.memory().used()).isZero();
    }
  }

  @Test
  void aLimitBoundsWhatIsHeld() {
    Execution execution = execution(64 << 10);
    try (BatchSorter sorter =
        new BatchSorter(
            List.of(new SortKey(0, Orderings.of(ScalarType.BIGINT), true, false)), 2, execution)) {
      for (long start = 0; start < 100_000; start += 5_000) {
        sorter.add(rising(start));
      }

      assertThat(sorter.sorted().rows().next(5))
          .extracting(row -> row[0])
          .containsExactly(99_999L, 99_998L);
      assertThat(SpillSpace.of(execution).peakBytes()).isZero();
    }
  }

  @Test
  void aCancelStopsAMerge() {
    Execution execution = execution(64 << 10);
    try (BatchSorter sorter =
        new BatchSorter(
            List.of(new SortKey(0, Orderings.of(ScalarType.BIGINT), true, false)), execution)) {
      sorter.add(rising(0));
      sorter.add(rising(0));
      BatchCursor rows = sorter.sorted();
      rows.next(1);
      cancellation.cancel();

      assertThat(SpillSpace.of(execution).peakBytes()).isPositive();
      assertThatThrownBy(() -> rows.next(1)).hasMessageContaining("cancelled");
    }
    assertThat(execution.memory().used()).isZero();
  }

  private static RowBatch rising(long start) {
    return RowBatch.of(
        5_000,
        new LongVector(LongForm.BIGINT, LongStream.range(start, start + 5_000).toArray(), null));
  }

  /** The last column numbers the rows. Some columns have a dictionary. */
  private static RowBatch batch(List<Kind> kinds, int first, Random random) {
    int size = 1 + random.nextInt(300);
    List<ColumnVector> columns = new ArrayList<>();
    for (Kind kind : kinds) {
      boolean repeats = random.nextInt(3) == 0;
      VectorBuilder values = new VectorBuilder(size);
      for (int i = repeats ? 6 : size; i > 0; i--) {
        values.add(random.nextInt(20) == 0 ? null : kind.values().apply(random));
      }
      columns.add(
          repeats ? values.build().select(random.ints(size, 0, 6).toArray()) : values.build());
    }
    columns.add(
        new LongVector(LongForm.INT, LongStream.range(first, first + size).toArray(), null));
    return RowBatch.of(size, columns.toArray(ColumnVector[]::new));
  }

  private static int compare(
      List<SortKey> keys, @Nullable Object[] left, @Nullable Object[] right) {
    for (SortKey key : keys) {
      Comparator<Object> values = key.descending() ? key.order().reversed() : key.order();
      int order =
          (key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values))
              .compare(left[key.column()], right[key.column()]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static List<List<@Nullable Object>> lists(List<@Nullable Object[]> rows) {
    return Lists.transform(rows, Arrays::asList);
  }

  private Execution execution(long memory) {
    Execution execution =
        new Execution(
            new Object[0],
            new ExpressionContext.Environment(Instant.EPOCH, ZoneOffset.UTC, null, null),
            MemoryPool.PROCESS.forQuery(memory),
            cancellation,
            null,
            null,
            null);
    SpillSpace.attach(execution, Long.MAX_VALUE);
    return execution;
  }
}
