package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Consistency;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node process with a small heap, and clients that ask for several times that at once. */
class FloodTest {
  private static final int CLIENTS = 3;
  private static final int REQUESTS_EACH = 70;
  private static final String VALUE = "x".repeat(900_000);
  private static final RequestOptions OPTIONS =
      new RequestOptions(Consistency.QUORUM, Duration.ofSeconds(60));

  @Test
  void floodEndsInAnswersOrRefusals(@TempDir Path folder) throws Exception {
    String address = Commands.freeAddresses(1).get(0);
    List<Store> clients = new ArrayList<>();
    try (Commands commands = new Commands(folder)) {
      String data = folder.resolve("node").toString();
      Commands.Started node =
          commands.startWithHeap("64m", "node", "--data", data, "--listen", address).ready();
      for (int i = 0; i < CLIENTS; i++) {
        clients.add(new StoreTarget("ring", address).open(Sandbox.TIMEOUT));
      }
      Sandbox box = new Sandbox(clients.get(0));
      Table table = box.createEvents();
      box.write(Sandbox.insert(table, 1, "read", 0, VALUE));

      List<Runnable> outcomes = new ArrayList<>();
      for (Store client : clients) {
        client.refreshSchema(Sandbox.TIMEOUT);
        for (int i = 0; i < REQUESTS_EACH; i++) {
          Mutation insert = Sandbox.insert(table, 1, "k" + outcomes.size(), 0, VALUE);
          outcomes.add(client.write(List.of(insert), OPTIONS)::join);
          Pages read = client.read(Sandbox.partition(table, "read"), OPTIONS);
          outcomes.add(() -> assertThat(read.next().rows()).hasSize(1));
        }
      }

      assertThat(outcomes.stream().filter(FloodTest::isAnswered).count()).isPositive();
      assertThat(box.read(Sandbox.partition(table, "read"), "c")).containsExactly(0);
      assertThat(Files.readString(node.err())).doesNotContain("OutOfMemoryError");
    } finally {
      clients.forEach(Store::close);
    }
  }

  private static boolean isAnswered(Runnable outcome) {
    try {
      outcome.run();
      return true;
    } catch (CompletionException | RingSqlException e) {
      assertThat(RingSqlException.from(e).state()).as("%s", e).isEqualTo(SqlState.OVERLOADED);
      return false;
    }
  }
}
