package io.ringsql.testing.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.node.TestRing;
import io.ringsql.storage.schema.Table;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class BackupUnderLoadTest {
  @TempDir Path folder;

  @Test
  void acknowledgedWritesGoFromARingToAnEmbeddedStoreToASmallerRing() {
    String embeddedUrl = "jdbc:ringsql:embedded:" + folder.resolve("embedded");
    String keyspace;
    Set<List<Object>> acknowledged;
    try (TestRing ring = TestRing.start(folder.resolve("three"), 3);
        Store store = ring.connect()) {
      Sandbox box = new Sandbox(store);
      keyspace = box.keyspace();
      Table events = box.createEvents();
      box.write(
          IntStream.range(0, 2000)
              .mapToObj(
                  i -> Sandbox.put(events, i % 3 > 0, i, i % 2 * 5000, "k" + i % 200, i, "a", i))
              .toList());
      box.write(Sandbox.delete(events, 5000, "k7", Slice.ALL));
      acknowledged = Cells.of(store, keyspace, "events");
      assertThat(acknowledged).hasSize(1990);
      ring.stop(2);
      backUpUnderLoad(box, "jdbc:ringsql:ring://" + ring.location(), "first");
    }

    run("restore", folder.resolve("first").toString(), embeddedUrl);
    try (Store store =
        new StoreTarget("embedded", folder.resolve("embedded").toString()).open(Sandbox.TIMEOUT)) {
      Sandbox box = new Sandbox(store);
      box.createEvents();
      backUpUnderLoad(box, embeddedUrl, "second");
    }

    try (TestRing ring = TestRing.start(folder.resolve("one"), 1);
        Store store = ring.connect()) {
      run("restore", folder.resolve("second").toString(), "jdbc:ringsql:ring://" + ring.location());
      assertThat(
              Cells.of(store, keyspace, "events").stream()
                  .filter(row -> !row.get(0).equals("load"))
                  .collect(Collectors.toSet()))
          .isEqualTo(acknowledged);
    }
  }

  private void backUpUnderLoad(Sandbox box, String url, String name) {
    Table events = box.table("events");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; !done.get(); i++) {
                box.write(Sandbox.insert(events, i, "load", i, "a", i));
              }
            },
            task -> new Thread(task).start());
    try {
      run("backup", url, folder.resolve(name).toString());
    } finally {
      done.set(true);
    }
    load.join();
  }

  private static void run(String... args) {
    StringWriter printed = new StringWriter();
    int status = Main.run(new Console(new PrintWriter(printed), new PrintWriter(printed)), args);
    assertThat(status).as(printed.toString()).isZero();
  }
}
