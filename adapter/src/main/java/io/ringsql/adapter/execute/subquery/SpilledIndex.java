package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.sort.SortingSink;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a file, which are found by their key's hash. They are sorted by it and written a few at a
 * time, so that memory holds one number for each few, and a search reads little else. Once it is
 * finished, any number of threads may search it.
 */
final class SpilledIndex implements AutoCloseable {
  private static final int BUCKET_ROWS = 32;

  private final Execution execution;
  private final SpillFile file;
  private @Nullable SortingSink unsorted;
  private int width;

  /** The highest hash in each bucket. */
  private int[] lastHashes = {};

  SpilledIndex(Execution execution) {
    this.execution = execution;
    this.file = SpillSpace.of(execution).newFile(SpillSpace.Purpose.KEEPING);
  }

  void add(Object key, @Nullable Object[] row) {
    if (unsorted == null) {
      width = row.length;
      unsorted = new SortingSink(List.of(SortingSink.byNumber(width)), execution);
    }
    @Nullable Object[] hashed = Arrays.copyOf(row, width + 1);
    hashed[width] = key.hashCode();
    unsorted.add(hashed);
  }

  void finish() {
    if (unsorted == null) {
      return;
    }
    IntStream.Builder hashes = IntStream.builder();
    try (Cursor rows = unsorted.sorted().rows(BatchCursor.ALL)) {
      for (List<@Nullable Object[]> bucket = rows.next(BUCKET_ROWS);
          !bucket.isEmpty();
          bucket = rows.next(BUCKET_ROWS)) {
        file.add(RowBatch.ofRows(bucket));
        file.flush();
        hashes.add((Integer) Objects.requireNonNull(bucket.get(bucket.size() - 1)[width]));
      }
    }
    lastHashes = hashes.build().toArray();
  }

  /** Returns the rows that may have a key, in the order in which they were added. */
  Cursor candidates(Object key) {
    int hash = key.hashCode();
    long from = (long) BUCKET_ROWS * firstBucketFrom(hash);
    long to = (long) BUCKET_ROWS * (firstBucketFrom(hash + 1L) + 1);
    return file.read(Math.min(from, file.rows()), Math.min(to, file.rows()))
        .flatMap(
            batch -> {
              long[] hashes = ((LongVector) batch.column(width)).values();
              return BatchCursor.of(
                  batch.select(Positions.where(hashes.length, i -> hashes[i] == hash)));
            })
        .rows()
        .map(row -> Arrays.copyOf(row, width));
  }

  Cursor all() {
    return file.read().rows().map(row -> Arrays.copyOf(row, width));
  }

  private int firstBucketFrom(long hash) {
    int low = 0;
    for (int high = lastHashes.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (lastHashes[middle] < hash) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void close() {
    if (unsorted != null) {
      unsorted.close();
    }
    file.close();
  }
}
