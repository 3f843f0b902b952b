package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A page of one long partition whose rows are ordered by a number or a time.
 *
 * <p>Ordinary paging is sequential, and so uses only one of Cassandra's threads. Here, the range of
 * values in this page gives an estimate of where the next few pages would end, and those ranges are
 * read in parallel. The remainder becomes another such step. A bad estimate costs only time, since
 * each range is paged to its end.
 *
 * @param column the clustering column of which {@code rest} is a range
 */
record SplittingStep(
    ReadRequest request,
    CqlSelection selection,
    List<ByteBuffer> key,
    Restriction rest,
    TableColumn column,
    @Nullable ByteBuffer pagingState)
    implements ReadStep {
  private static final int RANGES_AHEAD = 5;

  /** A range that turns out a little over a page would take a second request. */
  private static final double SHARE_OF_A_PAGE = 0.85;

  /** Returns a step for the same rows as {@code first}, which splits them if it can. */
  static ReadStep replacing(PartitionStep first) {
    ReadRequest request = first.request();
    Restriction rows = first.parts().get(0);
    TableColumn column = rows.rangedColumn(request.table());
    boolean limited =
        request.limit() != ReadRequest.UNLIMITED
            || request.partitionLimit() != ReadRequest.UNLIMITED;
    return limited
            || first.parts().size() > 1
            || column == null
            || !isWholeNumber(column)
            || !EmptyValueStep.deeper(first).isEmpty()
        ? first
        : new SplittingStep(request, first.selection(), first.key(), rows, column, null);
  }

  @Override
  public Query query() {
    Cql cql =
        Selects.partition(
            request.table(), selection.termsWith(column), key, rest, request.reversed());
    return new Query(cql, pagingState, ReadRequest.UNLIMITED, true, OptionalLong.empty());
  }

  @Override
  public Progress advance(List<Row> rows, @Nullable ByteBuffer nextPage) {
    if (nextPage == null) {
      return new Progress(rows, rows.size(), List.of());
    }
    Long first = rows.isEmpty() ? null : valueOf(rows.get(0));
    Long last = rows.isEmpty() ? null : valueOf(rows.get(rows.size() - 1));
    if (first == null || last == null || first.equals(last)) {
      ReadStep next = new SplittingStep(request, selection, key, rest, column, nextPage);
      return new Progress(rows, rows.size(), List.of(next));
    }
    // More rows may have the last value, so all that do are left to the first range.
    int kept = rows.size() - 1;
    while (last.equals(valueOf(rows.get(kept - 1)))) {
      kept--;
    }
    return new Progress(rows.subList(0, kept), kept, stepsFrom(last, first));
  }

  private List<ReadStep> stepsFrom(long last, long first) {
    boolean rising = last > first;
    long end = end(rising);
    double width = SHARE_OF_A_PAGE * ((double) last - (double) first);
    List<ReadStep> steps = new ArrayList<>();
    long start = last;
    for (int i = 0; i < RANGES_AHEAD; i++) {
      long cut = (long) (start + width);
      if (rising ? start < cut && cut < end : start > cut && cut > end) {
        List<Restriction> range =
            List.of(rest.from(bytesOf(start), rising).until(bytesOf(cut), rising));
        steps.add(new PartitionStep(request, selection, key, range, null, ReadRequest.UNLIMITED));
        start = cut;
      }
    }
    Restriction beyond = rest.from(bytesOf(start), rising);
    steps.add(new SplittingStep(request, selection, key, beyond, column, null));
    return steps;
  }

  /** Returns the value past which no row is wanted, or can be. */
  private long end(boolean rising) {
    Long bound = number(rest.end(rising));
    long highest = column.type() == ScalarType.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
    return bound != null ? bound : rising ? highest : -highest;
  }

  private @Nullable Long valueOf(Row row) {
    return number(row.getBytesUnsafe(selection.positionWith(column)));
  }

  private static boolean isWholeNumber(TableColumn column) {
    return column.type() == ScalarType.INT
        || column.type() == ScalarType.BIGINT
        || column.type() == ScalarType.TIMESTAMP;
  }

  private static @Nullable Long number(@Nullable ByteBuffer bytes) {
    if (bytes == null || !bytes.hasRemaining()) {
      return null;
    }
    int at = bytes.position();
    return bytes.remaining() == Integer.BYTES ? bytes.getInt(at) : bytes.getLong(at);
  }

  private ByteBuffer bytesOf(long number) {
    return column.type() == ScalarType.INT
        ? ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) number)
        : ByteBuffer.allocate(Long.BYTES).putLong(0, number);
  }
}
