package io.ringsql.adapter.execute.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.NamedFields;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.vector.RowBatch;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SpillFileTest {
  private final SpillBlocks disk = new SpillBlocks(1 << 20, TemporaryFile.folder());
  private final Cancellation cancellation = new Cancellation();

  @AfterEach
  void close() {
    disk.close();
  }

  @Test
  void everyKindOfValueComesBackEqual() {
    List<@Nullable Object> values =
        Arrays.asList(
            null,
            "",
            "é\0",
            "\uD83D\uDE00",
            "lone \uD83D",
            true,
            (byte) -1,
            (short) -2,
            -3,
            Long.MIN_VALUE,
            -0f,
            Double.NaN,
            new BigDecimal("1.10"),
            new BigDecimal("-1E+40"),
            BigDecimal.TEN.pow(500),
            Bytes.copyOf(new byte[] {-1, 0}),
            new UUID(-1, 2),
            Instant.ofEpochSecond(-5, 1),
            LocalDate.MIN,
            LocalTime.MAX,
            LocalDateTime.MAX,
            new Interval(-1, 2, Duration.ofNanos(-3)),
            Arrays.asList(1, null, List.of("\uDE00")),
            Map.of(1.5, List.of()),
            NamedFields.of(Arrays.asList("a", null)),
            new RowValue(List.of("a", "b"), Arrays.asList(null, Map.of())),
            DayOfWeek.MONDAY);
    try (SpillFile mixed = file();
        SpillFile wide = file()) {
      values.forEach(value -> mixed.add(rows(1, value)));
      wide.add(rows(3, values.toArray()));

      assertThat(read(mixed)).extracting(row -> row[0]).isEqualTo(values);
      assertThat(read(mixed).get(24)[0]).isInstanceOf(NamedFields.class);
      assertThat(read(wide))
          .hasSize(3)
          .allSatisfy(row -> assertThat(row).isEqualTo(values.toArray()));
    }
  }

  @Test
  void filesThatGrowInTurnKeepTheirOwnRows() {
    try (SpillFile even = file();
        SpillFile odd = file()) {
      for (int i = 0; i < 20_000; i++) {
        (i % 2 == 0 ? even : odd).add(rows(1, "row number " + i));
      }

      assertThat(odd.rows()).isEqualTo(10_000);
      assertThat(read(odd))
          .extracting(row -> row[0])
          .isEqualTo(
              IntStream.range(0, 10_000).mapToObj(i -> "row number " + (2 * i + 1)).toList());
      assertThat(Objects.requireNonNull(even.read().next(1)).size()).isGreaterThan(100);
    }
  }

  @Test
  void rowsWithoutColumnsAreCounted() {
    try (SpillFile file = file()) {
      file.add(RowBatch.of(10_000));

      assertThat(read(file)).hasSize(10_000);
    }
  }

  @Test
  void theLimitIsOnWhatIsOpenAtOnce() {
    RowBatch large = rows(1, "x".repeat(400_000));
    try (SpillFile kept = file()) {
      kept.add(large);
      for (int i = 0; i < 5; i++) {
        try (SpillFile passing = file()) {
          passing.add(large);
        }
      }
      kept.add(large);

      assertThatThrownBy(() -> kept.add(large))
          .hasMessageContaining("1,048,576 bytes of temporary files (maxSpill)");
    }
  }

  @Test
  void aCancelStopsAReader() {
    try (SpillFile file = file()) {
      file.add(rows(1, 1));
      BatchCursor rows = file.read();
      cancellation.cancel();

      assertThatThrownBy(() -> rows.next(1)).hasMessageContaining("cancelled");
    }
  }

  private SpillFile file() {
    return new SpillFile(disk, 64 << 10, cancellation, new LongAdder());
  }

  private static RowBatch rows(int count, @Nullable Object... row) {
    return RowBatch.ofRows(Collections.nCopies(count, row));
  }

  private static List<@Nullable Object[]> read(SpillFile file) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    BatchCursor batches = file.read();
    for (RowBatch batch = batches.next(1); batch != null; batch = batches.next(1)) {
      rows.addAll(batch.rows());
    }
    return rows;
  }
}
