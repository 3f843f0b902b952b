package io.ringsql.server.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.driver.link.Limits;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.server.http.HttpListener;
import io.ringsql.server.http.Reply;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.storage.security.Protection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

final class ClientsTest {
  @Test
  void heldWritesCountAgainstTheirClientUntilItIsDropped() throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    ClientPolicy policy =
        new ClientPolicy(
            ConnectionUrl.parse("jdbc:ringsql:memory:clients", new Properties()), false);
    CompletableFuture<ServedConnection> opened = new CompletableFuture<>();
    try (Clients clients =
            new Clients(
                policy, ServerLimits.DEFAULT, new RunningStatements(), timer, finished -> {});
        HttpListener listener =
            new HttpListener(
                "127.0.0.1:0",
                0,
                Protection.NONE,
                10,
                new BodyBudget(),
                (request, body) -> {
                  clients.open(request, null, "id", Map.of());
                  opened.complete(clients.find(request, null, "id").link());
                  return Reply.text(200, "opened");
                })) {
      URI.create("http://" + listener.address()).toURL().openStream().close();
      StatementLink statement = opened.get().createStatement();
      for (String sql :
          List.of(
              "CREATE TABLE t (k INT PRIMARY KEY, v TEXT)",
              "BEGIN",
              "INSERT INTO t VALUES (1, SPACE(100000))")) {
        statement.prepare(sql, null);
        statement.execute(List.of(), Limits.NONE);
      }
      MemoryPool share = opened.get().quotas().memory();
      assertThat(share.capacity()).isLessThan(MemoryPool.PROCESS.capacity());
      assertThat(share.used()).isGreaterThan(100_000);
      clients.drop(null, "id");
      assertThat(share.used()).isZero();
    } finally {
      timer.shutdown();
    }
  }
}
