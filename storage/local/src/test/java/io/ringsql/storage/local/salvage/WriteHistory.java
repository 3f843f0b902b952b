package io.ringsql.storage.local.salvage;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.Store;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.embedded.EmbeddedStore;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * An embedded folder that three runs wrote, as a kill and as a clean close left it. It has every
 * kind of file, commits that span blocks of the log, updates, deletes and an index.
 */
final class WriteHistory {
  private static final int KEYS = 300;

  final Path killed;
  final Path closed;

  /** The acknowledged value of each partition. */
  final Map<String, String> rows = new HashMap<>();

  /** Every value that was ever written. */
  final Set<String> values = new HashSet<>();

  private final Random random = new Random(1);
  private final String keyspace;
  private long timestamp;

  WriteHistory(Path parent) throws IOException {
    closed = parent.resolve("closed");
    killed = parent.resolve("killed");
    try (Store store = open(closed)) {
      Sandbox box = new Sandbox(store);
      keyspace = box.keyspace();
      box.createEvents();
      box.change(new SchemaChange.CreateIndex(keyspace, "by_b", "events", "b", false));
      write(store, 300_000);
    }
    try (Store store = open(closed)) {
      write(store, 300_000);
    }
    try (Store store = open(closed)) {
      write(store, 40_000);
      FileDamage.copy(closed, killed);
    }
  }

  static Store open(Path folder) {
    return EmbeddedStore.open(folder, Clock.systemUTC());
  }

  Table table(Store store) {
    return store.schema().table(keyspace, "events");
  }

  Map<String, String> read(Store store) {
    Map<String, String> found = new HashMap<>();
    try (Pages pages =
        store.read(ReadRequest.of(table(store), Source.everything()), Sandbox.QUORUM)) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        page.rows().forEach(row -> found.put((String) row[0], (String) row[2]));
      }
    }
    return found;
  }

  private void write(Store store, int largeBytes) {
    Table table = table(store);
    for (int commit = 0; commit < 20; commit++) {
      List<Mutation> changes = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        String key = "k" + random.nextInt(KEYS);
        if (random.nextInt(8) == 0) {
          Slice slice = random.nextBoolean() ? Slice.ALL : Sandbox.between(0, 0);
          changes.add(Sandbox.delete(table, ++timestamp, key, slice));
          rows.remove(key);
        } else {
          changes.add(insert(table, key, 100));
        }
      }
      if (commit % 8 == 3) {
        changes.add(insert(table, "large" + random.nextInt(4), largeBytes));
      }
      store.write(changes, Sandbox.QUORUM).join();
    }
  }

  private Mutation insert(Table table, String key, int bytes) {
    byte[] noise = new byte[bytes];
    random.nextBytes(noise);
    String value = HexFormat.of().formatHex(noise);
    rows.put(key, value);
    values.add(value);
    return Sandbox.insert(table, ++timestamp, key, 0, value, random.nextInt(5));
  }
}
