package io.ringsql.storage.ring.protocol;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.EveryType;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageCodecTest {
  static final List<Selector> SELECTORS =
      EveryType.table("ks").columns().stream().map(Selector::value).toList();

  /** Returns rows of every type, of which each third is all null. */
  static RowBatch page(int count) {
    return RowBatch.ofRows(
        IntStream.range(0, count)
            .mapToObj(i -> i % 3 == 1 ? new Object[SELECTORS.size()] : EveryType.row())
            .toList());
  }

  @Test
  void everyTypeReadsBackInBothLayouts() {
    for (int count : List.of(0, 1, 15, 16, 300)) {
      for (boolean columnar : List.of(false, true)) {
        byte[] bytes = PageCodec.encode(page(count), SELECTORS, columnar);
        assertThat(PageCodec.decode(bytes, count, SELECTORS, columnar).rows())
            .containsExactlyElementsOf(page(count).rows());
      }
    }
  }

  @Test
  void aPageOfFewRowsGoesRowByRow() {
    assertThat(PageCodec.encode(page(1), SELECTORS, true))
        .isEqualTo(PageCodec.encode(page(1), SELECTORS, false));
    assertThat(PageCodec.encode(page(300), SELECTORS, true))
        .hasSizeLessThan(PageCodec.encode(page(300), SELECTORS, false).length);
  }

  @Test
  void nullStaysApartFromEmpty() {
    List<Selector> text = selectorOf(ScalarType.TEXT);
    for (int count : List.of(2, 40)) {
      List<Object[]> rows =
          IntStream.range(0, count).mapToObj(i -> new Object[] {i % 2 == 0 ? null : ""}).toList();
      byte[] bytes = PageCodec.encode(RowBatch.ofRows(rows), text, true);
      assertThat(PageCodec.decode(bytes, count, text, true).rows()).containsExactlyElementsOf(rows);
    }
  }

  @Test
  void longsThatAreNoValuesOfTheirColumnAreRefused() {
    assertRefused(ScalarType.TEXT, LongForm.INT, 1);
    assertRefused(ScalarType.BIGINT, LongForm.INT, 1);
    assertRefused(ScalarType.VARINT, LongForm.decimal(2), 1);
    assertRefused(ScalarType.INT, LongForm.INT, 1L << 31);
    assertRefused(ScalarType.TIME, LongForm.TIME, -1);
    assertRefused(ScalarType.DATE, LongForm.DATE, Long.MAX_VALUE);
  }

  @Test
  void aFalseCountCannotMakeAHugeColumn() {
    List<Selector> number = selectorOf(ScalarType.INT);
    byte[] bytes = PageCodec.encode(repeated(LongForm.INT, 7), number, true);
    assertFails(
        SqlState.CORRUPT_DATA, () -> PageCodec.decode(bytes, Integer.MAX_VALUE, number, true));
  }

  private static void assertRefused(ScalarType type, LongForm form, long value) {
    byte[] bytes = PageCodec.encode(repeated(form, value), selectorOf(type), true);
    assertFails(SqlState.CORRUPT_DATA, () -> PageCodec.decode(bytes, 20, selectorOf(type), true));
  }

  private static RowBatch repeated(LongForm form, long value) {
    long[] values = new long[20];
    Arrays.fill(values, value);
    return RowBatch.of(values.length, new LongVector(form, values, null));
  }

  private static List<Selector> selectorOf(ScalarType type) {
    return SELECTORS.stream().filter(each -> each.type() == type).limit(1).toList();
  }
}
