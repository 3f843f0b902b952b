package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.Failures.assertFails;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullNodeDiskTest {

  @Test
  void writesFailClearlyWhileReadsGoOnAndResumeWithRoom(@TempDir Path folder)
      throws InterruptedException {
    TestMachine machine = new TestMachine();
    try (Node first = start(folder.resolve("a"), null, machine);
        Node second = start(folder.resolve("b"), first.address(), machine);
        Store store = new StoreTarget("ring", second.address()).open(Sandbox.TIMEOUT)) {
      Sandbox box = new Sandbox(store, 2);
      Table table = box.createEvents();
      List<Mutation> rewrite = Events.inserts(table, 0, 10);
      box.write(rewrite);

      machine.setFull(true);
      await(() -> failure(store, rewrite) == SqlState.DISK_FULL);
      assertFails(SqlState.DISK_FULL, () -> box.write(Events.inserts(table, 10, 11)))
          .hasMessageContaining(first.address());
      Events.assertHolds(box, table, 10);

      machine.setFull(false);
      await(() -> failure(store, rewrite) == null);
      Events.assertHolds(box, table, 10);
    }
  }

  private static Node start(Path data, String seed, TestMachine machine) {
    NodeConfig config = new NodeConfig(data, TestRing.freeAddress(), seed, 16);
    Node node = machine.launch(config, line -> {});
    node.awaitJoined(line -> {});
    return node;
  }

  private static SqlState failure(Store store, List<Mutation> mutations) {
    return store
        .write(mutations, Sandbox.QUORUM)
        .handle((done, fault) -> fault == null ? null : RingSqlException.from(fault).state())
        .join();
  }
}
