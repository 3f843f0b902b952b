package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.hash.TokenSpans;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.rocksdb.RocksDBException;

/**
 * A store's span hashes. It keeps none until it is first told {@linkplain #cutAt where to cut} its
 * spans, as only a node's is. From then on, each write changes them in its own batch. Thread-safe,
 * and every method may block on the disk.
 */
public final class SpanHashes {

  private final FolderDatabase database;
  private final GroupCommitter committer;
  private final StoredHashes stored;
  private final BooleanSupplier closing;

  // Guarded by this, which also keeps two checks from correcting the same error.
  private long scrubTable;
  private long scrubbedTo = Long.MIN_VALUE;
  private long mismatches;

  SpanHashes(
      FolderDatabase database,
      GroupCommitter committer,
      StoredHashes stored,
      BooleanSupplier closing) {
    this.database = database;
    this.committer = committer;
    this.stored = stored;
    this.closing = closing;
  }

  /** Returns a table's summaries, in which a span that is being written is not complete. */
  public SpanMap of(long tableId) {
    return read(db -> stored.map(db, tableId));
  }

  /** Has spans end at a ring's tokens. Those with rows that this cuts are then to be filled. */
  public synchronized void cutAt(Collection<Long> tokens) {
    TokenSpans next = TokenSpans.cutAt(tokens);
    if (!read(db -> next.equals(stored.spans(db)))) {
      execute(db -> stored.cut(db, next, LocalData.tableIds(db)));
    }
  }

  /** Reads the rows of a few spans whose summaries lack them. Returns false if there are none. */
  public synchronized boolean fillSome() {
    for (long tableId : tableIds()) {
      Optional<TokenRange> unfilled = read(db -> firstUnfilled(db, tableId));
      if (unfilled.isPresent()) {
        check(tableId, unfilled.get());
        return true;
      }
    }
    return false;
  }

  /**
   * Reads the next few spans of all tables, which finds a damaged block, and corrects their
   * summaries. Returns false once it has been through all, and then starts over.
   */
  public synchronized boolean scrubSome() {
    Long tableId = tableIds().ceiling(scrubTable);
    if (tableId == null) {
      scrubTable = 0;
      scrubbedTo = Long.MIN_VALUE;
      return false;
    }
    long after = tableId == scrubTable ? scrubbedTo : Long.MIN_VALUE;
    long reached = check(tableId, new TokenRange(after, Long.MAX_VALUE));
    scrubTable = reached == Long.MAX_VALUE ? tableId + 1 : tableId;
    scrubbedTo = reached == Long.MAX_VALUE ? Long.MIN_VALUE : reached;
    return true;
  }

  /** Returns how many hashes were found not to match their rows, since the store was opened. */
  public synchronized long mismatches() {
    return mismatches;
  }

  private NavigableSet<Long> tableIds() {
    return read(db -> new TreeSet<>(stored.spans(db) == null ? Set.of() : LocalData.tableIds(db)));
  }

  private Optional<TokenRange> firstUnfilled(FolderDatabase.Handles db, long tableId)
      throws RocksDBException {
    // In memory, a write makes its span look unfilled too.
    return stored.map(db, tableId).summary(TokenRange.ALL).complete()
        ? Optional.empty()
        : stored.synced(db, tableId).firstUnfilled();
  }

  private long check(long tableId, TokenRange range) {
    SpanCheck check = read(db -> new SpanCheck(db, stored, tableId, closing));
    long reached = read(db -> check.read(db, range));
    if (check.hasCorrections()) {
      execute(check::correct);
      mismatches += check.wrong();
    }
    return reached;
  }

  private <T> T read(FolderDatabase.Action<T> action) {
    try {
      return database.use(action);
    } catch (RingSqlException e) {
      database.health().noteFailedRead(e);
      throw e;
    }
  }

  private void execute(FolderDatabase.Task task) {
    try {
      committer.execute(task).join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
  }
}
