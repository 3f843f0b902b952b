package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.RawPostgresClient.fields;
import static io.ringsql.testing.serve.RawPostgresClient.signedIn;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Damaged conversations with a live server, which must cost no other client anything. */
final class PostgresFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 400);

  private static TestServer server;
  private static int port;

  @BeforeAll
  static void start() {
    server = new TestServer("jdbc:ringsql:memory:postgres-fuzz");
    port = server.postgresPort();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void malformedMessagesGetAnError() throws IOException {
    try (RawPostgresClient client = signedIn(port)) {
      assertThat(client.message('Q', 'x').answers()).isEqualTo("E(08P01) Z(I)");
      assertThat(client.message('Q', (char) 0xff, "").answers()).isEqualTo("E(22021) Z(I)");
      assertThat(client.message('D', 'X', "").sync()).isEqualTo("E(08P01) Z(I)");
      client.parse("", "SELECT $1").message('B', "", "", (short) 0, (short) 1, Integer.MAX_VALUE);
      assertThat(client.sync()).isEqualTo("1 E(08P01) Z(I)");
      assertThat(client.message('F', 1).answers()).isEqualTo("E(0A001) Z(I)");
      assertThat(client.message('?').answers()).isEqualTo("E(FATAL 08P01) closed");
    }
    try (RawPostgresClient client = signedIn(port);
        RawPostgresClient browser = new RawPostgresClient(port)) {
      assertThat(client.bytes(fields('Q', -1)).answers()).isEqualTo("E(FATAL 08P01) closed");
      assertThat(browser.bytes(fields("GET / HTTP/1.1")).answers())
          .isEqualTo("E(FATAL 08P01) closed");
    }
  }

  @Test
  void anOversizedMessageIsRefusedByItsLengthAndSkipped() throws IOException {
    try (RawPostgresClient client = signedIn(port)) {
      byte[] mebibyte = new byte[1 << 20];
      client.bytes(fields('Q', Integer.BYTES + 65 * mebibyte.length));
      assertThat(client.answers()).isEqualTo("E(54000) Z(I)");
      for (int i = 0; i < 65; i++) {
        client.bytes(mebibyte).send();
      }
      assertThat(client.run("SELECT LENGTH($1)", "x".repeat(3_000_000)).sync())
          .isEqualTo("1 2 D(3000000) C(SELECT 1) Z(I)");
    }
  }

  @Test
  void damagedConversationsEndCleanly() throws IOException {
    Random random = new Random(18);
    Set<String> seen = new HashSet<>();
    try (RawPostgresClient bystander = signedIn(port)) {
      bystander.query("CREATE TABLE t (k INT PRIMARY KEY, v TEXT)");
      for (int round = 0; round < ROUNDS; round++) {
        try (RawPostgresClient client = new RawPostgresClient(port)) {
          client.startup(RawPostgresClient.VERSION, "options", "-c application_name=x");
          byte[] startup = client.takeUnsent();
          client.bytes(round % 8 == 0 ? damaged(startup, random) : startup);
          for (int i = 0; i < 12; i++) {
            byte[] earlier = client.takeUnsent();
            byte[] message = anyMessage(client, random).takeUnsent();
            client
                .bytes(earlier)
                .bytes(random.nextInt(8) == 0 ? damaged(message, random) : message);
          }
          client.message('S').sendLast();
          for (String answer = client.next(); !answer.equals("closed"); answer = client.next()) {
            assertThat(answer).as("round %d: %s", round, client.error).doesNotContain("XX000");
            seen.add(answer);
          }
        }
      }
      assertThat(bystander.query("SELECT 1 AS n")).isEqualTo("T(n:23) D(1) C(SELECT 1) Z(I)");
    }
    assertThat(seen).contains("E(08P01)", "E(FATAL 08P01)", "E(25P02)", "s", "C(INSERT 0 1)");
    server.await("ringsql_connections 0.0");
    server.await("ringsql_cursors 0.0");
  }

  private static RawPostgresClient anyMessage(RawPostgresClient client, Random random) {
    String name = random.nextBoolean() ? "" : "a";
    return switch (random.nextInt(12)) {
      case 0 -> client.message('Q', "BEGIN; DECLARE a CURSOR FOR VALUES (1), (2)");
      case 1 -> client.message('Q', random.nextBoolean() ? "FETCH a" : "COMMIT");
      case 2 -> client.parse(name, "SELECT $1 + 1, $2 FROM (VALUES (1), (2)) AS v", 23, 1007);
      case 3 -> client.run("INSERT INTO t VALUES ($1, $2)", "" + random.nextInt(1000), "v");
      case 4 -> client.bind(name, name, "1", "{2,NULL}").execute(name, 1);
      case 5 ->
          client.message(
              'B', name, name, (short) 1, (short) 1, (short) 2, 4, 7, 28, 1, 0, 23, 1, 1, 4, 9,
              (short) 1, (short) 1);
      case 6 -> client.execute(name, random.nextInt(3));
      case 7 -> client.message('D', random.nextBoolean() ? 'S' : 'P', name);
      case 8 -> client.message('C', random.nextBoolean() ? 'S' : 'P', name);
      case 9 -> client.message("Hdcf".charAt(random.nextInt(4)));
      default -> client.message('S');
    };
  }

  private static byte[] damaged(byte[] message, Random random) {
    if (random.nextInt(6) == 0) {
      return Arrays.copyOf(message, random.nextInt(message.length));
    }
    byte[] copy = message.clone();
    copy[random.nextInt(copy.length)] =
        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
    return copy;
  }
}
