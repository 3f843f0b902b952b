package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.key.TokenRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a token range that is read forwards, to its end.
 *
 * @param lastKey the partition of the last row that was taken, which may go on in this page
 * @param takenOfLast how many rows were taken from that partition
 */
record RangeStep(
    ScanState scan,
    TokenRange tokens,
    @Nullable ByteBuffer pagingState,
    List<ByteBuffer> lastKey,
    long takenOfLast)
    implements ReadStep {
  static final int PAGE_ROWS = 20_000;

  RangeStep(ScanState scan, TokenRange tokens) {
    this(scan, tokens, null, List.of(), 0);
  }

  @Override
  public Query query() {
    return scan.query(tokens, false, pagingState);
  }

  @Override
  public Progress advance(List<Row> rows, @Nullable ByteBuffer nextPage) {
    List<Row> taken = rows;
    List<ByteBuffer> key = lastKey;
    long count = takenOfLast;
    if (!scan.isExact()) {
      taken = new ArrayList<>();
      for (Row row : rows) {
        if (scan.holds(row)) {
          List<ByteBuffer> own = scan.selection().partitionKey(row);
          count = own.equals(key) ? count + 1 : 1;
          key = own;
          if (count <= scan.request().partitionLimit()) {
            taken.add(row);
          }
        }
      }
    }
    return new Progress(
        taken,
        rows.size(),
        nextPage == null ? List.of() : List.of(new RangeStep(scan, tokens, nextPage, key, count)));
  }

  @Override
  public @Nullable ReadStep afterTimeout() {
    return pagingState != null || scan.pushed().isNone()
        ? null
        : new RangeStep(scan.unpushed(), tokens);
  }
}
