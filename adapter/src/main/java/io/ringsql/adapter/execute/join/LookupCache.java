package io.ringsql.adapter.execute.join;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.hash.KeyTable;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The right rows that each left row of a lookup join can match. Each key is fetched once. The rows
 * of each fetch have a table of their own, since two fetches may give the same row.
 */
final class LookupCache {
  private static final int FIRST_BATCH_KEYS = 16;
  private static final int MAX_BATCH_KEYS = 1024;
  private static final long MAX_BYTES = 64 << 20;

  /**
   * Where right rows come from.
   *
   * @param rows reads at least the right rows that match the keys in {@code batchVariable}
   * @param leftFields the fields of a left row that determine which right rows it can match
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Source(Operator rows, int[] leftFields, int batchVariable) {}

  /**
   * How many of the leading left rows a fetch was for.
   *
   * @param cached false if their right rows did not fit. The source is then set to read them
   */
  record Served(int rows, boolean cached) {}

  private final Source source;
  private final Matching join;
  private final Execution execution;
  private final MemoryAccount memory;
  private final long budget;
  private final List<JoinTable> tables = new ArrayList<>();

  /** The keys that are fetched, followed by those that are wanted. */
  private KeyTable keys;

  private int fetchedKeys;
  private int[] tableOfKey = {};
  private int batchKeys = FIRST_BATCH_KEYS;
  private int mostBatchKeys = MAX_BATCH_KEYS;

  LookupCache(Source source, Matching join, Execution execution) {
    this.source = source;
    this.join = join;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
    this.budget = Math.min(MAX_BYTES, execution.memory().capacity() / 8);
    this.keys = KeyTable.ofSpellings(source.leftFields().length);
  }

  /** Empties the cache if it is over budget. Reading a key again beats running out of memory. */
  void forgetIfFull() {
    if (memory.used() > budget) {
      forget();
    }
  }

  void forget() {
    keys = KeyTable.ofSpellings(source.leftFields().length);
    fetchedKeys = 0;
    tables.clear();
    memory.releaseAll();
  }

  void want(RowBatch left) {
    keys.add(left.project(source.leftFields()));
  }

  /** Returns how many more keys the next fetch has room for. */
  int missingKeys() {
    return batchKeys - (keys.size() - fetchedKeys);
  }

  /** Fetches the right rows of the first left rows, all of which have been wanted. */
  Served fetchFor(RowBatch left) {
    RowBatch values = left.project(source.leftFields());
    int[] firstRows = KeyTable.firstSeen(keys.find(values), fetchedKeys);
    while (true) {
      int count = Math.min(batchKeys, firstRows.length);
      int served = count < firstRows.length ? firstRows[count] : left.size();
      try {
        if (count == 0 || fetch(values.select(Arrays.copyOf(firstRows, count)))) {
          return new Served(served, true);
        }
        forget();
        aimAt(values.slice(0, served));
        return new Served(served, false);
      } catch (RingSqlException e) {
        // Combined with the read's own IN lists, the batch may give too many keys. Halve it.
        if (e.state() != SqlState.LIMIT_EXCEEDED || count == 1) {
          throw e;
        }
        mostBatchKeys = count / 2;
        batchKeys = mostBatchKeys;
      }
    }
  }

  private void aimAt(RowBatch values) {
    execution.setVariable(
        source.batchVariable(), values.rows().stream().map(Arrays::asList).distinct().toList());
  }

  private boolean fetch(RowBatch wanted) {
    long before = memory.used();
    List<RowBatch> parts = new ArrayList<>();
    aimAt(wanted);
    try (BatchCursor rows = source.rows().open(execution)) {
      for (RowBatch batch = rows.next(BatchCursor.ALL);
          batch != null;
          batch = rows.next(BatchCursor.ALL)) {
        RowBatch kept = batch.compact();
        long bytes = JoinTable.bytesFor(kept, join.held());
        if (memory.used() + bytes > 2 * budget || !execution.memory().canSpare(bytes)) {
          batchKeys = Math.max(1, batchKeys / 2);
          return false;
        }
        memory.reserve(bytes);
        parts.add(kept);
      }
    }
    memory.reserve(HeapSize.ofBatch(wanted) + wanted.size() * KeyTable.bytesForKey(wanted.width()));
    tableOfKey = Ints.ensureCapacity(tableOfKey, fetchedKeys + wanted.size(), fetchedKeys);
    Arrays.fill(tableOfKey, fetchedKeys, fetchedKeys + wanted.size(), tables.size());
    fetchedKeys += wanted.size();
    tables.add(new JoinTable(parts, join.held(), memory, execution));
    // Batches grow while partitions are small, and shrink when they are large.
    boolean small = memory.used() - before < budget / 4;
    batchKeys = small ? Math.min(mostBatchKeys, batchKeys * 2) : Math.max(1, batchKeys / 2);
    return true;
  }

  /** Takes left rows whose keys are fetched. */
  Partners partnersOf(RowBatch left) {
    int[] tableOfRow = Positions.select(tableOfKey, keys.find(left.project(source.leftFields())));
    return Arrays.stream(tableOfRow).allMatch(table -> table == tableOfRow[0])
        ? tables.get(tableOfRow[0]).partnersOf(left, join.streamed(), execution)
        : new MixedPartners(left, tableOfRow, tables, join.streamed(), execution);
  }
}
