package io.ringsql.adapter.execute.join;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The right rows that each left row of a lookup join can match. Each key is fetched once. */
public final class LookupCache {
  private static final int FIRST_BATCH_KEYS = 16;
  private static final int MAX_BATCH_KEYS = 1024;
  private static final long MAX_BYTES = 64 << 20;

  /**
   * Where right rows come from.
   *
   * @param rows reads at least the right rows that match the keys in {@code batchVariable}
   * @param keys the hash keys that match those right rows to left rows
   * @param leftFields the fields of a left row that determine which right rows it can match
   */
  public record Source(
      Operator rows, JoinCondition keys, List<Integer> leftFields, int batchVariable) {}

  private final Source source;
  private final Execution execution;
  private final MemoryAccount memory;
  private final long budget;
  private final Map<List<@Nullable Object>, List<@Nullable Object[]>> fetched = new HashMap<>();
  private final Map<List<@Nullable Object>, @Nullable Object[]> wanted = new LinkedHashMap<>();
  private int batchKeys = FIRST_BATCH_KEYS;
  private int mostBatchKeys = MAX_BATCH_KEYS;

  LookupCache(Source source, Execution execution, MemoryAccount memory) {
    this.source = source;
    this.execution = execution;
    this.memory = memory;
    this.budget = Math.min(MAX_BYTES, execution.memory().capacity() / 8);
  }

  /** Empties the cache if it is over budget. Reading a key again beats running out of memory. */
  void forgetIfFull() {
    if (memory.used() > budget) {
      forget();
    }
  }

  private void forget() {
    fetched.clear();
    memory.releaseAll();
  }

  /** Adds a left row to the batch, and says whether there is room for more. */
  boolean want(@Nullable Object[] left) {
    List<@Nullable Object> values = valuesOf(left);
    if (!fetched.containsKey(values)) {
      wanted.putIfAbsent(values, left);
    }
    return wanted.size() < batchKeys;
  }

  /** Fetches the batch's right rows. If they do not fit, empties the cache and returns false. */
  boolean fetchWanted() {
    while (!wanted.isEmpty()) {
      List<List<@Nullable Object>> keys = wanted.keySet().stream().limit(batchKeys).toList();
      try {
        if (!fetch(keys)) {
          wanted.clear();
          forget();
          return false;
        }
      } catch (RingSqlException e) {
        // Combined with the read's own IN lists, the batch may give too many keys. Halve it.
        if (e.state() != SqlState.LIMIT_EXCEEDED || keys.size() == 1) {
          throw e;
        }
        mostBatchKeys = keys.size() / 2;
        batchKeys = mostBatchKeys;
      }
    }
    return true;
  }

  private boolean fetch(List<List<@Nullable Object>> keys) {
    long before = memory.used();
    JoinTable table = new JoinTable(memory);
    execution.setVariable(source.batchVariable(), keys);
    try (Cursor rows = source.rows().rows(execution)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        execution.cancellation().check();
        if (memory.used() + HeapSize.ofRow(row) > 2 * budget) {
          batchKeys = Math.max(1, batchKeys / 2);
          return false;
        }
        memory.reserveRow(row);
        table.add(source.keys().rightKey().of(row, execution), row);
      }
    }
    for (List<@Nullable Object> values : keys) {
      @Nullable Object[] left = requireNonNull(wanted.remove(values));
      memory.reserveEntry(values);
      fetched.put(values, table.matches(source.keys().leftKey().of(left, execution)));
    }
    // Batches grow while partitions are small, and shrink when they are large.
    boolean small = memory.used() - before < budget / 4;
    batchKeys = small ? Math.min(mostBatchKeys, batchKeys * 2) : Math.max(1, batchKeys / 2);
    return true;
  }

  /** Sets the batch variable to these left rows' keys, so the caller can read the source itself. */
  void aimAt(List<@Nullable Object[]> leftRows) {
    execution.setVariable(
        source.batchVariable(), leftRows.stream().map(this::valuesOf).distinct().toList());
  }

  List<@Nullable Object[]> candidates(@Nullable Object[] left) {
    return requireNonNull(fetched.get(valuesOf(left)));
  }

  private List<@Nullable Object> valuesOf(@Nullable Object[] left) {
    List<@Nullable Object> values = new ArrayList<>(source.leftFields().size());
    source.leftFields().forEach(field -> values.add(left[field]));
    return values;
  }
}
