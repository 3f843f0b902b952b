package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.insert;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.schema.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class WrongClockTest {
  @Test
  void writesKeepTheirOrderAndTheirTtlWhateverTheMachinesSay(@TempDir Path folder) {
    try (TestRing ring = TestRing.start(folder, 3)) {
      Table table;
      try (Store store = ring.connect()) {
        Sandbox box = new Sandbox(store);
        table = box.createEvents();
        ring.machine(0).setSkew(Duration.ofDays(30));
        ring.machine(1).setSkew(Duration.ofHours(-1));
        ring.stop(0);
        ring.restart(0);
        await(() -> skewsInMinutes(store).equals(List.of(30 * 24 * 60L, -60L, 0L)));

        Instant before = Instant.now();
        assertThat(store.clock().now())
            .isBetween(before.minusSeconds(10), Instant.now().plusSeconds(10));
        box.write(Sandbox.put(table, true, store.clock().next(), 600, "k", 1, "first"));
        ((RingAdmin) store.admin().orElseThrow()).repair(TIMEOUT, line -> {});
        try (Backdoor backdoor = new Backdoor(ring)) {
          for (int node = 0; node < 3; node++) {
            assertThat(backdoor.readAt(node, StoreConsistency.ONE, Sandbox.partition(table, "k")))
                .hasSize(1);
          }
        }
      }

      ring.close();
      IntStream.range(0, 3).forEach(node -> ring.machine(node).setSkew(Duration.ofDays(-365)));
      ring.restartStopped();
      try (Store store = ring.connect()) {
        Sandbox box = new Sandbox(store);
        box.write(insert(table, store.clock().next(), "k", 1, "second"));
        assertThat(box.read(Sandbox.partition(table, "k"), "a")).containsExactly("second");
      }
    }
  }

  @Test
  void aClientThatMetAWrongClockAloneReturnsToTheRingsTime(@TempDir Path folder) {
    try (TestRing ring = TestRing.start(folder, 3)) {
      ring.close();
      ring.machine(0).setSkew(Duration.ofHours(1));
      ring.restart(0);
      try (Store store = ring.connect()) {
        long alone = store.clock().next();
        ring.restartStopped();

        await(() -> store.clock().next() < alone - TimeUnit.MINUTES.toMicros(50));
      }
    }
  }

  private static List<Long> skewsInMinutes(Store store) {
    return store.admin().orElseThrow().nodes(TIMEOUT).stream()
        .map(node -> Math.round((double) node.health().clockSkew().toSeconds() / 60))
        .toList();
  }
}
