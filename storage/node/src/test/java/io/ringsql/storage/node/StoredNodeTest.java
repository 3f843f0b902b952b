package io.ringsql.storage.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every version must start on the folders that earlier nodes wrote: their identity, Raft snapshot
 * and log. Each archive is a folder that {@link #fill} made, and is never made again.
 */
final class StoredNodeTest {
  /** A node's address is in its folder. This one is below the ports that other tests take. */
  private static final String ADDRESS = "127.0.0.1:19870";

  @TempDir Path folder;

  @Test
  void folderOfFormat1StartsWhole() throws IOException {
    try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("format-1.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    check();
  }

  @Test
  void newFolderStartsTheSame() {
    fill(folder);
    check();
  }

  static void fill(Path folder) {
    try (Node node = start(folder);
        Store store = connect(node)) {
      Events.write(
          store, StoreConsistency.ALL, Events.inserts(Events.create(store, "public"), 0, 50));
      store.changeSchema(
          new SchemaChange.AlterKeyspace("public", new Replication.Simple(2), false),
          Sandbox.TIMEOUT);
      ((RingAdmin) store.admin().orElseThrow()).repair(Sandbox.TIMEOUT, line -> {});
    }
  }

  private void check() {
    try (Node node = start(folder);
        Store store = connect(node)) {
      // This change is applied to what Raft restored, which then replaces the node's own metadata.
      Sandbox box = new Sandbox(store);

      assertThat(store.schema().keyspace("public").replication().factor()).isEqualTo(2);
      Events.assertHolds(box, store.schema().table("public", "events"), 50);
      assertThat(store.admin().orElseThrow().nodes(Sandbox.TIMEOUT).get(0).health().lastRepair())
          .isNotNull();
    }
  }

  private static Node start(Path folder) {
    return Node.start(new NodeConfig(folder, ADDRESS, null, 16));
  }

  private static Store connect(Node node) {
    return new StoreTarget("ring", node.address()).open(Sandbox.TIMEOUT);
  }
}
