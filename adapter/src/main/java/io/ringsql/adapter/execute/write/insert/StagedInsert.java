package io.ringsql.adapter.execute.write.insert;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.buffer.RowFile;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.transaction.Transaction;
import io.ringsql.adapter.execute.write.command.WriteCommand;
import io.ringsql.adapter.execute.write.conditional.ConditionalWrites;
import io.ringsql.adapter.execute.write.conditional.FoundRows;
import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.adapter.execute.write.load.RepeatedKeys;
import io.ringsql.adapter.execute.write.pipeline.RowWrite;
import io.ringsql.adapter.plan.write.OmittedColumns;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.plan.write.WritePlan;
import io.ringsql.adapter.plan.write.WritePlanner;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.RowId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An insert whose rows arrive over time. Each is completed, checked and put aside as it comes, and
 * the keys are checked before the first write. So bad input never leaves some of its rows behind.
 */
public final class StagedInsert implements AutoCloseable {
  /** The most that one insert keeps in temporary files. */
  private static final long MAX_BYTES = 8L << 30;

  /** Up to these sizes the rows are one commit, whose memory other statements can spare. */
  private static final int MAX_COMMIT_ROWS = 10_000;

  private static final int MAX_COMMIT_BYTES = 4 << 20;
  private static final int BUFFER_BYTES = 1 << 16;

  private final RowLayout layout;
  private final RowDefaults defaults;
  private final UnaryOperator<@Nullable Object[]> completion;
  private final WritePlan.@Nullable ExistingRow existing;
  private final List<TableColumn> keyColumns;
  private final int[] keyPlaces;
  private final RowFile rows;

  // These two are filled only if a key must be new.
  private final CheckedRows keys;
  private final RepeatedKeys repeats;

  public StagedInsert(Table table, List<TableColumn> columns, Invocation invocation) {
    WritePlanner.checkInsertable(table);
    OmittedColumns omitted = BulkInsert.omitted(table, columns, invocation);
    this.layout = omitted.layout(table, columns);
    this.defaults = RowDefaults.compile(omitted);
    this.completion = defaults.completion(layout, invocation);
    this.existing = BulkInsert.existingRow(table, omitted, invocation);
    this.keyColumns = table.primaryKey().stream().filter(layout.columns()::contains).toList();
    this.keyPlaces = keyColumns.stream().mapToInt(layout.columns()::indexOf).toArray();
    this.rows = new RowFile(WriteCommand.typesOf(layout.columns()), BUFFER_BYTES);
    this.keys = new CheckedRows(keyColumns);
    this.repeats = RepeatedKeys.ofRows(keyColumns);
  }

  public long count() {
    return rows.count();
  }

  public long bytes() {
    return rows.bytes();
  }

  /** Takes a value for each column, or fails if the table would refuse the row. */
  public void add(@Nullable Object[] given, long line) {
    @Nullable Object[] row = completion.apply(given);
    RowWrite write = RowWrite.insertion(layout, row, null, 0);
    if (write.bytes() > Limit.KEY_BYTES.maximum()) {
      MutationCheck.check(
          new Mutation(layout.table(), write.key(), List.of(write.change())), Instant.EPOCH);
    }
    rows.add(row);
    if (needsNewKeys()) {
      List<@Nullable Object> key = new ArrayList<>(keyPlaces.length);
      for (int place : keyPlaces) {
        key.add(row[place]);
      }
      keys.add(line, key);
      repeats.add(key);
    }
    if (rows.bytes() + keys.bytes() > MAX_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "One load takes at most %d GiB of rows. Split the input, or use 'ringsql import'",
          MAX_BYTES >> 30);
    }
  }

  /**
   * Fails if keys must be new, and one comes twice or is stored already.
   *
   * @param atLine adds to an error the line that {@link #add} was given
   */
  public void checkKeys(
      Invocation invocation, BiFunction<RingSqlException, Long, RingSqlException> atLine) {
    if (!needsNewKeys()) {
      return;
    }
    RepeatedKeys.Repeat repeat;
    try (MemoryAccount memory = new MemoryAccount(invocation.memory())) {
      memory.reserve(repeats.heapToFind());
      repeat = Iterables.getFirst(repeats.find(keys).first(), null);
    }
    Iterator<List<CheckedRows.Row>> groups = Iterators.partition(keys.iterator(), groupSize());
    boolean mayExist = count() <= MAX_COMMIT_ROWS || !isEmpty(invocation);
    while (mayExist && groups.hasNext()) {
      List<CheckedRows.Row> group = groups.next();
      List<RowId> ids = group.stream().map(key -> rowId(key.values())).toList();
      FoundRows stored = FoundRows.read(ids, List.of(), invocation.atLeastQuorum());
      for (int i = 0; i < ids.size(); i++) {
        long line = group.get(i).line();
        if (repeat != null && line >= repeat.line()) {
          mayExist = false;
        } else if (stored.get(ids.get(i)) != null) {
          throw atLine.apply(DuplicateKey.of(ids.get(i), invocation.zone()), line);
        }
      }
    }
    if (repeat != null) {
      throw atLine.apply(DuplicateKey.of(rowId(repeat.key()), invocation.zone()), repeat.line());
    }
  }

  /** Writes the rows as one commit if they are few, and the store has such commits. */
  public void writeAndCommit(Invocation invocation) {
    if (count() > MAX_COMMIT_ROWS
        || bytes() > MAX_COMMIT_BYTES
        || !invocation.store().commitsAcrossPartitions()) {
      write(invocation);
      return;
    }
    try (Transaction transaction = new Transaction(invocation.store(), invocation.memory())) {
      transaction.run(view -> write(invocation.on(view, invocation.consistency())));
      invocation.cancellation().check();
      transaction.commit(invocation.options());
    }
  }

  /** Streams the rows to the store. A failure says how many were applied. */
  public Result write(Invocation invocation) {
    Table table = layout.table();
    Function<Invocation, Cursor> staged = unused -> Cursor.of(rows.iterator());
    return new BulkInsert(layout, defaults, staged, table.hasHiddenKey())
        .command(existing)
        .execute(invocation);
  }

  @Override
  public void close() {
    try (rows;
        keys) {
      repeats.close();
    }
  }

  private boolean needsNewKeys() {
    return existing instanceof WritePlan.ExistingRow.Fail;
  }

  /** A group of keys takes about a mebibyte at most. */
  private int groupSize() {
    return (int)
        Math.max(
            1, Math.min(ConditionalWrites.MAX_GROUP_ROWS, (count() << 20) / (keys.bytes() + 1)));
  }

  /** One read of an empty table spares one for each key. */
  private boolean isEmpty(Invocation invocation) {
    try (Pages pages = BulkInsert.readAnyRow(layout.table(), invocation.atLeastQuorum())) {
      Page page = pages.next();
      // A table of many deleted rows has many empty pages, and is quicker to ask by key.
      return page == null || (page.rows().isEmpty() && pages.next() == null);
    } catch (RingSqlException e) {
      // Cassandra refuses a scan that meets too many tombstones.
      return false;
    }
  }

  private RowId rowId(List<@Nullable Object> key) {
    @Nullable Object[] row = new Object[layout.columns().size()];
    for (int i = 0; i < keyPlaces.length; i++) {
      row[keyPlaces[i]] = key.get(i);
    }
    return layout.rowId(row);
  }
}
