package io.ringsql.tools.cells;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Writes one table's rows from a {@link CellReader} in batches, one at a time. Not thread-safe. */
public final class CellWriter {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int BATCH_PUTS = 1000;

  /**
   * A partition's puts go together up to these sizes, as Cassandra takes a request for each
   * mutation.
   */
  private static final int MUTATION_BYTES = 32 << 10;

  private static final int MUTATION_PUTS = 32;

  private final Consumer<List<Mutation>> sink;
  private List<Mutation> batch = new ArrayList<>();
  private int batchPuts;
  private long batchBytes;
  private long lastMutationBytes;

  public CellWriter(Store store, RequestOptions options) {
    this(batch -> send(store, batch, options));
  }

  /** Hands each batch to {@code sink}, which returns once it is acknowledged. */
  public CellWriter(Consumer<List<Mutation>> sink) {
    this.sink = sink;
  }

  /** Writes one batch, and returns once it is acknowledged. */
  public static void send(Store store, List<Mutation> batch, RequestOptions options) {
    try {
      store.write(batch, options).join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
  }

  /** Refuses a row that a store would refuse however it were divided. */
  public static void check(Mutation row, Instant now) {
    divide(
        row,
        (put, bytes) ->
            MutationCheck.check(new Mutation(row.table(), row.key(), List.of(put)), now));
  }

  public void write(Mutation row) {
    divide(row, (put, bytes) -> add(row, put, bytes));
  }

  /** Returns once every row so far is acknowledged. */
  public void flush() {
    if (batch.isEmpty()) {
      return;
    }
    sink.accept(batch);
    batch = new ArrayList<>();
    batchPuts = 0;
    batchBytes = 0;
  }

  private void add(Mutation row, Change.Put put, long bytes) {
    if (batch.isEmpty() || !fitsLastMutation(row, bytes)) {
      batch.add(new Mutation(row.table(), row.key(), new ArrayList<>()));
      lastMutationBytes = 0;
    }
    batch.get(batch.size() - 1).changes().add(put);
    lastMutationBytes += bytes;
    batchBytes += bytes;
    if (++batchPuts >= BATCH_PUTS || batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  private boolean fitsLastMutation(Mutation row, long bytes) {
    Mutation last = batch.get(batch.size() - 1);
    return last.key().equals(row.key())
        && last.changes().size() < MUTATION_PUTS
        && lastMutationBytes + bytes <= MUTATION_BYTES;
  }

  /** A row that grew over many writes can be too large for one. Gives each piece and its size. */
  private static void divide(Mutation row, ObjLongConsumer<Change.Put> pieces) {
    for (Change.Put put : Puts.of(row)) {
      long bytes = size(row, put);
      if (bytes <= Limit.MUTATION_BYTES.maximum()) {
        pieces.accept(put, bytes);
      } else {
        // Separate writes that gave one timestamp are read as one put.
        Puts.cellByCell(put).forEach(cell -> pieces.accept(cell, size(row, cell)));
      }
    }
  }

  private static long size(Mutation row, Change.Put put) {
    long bytes = row.key().bytes().length;
    for (int i = 0; i < put.clustering().size(); i++) {
      bytes += row.table().clustering().get(i).type().encodedLength(put.clustering().get(i));
    }
    for (int i = 0; i < put.columns().size(); i++) {
      bytes += put.columns().get(i).type().encodedLength(requireNonNull(put.values().get(i)));
    }
    return bytes;
  }
}
