package io.ringsql.tools.backup;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import io.ringsql.tools.cells.CellReader;
import io.ringsql.tools.cells.CellWriter;
import io.ringsql.tools.cells.CounterTotals;
import io.ringsql.tools.cells.ParallelPass;
import io.ringsql.tools.cells.Progress;
import io.ringsql.tools.cells.RowChanges;
import io.ringsql.tools.cells.SummaryLoad;
import io.ringsql.tools.output.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Loads a backup into a store without tables. Every cell keeps its timestamp, so a restore that was
 * cut short is finished by writing all of them again. Only counters are not written twice.
 */
public final class Restore {
  private final Path path;
  private final BackupFolder folder;
  private final RequestOptions options;

  private final Consumer<String> report;

  /**
   * How a restore went.
   *
   * @param expiredRows the backup's rows that have expired since it was taken
   */
  public record Outcome(Manifest manifest, long expiredRows) {}

  /** Makes a restore that writes with {@code options}, and tells {@code report} how far it is. */
  public Restore(Path path, RequestOptions options, Consumer<String> report) {
    this.path = path;
    this.folder = new BackupFolder(path);
    this.options = options.forRestoring();

    this.report = report;
  }

  /** Checks the whole backup, and only then opens the store that {@code destination} gives. */
  public Outcome into(Supplier<Store> destination) throws InterruptedException {
    try {
      Manifest manifest = folder.readManifest();
      new ParallelPass("Verified", report).run(manifest.parts(), this::verify);
      try (Store store = destination.get()) {
        return new Outcome(manifest, fill(store, manifest));
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read backup %s: %s", path, e);
    }
  }

  private Manifest.Part verify(Manifest.Part part, Progress progress) throws IOException {
    folder.check(part);
    progress.add(part.rows());
    return part;
  }

  /** Returns the number of rows that have expired. */
  private long fill(Store store, Manifest manifest) throws IOException, InterruptedException {
    RestoreTarget target = new RestoreTarget(store, manifest, options.timeout());
    target.claim();
    try {
      Schema schema = target.create();
      manifest.positions().forEach(position -> position.advance(store, options.timeout()));
      Map<Table, SummaryLoad> loads = new HashMap<>();
      for (Summary summary : manifest.schema().summaries().filter(Summary::isFilled).toList()) {
        boolean intact = summary.isIntactIn(manifest.schema());
        loads.put(summary.table(), new SummaryLoad(store, summary, intact, options.timeout()));
      }
      long latest = latestTimestamp(store, manifest);
      new ParallelPass("Wrote", report)
          .run(
              manifest.parts(),
              (part, progress) ->
                  load(store, tableOf(part, schema, loads), manifest, part, latest, progress));
      List<Long> expired =
          new ParallelPass("Counted", report)
              .run(
                  manifest.parts(),
                  (part, progress) ->
                      checkCount(store, tableOf(part, schema, loads), manifest, part, progress));
      loads.values().forEach(SummaryLoad::finish);
      target.release();
      return expired.stream().mapToLong(Long::longValue).sum();
    } catch (RingSqlException e) {
      throw e.state()
          .error(e, "The restore is unfinished, and can be run again: %s", e.getMessage());
    }
  }

  /**
   * Returns the highest write timestamp to restore. If the source's clock was ever ahead, some
   * cells are stamped in this store's future, and would be refused or would hide later writes.
   * Lowering them changes no row, since a backup has no tombstones to compare them with.
   */
  private long latestTimestamp(Store store, Manifest manifest) {
    if (!manifest.began().isAfter(store.clock().now())) {
      return Long.MAX_VALUE;
    }
    report.accept(
        "The backup's clock, "
            + manifest.began()
            + ", is ahead of this store's. Later write timestamps are lowered to now");
    return store.clock().next();
  }

  private Manifest.Part load(
      Store store,
      Table table,
      Manifest manifest,
      Manifest.Part part,
      long latest,
      Progress progress)
      throws IOException {
    CellWriter writer =
        new CellWriter(
            table,
            store,
            table.hasCounters()
                ? new CounterTotals(store, table, options)::commit
                : batch -> CellWriter.send(store, batch, options));
    folder
        .part(part.number())
        .read(
            part,
            new RowFormat(table, manifest.format()),
            row -> {
              writer.write(RowChanges.noLaterThan(row, latest));
              progress.add(RowChanges.isStatic(row) ? 0 : 1);
            });
    writer.flush();
    return part;
  }

  /** Returns the number of rows that the store lacks, which only their expiry may explain. */
  private long checkCount(
      Store store, Table table, Manifest manifest, Manifest.Part part, Progress progress)
      throws IOException {
    long found = 0;
    try (CellReader reader = new CellReader(store, table, part.range(), options, progress)) {
      for (List<Mutation> rows = reader.next(); rows != null; rows = reader.next()) {
        found += rows.size();
      }
      if (found > part.entries()
          || (found < part.entries() && found < lastingRows(manifest, part, store.clock().now()))) {
        throw SqlState.WRONG_STATE.error(
            "%s has %s in a token range where the backup has %,d. If something else wrote to it, stop that and drop the table first",
            table.qualifiedName(), Console.rows(found), part.entries());
      }
      return found == part.entries() ? 0 : Math.max(0, part.rows() - reader.rows());
    }
  }

  /** Counts the rows of a part that cannot have expired yet. */
  private long lastingRows(Manifest manifest, Manifest.Part part, Instant now) throws IOException {
    AtomicLong lasting = new AtomicLong();
    folder
        .part(part.number())
        .read(
            part,
            new RowFormat(part.table(), manifest.format()),
            row -> {
              if (RowChanges.of(row).stream().anyMatch(each -> RowChanges.isLasting(each, now))) {
                lasting.incrementAndGet();
              }
            });
    return lasting.get();
  }

  private static Table tableOf(Manifest.Part part, Schema schema, Map<Table, SummaryLoad> loads) {
    SummaryLoad load = loads.get(part.table());
    return load != null ? load.table() : schema.table(part.table().keyspace(), part.table().name());
  }
}
