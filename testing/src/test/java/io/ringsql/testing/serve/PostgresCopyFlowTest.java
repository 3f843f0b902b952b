package io.ringsql.testing.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The messages of COPY in the flows that pgJDBC does not use. */
class PostgresCopyFlowTest {
  @Test
  void copyRunsAsAnExtendedQuery() throws IOException {
    try (TestServer server = new TestServer("jdbc:ringsql:memory:copy-flow?fullScan=allow");
        RawPostgresClient client = RawPostgresClient.signedIn(server.postgresPort())) {
      client.query("CREATE TABLE t (k INT PRIMARY KEY)");
      assertThat(startLoad(client)).isEqualTo("1 2 G");
      assertThat(data(client, "1\n2").message('c').sync()).isEqualTo("C(COPY 2) Z(I)");

      startLoad(client);
      assertThat(data(data(client, "3\nx\n"), "4\n").message('c').sync())
          .isEqualTo("E(22018) Z(I)");
      startLoad(client);
      assertThat(data(client, "5\n").message('f', "No").sync()).isEqualTo("E(57014) Z(I)");

      assertThat(client.run("COPY t TO STDOUT").execute("", 0).sync())
          .isEqualTo("1 2 H d d c C(COPY 2) E(55000) Z(I)");

      startLoad(client);
      assertThat(client.query("SELECT 1")).contains("08003").endsWith("closed");
    }
  }

  private static String startLoad(RawPostgresClient client) throws IOException {
    return client.run("COPY t FROM STDIN").message('S').answersUntil("G");
  }

  private static RawPostgresClient data(RawPostgresClient client, String rows) {
    return client.message('d', (Object) rows.getBytes(UTF_8));
  }
}
