package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.protocol.Watermark;
import io.ringsql.storage.schema.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class OldCopyTest {
  @TempDir Path folder;

  @Test
  void anOldCopyIsRefusedWhetherItStartsFirstOrLast() throws IOException {
    try (TestRing ring = TestRing.start(folder.resolve("ring"), 3);
        Store store = ring.connect()) {
      Sandbox box = new Sandbox(store);
      Table table = box.createEvents();
      Path data = ring.config(2).data();
      ring.stop(2);
      Path old = FileDamage.copy(data, folder.resolve("old"));
      ring.restart(2);
      Events.write(store, StoreConsistency.ALL, Events.inserts(table, 0, 10));
      awaitKnownToTheOthers(ring, 2);
      ring.stop(2);

      Path current = Files.move(data, folder.resolve("current"));
      FileDamage.copy(old, data);
      assertFails(SqlState.WRONG_STATE, () -> ring.restart(2))
          .hasMessageContainingAll("old copy", "--rebuild");
      Files.move(data, folder.resolve("refused"));
      Files.move(current, data);
      ring.restart(2);

      ring.close();
      Files.move(data, current);
      FileDamage.copy(old, data);
      ring.restart(2);
      Node alone = ring.node(2);
      ring.restart(0);
      ring.restart(1);
      await(() -> alone.retired().isCompletedExceptionally());
      Events.assertHolds(box, table, 10);

      ring.stop(2);
      ring.rebuild(2);
      ring.stop(0);
      Events.assertHolds(box, table, 10);
    }
  }

  @Test
  void aCopyFromBeforeTheOthersJoinedIsRefused() throws IOException {
    try (TestRing ring = TestRing.start(folder.resolve("ring"), 1)) {
      Path data = ring.config(0).data();
      ring.stop(0);
      Path old = FileDamage.copy(data, folder.resolve("old"));
      ring.restart(0);
      ring.add(16);
      ring.stop(0);
      Files.move(data, folder.resolve("current"));
      Files.move(old, data);

      assertThatThrownBy(
              () -> {
                ring.restart(0);
                ring.node(0).retired().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
              })
          .hasMessageContaining("old copy");
    }
  }

  @Test
  void aRebuildThatWouldLoseRowsChangesNothing() throws IOException {
    try (TestRing ring = TestRing.start(folder, 3);
        Store store = ring.connect()) {
      Sandbox box = new Sandbox(store, 1);
      Table table = box.createEvents();
      box.write(Events.inserts(table, 0, 30));
      ring.stop(0);

      assertFails(SqlState.WRONG_STATE, () -> ring.rebuild(0)).hasMessageContaining("salvage");
      ring.restart(0);
      Events.assertHolds(box, table, 30);
    }
  }

  @Test
  void aMistakeAroundARebuildChangesNothing() throws IOException {
    try (TestRing ring = TestRing.start(folder, 3)) {
      ring.stop(0);
      Path data = ring.config(0).data();
      Files.delete(data.resolve("rocksdb/CURRENT"));
      Map<Path, String> found = FileDamage.fingerprint(data);
      NodeConfig mistyped = new NodeConfig(data, TestRing.freeAddress(), ring.address(1), 16);
      NodeConfig noCapacity = new NodeConfig(data, ring.address(0), ring.address(1), 0);

      assertFails(SqlState.WRONG_STATE, () -> Node.prepareRebuild(mistyped, line -> {}));
      assertFails(SqlState.INVALID_PROPERTY, () -> Node.prepareRebuild(noCapacity, line -> {}));
      assertThat(FileDamage.fingerprint(data)).isEqualTo(found);

      // Cut short after its removal, the founder must not found a second ring.
      Node.prepareRebuild(new NodeConfig(data, ring.address(0), ring.address(1), 16), line -> {});
      assertFails(SqlState.WRONG_STATE, () -> ring.restart(0)).hasMessageContaining("--rebuild");
      ring.rebuild(0);
      assertThat(ring.node(0).stats().members()).isEqualTo(3);
    }
  }

  /** Waits until another node has heard how far this one has got by now. */
  private static void awaitKnownToTheOthers(TestRing ring, int node) {
    try (Backdoor backdoor = new Backdoor(ring)) {
      UUID id =
          backdoor
              .metadata(node)
              .membership()
              .find(Address.parse(ring.address(node)))
              .orElseThrow()
              .id();
      await(() -> sequence(backdoor, node, id) > 0);
      long reached = sequence(backdoor, node, id);
      await(() -> sequence(backdoor, 0, id) >= reached);
    }
  }

  private static long sequence(Backdoor backdoor, int teller, UUID member) {
    return backdoor
        .ask(teller, new Request.Heartbeat(0))
        .as(Response.Alive.class)
        .watermarks()
        .stream()
        .filter(mark -> mark.member().equals(member))
        .mapToLong(Watermark::sequence)
        .findAny()
        .orElse(0);
  }
}
