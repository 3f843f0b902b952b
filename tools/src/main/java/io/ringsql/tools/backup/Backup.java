package io.ringsql.tools.backup;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.tools.cells.CellReader;
import io.ringsql.tools.cells.ParallelPass;
import io.ringsql.tools.cells.Progress;
import io.ringsql.tools.cells.SavedPosition;
import io.ringsql.tools.cells.UnfinishedMark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Saves a running store's schema and live cells. The schema is that of the start. A table that
 * changes before it has been read fails the backup, and any other DDL just comes after it.
 */
public final class Backup {
  private static final int PARTS_PER_TABLE = 8;

  private final Path path;
  private final BackupFolder folder;
  private final RequestOptions options;
  private final Consumer<String> report;

  private record Share(int number, Table table, TokenRange range) {}

  /** Makes a backup that reads with {@code options}, and tells {@code report} how far it is. */
  public Backup(Path path, RequestOptions options, Consumer<String> report) {
    this.path = path;
    this.folder = new BackupFolder(path);
    this.options = options;
    this.report = report;
  }

  /**
   * Returns once the backup is whole and synced. A failure removes what was written.
   *
   * @param origin opens the store to read, given a folder in which it may keep files meanwhile
   */
  public Manifest take(Function<Path, Store> origin, RandomGenerator random)
      throws InterruptedException {
    try {
      folder.start();
      try {
        Manifest manifest = save(origin, random.nextLong());
        folder.finish(manifest);
        return manifest;
      } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
        abandon(e);
        throw e;
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot write a backup to %s: %s", path, e);
    }
  }

  private Manifest save(Function<Path, Store> origin, long id)
      throws IOException, InterruptedException {
    try (Store store = origin.apply(folder.scratch())) {
      Instant began = store.clock().now();
      Schema schema = store.refreshSchema(options.timeout());
      UnfinishedMark.checkNone(schema, any -> true);
      List<Share> shares = new ArrayList<>();
      // Summaries go first, since their next refresh drops the rows that this schema has for them.
      Stream<Table> summaries = schema.summaries().filter(Summary::isFilled).map(Summary::table);
      for (Table table :
          Stream.concat(summaries, Manifest.tablesWithRows(schema).stream()).toList()) {
        for (TokenRange range : TokenRange.ALL.split(PARTS_PER_TABLE)) {
          shares.add(new Share(shares.size(), table, range));
        }
      }
      List<Manifest.Part> parts =
          new ParallelPass("Read", report)
              .run(shares, (share, progress) -> save(store, share, progress));
      return new Manifest(BackupFolder.FORMAT, id, began, schema, parts, positions(store, schema));
    }
  }

  private Manifest.Part save(Store store, Share share, Progress progress) throws IOException {
    try (CellReader rows = new CellReader(store, share.table(), share.range(), options, progress)) {
      return folder.part(share.number()).write(share.table(), share.range(), rows);
    } catch (RingSqlException e) {
      throw e.state()
          .error(
              e,
              "No backup was made, as %s could not be read: %s",
              share.table().qualifiedName(),
              e.getMessage());
    }
  }

  private List<SavedPosition> positions(Store store, Schema schema) {
    try {
      return SavedPosition.readAll(store, schema.keyspaces().values(), options.timeout());
    } catch (RingSqlException e) {
      throw e.state()
          .error(e, "No backup was made, as the sequences could not be read: %s", e.getMessage());
    }
  }

  private void abandon(Throwable cause) {
    try {
      folder.abandon();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }
}
