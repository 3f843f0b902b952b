package io.ringsql.adapter.execute.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class RankedRowFileTest {
  private static final List<DataType> TYPES =
      List.of(ScalarType.INT, ScalarType.INT, ScalarType.TEXT);

  @ParameterizedTest
  @ValueSource(ints = {1, 5000, 1 << 24})
  void rowsComeByRankAndThenAsTheyWereAdded(int runBytes) {
    List<Object[]> rows = randomRows();
    try (RankedRowFile file = new RankedRowFile(TYPES, row -> (Integer) row[0], runBytes)) {
      assertThat(read(file)).isEmpty();
      rows.forEach(file::add);
      rows.sort(Comparator.comparingInt(row -> (Integer) row[0]));

      assertThat(file.count()).isEqualTo(rows.size());
      assertThat(read(file)).isEqualTo(rows.stream().map(Arrays::asList).toList());
      assertThat(read(file)).hasSameSizeAs(rows);
    }
  }

  @Test
  void aPlainFileKeepsTheirOrder() {
    List<Object[]> rows = randomRows();
    try (RowFile file = new RowFile(TYPES, 1000)) {
      assertThat(read(file)).isEmpty();
      rows.forEach(file::add);

      assertThat(read(file)).isEqualTo(rows.stream().map(Arrays::asList).toList());
    }
  }

  /** Ranks repeat, and some values are larger than any buffer. */
  private static List<Object[]> randomRows() {
    Random random = new Random(1);
    int[] ranks = {Integer.MIN_VALUE, -7, -1, 0, 1, 9, Integer.MAX_VALUE};
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      String text = "é".repeat(i % 400 == 7 ? 100_000 : random.nextInt(40));
      rows.add(new Object[] {ranks[random.nextInt(ranks.length)], i, i % 9 == 0 ? null : text});
    }
    return rows;
  }

  private static List<List<Object>> read(TemporaryRows file) {
    List<List<Object>> rows = new ArrayList<>();
    file.iterator().forEachRemaining(row -> rows.add(Arrays.asList(row)));
    return rows;
  }
}
