package io.ringsql.storage.local.disk;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.dead.DeadRun;
import io.ringsql.storage.local.dead.DeadRuns;
import io.ringsql.storage.local.format.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The column family of dead runs. What reads have learned is stored with the next commit, or on
 * closing, so it costs no sync. A piece is deleted in the same batch that changes one of its rows.
 */
final class StoredDeadRuns {
  private static final Logger LOG = LoggerFactory.getLogger(StoredDeadRuns.class);

  private final DeadRuns runs;

  StoredDeadRuns(FolderDatabase.Handles handles) throws RocksDBException {
    List<DeadRun> stored = new ArrayList<>();
    ColumnFamilyHandle family = handles.deadRuns();
    if (family != null) {
      try (RocksIterator pieces = handles.rocks().newIterator(family)) {
        for (pieces.seekToFirst(); pieces.isValid(); pieces.next()) {
          stored.add(DeadRun.decode(pieces.key(), pieces.value()));
        }
        pieces.status();
      }
    }
    runs = new DeadRuns(stored);
  }

  DeadRuns runs() {
    return runs;
  }

  /**
   * Tells of the rows, and the spans of rows, that a batch is about to change, and adds to it. Only
   * the thread that writes rows calls it.
   *
   * @return what to run once the batch is written
   */
  Runnable changing(
      FolderDatabase.Handles handles,
      WriteBatch batch,
      Collection<byte[]> rows,
      Collection<Span> spans)
      throws RocksDBException {
    for (Map.Entry<byte[], @Nullable DeadRun> write : runs.changing(rows, spans).entrySet()) {
      ColumnFamilyHandle family = requireNonNull(handles.deadRuns());
      DeadRun piece = write.getValue();
      if (piece == null) {
        batch.delete(family, write.getKey());
      } else {
        batch.put(family, write.getKey(), piece.encode());
      }
    }
    return runs::written;
  }

  /** Forgets a dropped table's runs, and adds their removal to a batch. */
  void drop(FolderDatabase.Handles handles, Span table, WriteBatch batch) throws RocksDBException {
    runs.forget(table);
    batch.deleteRange(requireNonNull(handles.deadRuns()), table.start(), table.end());
  }

  /** Stores what no commit has. The thread that writes rows must have ended. */
  void save(FolderDatabase database) {
    try {
      if (runs.hasUnsaved() && database.health().get(Health.Problem.FAILED_WRITE) == null) {
        database.write(
            handles -> {
              try (WriteBatch batch = new WriteBatch()) {
                Runnable written = changing(handles, batch, List.of(), List.of());
                handles.rocks().write(handles.synced(), batch);
                written.run();
              }
            });
      }
    } catch (RingSqlException e) {
      LOG.debug("The newest runs of dead rows will have to be read again", e);
    }
  }
}
