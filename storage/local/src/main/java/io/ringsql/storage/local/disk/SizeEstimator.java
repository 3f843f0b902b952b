package io.ringsql.storage.local.disk;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowSample;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.rocksdb.Range;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;

/**
 * Estimates how much of a table lies in some token ranges. It counts the first rows, and scales
 * that by the space that RocksDB says they and all rows take. Tokens are spread evenly, but rows
 * are not, so only the number of partitions is scaled by tokens.
 *
 * <p>A node has counted its stored rows with its span hashes. It scales by that count instead, and
 * so needs only a small sample.
 *
 * @param ranges in order and apart
 * @param stored the summary of those ranges
 */
record SizeEstimator(
    FolderDatabase.Handles db,
    StoredDeletions deletions,
    Table table,
    List<TokenRange> ranges,
    SpanSummary stored) {
  private static final int BATCH_ROWS = 2_500;

  /** A batch also ends at about 1 MiB. */
  private static final int SAMPLE_BATCHES = 8;

  private static final int SAMPLE_PARTITIONS = 1_000;

  /** RocksDB measures space in blocks, and without the values that are in blob files. */
  private static final int MIN_SAMPLE_SPACE = 16 << 10;

  TableSize estimate(Instant now) throws RocksDBException {
    Scan scan =
        Scan.of(
            table,
            new Source.TokenRanges(ranges, List.of(io.ringsql.storage.key.Slice.ALL)),
            false);
    RowSample sample = new RowSample(table, now);
    Bytes position = null;
    int batches = 0;
    do {
      ReplicaBatch batch =
          BatchReader.read(db, deletions, scan, position, BATCH_ROWS, /* caches= */ true);
      sample.add(batch);
      position = batch.end();
    } while (position != null && ++batches < SAMPLE_BATCHES && !isEnough(sample));
    if (position != null) {
      return sample.rows() == 0 ? TableSize.UNKNOWN : scale(sample, position.toArray());
    }
    LongSummaryStatistics bytes = sample.partitionBytes();
    return new TableSize(
        sample.rows(),
        sample.partitions(),
        bytes.getSum(),
        Math.max(0, bytes.getMax()),
        sample.rows());
  }

  /** A small table is counted whole, and dead rows at the start may not be typical. */
  private boolean isEnough(RowSample sample) {
    return stored.complete()
        && stored.rows() > (long) SAMPLE_BATCHES * BATCH_ROWS
        && 2 * sample.rows() > sample.entries();
  }

  private TableSize scale(RowSample sample, byte[] end) throws RocksDBException {
    List<Span> spans = ranges.stream().map(range -> Keys.tokens(table.id(), range)).toList();
    List<Span> first = sample.partitions() < SAMPLE_PARTITIONS ? firstPartitions(spans) : List.of();
    boolean listsAll = !first.isEmpty() && first.size() < SAMPLE_PARTITIONS;
    long partitions =
        listsAll
            ? first.size()
            : Math.round(
                first.isEmpty()
                    ? sample.partitions() / shareUpTo(end)
                    : first.size() / shareUpTo(first.get(first.size() - 1).start()));
    long sampled = space(spans.stream().map(span -> span.until(end)).toList()).getSum();
    double factor;
    if (stored.complete()) {
      factor = Math.max(1, (double) stored.rows() / sample.entries());
      partitions =
          table.clustering().isEmpty()
              ? Math.round(factor * sample.rows())
              : Math.min(partitions, stored.rows());
    } else if (table.clustering().isEmpty()) {
      factor = (double) partitions / sample.partitions();
    } else if (sampled >= MIN_SAMPLE_SPACE) {
      factor = Math.max(1, (double) space(spans).getSum() / sampled);
    } else {
      return new TableSize(null, partitions, null, null, sample.rows());
    }
    long bytes = Math.round(factor * sample.partitionBytes().getSum());
    Long largest = null;
    if (listsAll && sampled >= MIN_SAMPLE_SPACE) {
      LongSummaryStatistics each = space(first);
      largest =
          Math.max(
              sample.partitionBytes().getMax(),
              Math.round((double) bytes * each.getMax() / Math.max(1, each.getSum())));
    }
    return new TableSize(
        Math.max(partitions, Math.round(factor * sample.rows())),
        partitions,
        bytes,
        largest,
        sample.rows());
  }

  /** Finds partitions with one seek each, whether or not their rows are live. */
  private List<Span> firstPartitions(List<Span> spans) throws RocksDBException {
    List<Span> found = new ArrayList<>();
    for (Span span : spans) {
      try (BoundedIterator bounded = new BoundedIterator(db, db.rows(), span)) {
        RocksIterator keys = bounded.get();
        keys.seekToFirst();
        while (keys.isValid() && found.size() < SAMPLE_PARTITIONS) {
          Span partition = Span.startingWith(Keys.partitionOf(keys.key()));
          found.add(partition);
          keys.seek(partition.end());
        }
        keys.status();
      }
    }
    return found;
  }

  /** Returns the fraction of the ranges' tokens that come no later than a position. */
  private double shareUpTo(byte[] position) {
    double before = 0;
    for (TokenRange range : ranges) {
      Span span = Keys.tokens(table.id(), range);
      if (Keys.compare(span.end(), position) <= 0) {
        before += range.share();
      } else if (Keys.compare(span.start(), position) < 0) {
        before += new TokenRange(range.after(), Keys.tokenOf(position)).share();
      }
    }
    return before / ranges.stream().mapToDouble(TokenRange::share).sum();
  }

  private LongSummaryStatistics space(List<Span> spans) {
    return spans.stream()
        .filter(span -> !span.isEmpty())
        .mapToLong(this::space)
        .summaryStatistics();
  }

  private long space(Span span) {
    try (Slice start = new Slice(span.start());
        Slice end = new Slice(span.end())) {
      return db.rocks()
          .getApproximateSizes(
              db.rows(),
              List.of(new Range(start, end)),
              SizeApproximationFlag.INCLUDE_FILES,
              SizeApproximationFlag.INCLUDE_MEMTABLES)[0];
    }
  }
}
