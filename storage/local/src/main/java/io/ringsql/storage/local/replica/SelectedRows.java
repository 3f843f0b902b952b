package io.ringsql.storage.local.replica;

import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One result row for each stored row. A few stay rows, which is quickest, and more are vectors. */
final class SelectedRows implements PageRows {
  private static final int MAX_PLAIN_ROWS = 16;

  private final List<Selector> selectors;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private VectorBuilder @Nullable [] vectors;
  private int size;

  SelectedRows(List<Selector> selectors) {
    this.selectors = selectors;
  }

  @Override
  public int add(RowReader row) {
    if (size++ == MAX_PLAIN_ROWS) {
      vectors = startVectors();
    }
    if (vectors == null) {
      @Nullable Object[] fields = new Object[selectors.size()];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = select(row, selectors.get(i));
      }
      rows.add(fields);
    } else {
      for (int i = 0; i < vectors.length; i++) {
        Selector selector = selectors.get(i);
        if (selector.kind() == Selector.Aspect.VALUE) {
          row.addTo(vectors[i], selector.column());
        } else {
          vectors[i].add(select(row, selector));
        }
      }
    }
    int bytes = row.size();
    for (int i = 0; row.showsStatics() && i < selectors.size(); i++) {
      bytes += row.sharedSize(selectors.get(i).column());
    }
    return bytes;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public RowBatch build() {
    return vectors == null
        ? RowBatch.ofRows(rows)
        : RowBatch.of(
            size, Arrays.stream(vectors).map(VectorBuilder::build).toArray(ColumnVector[]::new));
  }

  private VectorBuilder[] startVectors() {
    VectorBuilder[] started = new VectorBuilder[selectors.size()];
    for (int i = 0; i < started.length; i++) {
      started[i] = new VectorBuilder(4 * MAX_PLAIN_ROWS);
      for (@Nullable Object[] fields : rows) {
        started[i].add(fields[i]);
      }
    }
    return started;
  }

  private @Nullable Object select(RowReader row, Selector selector) {
    // Whoever reads a value with its expiry may write it again whole, with that one expiry.
    boolean unknown =
        selector.kind() == Selector.Aspect.EXPIRY
            && row.expiresInParts(selector.column())
            && selectors.contains(Selector.value(selector.column()));
    return unknown ? Long.valueOf(Selector.UNKNOWN_EXPIRY) : row.select(selector);
  }
}
