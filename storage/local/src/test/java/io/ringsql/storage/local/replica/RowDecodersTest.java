package io.ringsql.storage.local.replica;

import io.ringsql.storage.EveryType;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.fuzz.DecoderContract;
import io.ringsql.storage.fuzz.Target;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Instant;
import java.util.List;

public final class RowDecodersTest extends DecoderContract {
  private static final Instant NOW = Instant.parse("2020-01-01T00:00:00Z");
  private static final long WRITTEN = NOW.minusSeconds(60).toEpochMilli() * 1000;
  private static final Table TABLE = EveryType.table("ks");
  private static final ReadRequest REQUEST = ReadRequest.of(TABLE, Source.everything());
  private static final Scan SCAN = Scan.of(REQUEST);

  @Override
  protected List<Target> targets() {
    Mutation put = Sandbox.put(TABLE, true, WRITTEN, 30, EveryType.row());
    Change delete = new Change.Delete(Sandbox.between("a", "b"), WRITTEN);
    Update update = Update.of(List.of(put, new Mutation(TABLE, put.key(), List.of(delete))), NOW);
    StoredRow row = update.rows().get(0);
    Deletions deletions = new Deletions();
    update.deletions().forEach(deletions::add);
    ReplicaBatch batch = new ReplicaBatch(update.rows(), deletions, Bytes.copyOf(new byte[] {9}));
    RowCollector collector = new RowCollector(REQUEST, SCAN, NOW, null);
    collector.add(batch);
    return List.of(
        new Target("update", bytes -> store(Update.decode(bytes), row), List.of(update.encode())),
        new Target("batch", bytes -> read(ReplicaBatch.decode(bytes)), List.of(batch.encode())),
        new Target("key", key -> read(new StoredRow(key, row.value())), List.of(row.key())),
        new Target("row", value -> read(new StoredRow(row.key(), value)), List.of(row.value())),
        new Target(
            "progress",
            bytes ->
                SCAN.stepsFrom(
                    new RowCollector(REQUEST, SCAN, NOW, Bytes.copyOf(bytes)).position()),
            List.of(collector.progress().toArray())));
  }

  /** Does what a replica does with an update, and later with its rows. */
  private static void store(Update update, StoredRow stored) {
    update.deletions().forEach(new Deletions()::add);
    update
        .rows()
        .forEach(row -> new PurgeCutoff(NOW.plusSeconds(60)).clean(TABLE, row.merge(stored)));
  }

  private static void read(StoredRow row) {
    read(new ReplicaBatch(List.of(row), new Deletions(), null));
  }

  private static void read(ReplicaBatch batch) {
    new RowCollector(REQUEST, SCAN, NOW, null).add(ReplicaBatch.merge(SCAN, List.of(batch, batch)));
  }
}
