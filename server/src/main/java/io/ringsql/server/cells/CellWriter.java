package io.ringsql.server.cells;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/**
 * Writes rows from a {@link CellReader} in batches, one at a time. Writing a row twice changes
 * nothing. Not thread-safe.
 */
public final class CellWriter {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int BATCH_PUTS = 1000;

  private final Store store;
  private final RequestOptions options;
  private List<Mutation> batch = new ArrayList<>();
  private long batchBytes;

  public CellWriter(Store store, RequestOptions options) {
    this.store = store;
    this.options = options;
  }

  /** A row that grew over many writes can be too large for one, so its puts go separately. */
  public void write(Mutation row) {
    for (Change change : row.changes()) {
      Change.Put put = (Change.Put) change;
      long bytes = size(row, put);
      if (bytes <= Limit.MUTATION_BYTES.maximum()) {
        add(row, put, bytes);
      } else {
        cellByCell(put).forEach(cell -> add(row, cell, size(row, cell)));
      }
    }
  }

  /** Returns once every row so far is acknowledged. */
  public void flush() {
    if (batch.isEmpty()) {
      return;
    }
    try {
      store.write(batch, options).join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
    batch = new ArrayList<>();
    batchBytes = 0;
  }

  private void add(Mutation row, Change.Put put, long bytes) {
    batch.add(new Mutation(row.table(), row.key(), List.of(put)));
    batchBytes += bytes;
    if (batch.size() >= BATCH_PUTS || batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Separate writes that gave one timestamp are read as one put. */
  private static List<Change.Put> cellByCell(Change.Put put) {
    return IntStream.range(0, put.columns().size())
        .mapToObj(
            i ->
                new Change.Put(
                    put.clustering(),
                    put.columns().subList(i, i + 1),
                    put.values().subList(i, i + 1),
                    put.marksRow(),
                    put.timestamp(),
                    put.ttl(),
                    put.expiresAt()))
        .toList();
  }

  private static long size(Mutation row, Change.Put put) {
    long bytes = row.key().bytes().length;
    for (int i = 0; i < put.clustering().size(); i++) {
      bytes += row.table().clustering().get(i).type().encode(put.clustering().get(i)).length;
    }
    for (int i = 0; i < put.columns().size(); i++) {
      bytes += put.columns().get(i).type().encode(requireNonNull(put.values().get(i))).length;
    }
    return bytes;
  }
}
