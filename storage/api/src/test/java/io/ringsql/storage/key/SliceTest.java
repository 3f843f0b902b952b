package io.ringsql.storage.key;

import static io.ringsql.storage.contract.Sandbox.between;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SliceTest {
  private static final Table TABLE =
      Table.builder("ks", "t")
          .column("k", ScalarType.INT)
          .column("up", ScalarType.INT)
          .column("down", ScalarType.INT)
          .partitionKey("k")
          .clustering("up", "down")
          .descending("down")
          .build();

  @Test
  void boundsOfAPrefixEncloseThoseOfItsRows() {
    List<Bound> ordered =
        List.of(
            Bound.FIRST,
            Bound.before(List.of(1)),
            Bound.before(List.of(1, 9)),
            Bound.after(List.of(1, 9)),
            Bound.before(List.of(1, 2)),
            Bound.after(List.of(1)),
            Bound.before(List.of(2)),
            Bound.LAST);
    List<Bound> bounds = new ArrayList<>(ordered);
    Collections.reverse(bounds);

    bounds.sort(Bound.order(TABLE.clustering()));

    assertThat(bounds).isEqualTo(ordered);
  }

  @Test
  void normalizingSortsJoinsAndDropsEmptySlices() {
    Slice touching = new Slice(Bound.after(List.of(4)), Bound.after(List.of(5)));
    List<Slice> slices =
        List.of(
            between(8, 9), between(2, 4), between(7, 6), touching, between(1, 3), between(2, 2));

    assertThat(Slice.normalize(TABLE, slices)).containsExactly(between(1, 5), between(8, 9));
  }

  @Test
  void onlyAWholeClusteringKeyIsASingleRow() {
    assertThat(Slice.of(List.of(1, 2)).isSingleRow(TABLE)).isTrue();
    assertThat(Slice.of(List.of(1)).isSingleRow(TABLE)).isFalse();
    assertThat(Slice.ALL.isSingleRow(TABLE)).isFalse();
  }
}
