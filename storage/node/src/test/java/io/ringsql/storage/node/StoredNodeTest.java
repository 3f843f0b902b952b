package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FolderArchive;
import io.ringsql.storage.Format2Data;
import io.ringsql.storage.Format3Data;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.DeadRowsContract;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.dead.DeadRows;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.write.Commit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every version must start on the folders that earlier nodes wrote: their identity, Raft snapshot
 * and log. An archive is never made again. {@link #fill} made that of format 1. The others are of
 * nodes that were killed, so their logs are replayed: after {@link Format2Data#fill}, after {@link
 * Format3Data#fill}, and with the span hashes and dead runs of format 4.
 */
final class StoredNodeTest {
  /** A node's address is in its folder. This one is below the ports that other tests take. */
  private static final String ADDRESS = "127.0.0.1:19870";

  @TempDir Path folder;

  @Test
  void folderOfFormat1StartsWhole() throws IOException {
    FolderArchive.unpack(getClass(), "format-1.zip", folder);

    check();
  }

  @Test
  void folderOfFormat2StartsWhole() throws IOException {
    FolderArchive.unpack(getClass(), "format-2.zip", folder);

    try (Node node = Node.start(new NodeConfig(folder, "127.0.0.1:21980", null, 16));
        Store store = connect(node)) {
      Format2Data.check(store);
      // The ring turns format 3 on by itself.
      Format3Data.fill(store);
      Format3Data.check(store);
    }
  }

  @Test
  void whatNeedsFormat3IsNotSentWhileAMemberCannotReadIt() throws IOException {
    FolderArchive.unpack(getClass(), "format-2.zip", folder);
    TestMachine older = new TestMachine();
    older.setNewestFormat(2);
    Duration timeout = Duration.ofSeconds(1);

    try (Node node = older.launch(new NodeConfig(folder, "127.0.0.1:21980", null, 16), line -> {});
        Store store = connect(node)) {
      Sandbox box = new Sandbox(store);
      Table table = box.createEvents();
      SchemaChange rename = new TableChange.Rename(box.keyspace(), "events", "renamed");
      Commit commit = new Commit(Events.inserts(table, 0, 2), List.of(), 0, true);

      assertFails(SqlState.WRONG_STATE, () -> store.changeSchema(rename, timeout))
          .hasMessageStartingWith("The schema was not changed: this statement needs format 3");
      assertFails(
              SqlState.WRONG_STATE,
              () -> store.commit(commit, new RequestOptions(StoreConsistency.QUORUM, timeout)))
          .hasMessageStartingWith("Nothing was committed: a transaction needs format 3");
      assertThat(box.readAll(table)).isEmpty();
    }
  }

  @Test
  void folderOfFormat3StartsWhole() throws IOException {
    FolderArchive.unpack(getClass(), "format-3.zip", folder);

    try (Node node = Node.start(new NodeConfig(folder, "127.0.0.1:21982", null, 16));
        Store store = connect(node)) {
      Format3Data.check(store);
    }
  }

  /**
   * Its table has 50 partitions of one row, a deleted partition, and a queue of 600 deleted rows
   * before row 2000. Replicas of different versions compare hashes, so those must stay the same.
   */
  @Test
  void folderOfFormat4StartsWholeWithHashesAndDeadRunsThatStillHold(@TempDir Path unstarted)
      throws IOException {
    FolderArchive.unpack(getClass(), "format-4.zip", folder);
    FolderArchive.unpack(getClass(), "format-4.zip", unstarted);
    Table table;
    try (Node node = Node.start(new NodeConfig(folder, "127.0.0.1:21984", null, 16));
        Store store = connect(node)) {
      table = store.schema().table("public", "events");
      Sandbox box = new Sandbox(store);
      assertThat(box.read(DeadRowsContract.head(table), "c")).containsExactly(2000);
      Events.write(
          store,
          StoreConsistency.ALL,
          List.of(
              Sandbox.insert(table, 1, "gone", 99),
              Sandbox.insert(table, 1, "q", 51),
              Sandbox.insert(table, 3, "q", 50),
              Sandbox.delete(table, 2, "q", Sandbox.between(2000, 2000))));
      Events.assertHolds(box, table, 52);
    }

    try (LocalData data = LocalData.open(unstarted, FolderKind.NODE)) {
      SpanSummary stored = data.hashes().of(table.id()).summary(TokenRange.ALL);
      assertThat(stored.complete()).isTrue();
      assertThat(stored.rows()).isEqualTo(651);
      assertThat(data.hashes().scrubSome()).isTrue();
      assertThat(data.hashes().mismatches()).isZero();

      Scan queue = Scan.of(DeadRowsContract.head(table));
      DeadRows.Found found =
          data.deadRows()
              .search(queue, queue.entry(queue.stretchAt(null)), null, Instant.now(), 1000);
      assertThat(found.run().entries()).isEqualTo(600);
      assertThat(found.work()).isLessThan(100);
    }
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
